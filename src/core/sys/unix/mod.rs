//! The Linux side of the system calls.

mod elevate;
mod owners;
mod registry;
mod running;
mod windows_driver;

use std::ffi::{CStr, OsStr, c_void};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

pub(crate) use elevate::{Elevator, begin_elevated, is_administrator, is_protected, run_as_root};
pub(crate) use owners::{copy_owner, hand_over, identity, is_root_in_folder_of_another, may_change};
pub(crate) use registry::{Registry, announce_environment, proxy_by_script, proxy_setting};
pub(crate) use running::programs_running_in;
pub(crate) use windows_driver::{hold_unchanged, is_laptop, run_installer, signer_of};

use super::files::resolved;

pub(crate) fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|data| data.is_file() && data.mode() & 0o111 != 0)
}

/// Linux has no drives.
pub(crate) fn fixed_drives() -> Vec<std::path::PathBuf> {
    Vec::new()
}

/// Whether we may write to it. What is marked read-only is left alone even by root.
pub(crate) fn is_writable(path: &Path) -> bool {
    may_change(path) && path.metadata().is_ok_and(|data| !data.permissions().readonly())
}

/// Whether we may make a folder in it.
pub(crate) fn can_add_folder(folder: &Path) -> bool {
    is_writable(folder)
}

fn device_of(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|data| data.dev())
}

/// The top folder of the file system that holds an existing path.
pub(crate) fn mount_point(path: &Path) -> PathBuf {
    let (real, device) = (resolved(path), device_of(path));
    real.ancestors().take_while(|folder| device_of(folder) == device).last().unwrap_or(&real).to_owned()
}

pub(crate) fn is_same_disk(one: &Path, other: &Path) -> bool {
    device_of(one) == device_of(other)
}

/// A new folder here is its owner's alone to change already.
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Windows")]
pub(crate) fn restrict_to_owner(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Only Windows needs to be asked: `sudo` says whose it is.
pub(crate) fn desktop_user() -> Option<String> {
    None
}

/// Makes a file or folder readable by everyone, whatever the umask and the archive say.
pub(crate) fn make_public(path: &Path, executable: bool) -> io::Result<()> {
    fs_err::set_permissions(path, std::fs::Permissions::from_mode(if executable { 0o755 } else { 0o644 }))
}

/// Keeps other accounts out of a folder.
pub(crate) fn make_private(folder: &Path) -> io::Result<()> {
    fs_err::set_permissions(folder, std::fs::Permissions::from_mode(0o700))
}

/// Whether a new file in its place would be just as good: it has one name, and is ours.
pub(crate) fn is_replaceable(file: &Path) -> bool {
    // SAFETY: `geteuid` has no preconditions.
    file.metadata().is_ok_and(|data| data.nlink() == 1 && data.uid() == unsafe { libc::geteuid() })
}

pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    fs_err::os::unix::fs::symlink(target, link)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs_err::rename(from, to)
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    fs_err::remove_file(path)
}

pub(crate) fn remove_folder(path: &Path) -> io::Result<()> {
    fs_err::remove_dir_all(path)
}

/// Makes the renames in a folder survive a power cut, where the file system can.
pub(crate) fn sync_folder(folder: &Path) {
    _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
}

/// Has a file's first bytes go to the disk, without waiting for that. Those that are there by now leave the memory.
pub(crate) fn release_pages(file: &std::fs::File, length: u64) {
    use std::os::fd::AsRawFd;
    let Ok(length) = length.try_into() else { return };
    // SAFETY: the descriptor is open.
    unsafe {
        libc::sync_file_range(file.as_raw_fd(), 0, length, libc::SYNC_FILE_RANGE_WRITE);
        libc::posix_fadvise(file.as_raw_fd(), 0, length, libc::POSIX_FADV_DONTNEED);
    }
}

/// Puts all that was written under a folder on the disk, in one call for thousands of files.
pub(crate) fn sync_tree(folder: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    let folder = fs_err::File::open(folder)?;
    // SAFETY: the descriptor is open.
    if unsafe { libc::syncfs(folder.as_raw_fd()) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Gives a child a session of its own, so that an interactive shell cannot take our terminal.
pub(crate) fn detach(command: &mut Command) {
    // SAFETY: `setsid` is async-signal-safe.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            Ok(())
        })
    };
}

/// Only Windows has a command line of one piece.
pub(crate) fn append_verbatim(command: &mut Command, arguments: &str) {
    command.args(arguments.split(' '));
}

/// A detached child and all that it goes on to start.
pub(crate) struct ProcessTree(Option<libc::pid_t>);

impl ProcessTree {
    pub fn of(child: &Child) -> Self {
        Self(child.id().try_into().ok())
    }

    pub fn kill(&self, child: &mut Child) {
        // SAFETY: it takes no pointer. The system gives a group's id to no other process while the group has a member.
        self.0.map(|group| unsafe { libc::killpg(group, libc::SIGKILL) });
        _ = child.kill();
    }
}

/// Linux's loader never looks there.
pub(crate) fn distrust_own_folder(_also_search: &[PathBuf]) {}

pub(super) fn open_library(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: this runs the library's initialisers, which is why only the helper process calls it.
    unsafe { libloading::Library::new(name) }
}

/// The file that a loaded function came from.
pub(super) fn file_of(address: *const c_void) -> Option<PathBuf> {
    // SAFETY: all zeroes is a valid `Dl_info`, and `dladdr` sets the name when it succeeds.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let found = libc::dladdr(address, &raw mut info) != 0 && !info.dli_fname.is_null();
        found.then(|| OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into())
    }
}

/// Puts the renames that were made anywhere under a folder on the disk.
pub(crate) fn sync_renames(folder: &Path) -> io::Result<()> {
    sync_tree(folder)
}
