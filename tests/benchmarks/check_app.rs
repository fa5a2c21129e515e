//! Times `check --app` on an environment of 50,000 files.
#![allow(clippy::print_stdout)]

use std::fs;
use std::process::Command;
use std::time::Instant;

const PACKAGES: usize = 500;
const FILES_EACH: usize = 100;
const RUNS: usize = 11;

fn main() -> std::io::Result<()> {
    let root = tempfile::tempdir()?;
    let site_packages = root.path().join(if cfg!(windows) { "Lib" } else { "lib/python3.11" }).join("site-packages");
    for name in (1..PACKAGES).map(|number| format!("package{number}")).chain(["ctranslate2".into()]) {
        fs::create_dir_all(site_packages.join(format!("{name}-4.4.0.dist-info")))?;
        fs::create_dir(site_packages.join(&name))?;
        (0..FILES_EACH).try_for_each(|file| fs::write(site_packages.join(&name).join(format!("{file}.py")), ""))?;
    }
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_cuda-setup")), Instant::now());
        command.envs(["HOME", "USERPROFILE", "CUDA_SETUP_HOME"].map(|name| (name, root.path())));
        let output = command.args(["check", "--app"]).arg(root.path()).output()?;
        times.push(start.elapsed());
        assert!(String::from_utf8_lossy(&output.stdout).contains("CTranslate2 4.4.0"), "{output:?}");
    }
    times.sort();
    println!("check --app on {} files: median {:.0?} of {RUNS} runs", PACKAGES * FILES_EACH, times[RUNS / 2]);
    Ok(())
}
