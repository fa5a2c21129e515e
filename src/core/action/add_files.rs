//! Builds a toolkit's new files in a staging folder, then moves them into place.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stage::{Job, run_jobs};
use crate::archive::{self, Selector};
use crate::catalog::Component;
use crate::cudnn::{self, CudnnPackage, Layout, Supplied};
use crate::error::Result;
use crate::files::{children, delete, is_real_dir, occupied};
use crate::host::Host;
use crate::journal::{Transaction, same_content};
use crate::machine::{Os, Toolkit};
use crate::progress::{Phase, Progress};
use crate::receipt::Receipt;
use crate::source::{Fetcher, RemoteFile, Source};
use crate::sys;
use crate::version::CudaVersion;

#[derive(Debug, Clone)]
pub(crate) struct ComponentArchive {
    pub component: &'static Component,
    pub version: String,
    pub file: RemoteFile,
}

#[derive(Debug, Clone)]
pub(crate) enum CudnnSupply {
    Download(RemoteFile),
    Supplied(Arc<Supplied>),
}

#[derive(Debug, Clone)]
pub(crate) struct AddFiles {
    pub version: CudaVersion,
    pub root: PathBuf,
    pub layout: Layout,
    pub components: Vec<ComponentArchive>,
    pub cudnn: Option<CudnnSupply>,
    is_new: bool,
    source: Source,
    os: Os,
}

impl AddFiles {
    pub fn into_new(version: CudaVersion, root: &Path, source: &Source, os: Os) -> Self {
        let layout = Layout::of_archives(root, os);
        Self {
            version,
            root: root.to_owned(),
            layout,
            components: Vec::new(),
            cudnn: None,
            is_new: true,
            source: source.clone(),
            os,
        }
    }

    pub fn into_existing(toolkit: &Toolkit, source: &Source, os: Os) -> Self {
        Self {
            layout: Layout::of(toolkit, os),
            is_new: false,
            ..Self::into_new(toolkit.version, &toolkit.path, source, os)
        }
    }

    pub(super) fn run(&self, host: &Host, transaction: &mut Transaction<'_>, progress: &Progress) -> Result<()> {
        if self.is_new {
            crate::plan::check_prefix(&self.root)?;
        } else if !self.root.is_dir() {
            return Err(super::outdated());
        }
        // A folder that exists may be a disk of its own, or the only one that we may write to.
        let staging = transaction.scratch_folder(if self.root.is_dir() {
            &self.root
        } else {
            self.root.parent().unwrap_or(&self.root)
        })?;
        let cudnn = self.unpack(host, &staging, progress)?;

        let task = progress.add("Moving into place");
        task.begin(Phase::Working, 0, None);
        let mut moves = Vec::new();
        let tree = staging.join("toolkit");
        if !self.components.is_empty() {
            self.assemble(&staging, &tree)?;
            moves.push((tree.clone(), self.root.clone()));
        }
        // A new toolkit appears whole, in one rename.
        if let Some(package) = cudnn.as_ref().filter(|_| self.is_new) {
            for (name, target) in Layout::of_archives(&tree, self.os).targets(package) {
                create_public_folders(target.parent().unwrap_or(&tree))?;
                sys::rename(&package.folder.join(name), &target)?;
            }
        }
        sys::sync_tree(&staging)?;
        progress.check()?;
        transaction.merge(moves)?;
        if let Some(package) = cudnn.filter(|_| !self.is_new) {
            self.replace_cudnn(&package, transaction)?;
        }
        task.finish();
        Ok(())
    }

