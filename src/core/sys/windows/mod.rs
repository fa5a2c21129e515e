//! The Windows side of the system calls.

mod account;
mod devices;
mod elevate;
mod proxy_script;
mod registry;
mod running;
mod signature;

use std::ffi::{OsStr, OsString, c_void};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::ptr::null;
use std::time::Duration;

pub(crate) use account::{desktop_user, restrict_to_owner};
pub(crate) use devices::is_laptop;
pub(crate) use elevate::{Elevator, begin_elevated, is_administrator, is_protected, run_as_root, run_installer};
pub(crate) use proxy_script::proxy_by_script;
pub(crate) use registry::{Registry, announce_environment, proxy_setting};
pub(crate) use running::programs_running_in;
pub(crate) use signature::{hold_unchanged, signer_of};
use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_DIR_NOT_EMPTY, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_ADD_FILE, FILE_ADD_SUBDIRECTORY, FILE_FLAG_BACKUP_SEMANTICS,
    GetFileInformationByHandle, GetVolumePathNameW,
};
use windows_sys::Win32::System::JobObjects::{AssignProcessToJobObject, CreateJobObjectW, TerminateJobObject};
use windows_sys::Win32::System::LibraryLoader::{
    AddDllDirectory, GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GetModuleFileNameW, GetModuleHandleExW,
    LOAD_LIBRARY_SEARCH_SYSTEM32, LOAD_LIBRARY_SEARCH_USER_DIRS, LOAD_WITH_ALTERED_SEARCH_PATH,
    SetDefaultDllDirectories,
};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use super::files::resolved;
use super::parallel;
use crate::locale::Message;
use crate::message;
use crate::model::io_error;

/// About ten seconds in all.
const RETRY_WAITS_MS: [u64; 9] = [20, 50, 100, 250, 500, 1000, 2000, 3000, 3000];

