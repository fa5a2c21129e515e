//! Unpacks a wheel's binaries while it arrives.
//!
//! They are nearly all of PyTorch's bytes, and uv can begin only on a whole file. So uv gets a copy of the wheel in which
//! they are empty. It still decides where each file goes and with which permissions, and writes the scripts and `RECORD`.

use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::uv::Uv;
use crate::action::archive::{self, Selector};
use crate::model::{Error, Result, Wheel, name_of};
use crate::sys::files::{delete, link_or_copy};
use crate::sys::progress::Task;
use crate::sys::strict::{files_at, is_file};
use crate::{message, sys};

const ENDINGS: [&str; 5] = [".so", ".a", ".dll", ".pyd", ".lib"];

/// uv moves and rewrites what a wheel has in its `.data` and `.dist-info`.
fn is_binary(member: &Path) -> bool {
    let top = member.iter().next().unwrap_or_default().to_string_lossy();
    let name = name_of(member);
    let is_library = ENDINGS.iter().any(|ending| name.ends_with(ending)) || name.contains(".so.");
    is_library && !top.ends_with(".data") && !top.ends_with(".dist-info")
}

/// Gives the checked wheel. `folder` then has its binaries, or is gone if the wheel cannot be read as it arrives.
pub(super) fn fetch_with_binaries(uv: &Uv, wheel: &Wheel, folder: &Path, task: &Task) -> Result<PathBuf> {
    let Wheel { file, location, .. } = wheel;
    fs_err::create_dir(folder)?;
    let fetched = uv.indexes.sites.fetcher(location)?.fetch_unpacking(file, &uv.cache, task, |arriving| {
        archive::unpack_arriving(arriving, file.name(), folder, &Selector::AsTheyLie(&is_binary), task)
    });
    let (cached, is_unpacked) = match fetched {
        Ok(fetched) => fetched,
        Err(error) => (uv.indexes.fetch_after(error, location, file, &uv.cache, task)?, false),
    };
    if !is_unpacked {
        delete(folder)?;
    }
    Ok(cached)
}

/// Copies the wheel, with an empty file for each binary that `folder` has. Gives their paths in the wheel.
pub(super) fn copy_without(folder: &Path, wheel: &Path, copy: &Path) -> io::Result<Vec<PathBuf>> {
    if !files_at(folder)?.is_empty() {
        match rewrite_without(folder, wheel, copy) {
            Ok(emptied) => return Ok(emptied),
            // The zip crate reads more kinds of header than it writes.
            Err(error) => tracing::debug!(%error, "uv gets the whole wheel"),
        }
        delete(copy)?;
    }
    link_or_copy(wheel, copy)?;
    Ok(Vec::new())
}

fn rewrite_without(folder: &Path, wheel: &Path, copy: &Path) -> io::Result<Vec<PathBuf>> {
    let mut emptied = Vec::new();
    let mut wheel = ZipArchive::new(BufReader::new(fs_err::File::open(wheel)?))?;
    let mut copy = ZipWriter::new(BufWriter::new(fs_err::File::create_new(copy)?));
    for index in 0..wheel.len() {
        let member = wheel.by_index_raw(index)?;
        let name = member.name()?.into_owned();
        if member.is_file() && is_binary(name.as_ref()) && is_file(&folder.join(&name))? {
            copy.start_file(&name, member.options().compression_method(CompressionMethod::Stored))?;
            emptied.push(name.into());
        } else {
            copy.raw_copy_file(member)?;
        }
    }
    copy.finish()?.flush()?;
    Ok(emptied)
}

/// Moves a binary into the place of its empty file, which uv has put into one of `site_packages`.
pub(super) fn fill_in(folder: &Path, member: &Path, site_packages: &[PathBuf]) -> Result<()> {
    let binary = folder.join(member);
    for empty in site_packages.iter().map(|site| site.join(member)) {
        if is_file(&empty)? {
            fs_err::set_permissions(&binary, fs_err::metadata(&empty)?.permissions())?;
            return Ok(sys::rename(&binary, &empty)?);
        }
    }
    Err(Error::failed(message!("uv-failed", said = member.display()), message!("uv-failed-fix")))
}
