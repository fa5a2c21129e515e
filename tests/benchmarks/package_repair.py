"""Times a repair that replaces PyTorch, and its undo, beside pip and uv. The wheels come from PyPI once, and then from loopback."""

import hashlib
import json
import os
import shutil
import statistics
import subprocess
import time
import zipfile
from pathlib import Path
from urllib.parse import unquote

from measuring import home, variables
from mirror_server import serving

ROOT = Path(__file__).resolve().parents[2]
OLD_PACKAGES = ["torch==2.5.1", "torchvision==0.20.1", "torchaudio==2.5.1"]
TURNS = 5
CARD = {"FAKE_GPUS": "NVIDIA GeForce RTX 5090=12.0", "FAKE_DRIVER": "580.95.05", "FAKE_CEILING": "13000"}


def publish(index: Path, wheel: Path) -> None:
    """As PyPI does: with its hash, and its metadata beside it."""
    folder = index / "simple" / wheel.name.split("-")[0].replace("_", "-").lower()
    folder.mkdir(parents=True)
    wheel = wheel.rename(folder / wheel.name)
    with zipfile.ZipFile(wheel) as archive, wheel.open("rb") as file:
        metadata = next(name for name in archive.namelist() if name.endswith(".dist-info/METADATA") and name.count("/") == 1)
        Path(f"{wheel}.metadata").write_bytes(archive.read(metadata))
        link = f'<a href="{wheel.name}#sha256={hashlib.file_digest(file, "sha256").hexdigest()}" data-core-metadata="true">'
    (folder / "index.html").write_text(f"<!DOCTYPE html>\n{link}{wheel.name}</a>\n")


def repair(program: str, _: Path) -> None:
    with home() as folder:
        environment, index, driver = folder / "env", folder / "index", folder / "driver"
        driver.mkdir()
        for name in ["libnvidia-ml.so.1", "libcuda.so.1"]:
            shutil.copy(ROOT / "target/debug/examples/libfake_nvidia.so", driver / name)
        on_card = variables(folder) | CARD | {"LD_LIBRARY_PATH": str(driver)}
        subprocess.run(["uv", "venv", "-q", "--seed", "-p", "3.11", environment], check=True)
        subprocess.run(["uv", "pip", "install", "-q", "--link-mode", "copy", "-p", environment, *OLD_PACKAGES], check=True)
        choice = ["--app", str(environment), "--packages", "--torch-index-url", str(driver)]

        # Another folder of ours, so that the timed run starts with no cache.
        warm = os.environ | on_card | {"CUDA_SETUP_HOME": str(folder / "first")}
        plan = json.loads(subprocess.check_output([program, "plan", "--json", *choice], env=warm))
        urls = [download["url"] for download in plan["downloads"]]
        for url in urls:
            subprocess.run(["curl", "-fsSL", "--retry", "3", "-o", unquote(url.rpartition("/")[2]), url], cwd=folder, check=True)
        uv_wheel = next(line for line in (ROOT / "src/core/catalog/data/uv.tsv").read_text().splitlines() if line.startswith("linux"))
        pip = [str(environment / "bin/python"), "-m", "pip", "--disable-pip-version-check", "--no-cache-dir"]
        subprocess.run([*pip, "download", "-q", "--no-deps", f"uv=={uv_wheel.split('-')[1]}"], cwd=folder, check=True)
        for wheel in list(folder.glob("*.whl")):
            publish(index, wheel)

        checks_began = list[float]()

        def seconds(*command: str) -> float:
            os.sync()
            start, said = time.perf_counter(), list[str]()
            with subprocess.Popen(command, env=on_card, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
                for line in child.stdout or []:
                    said.append(line)
                    if line.startswith("Verifying: Working"):
                        checks_began.append(time.perf_counter() - start)
            assert child.returncode == 0, said
            return time.perf_counter() - start

        def installed_by(*command: str) -> float:
            """Neither pip nor uv has an undo."""
            subprocess.run(["cp", "-al", environment, folder / "kept"], check=True)
            taken = seconds(*command, *pins)
            shutil.rmtree(environment)
            (folder / "kept").rename(environment)
            return taken

        def one_turn(url: str) -> tuple[float, ...]:
            ours = seconds(program, "install", "--yes", *choice, "--index-url", f"{url}/simple")
            undo = seconds(program, "undo", "--yes")
            start = time.perf_counter()
            while any(folder.glob(".local/share/cuda-setup/cache/*discarded*")):
                time.sleep(0.1)
            freeing = time.perf_counter() - start
            shutil.rmtree(folder / ".local")
            theirs = installed_by(*pip, "install", "--index-url", f"{url}/simple")
            uv = [str(shutil.which("uv")), "pip", "install", "--cache-dir", str(folder / "uv-cache"), "-p", str(environment)]
            of_uv = installed_by(*uv, "--index-url", f"{url}/simple")
            shutil.rmtree(folder / "uv-cache")
            print(f"  one turn: {ours:.1f} s against {theirs:.1f} s; {checks_began[-1]:.1f} s against {of_uv:.1f} s", flush=True)
            return ours, checks_began.pop(), undo, freeing, theirs, of_uv

        pins = [f"{package['name']}=={package['to']}" for package in plan["packages"] if package["to"]]
        with serving(index) as url:
            ours, placed, undo, freeing, theirs, of_uv = map(statistics.median, zip(*[one_turn(url) for _ in range(TURNS)]))
        size = sum(download["size"] or 0 for download in plan["downloads"]) / 1e9
        print(f"a repair of {len(pins)} packages, {size:.1f} GB: {ours:.1f} s against pip's {theirs:.1f} s, a ratio of {ours / theirs:.3f}")
        print(f"  before its checks: {placed:.1f} s, a ratio of {placed / theirs:.3f}; against uv's {of_uv:.1f} s, {placed / of_uv:.3f}")
        print(f"  its undo: {undo:.1f} s, a ratio of {undo / theirs:.3f}; the room is free {freeing:.1f} s later")
