//! Runs one step as root, through `sudo` in a terminal and `pkexec` from the window.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::error::{Error, Result};
use crate::files::{name_of, occupied, resolved};
use crate::host::Host;

/// Whether only root can write to a path, or to any folder on the way to it.
pub(crate) fn is_protected(host: &Host, path: &Path) -> bool {
    let top = resolved(&host.system_path("/"));
    let Ok(owner) = top.metadata().map(|data| data.uid()) else { return false };
    let path = resolved(path);
    let mut chain = path.ancestors().take_while(|folder| folder.starts_with(&top)).filter(|folder| occupied(folder));
    let writers = |data: &std::fs::Metadata| if data.gid() == 0 || host.sysroot().is_some() { 0o002 } else { 0o022 };
    path.starts_with(&top)
        && chain
            .all(|folder| folder.metadata().is_ok_and(|data| data.uid() == owner && data.mode() & writers(&data) == 0))
}

/// What root writes must be readable by every account, whatever the user's own umask.
pub(crate) fn begin_elevated() {
    // SAFETY: `umask` has no preconditions.
    unsafe { libc::umask(0o022) };
}

pub(crate) struct Elevator {
    host: Host,
    /// The words before our own arguments.
    command: Vec<OsString>,
}

impl Elevator {
    pub fn of(host: &Host) -> Result<Self> {
        let tool = |name| host.programs(name).into_iter().next().map(PathBuf::into_os_string);
        let sudo = || {
            let never_ask = (!std::io::stderr().is_terminal()).then(|| "-n".into());
            Some([tool("sudo")?].into_iter().chain(never_ask).collect())
        };
        let command: Option<Vec<_>> = match host.is_window() {
            _ if super::is_root() && host.sysroot().is_none() => Some(Vec::new()),
            true => tool("pkexec").map(|pkexec| vec![pkexec, "--disable-internal-agent".into()]),
            false => sudo().or_else(|| tool("pkexec").map(|pkexec| vec![pkexec])),
        };
        let mut command = command.ok_or_else(|| {
            Error::failed(
                "This step needs root, and there is no way to ask for it here",
                "Run it on the command line, where sudo can ask, or install for your own account, which needs no root.",
            )
        })?;
        // Root cannot read the user's mount of an AppImage, so it mounts the file anew.
        let mounted = host
            .path_var("APPDIR")
            .is_some_and(|mount| name_of(&mount).starts_with(".mount_") && host.helper().starts_with(mount));
        command.push(host.path_var("APPIMAGE").filter(|_| mounted).unwrap_or_else(|| host.helper().to_owned()).into());
        Ok(Self { host: host.clone(), command })
    }

    /// The start of the command, as it could be typed.
    pub fn shown(&self) -> String {
        let plain = |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "/-_.".contains(letter));
        let words = self.command.iter().map(|word| {
            word.to_str().filter(|word| plain(word)).map_or_else(|| crate::env::quote_sh(word.as_ref()), String::from)
        });
        words.collect::<Vec<_>>().join(" ")
    }

    /// Waits for the step. Whether permission was given shows in whether it leaves a result.
    pub fn run(&self, arguments: &[OsString]) -> Result<()> {
        self.host.command(&self.command[0]).args(&self.command[1..]).args(arguments).stdout(Stdio::null()).status()?;
        Ok(())
    }
}
