//! Chooses the toolkit of an install, its folder and its archives.

use std::path::{Path, PathBuf};

use super::{Choice, Components, CudnnChoice, Draft, License, fit};
use crate::action::{AddFiles, ComponentArchive};
use crate::catalog::{self, Component, ComponentSet, Release};
use crate::error::{Error, Result};
use crate::files::resolved;
use crate::finding::{Finding, FindingId as Id};
use crate::host::Scope;
use crate::machine::{Machine, Origin, Os, Toolkit};
use crate::source::{Manifest, Product, Sha256};
use crate::text::list;
use crate::version::{CudaSeries, CudaVersion};

struct Wanted {
    component: &'static Component,
    /// Whether the install is pointless without it.
    required: bool,
}

fn wanted(components: &Components, series: CudaSeries, os: Os) -> Result<Vec<Wanted>> {
    let names = match components {
        Components::Set(set) => {
            let members = catalog::components(series, os).filter(|component| component.set <= *set);
            return Ok(members.map(|component| Wanted { component, required: component.essential }).collect());
        }
        Components::Named(names) => names.iter().filter(|name| *name != "cudnn"),
    };
    let mut found: Vec<Wanted> = Vec::new();
    let named = names.map(|name| Ok(Wanted { component: catalog::find_component(name, series, os)?, required: true }));
    // nvcc starts without these, but compiles nothing.
    let companions =
        catalog::components(series, os).filter(|component| component.essential && components.has_compiler());
    for next in named
        .chain(companions.map(|component| Ok(Wanted { component, required: false })))
        .collect::<Result<Vec<_>>>()?
    {
        if !found.iter().any(|earlier| earlier.component == next.component) {
            found.push(next);
        }
    }
    if found.is_empty() {
        return Err(Error::bad_input(
            "cuDNN needs a toolkit to go into",
            "Name cuda_cudart and libcublas too, or use --components runtime.",
        ));
    }
    Ok(found)
}

/// A toolkit that is installed and does as well as `best` would.
fn installed_match<'a>(machine: &'a Machine, choice: &Choice, best: &Release) -> Option<&'a Toolkit> {
    let suits = |toolkit: &&Toolkit| {
        let named = choice.cuda.as_ref().is_none_or(|query| query.matches(&toolkit.version.parts()));
        let fits = fit::merit(machine, toolkit.version.series, true) >= fit::merit(machine, best.version.series, true);
        let equipped = toolkit.nvcc.is_some() || !choice.components.has_compiler();
        let extendable = match toolkit.origin {
            Origin::CudaSetup => equipped || choice.cuda.is_some(),
            // We add nothing but cuDNN to someone else's toolkit, and only where that needs no root.
            Origin::Standalone => {
                let cudnn_settled =
                    choice.cudnn == CudnnChoice::None || super::cudnn::keeps(machine, toolkit, &choice.cudnn).is_some();
                toolkit.nvcc.is_some()
                    && matches!(choice.components, Components::Set(set) if set <= ComponentSet::Develop)
                    && (toolkit.writable || cudnn_settled || choice.env.scope == super::EnvScope::System)
            }
            Origin::Distribution | Origin::Conda => false,
        };
        let in_scope = toolkit.protected || choice.env.scope != super::EnvScope::System;
        let takes_cudnn = choice.cuda.is_some() || super::cudnn_fit::exists_for(&choice.cudnn, toolkit.version.series);
        named && fits && extendable && in_scope && takes_cudnn
    };
    machine
        .toolkits
        .iter()
        .filter(suits)
        .max_by_key(|toolkit| (toolkit.default, machine.active_toolkit() == Some(toolkit), toolkit.version))
}

fn reason(machine: &Machine, choice: &Choice, installed: Option<&Toolkit>, best: &Release) -> String {
    match (installed, &choice.cuda) {
        (Some(toolkit), _) => {
            format!("CUDA {} is installed already, in {}.", toolkit.version, toolkit.path.display())
        }
        (None, Some(query)) => format!("You asked for CUDA {query}."),
        (None, None) if fit::recommended(machine).is_some_and(|free| free.version != best.version) => {
            format!(
                "CUDA {} is the newest that fits both this machine and the cuDNN that you asked for.",
                best.version.series
            )
        }
        (None, None) => fit::reason(machine, best.version.series),
    }
}

