//! The Windows side of the system calls.

use std::ffi::{OsStr, c_void};
use std::io;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

pub(crate) fn is_program(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn is_writable(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| data.is_dir() || !data.permissions().readonly())
}

pub(crate) fn is_root_in_folder_of_another(_folder: &Path) -> bool {
    false
}

/// Files take their folder's permissions here.
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
pub(crate) fn make_public(_path: &Path, _executable: bool) -> io::Result<()> {
    Ok(())
}

pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    fs_err::os::windows::fs::symlink_file(target, link)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs_err::rename(from, to)
}

/// NTFS journals its renames.
pub(crate) fn sync_folder(_folder: &Path) {}

pub(crate) fn sync_tree(folder: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.path().is_file() {
            fs_err::OpenOptions::new().write(true).open(entry.path())?.sync_all()?;
        }
    }
    Ok(())
}

/// Keeps a console window from flashing up.
pub(crate) fn detach(command: &mut Command) {
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    command.creation_flags(CREATE_NO_WINDOW);
}

pub(crate) fn kill_tree(child: &mut Child) {
    _ = child.kill();
}

pub(super) fn open_library(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: this runs the library's initialisers, which is why only the helper process calls it.
    unsafe { libloading::Library::new(name) }
}

pub(super) fn file_of(_address: *const c_void) -> Option<PathBuf> {
    None
}