const LONGEST_PATH: u16 = 32_767;

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `start` is null, or points to a text that ends in NUL.
unsafe fn text_at(start: *const u16) -> Option<String> {
    // SAFETY: nothing past the NUL is read.
    let units = (0..LONGEST_PATH.into()).map(|index| unsafe { *start.add(index) }).take_while(|unit| *unit != 0);
    (!start.is_null()).then(|| String::from_utf16_lossy(&units.collect::<Vec<_>>()))
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

pub(crate) fn is_program(path: &Path) -> bool {
    path.is_file()
}

/// The disks inside the computer. A network's drive can take a minute to answer.
pub(crate) fn fixed_drives() -> Vec<std::path::PathBuf> {
    const FIXED: u32 = 3;
    let is_fixed = |root: &String| {
        let name: Vec<_> = root.encode_utf16().chain([0]).collect();
        // SAFETY: `name` ends with a zero.
        unsafe { windows_sys::Win32::Storage::FileSystem::GetDriveTypeW(name.as_ptr()) == FIXED }
    };
    ('C'..='Z').map(|letter| format!(r"{letter}:\")).filter(is_fixed).map(Into::into).collect()
}

/// Asking for a right tests the permissions and changes nothing.
fn has_right(path: &Path, right: u32) -> bool {
    std::fs::OpenOptions::new().access_mode(right).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).is_ok()
}

pub(crate) fn is_writable(path: &Path) -> bool {
    has_right(path, FILE_ADD_FILE)
}

/// In `C:\` users may add folders, but no files.
pub(crate) fn can_add_folder(folder: &Path) -> bool {
    has_right(folder, FILE_ADD_SUBDIRECTORY)
}

/// The top folder of the volume that holds an existing path.
pub(crate) fn mount_point(path: &Path) -> PathBuf {
    let (name, mut top) = (wide(resolved(path)), vec![0; LONGEST_PATH.into()]);
    // SAFETY: the name ends in NUL, and the buffer is as long as it is said to be. It stays empty on a failure.
    unsafe {
        GetVolumePathNameW(name.as_ptr(), top.as_mut_ptr(), LONGEST_PATH.into());
        text_at(top.as_ptr()).unwrap_or_default().into()
    }
}

pub(crate) fn is_same_disk(one: &Path, other: &Path) -> bool {
    mount_point(one) == mount_point(other)
}

pub(crate) fn is_root_in_folder_of_another(_folder: &Path) -> bool {
    false
}

pub(crate) fn may_change(folder: &Path) -> bool {
    is_writable(folder)
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
pub(crate) fn copy_owner(_model: &Path, _path: &Path) -> io::Result<()> {
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
pub(crate) fn hand_over(_made: &Path, _folder: &Path) -> io::Result<()> {
    Ok(())
}

/// A number that a folder keeps when it is renamed, and that a copy of it lacks.
pub(crate) fn identity(folder: &Path) -> io::Result<u64> {
    let information = file_information(folder)?;
    Ok(u64::from(information.nFileIndexHigh) << 32 | u64::from(information.nFileIndexLow))
}

fn file_information(path: &Path) -> io::Result<BY_HANDLE_FILE_INFORMATION> {
    let file = std::fs::OpenOptions::new().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?;
    let mut information = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the structure is the one that the call fills.
    succeeded(unsafe { GetFileInformationByHandle(file.as_raw_handle(), &raw mut information) })?;
    Ok(information)
}

/// Files take their folder's permissions here.
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
pub(crate) fn make_public(_path: &Path, _executable: bool) -> io::Result<()> {
    Ok(())
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
pub(crate) fn make_private(_folder: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn is_replaceable(_file: &Path) -> bool {
    true
}

/// Links need a privilege here, and only Linux's archives have any. A file that names the target
/// lets such an archive be recognised and refused for what it is.
pub(crate) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    fs_err::write(link, target.to_string_lossy().as_bytes())
}

/// Virus scanners and indexers hold new files open for a moment.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>, what: impl FnOnce() -> Message) -> io::Result<()> {
    let mut waits = RETRY_WAITS_MS.into_iter();
    loop {
        let Err(error) = attempt() else { return Ok(()) };
        let held = matches!(
            error.raw_os_error().map(i32::cast_unsigned),
            Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION | ERROR_DIR_NOT_EMPTY)
        );
        match waits.next() {
            Some(wait) if held => std::thread::sleep(Duration::from_millis(wait)),
            _ => {
                let kind = if held { io::ErrorKind::ResourceBusy } else { error.kind() };
                return Err(io_error(kind, message!("failed-because", what = what(), error)));
            }
        }
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| std::fs::rename(from, to), || message!("failed-to-move", from = from.display(), to = to.display()))
}

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    patiently(|| std::fs::remove_file(path), || message!("failed-to-delete", path = path.display()))
}

pub(crate) fn remove_folder(path: &Path) -> io::Result<()> {
    patiently(|| std::fs::remove_dir_all(path), || message!("failed-to-delete", path = path.display()))
}

/// NTFS journals its renames.
pub(crate) fn sync_folder(_folder: &Path) {}

/// Windows does that by itself.
pub(crate) fn release_pages(_file: &std::fs::File, _length: u64) {}

/// Windows flushes one file a call, and a package can have 10,000.
pub(crate) fn sync_tree(folder: &Path) -> io::Result<()> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(|entry| Ok(entry?.path().to_owned()));
    let sync = |path: &PathBuf| {
        let flush =
            || if path.is_file() { std::fs::OpenOptions::new().write(true).open(path)?.sync_all() } else { Ok(()) };
        patiently(flush, || message!("failed-to-write", path = path.display()))
    };
    parallel::map(&entries.collect::<io::Result<Vec<_>>>()?, parallel::FOR_DISK, sync).into_iter().collect()
}

/// Keeps a console window from flashing up.
pub(crate) fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

/// For programs that read their command line themselves, quotes and all.
pub(crate) fn append_verbatim(command: &mut Command, arguments: &str) {
    command.raw_arg(arguments);
}

/// A child and all that it goes on to start: NVIDIA's exe only unpacks the real installer and runs it.
pub(crate) struct ProcessTree(Option<OwnedHandle>);

impl ProcessTree {
    pub fn of(child: &Child) -> Self {
        // SAFETY: the job's handle is new and so ours, and the child's is open.
        unsafe {
            let job = OwnedHandle::try_from(HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null()))).ok();
            Self(job.filter(|job| AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) != 0))
        }
    }

    pub fn kill(&self, child: &mut Child) {
        // SAFETY: the handle is open.
        self.0.as_ref().map(|job| unsafe { TerminateJobObject(job.as_raw_handle(), 1) });
        _ = child.kill();
    }
}

