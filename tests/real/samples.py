#!/usr/bin/env python3
"""Rebuilds environments from people's reports, and repairs each with one command: samples.py PROGRAM FILE.jsonl [ID...]

PROGRAM is the build of `cargo test`, with its examples, whose stand-in for the driver gives the card. It needs uv, CUDA_SETUP_REAL_DRIVER and
CUDA_SETUP_REAL_MIRROR, and reaches PyPI. docs/testing.md describes a line of the file.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wheels import program, run

# Prints each top module that can be imported. A crash costs only that module.
IMPORTABLE = """
import importlib, os, sys
for name in sys.argv[1:]:
    if os.fork() == 0:
        try:
            importlib.import_module(name)
            print("imports", name, flush=True)
        finally:
            os._exit(0)
    os.wait()
"""


@dataclass
class Result:
    id: str
    is_sound: bool
    is_seen: bool = False
    # "at once", "with the failing line", or empty.
    repaired: str = ""
    harm: str = ""


class Case:
    def __init__(self, sample: dict[str, Any], folder: Path) -> None:
        self.sample, self.root = sample, folder / "my env"
        self.python = self.root / "bin/python"
        self.libraries = folder / "system/usr/lib/x86_64-linux-gnu"
        self.libraries.mkdir(parents=True)
        for name in ("libnvidia-ml.so.1", "libcuda.so.1"):
            shutil.copy(program.parent / "examples/libfake_nvidia.so", self.libraries / name)
        driver, ceiling, card, major, minor = sample["nvml"].split(";")
        self.variables = {name: value.replace("{env}", str(self.root)) for name, value in sample.get("env", {}).items()}
        self.variables |= {"FAKE_GPUS": f"{card}={major}.{minor}", "FAKE_DRIVER": driver, "FAKE_CEILING": ceiling}
        self.variables |= {"CUDA_SETUP_HOME": f"{folder}/home", "CUDA_SETUP_SYSROOT": f"{folder}/system"}
        # Each case has the same path, so the bytecode of one serves the next.
        self.variables |= {"PYTHONPYCACHEPREFIX": str(folder.with_name("bytecode")), "PYTHONDONTWRITEBYTECODE": ""}
        run("uv", "venv", "--seed", "-p", sample["python"], self.root, check=True)
        for step in sample["steps"]:
            words = [word.replace("{env}", str(self.root)) for word in step]
            run("uv", "pip", "install", "-p", self.root, *words, check=True, **sample.get("build_env", {}))

    def works(self) -> bool:
        variables = dict(self.variables)
        if self.sample.get("probe_needs_libcuda"):
            variables["LD_LIBRARY_PATH"] = str(next(Path(os.environ["CUDA_SETUP_REAL_DRIVER"]).rglob("libcuda.so.1")).parent)
        return run(self.python, "-c", self.sample["probe"], check=False, **variables).returncode == 0

    def command(self, *arguments: object) -> dict[str, Any]:
        # An empty folder stands in for PyTorch's index. A proxy that is not there keeps it from every site but PyPI.
        only_pypi = {"HTTPS_PROXY": "http://127.0.0.1:9", "NO_PROXY": "pypi.org,files.pythonhosted.org"}
        sites = ["--mirror", os.environ["CUDA_SETUP_REAL_MIRROR"], "--trust-mirror", "--torch-index-url", self.libraries]
        done = run(program, *arguments, "--json", *sites, check=False, **self.variables, **only_pypi)
        result: dict[str, Any] = json.loads(done.stdout)
        return result

    def repair(self, *flags: object) -> dict[str, Any]:
        began = time.monotonic()
        result = self.command("install", "--app", self.root, "--packages", "--yes", "--accept-licenses", *flags)
        for trial in result.get("trials", {}).get("tried", []):
            print("  tried", *trial["packages"], "->", (trial["failure"] or "it starts")[:110])
        changes = [*result.get("earlier", {}).get("packages", []), *result.get("packages", [])]
        print(f"  {time.monotonic() - began:.0f} s:", *(f"{it['name']} {it['from']} -> {it['to']};" for it in changes))
        problems = [it["summary"] for it in result.get("findings", []) if it["severity"] == "error"]
        problems += [it["detail"][-300:] for it in result.get("checks", []) if it["status"] == "failed" and it["id"] != "gpu-app"]
        for problem in [*problems, *result.get("error", {}).values()]:
            print("  left:", problem)
        return result

    def importable(self, modules: set[str]) -> set[str]:
        lines = run(self.python, "-c", IMPORTABLE, *modules, check=False, **self.variables).stdout.splitlines()
        return {line.split()[1] for line in lines if line.startswith("imports ")}

    def top_modules(self) -> set[str]:
        modules = {path.parent.name for path in self.root.glob("lib/*/site-packages/*/__init__.py")}
        # Some wheels ship their own test suite by mistake, such as bitsandbytes 0.44, and it goes with that version.
        return modules - {"tests"}


def has_changed(result: dict[str, Any]) -> bool:
    return bool(result.get("changed") or result.get("earlier"))


def replay(sample: dict[str, Any], folder: Path) -> Result:
    case = Case(sample, folder)
    result = Result(sample["id"], is_sound=case.works())
    findings = case.command("check", "--app", case.root).get("findings", [])
    result.is_seen = any(it["severity"] == "error" for it in findings)
    modules = case.top_modules()
    repairs = [case.repair()]
    result.is_seen |= "trials" in repairs[0]
    if result.is_sound:
        result.harm = "an alarm" if result.is_seen else "a change" if has_changed(repairs[0]) else ""
        return result
    if case.works():
        result.repaired = "at once"
    else:
        script = folder / "failing_line.py"
        script.write_text(sample["probe"])
        repairs.append(case.repair("--start", f"'{script}'"))
        result.repaired = "with the failing line" if case.works() else ""
    if any(map(has_changed, repairs)):
        failing = modules - case.importable(modules)
        while failing and case.command("undo", "--yes").get("changed"):
            pass
        result.harm = " ".join(sorted(case.importable(failing)))
        # An undo deletes the new packages in the background.
        while any(folder.glob("home/cache/*discarded*")):
            time.sleep(0.1)
    return result


def main() -> None:
    samples = [json.loads(line) for line in Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for sample in samples:
            if sys.argv[3:] and sample["id"] not in sys.argv[3:]:
                continue
            print(sample["id"], flush=True)
            results.append(replay(sample, Path(folder, "case")))
            shutil.rmtree(Path(folder, "case"))
            print(" ", results[-1], flush=True)
    broken = [it for it in results if not it.is_sound]
    print(f"Of {len(broken)} broken, {sum(it.is_seen for it in broken)} were seen with no hint.")
    for how in ("at once", "with the failing line"):
        print(f"Repaired {how}: {sum(it.repaired == how for it in broken)}")
    harmed = [f"{it.id}: {it.harm}" for it in results if it.harm]
    sys.exit(f"Harmed: {harmed}" if harmed else 0)


if __name__ == "__main__":
    main()
