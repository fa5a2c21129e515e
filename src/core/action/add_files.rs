//! Builds a toolkit's new files in a staging folder.

use std::path::{Path, PathBuf};

use super::archive::{self, Selector};
use super::cudnn_package;
use super::download::{Fetcher, check_file};
use super::jobs::{Job, run_jobs};
use super::journal::Transaction;
use super::place::{CUDNN, TREE};
use crate::locale::Message;
use crate::model::{
    AddFiles, CudaSeries, CudnnLayout, CudnnPackage, CudnnSupply, Error, ErrorKind, InstallerRun, InstallerSupply, Os,
    RemoteFile, Result, Scope, Stored, WINDOWS_LIB_FOLDERS,
};
use crate::probe::{RECEIPT_FILE, Receipt};
use crate::sys::files::{delete, link_or_copy, overlay};
use crate::sys::host::Host;
use crate::sys::progress::{Progress, Task};
use crate::sys::strict::{entries, is_file, is_folder};
use crate::{message, sys};

impl AddFiles {
    /// Gives a folder for `Placement` to take the files from.
    pub(super) fn stage(&self, transaction: &mut Transaction<'_>, progress: &Progress) -> Result<PathBuf> {
        let host = transaction.journal().host();
        let staging = match self.scope {
            Scope::User => self.placement.staging_folder(transaction)?,
            Scope::System => transaction.scratch_folder(&host.data_dir()?)?,
        };
        let (cudnn, tree) = (self.unpack(host, &staging, progress)?, staging.join(TREE));
        if !self.components.is_empty() {
            self.assemble(&staging, &tree)?;
        }
        // A new toolkit appears whole, in one rename.
        if let Some(package) = cudnn.filter(|_| self.placement.is_new && self.installer.is_none()) {
            for (name, target) in
                CudnnLayout::for_archives(&tree, self.version.series, crate::sys::NATIVE_OS).targets(&package)
            {
                create_public_folders(target.parent().unwrap_or(&tree))?;
                sys::rename(&package.folder.join(name), &target)?;
            }
            delete(&package.folder)?;
        }
        Ok(staging)
    }

    /// Gives each archive a folder in `staging`.
    fn unpack(&self, host: &Host, staging: &Path, progress: &Progress) -> Result<Option<CudnnPackage>> {
        let fetcher = Fetcher::new(&self.source);
        let cache = host.cache_dir()?;
        let cudnn_folder = staging.join(CUDNN);
        let fetch_into = |title: Message, folder: &str, file: &RemoteFile, selector: fn() -> Selector<'static>| {
            let fetcher = &fetcher;
            let cache = &cache;
            let file = file.clone();
            let target = staging.join(folder);
            Job::new(progress.add(title), file.size.unwrap_or(u64::MAX), move |task| {
                fetch_and_unpack(fetcher, &file, cache, &target, selector, task)
            })
        };
        let mut jobs: Vec<_> = self
            .components
            .iter()
            .map(|archive| {
                fetch_into(archive.component.title(), &archive.component.name, &archive.file, || Selector::StripTop)
            })
            .collect();
        match self.cudnn_supply() {
            Some(CudnnSupply::Download(file)) => {
                jobs.push(fetch_into("cuDNN".into(), CUDNN, file, cudnn_package::cudnn_selector))
            }
            Some(CudnnSupply::Supplied(supplied)) => jobs.push(Job::new(progress.add("cuDNN"), u64::MAX, |task| {
                fs_err::create_dir(&cudnn_folder)?;
                archive::unpack(
                    &supplied.package.folder,
                    "cuDNN",
                    &cudnn_folder,
                    &cudnn_package::cudnn_selector(),
                    task,
                )
                .map(drop)
            })),
            Some(CudnnSupply::Unknown) | None => {}
        }
        jobs.extend(self.installer.as_ref().map(|InstallerSupply { file, local }| {
            Job::new(progress.add(message!("supplied-installer-label")), u64::MAX, |task| {
                let checked = match local {
                    Some(path) => check_file(path, file, task).map(|()| path.clone()).map_err(not_nvidias),
                    None => fetcher.fetch(file, &cache, task),
                }?;
                let target = staging.join(InstallerRun::file_name(crate::sys::NATIVE_OS));
                Ok(link_or_copy(&checked, &target)?)
            })
        }));
        run_jobs(jobs)?;
        self.cudnn
            .as_ref()
            .map(|_| CudnnPackage::examine(&cudnn_folder, &message!("supplied-cudnn-label"), crate::sys::NATIVE_OS))
            .transpose()
    }

    /// Lays the components over each other, and adds what NVIDIA's installer would.
    fn assemble(&self, staging: &Path, tree: &Path) -> Result<()> {
        let mut receipt = Receipt::read(&self.placement.root)?
            .unwrap_or(Receipt { cuda: self.version, components: std::collections::BTreeMap::new() });
        create_public_folders(tree)?;
        for archive in &self.components {
            let (name, part) = (&archive.component.name, staging.join(&archive.component.name));
            // Every archive has a file of this name.
            if part.join("LICENSE").is_file() {
                create_public_folders(&tree.join("licenses"))?;
                sys::rename(&part.join("LICENSE"), &tree.join("licenses").join(format!("{name}.txt")))?;
            }
            if cfg!(windows) {
                move_out_of_lib(&part, self.version.series)?;
                move_into_extras(&part)?;
            }
            overlay(&part, tree)?;
            receipt.components.insert(name.clone(), archive.version.clone());
        }
        // The archives use `lib`, and nvcc links against `lib64`.
        if cfg!(unix) {
            create_public_folders(&tree.join("lib"))?;
            if is_folder(&tree.join("lib64"))? {
                overlay(&tree.join("lib64"), &tree.join("lib"))?;
            }
            delete(&tree.join("lib64"))?;
            sys::symlink("lib".as_ref(), &tree.join("lib64"))?;
        }
        receipt.write(tree)
    }
}