impl Draft<'_> {
    /// Gives nothing if there is no workable toolkit; the findings then say why.
    pub(super) fn choose_toolkit(&mut self, choice: &Choice) -> Result<Option<AddFiles>> {
        let machine = self.machine;
        let scope = choice.env.scope.target().unwrap_or(Scope::User);
        let candidates = fit::best_releases(machine, choice.cuda.as_ref(), &|series| {
            super::cudnn_fit::exists_for(&choice.cudnn, series)
        })?;
        let prefix =
            choice.prefix.as_ref().map(|prefix| if machine.is_described() { prefix.clone() } else { resolved(prefix) });
        let installed = match &prefix {
            Some(prefix) => self.ours_at(prefix, choice)?,
            None => installed_match(machine, choice, &candidates[0]).cloned(),
        };
        let candidates = match &installed {
            Some(toolkit) => vec![
                catalog::releases()
                    .iter()
                    .find(|release| release.version == toolkit.version)
                    .cloned()
                    .unwrap_or_else(|| Release::unlisted(toolkit.version)),
            ],
            None => candidates,
        };
        let best = &candidates[0];
        let to_fetch = |version: CudaVersion| -> Result<Vec<Wanted>> {
            let mut wanted = wanted(&choice.components, version.series, machine.os)?;
            wanted.retain(|wanted| {
                installed.as_ref().is_none_or(|toolkit| {
                    toolkit.origin == Origin::CudaSetup && !toolkit.components.contains(&wanted.component.name)
                })
            });
            Ok(wanted)
        };
        let needs_source = !to_fetch(best.version)?.is_empty();
        self.plan.reason = reason(machine, choice, installed.as_ref(), best);
        if let Some(prefix) = prefix.as_ref().filter(|_| installed.is_none()) {
            self.check_new_root(prefix, scope)?;
        }
        if !self.weigh(fit::objections(machine, best), choice.force) || (needs_source && !self.has_archives(best)) {
            return Ok(None);
        }

        let dispensable = installed.is_some() && to_fetch(best.version)?.iter().all(|wanted| !wanted.required);
        let (release, manifest) =
            if needs_source { self.find_manifest(&candidates, dispensable)? } else { (best, None) };
        if release.version != best.version {
            self.plan.reason = format!(
                "{} The mirror lacks {}; its newest that fits is {}.",
                self.plan.reason, best.version, release.version
            );
        }
        let (version, os) = (release.version, machine.os);
        if !release.is_listed() && installed.is_none() {
            let summary =
                format!("CUDA {version} is newer than our catalog, so it is taken to be like the release before it");
            self.plan.findings.push(Finding::info(
                Id::NewerThanCatalog,
                summary,
                "Check NVIDIA's release notes for the cards and drivers that it supports.",
            ));
        }
        let root: PathBuf = match (&installed, prefix) {
            (Some(toolkit), _) => toolkit.path.clone(),
            (None, Some(prefix)) => prefix,
            (None, None) => os.join(&self.data_dir(scope)?, &format!("toolkits/{version}")),
        };
        let installed = installed
            .clone()
            .or_else(|| machine.toolkit_at(&root).filter(|toolkit| toolkit.origin == Origin::CudaSetup).cloned());
        let mut missing = to_fetch(version)?;
        let mut files = match &installed {
            Some(toolkit) => {
                missing.retain(|wanted| !toolkit.components.contains(&wanted.component.name));
                AddFiles::for_existing(toolkit, &self.fetcher.source, os)
            }
            None => {
                self.check_new_root(&root, scope)?;
                AddFiles::for_new(version, &root, scope, &self.fetcher.source, os)
            }
        };
        self.set_destination(version, &root);
        let names: Vec<_> = match manifest {
            Some(manifest) => {
                files.components = self.archives(&manifest, version, &missing)?;
                files.components.iter().map(|archive| archive.component.name.as_str()).collect()
            }
            None if dispensable => Vec::new(),
            None => missing.iter().map(|wanted| wanted.component.name.as_str()).collect(),
        };
        if !names.is_empty() {
            self.plan.cuda = Some(version);
            self.plan.licenses.push(License::CUDA);
            self.plan.step(format!("Download and check CUDA {version}: {}", list(names)));
            self.plan.step(format!("Unpack it into {}", root.display()));
        }
        Ok(self.plan.is_workable().then_some(files))
    }

    /// The toolkit of ours in a chosen folder, which must then be the version that is asked for.
    fn ours_at(&self, prefix: &Path, choice: &Choice) -> Result<Option<Toolkit>> {
        let on_disk = || crate::probe::examine_toolkit(self.host(), prefix).filter(|_| !self.machine.is_described());
        let ours = self
            .machine
            .toolkit_at(prefix)
            .cloned()
            .or_else(on_disk)
            .filter(|toolkit| toolkit.origin == Origin::CudaSetup);
        match (&ours, &choice.cuda) {
            (Some(toolkit), Some(query)) if !query.matches(&toolkit.version.parts()) => Err(Error::bad_input(
                format!("{} holds CUDA {} already", prefix.display(), toolkit.version),
                "Each version needs a folder of its own. Choose another with --prefix.",
            )),
            _ => Ok(ours),
        }
    }

    fn has_archives(&mut self, release: &Release) -> bool {
        if !release.archives {
            let installer = release.installer(self.machine.os).unwrap_or(release.page());
            self.plan.findings.push(Finding::error(
                Id::InstallerNeeded,
                format!("CUDA {} comes only as NVIDIA's own installer, which cuda-setup does not run", release.version),
                format!(
                    "{}Run {installer} without its driver, then come back here for cuDNN and PATH.",
                    fit::way_to_archives(self.machine).map(|way| way + " Or: ").unwrap_or_default()
                ),
            ));
        }
        release.archives
    }

    /// A mirror may hold just a few releases, so the first candidate that it has is taken.
    /// `dispensable` says that the plan can do without the source.
    fn find_manifest<'a>(
        &mut self,
        candidates: &'a [Release],
        dispensable: bool,
    ) -> Result<(&'a Release, Option<Manifest>)> {
        let best = &candidates[0];
        let tries = if self.fetcher.source.is_nvidia() { 1 } else { candidates.len() };
        for release in &candidates[..tries] {
            match self.can_ask_source().then(|| self.manifest(Product::Cuda, release.version)).transpose() {
                Ok(Some(Some((manifest, bytes)))) => {
                    if self.fetcher.source.is_trusted() || release.manifest_sha256 == Some(Sha256::of(&bytes)) {
                        return Ok((release, Some(manifest)));
                    }
                    let cause = if release.manifest_sha256.is_some() {
                        "does not match NVIDIA's hash"
                    } else {
                        "has no hash in our catalog"
                    };
                    self.distrust(format!("The mirror's manifest for CUDA {} {cause}", release.version));
                    return Ok((release, None));
                }
                Ok(Some(None)) => {}
                Ok(None) | Err(_) if dispensable => return Ok((best, None)),
                unanswered => return self.go_offline(unanswered.err()).map(|()| (best, None)),
            }
        }
        if !dispensable {
            let location = self.fetcher.source.locate(&Product::Cuda.manifest_path(best.version));
            let summary = if tries > 1 {
                "The mirror has no CUDA release that fits".into()
            } else {
                format!("The source has no CUDA {}", best.version)
            };
            let fix = "Check the version with --cuda. A mirror's address must be the folder that holds `compute`.";
            self.plan.findings.push(
                Finding::error(Id::SourceUnavailable, summary, fix)
                    .with_evidence([format!("{location} does not exist")]),
            );
        }
        Ok((best, None))
    }

    fn archives(
        &mut self,
        manifest: &Manifest,
        version: CudaVersion,
        wanted: &[Wanted],
    ) -> Result<Vec<ComponentArchive>> {
        let (mut archives, mut lacking, mut lacking_required) = (Vec::new(), Vec::new(), Vec::new());
        for &Wanted { component, required } in wanted {
            match manifest.archive(&component.name, self.machine.os, version.series.major)? {
                Some(file) => {
                    self.add_download(&component.title, &file);
                    archives.push(ComponentArchive {
                        component,
                        version: manifest.version_of(&component.name).to_owned(),
                        file,
                    });
                }
                None if required => lacking_required.push(&component.name),
                None => lacking.push(&component.name),
            }
        }
        if !lacking_required.is_empty() {
            let summary = format!("The source's CUDA {version} lacks {}", list(lacking_required));
            let fix = "Use a source that has it, or ask for less: --components runtime needs no compiler.";
            self.plan.findings.push(Finding::error(Id::ComponentMissing, summary, fix));
        } else if !lacking.is_empty() {
            let summary = format!("The source's CUDA {version} lacks some optional components, which are left out");
            let fix = "If you need one of them, install again from a source that has it.";
            self.plan
                .findings
                .push(Finding::warning(Id::ComponentMissing, summary, fix).with_evidence([list(lacking)]));
        }
        Ok(archives)
    }
}
