//! Downloads wheels, and unpacks them in a working folder.

use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::binaries;
use super::uv::Uv;
use crate::action::jobs::{Job, run_jobs};
use crate::model::{Result, Wheel, name_of};
use crate::probe::Checksums;
use crate::sys::files::{delete, overlay};
use crate::sys::progress::{Phase, Progress, Task};
use crate::sys::strict::{entries, is_file};

/// The files of some wheels, as they will lie in the environment.
pub(super) struct Staged {
    /// What goes into `site-packages`.
    pub packages: PathBuf,
    /// What goes elsewhere in the environment's folder, such as scripts.
    pub rest: PathBuf,
    /// As the wheels list them, which the unpacking has checked. The paths are relative to `packages`.
    listed: Checksums,
}

impl Staged {
    /// Those of `packages`, for when that is `folder`.
    pub fn checksums_in(&self, folder: &Path) -> Checksums {
        self.listed.iter().map(|(name, sum)| (folder.join(name), *sum)).collect()
    }

    /// Moves in the files of one wheel, which uv has unpacked into `prefix`.
    fn take_in(&self, prefix: &Path) -> Result<()> {
        for folder in site_packages_in(prefix)? {
            overlay(&folder, &self.packages)?;
            delete(&folder)?;
        }
        remove_empty_folders(prefix)?;
        overlay(prefix, &self.rest)?;
        Ok(())
    }
}

/// Some systems have a second `site-packages` in `lib64`, which in an environment is a link to `lib`.
fn site_packages_in(prefix: &Path) -> Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in walkdir::WalkDir::new(prefix).max_depth(3) {
        folders.push(entry?.into_path());
    }
    folders.retain(|folder| name_of(folder) == "site-packages");
    Ok(folders)
}

pub(super) fn stage(uv: &Uv, wheels: &[Wheel], python: &Path, scratch: &Path, progress: &Progress) -> Result<Staged> {
    let prefixes: Vec<_> = (0..wheels.len()).map(|index| scratch.join(index.to_string())).collect();
    let lists: Vec<_> = wheels.iter().map(|_| OnceLock::new()).collect();
    let mut jobs = Vec::new();
    for ((wheel, prefix), list) in wheels.iter().zip(&prefixes).zip(&lists) {
        let task = progress.add(wheel.name.to_string());
        jobs.push(Job::new(task, wheel.file.size.unwrap_or(u64::MAX), move |task| {
            let cached = unpack(uv, wheel, python, prefix, task)?;
            let listed = listed_checksums(BufReader::new(fs_err::File::open(cached)?)).map_err(std::io::Error::from)?;
            list.get_or_init(|| listed);
            Ok(())
        }));
    }
    run_jobs(jobs)?;
    // Of two files with one name, the first stays.
    let listed = lists.into_iter().rev().filter_map(OnceLock::into_inner).flatten().collect();
    let staged = Staged { packages: scratch.join("site-packages"), rest: scratch.join("rest"), listed };
    fs_err::create_dir(&staged.packages)?;
    fs_err::create_dir(&staged.rest)?;
    for prefix in &prefixes {
        staged.take_in(prefix)?;
    }
    for entry in entries(&staged.packages)? {
        forget_wheel_file(&entry)?;
    }
    Ok(staged)
}

/// A wheel's own checksums spare the journal from reading gigabytes again. Its metadata is left out: uv rewrites some.
pub(super) fn listed_checksums(wheel: impl Read + Seek) -> zip::result::ZipResult<Checksums> {
    let archive = zip::ZipArchive::new(wheel)?;
    let mut listed = Checksums::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        let name = entry.name()?;
        if !name.contains(".dist-info/") {
            listed.insert(PathBuf::from(&*name), (entry.size(), entry.crc32()));
        }
    }
    Ok(listed)
}

/// Downloads a wheel, unpacks it into `prefix`, and gives its file.
pub(super) fn unpack(uv: &Uv, wheel: &Wheel, python: &Path, prefix: &Path, task: &Task) -> Result<PathBuf> {
    let unpacked = prefix.with_extension("binaries");
    let cached = binaries::fetch_with_binaries(uv, wheel, &unpacked, task)?;
    task.begin(Phase::Unpacking, 0, None);
    // Asked for by its path, uv would record that path, and `pip freeze` would print it in place of the version.
    let folder = tempfile::tempdir_in(uv.work.path())?;
    let emptied = binaries::copy_without(&unpacked, &cached, &folder.path().join(wheel.file.name()))?;
    uv.stage(&format!("{}=={}", wheel.name, wheel.version), folder.path(), python, prefix, task)?;
    let site_packages = site_packages_in(prefix)?;
    for member in emptied {
        binaries::fill_in(&unpacked, &member, &site_packages)?;
    }
    delete(&unpacked)?;
    Ok(cached)
}

/// uv notes when the wheel's file was written. That file is gone, and the same repair must give the same bytes.
fn forget_wheel_file(metadata: &Path) -> Result<()> {
    const NOTE: &str = "uv_cache.json";
    if name_of(metadata).ends_with(".dist-info") && is_file(&metadata.join(NOTE))? {
        let record = metadata.join("RECORD");
        let row = format!("{}/{NOTE},", name_of(metadata));
        let rows = fs_err::read_to_string(&record)?;
        fs_err::write(record, rows.split_inclusive('\n').filter(|line| !line.starts_with(&row)).collect::<String>())?;
        delete(&metadata.join(NOTE))?;
    }
    Ok(())
}

fn remove_empty_folders(root: &Path) -> Result<()> {
    for entry in walkdir::WalkDir::new(root).contents_first(true) {
        let entry = entry?;
        if entry.file_type().is_dir() && entries(entry.path())?.is_empty() {
            fs_err::remove_dir(entry.path())?;
        }
    }
    Ok(())
}