/// People run us from Downloads, where any DLL may lie. From here on, DLLs come from `System32` and `also_search` alone.
pub(crate) fn distrust_own_folder(also_search: &[PathBuf]) {
    // SAFETY: each name ends in NUL.
    unsafe {
        SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_USER_DIRS);
        // The folder that is added last is searched first, although Microsoft promises no order.
        for folder in also_search.iter().rev() {
            AddDllDirectory(wide(folder).as_ptr());
        }
    }
}

/// A library's own dependencies are looked for beside it, never beside us in Downloads.
pub(super) fn open_library(name: &OsStr) -> Result<libloading::Library, libloading::Error> {
    let flags = if Path::new(name).is_absolute() { LOAD_WITH_ALTERED_SEARCH_PATH } else { 0 };
    // SAFETY: this runs the library's initialisers, which is why only the helper process calls it.
    unsafe { libloading::os::windows::Library::load_with_flags(name, flags) }.map(Into::into)
}

/// The file that a loaded function came from.
pub(super) fn file_of(address: *const c_void) -> Option<PathBuf> {
    let (mut module, mut name) = (std::ptr::null_mut(), vec![0; LONGEST_PATH.into()]);
    // SAFETY: with this flag the name is an address, and the buffer is as long as it is said to be.
    let length = unsafe {
        if GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address.cast(), &raw mut module) == 0 {
            return None;
        }
        GetModuleFileNameW(module, name.as_mut_ptr(), LONGEST_PATH.into())
    };
    (length > 0).then(|| OsString::from_wide(&name[..length as usize]).into())
}

/// NTFS journals its renames in their order.
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Linux")]
pub(crate) fn sync_renames(_folder: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn killing_a_child_kills_what_it_has_started() {
        use std::io::Read;
        let mut command = Command::new("cmd");
        let mut child = command
            .raw_arg(r#"/c cmd /c "echo a & ping -n 9 127.0.0.1 >nul & echo lived""#)
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let (tree, mut output, mut said) = (ProcessTree::of(&child), child.stdout.take().unwrap(), Vec::new());
        output.read_exact(&mut [0]).unwrap();
        tree.kill(&mut child);
        output.read_to_end(&mut said).and_then(|_| child.wait()).unwrap();
        assert!(!String::from_utf8_lossy(&said).contains("lived"));
    }

    #[test]
    fn deleting_a_folder_outlasts_a_scanner_that_holds_a_file_in_it() {
        let folder = tempfile::tempdir().unwrap();
        let staging = folder.path().join("staging");
        fs_err::create_dir(&staging).and_then(|()| fs_err::write(staging.join("new"), "content")).unwrap();
        let scanner = std::fs::OpenOptions::new().read(true).share_mode(0).open(staging.join("new")).unwrap();
        assert!(std::fs::remove_dir_all(&staging).is_err());
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(200));
            drop(scanner);
        });
        remove_folder(&staging).unwrap();
        assert!(!staging.exists());
    }

    #[test]
    fn a_rename_outlasts_a_scanner_that_holds_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let (from, to) = (folder.path().join("new"), folder.path().join("placed"));
        fs_err::write(&from, "content").unwrap();
        let mut scanner = std::fs::OpenOptions::new().read(true).share_mode(0).open(&from).ok();
        let mut tries = 0;
        let attempt = || {
            tries += 1;
            std::fs::rename(&from, &to).inspect_err(|_| scanner = None)
        };
        patiently(attempt, Message::default).unwrap();
        assert_eq!((tries, fs_err::read_to_string(to).unwrap().as_str()), (2, "content"));
    }
}
