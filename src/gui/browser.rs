//! Opens a link in the user's browser.

use std::ffi::OsString;
use std::io;
use std::process::Stdio;

/// The browser gets the user's own variables, not those that the window needed to start.
pub fn open(url: &str, variables: &[(OsString, OsString)]) -> io::Result<()> {
    if cfg!(windows) {
        return open::that_detached(url);
    }
    let mut result = Err(io::ErrorKind::NotFound.into());
    for mut command in open::commands(url) {
        command.env_clear().envs(variables.to_vec()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        result = command
            .status()
            .and_then(|status| if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) });
        if result.is_ok() {
            break;
        }
    }
    result
}
