//! Changes the packages of a Python environment, or makes a new one: stage, prove, swap.

mod binaries;
mod collisions;
mod for_kit;
mod headers;
mod index;
mod lab;
mod layout;
mod links;
mod lock;
mod obstacles;
mod owners;
mod publishers;
mod resolve;
mod sites;
mod solver;
mod stage;
mod stand_in;
#[cfg(test)]
mod tests;
mod torch_index;
mod uv;

use std::path::{Path, PathBuf};

pub(crate) use for_kit::save_wheels;
pub(crate) use lab::run_trials;
pub(crate) use torch_index::torch_builds;
pub(crate) use uv::Uv;

use self::layout::Layout;
use self::owners::Owners;
use self::stage::stage;
use super::journal::{Exchange, Transaction};
use crate::decide::check_prefix;
use crate::decide::python::check_staged;
use crate::decide::python::objections::{no_fitting_wheel, program_is_running};
use crate::model::{
    BasePython, ChangePackages, Environment, EnvironmentHome, EnvironmentOrigin, Error, Package, Resolution, Result,
    Wheel, WheelQuery, WheelTarget, name_of, outdated, virtual_layout,
};
use crate::probe::app::{all_packages, inspect, with_staged};
use crate::probe::folders::examine_folder;
use crate::sys::host::Host;
use crate::sys::progress::{Phase, Progress, Task};
use crate::sys::strict::entries;
use crate::{message, sys};

/// In a new environment: the Python that was downloaded for it.
const OWN_PYTHON: &str = ".python";

fn working(progress: &Progress, title: crate::locale::Message) -> Task {
    let task = progress.add(title);
    task.begin(Phase::Working, 0, None);
    task
}

fn titles(wheels: &[Wheel]) -> Vec<String> {
    wheels.iter().map(|wheel| format!("{} {}", wheel.name, wheel.version)).collect()
}

fn metadata_in(folder: &Path, site_packages: &Path) -> Result<Vec<PathBuf>> {
    let names = entries(folder)?.into_iter().filter(|path| path.extension().is_some_and(|kind| kind == "dist-info"));
    Ok(names.map(|path| site_packages.join(name_of(&path))).collect())
}

impl ChangePackages {
    pub(super) fn run(&self, transaction: &mut Transaction<'_>, progress: &Progress) -> Result<()> {
        let uv = Uv::get(transaction.journal().host(), &self.root, &self.source, progress)?;
        match &self.origin {
            EnvironmentOrigin::Existing { installed, going } => {
                self.repair(&uv, installed, going, transaction, progress)
            }
            EnvironmentOrigin::New(python) => self.create(&uv, python, transaction, progress),
        }
    }

    /// A download takes long enough for somebody to start the program, or to run pip.
    fn check_is_as_planned(&self, host: &Host, installed: &[Package]) -> Result<()> {
        if let Some(finding) = program_is_running(&sys::programs_running_in(&self.root)) {
            return Err(finding.to_error());
        }
        if all_packages(host, &self.root, self.app.home.folder())?.0 == installed { Ok(()) } else { Err(outdated()) }
    }

    fn prove(&self, staged: Option<Environment>) -> Result<()> {
        let Some(staged) = staged else {
            return Err(Error::failed(message!("repair-proof-finds-nothing"), message!("repair-proof-failed-fix")));
        };
        check_staged(&self.machine, &self.app, &staged, &self.wanted.add)
    }

