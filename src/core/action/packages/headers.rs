//! Stages the headers that a portable Python lacks.

use std::path::Path;

use super::uv::Uv;
use crate::action::archive::{self, Selector};
use crate::message;
use crate::model::{Error, PythonHeaders, Result};
use crate::sys::files::overlay;
use crate::sys::progress::Progress;
use crate::sys::strict::is_file;

/// Nothing else of the archive is taken, so it cannot replace a part of Python.
const FOLDERS: [&str; 2] = ["include", "libs"];

/// `target` stands for the Python's own folder.
pub(super) fn stage(uv: &Uv, headers: &PythonHeaders, target: &Path, progress: &Progress) -> Result<()> {
    let task = progress.add(message!("python-headers-title"));
    let archive = uv.indexes.fetch(&headers.location, &headers.file, &uv.cache, &task)?;
    let unpacked = target.with_file_name("headers");
    fs_err::create_dir(&unpacked)?;
    let is_wanted = |member: &Path| FOLDERS.iter().any(|folder| member.starts_with(folder));
    archive::unpack(&archive, headers.file.name(), &unpacked, &Selector::AsTheyLie(&is_wanted), &task)?;
    if !is_file(&unpacked.join("include").join("Python.h"))? {
        let cause = message!("python-headers-not-in-archive", name = headers.file.name());
        return Err(Error::failed(cause, message!("download-rejected-fix")));
    }
    overlay(&unpacked, target)?;
    task.finish();
    Ok(())
}