    /// Gives each archive a folder in `staging`.
    fn unpack(&self, host: &Host, staging: &Path, progress: &Progress) -> Result<Option<CudnnPackage>> {
        let (fetcher, cache, cudnn_folder) = (Fetcher::new(&self.source), host.cache_dir()?, staging.join("cudnn"));
        let fetch_into = |title: &str, folder: &str, file: &RemoteFile, selector: fn() -> Selector<'static>| {
            let (fetcher, cache, file, target) = (&fetcher, &cache, file.clone(), staging.join(folder));
            Job::new(progress.add(title), file.size.unwrap_or(u64::MAX), move |task| {
                let archive = fetcher.fetch(&file, cache, task)?;
                fs_err::create_dir(&target)?;
                archive::unpack(&archive, file.name(), &target, &selector(), task).map(drop)
            })
        };
        let mut jobs: Vec<_> = self
            .components
            .iter()
            .map(|archive| {
                fetch_into(&archive.component.title, &archive.component.name, &archive.file, || Selector::StripTop)
            })
            .collect();
        match &self.cudnn {
            Some(CudnnSupply::Download(file)) => jobs.push(fetch_into("cuDNN", "cudnn", file, cudnn::selector)),
            Some(CudnnSupply::Supplied(supplied)) => jobs.push(Job::new(progress.add("cuDNN"), u64::MAX, |task| {
                fs_err::create_dir(&cudnn_folder)?;
                archive::unpack(&supplied.package.folder, "cuDNN", &cudnn_folder, &cudnn::selector(), task).map(drop)
            })),
            None => {}
        }
        run_jobs(jobs)?;
        self.cudnn.as_ref().map(|_| CudnnPackage::examine(&cudnn_folder, "The cuDNN archive", self.os)).transpose()
    }

    /// Lays the components over each other, and adds what NVIDIA's installer would.
    fn assemble(&self, staging: &Path, tree: &Path) -> Result<()> {
        let mut receipt = Receipt::read(&self.root)
            .unwrap_or(Receipt { cuda: self.version, components: std::collections::BTreeMap::new() });
        create_public_folders(tree)?;
        for archive in &self.components {
            let (name, part) = (&archive.component.name, staging.join(&archive.component.name));
            // Every archive has a file of this name.
            if part.join("LICENSE").is_file() {
                create_public_folders(&tree.join("licenses"))?;
                sys::rename(&part.join("LICENSE"), &tree.join("licenses").join(format!("{name}.txt")))?;
            }
            overlay(&part, tree)?;
            receipt.components.insert(name.clone(), archive.version.clone());
        }
        // The archives use `lib`, and nvcc links against `lib64`.
        if self.os != Os::Windows {
            create_public_folders(&tree.join("lib"))?;
            if is_real_dir(&tree.join("lib64")) {
                overlay(&tree.join("lib64"), &tree.join("lib"))?;
            }
            delete(&tree.join("lib64"))?;
            sys::symlink("lib".as_ref(), &tree.join("lib64"))?;
        }
        receipt.write(tree)
    }

    fn replace_cudnn(&self, package: &CudnnPackage, transaction: &mut Transaction<'_>) -> Result<()> {
        let moves: Vec<_> =
            self.layout.targets(package).map(|(name, target)| (package.folder.join(name), target)).collect();
        for old in self.layout.superseded_by(package.version.major) {
            let twin = moves.iter().find(|(_, target)| *target == old);
            if !twin.map_or(Ok(false), |(new, _)| same_content(new, &old))? {
                transaction.set_aside(&old)?;
            }
        }
        for (_, target) in &moves {
            transaction.create_folders(target.parent().unwrap_or(target))?;
        }
        transaction.merge(moves)
    }
}

/// Creates staged folders, refusing to go through a link that an archive has put there.
fn create_public_folders(folder: &Path) -> Result<()> {
    if !is_real_dir(folder) {
        folder.parent().map_or(Ok(()), create_public_folders)?;
        fs_err::create_dir(folder)?;
        sys::make_public(folder, true)?;
    }
    Ok(())
}

/// Moves a folder's content into another. Of two files with one name, the first stays.
fn overlay(from: &Path, to: &Path) -> Result<()> {
    for child in children(from) {
        let target = to.join(child.file_name().unwrap_or_default());
        if is_real_dir(&child) && is_real_dir(&target) {
            overlay(&child, &target)?;
        } else if !occupied(&target) {
            sys::rename(&child, &target)?;
        }
    }
    Ok(())
}