    fn repair(
        &self,
        uv: &Uv,
        installed: &[Package],
        going: &[Package],
        transaction: &mut Transaction<'_>,
        progress: &Progress,
    ) -> Result<()> {
        let EnvironmentHome::Python { interpreter: Some(python), site_packages } = &self.app.home else {
            return Err(outdated());
        };
        let wheels = self.wheels.as_ref().ok_or_else(outdated)?;
        let host = transaction.journal().host();
        let root = &self.root;
        self.check_is_as_planned(host, installed)?;
        let staying: Vec<_> =
            installed.iter().filter(|package| !going.contains(package) && !package.is_inherited).collect();
        let owners = Owners::read(root, &staying, going)?;
        collisions::check_before_download(uv, wheels, site_packages, &owners, &Task::hidden(progress))?;
        let scratch = transaction.scratch_folder(root)?;
        let staged = stage(uv, wheels, python, &scratch, progress)?;
        let mut added = titles(wheels);
        if let Some(headers) = &self.headers {
            headers::stage(uv, headers, &staged.rest, progress)?;
            added.push(headers.file.name().to_owned());
        }

        let task = working(progress, message!("task-proving"));
        self.prove(with_staged(host, root, &self.app, going, &staged.packages)?)?;
        let mut layout = Layout::new(root, site_packages, going, owners, &staged.packages)?;
        layout.place(&staged.packages, site_packages)?;
        layout.place(&staged.rest, root)?;
        layout.check_stays_inside()?;
        sys::sync_tree(&scratch)?;
        progress.check()?;
        self.check_is_as_planned(host, installed)?;
        let listing =
            staying.iter().map(|package| package.metadata.clone()).chain(metadata_in(&staged.packages, site_packages)?);
        let exchange = Exchange {
            root: root.clone(),
            out: layout.out.into_values().collect(),
            moves: layout.moves,
            removed: going.iter().map(Package::title).collect(),
            added,
            listing: listing.collect(),
            checksums: staged.checksums_in(&staged.packages),
        };
        transaction.swap(exchange, &scratch)?;
        task.finish();
        Ok(())
    }

    fn create(&self, uv: &Uv, base: &BasePython, transaction: &mut Transaction<'_>, progress: &Progress) -> Result<()> {
        let host = transaction.journal().host();
        let root = &self.root;
        check_prefix(root, &examine_folder(root), sys::NATIVE_OS)?;
        let scratch = transaction.scratch_folder(root)?;
        let task = working(progress, format!("Python {}", base.version).into());
        let base_python = match &base.path {
            Some(path) => path.clone(),
            None => self.download_python(uv, base, transaction, &task)?,
        };
        let made = scratch.join("environment");
        uv.make_environment(&base_python, &made, name_of(root), &task)?;
        let (python, site_packages) = virtual_layout(&made, &base.version, sys::NATIVE_OS);
        let wheels = self.wheels_for_new(uv, &python, &task)?;
        task.finish();
        let staged = stage(uv, &wheels, &python, &scratch, progress)?;

        let task = working(progress, message!("task-proving"));
        sys::files::overlay(&staged.packages, &site_packages)?;
        sys::files::overlay(&staged.rest, &made)?;
        self.prove(Some(inspect(host, &made, None)?))?;
        sys::sync_tree(&scratch)?;
        progress.check()?;
        let moves = entries(&made)?.into_iter().map(|part| (part.clone(), root.join(name_of(&part)))).collect();
        let added = titles(&wheels);
        let checksums = staged.checksums_in(&site_packages);
        transaction.swap(Exchange { root: root.clone(), moves, added, checksums, ..Exchange::default() }, &scratch)?;
        task.finish();
        Ok(())
    }

    /// The plan has none for a Python that was yet to be downloaded.
    fn wheels_for_new(&self, uv: &Uv, python: &Path, task: &Task) -> Result<Vec<Wheel>> {
        if let Some(wheels) = &self.wheels {
            return Ok(wheels.clone());
        }
        let query = WheelQuery {
            python: WheelTarget::Here(python.to_owned()),
            root: self.root.clone(),
            pins: self.wanted.add.clone(),
            kept: Vec::new(),
            constraints: Vec::new(),
            without_dependencies: false,
        };
        match uv.resolve(&query, task)? {
            Resolution::Wheels(wheels) => Ok(wheels),
            Resolution::Impossible(why) => Err(no_fitting_wheel(&self.wanted, &why).to_error()),
        }
    }

    /// The Python lies inside the environment, so that the two come and go together.
    fn download_python(
        &self,
        uv: &Uv,
        base: &BasePython,
        transaction: &mut Transaction<'_>,
        task: &Task,
    ) -> Result<PathBuf> {
        let scratch = transaction.scratch_folder(&self.root)?;
        let target = self.root.join(OWN_PYTHON);
        uv.download_python(&base.version, &scratch, task)?;
        let staged = uv::downloaded_python(&scratch)?;
        sys::sync_tree(&staged)?;
        let moves = vec![(staged, target.clone())];
        let added = vec![format!("Python {}", base.version)];
        transaction.swap(Exchange { root: self.root.clone(), moves, added, ..Exchange::default() }, &scratch)?;
        Ok(uv::python_program_in(&target))
    }
}
