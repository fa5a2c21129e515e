//! What a release stored opens in every later one. The samples in `tests/stored` never change.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::support::{Sandbox, write};

/// Puts back the install that a sample records, in the sandbox's home folder.
fn restore(sandbox: &Sandbox, format: &str) {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(format);
    let sample = |name: &Path| {
        let text = std::fs::read_to_string(samples.join(name.file_name().unwrap())).unwrap_or_default();
        text.replace("/home/user", sandbox.home.to_str().unwrap())
    };
    let mut journal: Value = serde_json::from_str(&sample("changes.json".as_ref())).unwrap();
    for change in journal["changes"].as_array_mut().unwrap() {
        let path = Path::new(change["path"].as_str().unwrap()).to_owned();
        if let Some(line) = change["line"].as_str() {
            write(&path, std::fs::read_to_string(&path).unwrap_or_default() + line + "\n");
        }
        for item in change.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten() {
            let path: std::path::PathBuf = path.iter().chain(Path::new(item[0].as_str().unwrap())).collect();
            if let Some(target) = item[1]["link"].as_str() {
                std::os::unix::fs::symlink(target, path).unwrap();
            } else if let Some(written) = item[1]["file"][1].as_u64() {
                let content = sample(&path);
                write(&path, &content);
                let file = std::fs::File::open(&path).unwrap();
                file.set_modified(UNIX_EPOCH + Duration::from_millis(written)).unwrap();
                item[1]["file"][0] = content.len().into();
            } else {
                std::fs::create_dir_all(path).unwrap();
            }
        }
    }
    write(&sandbox.data("journal/1/changes.json"), journal.to_string());
    write(&sandbox.data("journal/1/done.json"), sample("done.json".as_ref()));
}

#[test]
fn an_install_in_format_1_is_listed_built_on_and_undone() {
    let sandbox = Sandbox::new();
    write(&sandbox.home.join(".bashrc"), "alias ll='ls -l'\n");
    let before = sandbox.snapshot();
    restore(&sandbox, "format-1");
    assert_eq!(sandbox.run("history --json").column("entries", "summary"), ["Install CUDA 13.0.2"]);
    assert_eq!(sandbox.run("list --json").column("toolkits", "version"), ["13.0.2"]);

    sandbox.install("--cuda 12.9 --cudnn none").exits(0);
    sandbox.run("undo --yes").exits(0);
    sandbox.run("undo --yes").exits(0);
    assert_eq!(sandbox.snapshot(), before);
}