/// CMake's `-T cuda=ROOT` looks for Visual Studio's build files where NVIDIA's installer puts them.
fn move_into_extras(component: &Path) -> Result<()> {
    const BUILD_FILES: &str = "visual_studio_integration";
    if is_folder(&component.join(BUILD_FILES))? {
        create_public_folders(&component.join("extras"))?;
        sys::rename(&component.join(BUILD_FILES), &component.join("extras").join(BUILD_FILES))?;
    }
    Ok(())
}

/// CUPTI's Windows archive keeps its DLLs beside its import libraries, where `PATH` does not lead. So do those of early
/// CUDA 11, and in a folder where the linker does not look either.
fn move_out_of_lib(component: &Path, series: CudaSeries) -> Result<()> {
    let mut files = Vec::new();
    for folder in WINDOWS_LIB_FOLDERS {
        files.extend(entries(&Os::Windows.join(component, folder))?);
    }
    for file in files {
        if !is_file(&file)? {
            continue;
        }
        let folder = match file.extension().map(std::ffi::OsStr::to_ascii_lowercase) {
            Some(kind) if kind == "dll" => Os::Windows.join(component, Os::Windows.library_folder(series)),
            Some(kind) if kind == "lib" => Os::Windows.join(component, "lib/x64"),
            _ => continue,
        };
        let target = folder.join(file.file_name().unwrap_or_default());
        if target != file {
            create_public_folders(&folder)?;
            sys::rename(&file, &target)?;
        }
    }
    Ok(())
}

/// Unpacks while the bytes arrive. The folder is only a staging one, and counts only if the hash then matches.
fn fetch_and_unpack(
    fetcher: &Fetcher,
    file: &RemoteFile,
    cache: &Path,
    target: &Path,
    selector: fn() -> Selector<'static>,
    task: &Task,
) -> Result<()> {
    fs_err::create_dir(target)?;
    let (archive, is_unpacked) = fetcher.fetch_unpacking(file, cache, task, |arriving| {
        archive::unpack_arriving(arriving, file.name(), target, &selector(), task)
    })?;
    if is_unpacked {
        return Ok(());
    }
    delete(target)?;
    fs_err::create_dir(target)?;
    archive::unpack(&archive, file.name(), target, &selector(), task).map(drop)
}

fn not_nvidias(error: Error) -> Error {
    if error.kind() == ErrorKind::Cancelled {
        return error;
    }
    Error::bad_input(error.cause(), message!("supplied-file-differs-fix"))
}

/// Creates staged folders, refusing to go through a link that an archive has put there.
fn create_public_folders(folder: &Path) -> Result<()> {
    if !is_folder(folder)? {
        folder.parent().map_or(Ok(()), create_public_folders)?;
        fs_err::create_dir(folder)?;
        sys::make_public(folder, true)?;
    }
    Ok(())
}

impl Receipt {
    /// Writes the receipt, and the `version.json` that build tools read.
    pub fn write(&self, root: &Path) -> Result<()> {
        let entry = |name: &str, version: &str| serde_json::json!({ "name": name, "version": version });
        let mut versions = serde_json::json!({ "cuda": entry("CUDA SDK", &self.cuda.to_string()) });
        for (name, version) in &self.components {
            versions[name] = entry(name, version);
        }
        for (name, content) in [(RECEIPT_FILE, self.to_stored()?), ("version.json", format!("{versions:#}\n").into())] {
            // An archive may have put a link here.
            delete(&root.join(name))?;
            fs_err::write(root.join(name), content)?;
            crate::sys::make_public(&root.join(name), false)?;
        }
        Ok(())
    }
}
