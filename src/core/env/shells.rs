//! Which start-up files each shell reads, and the line that goes into them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::line::{MARKER, has_line};
use super::scripts::{FISH, SH, quote_fish, quote_sh};
use crate::files::{distinct, name_of, nearest_existing, occupied};
use crate::host::Host;
use crate::sys;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ShellFile {
    pub path: PathBuf,
    pub line: String,
    pub has_line: bool,
    pub writable: bool,
}

pub(super) fn files(host: &Host, data_dir: &Path) -> Vec<ShellFile> {
    let Some(home) = host.home().filter(|_| cfg!(unix)) else { return Vec::new() };
    let uses = |shell: &str| {
        host.path_var("SHELL").is_some_and(|own| name_of(&own) == shell) || !host.programs(shell).is_empty()
    };
    let mut posix = vec![home.join(".profile")];
    // Creating either of the first two would stop bash from reading `.profile`.
    posix
        .extend([".bash_profile", ".bash_login"].map(|name| home.join(name)).into_iter().filter(|path| occupied(path)));
    posix.extend(Some(home.join(".bashrc")).filter(|path| occupied(path) || uses("bash")));
    let zsh_files: Vec<_> =
        host.path_var("ZDOTDIR").iter().chain([&home]).map(|folder| folder.join(".zshenv")).collect();
    // If `~/.zshenv` is what sets ZDOTDIR, a new shell reads that one and not the other.
    posix.extend(zsh_files.iter().filter(|path| occupied(path)).cloned());
    if uses("zsh") || home.join(".zshrc").exists() {
        posix.push(zsh_files[0].clone());
    }
    let fish_dir = host.path_var("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("fish");
    let fish = (uses("fish") || fish_dir.is_dir()).then(|| fish_dir.join("conf.d/cuda-setup.fish"));

    let (sh_script, fish_script) = (quote_sh(&data_dir.join(SH)), quote_fish(&data_dir.join(FISH)));
    let sh_line = format!("if [ -f {sh_script} ]; then . {sh_script}; fi {MARKER}");
    let fish_line = format!("if test -f {fish_script}; source {fish_script}; end {MARKER}");
    let describe = |path: PathBuf, line: &str| ShellFile {
        has_line: path.is_file() && std::fs::read(&path).is_ok_and(|content| has_line(&content, line)),
        writable: if occupied(&path) { path.is_file() && sys::is_writable(&path) } else { can_create(&path) },
        line: line.to_owned(),
        path,
    };
    distinct(posix)
        .into_iter()
        .map(|path| describe(path, &sh_line))
        .chain(fish.map(|path| describe(path, &fish_line)))
        .collect()
}

fn can_create(path: &Path) -> bool {
    let folder = nearest_existing(path);
    folder.is_dir() && sys::is_writable(folder)
}
