//! Plans for what is installed: switch, remove, undo, free the space.

use super::{Draft, ToolkitRef, fit};
use crate::action::Action;
use crate::env::Exposure;
use crate::error::{Error, Result};
use crate::files::total_size;
use crate::journal::{EntryState, HistoryEntry, Journal, undo_steps};
use crate::machine::Origin;
use crate::text::{format_size, list};

impl Draft<'_> {
    pub(super) fn make_default(&mut self, named: &ToolkitRef) -> Result<()> {
        let machine = self.machine;
        let toolkit = named.find(self.host(), machine)?;
        if !toolkit.is_self_contained() {
            return Err(Error::bad_input(
                format!(
                    "CUDA {} shares {} with other programs, so putting it first would change them too",
                    toolkit.version,
                    toolkit.path.display()
                ),
                format!(
                    "Use it the way it was meant ({}), or run `cuda-setup install --cuda {}`.",
                    toolkit.origin, toolkit.version
                ),
            ));
        }
        self.plan.title = format!("Use CUDA {}", toolkit.version);
        self.set_destination(toolkit.version, &toolkit.path);
        self.weigh(fit::toolkit_findings(machine, &toolkit), true);
        self.set_environment(machine.environment.setting.with(Exposure::of(&toolkit, machine.os, true)))
    }

    pub(super) fn remove(&mut self, named: &ToolkitRef) -> Result<()> {
        let mut found = named.candidates(self.host(), self.machine)?;
        if found.iter().any(|toolkit| toolkit.origin == Origin::CudaSetup) {
            found.retain(|toolkit| toolkit.origin == Origin::CudaSetup);
        } else {
            return Err(Error::bad_input(
                format!("cuda-setup did not install the CUDA {} in {}", found[0].version, found[0].path.display()),
                "Remove it the way it was installed.",
            ));
        }
        let [toolkit] = &found[..] else {
            let folders = list(found.iter().map(|toolkit| toolkit.path.display()));
            return Err(Error::bad_input(
                "Several toolkits have that version",
                format!("Name the full version or the folder: {folders}."),
            ));
        };
        self.plan.title = format!("Remove CUDA {}", toolkit.version);
        self.set_destination(toolkit.version, &toolkit.path);
        let setting = &self.machine.environment.setting;
        if setting.roots().any(|root| root == toolkit.path) {
            self.set_environment(setting.without(&toolkit.path))?;
        }
        self.plan.step(format!(
            "Move {} aside with everything in it. Undo brings it back, until `cuda-setup clean` frees its {}",
            toolkit.path.display(),
            format_size(total_size(&toolkit.path))
        ));
        self.plan.actions.push(Action::RemoveToolkit(toolkit.path.clone()));
        Ok(())
    }

    pub(super) fn undo(&mut self, id: Option<u32>) -> Result<()> {
        let journal = Journal::of(self.host())?;
        let entries = journal.entries()?;
        self.plan.title = "Undo".into();
        let Some(entry) = undo_target(&entries, id)? else { return Ok(()) };
        self.plan.title = format!("Undo: {}", entry.summary);
        for step in undo_steps(&journal.changes(entry.id)?) {
            self.plan.step(step);
        }
        self.plan.step("Keep whatever you have added or changed since");
        self.plan.actions.push(Action::Undo(entry.id));
        Ok(())
    }

    pub(super) fn clean(&mut self) -> Result<()> {
        self.plan.title = "Free disk space".into();
        if let size @ 1.. = total_size(&self.host().cache_dir()?) {
            self.plan.step(format!("Delete {} of downloads", format_size(size)));
        }
        for (entry, folder) in Journal::of(self.host())?.removed_toolkits()? {
            self.plan.step(format!(
                "Delete {} for good, after which \"{}\" cannot be undone",
                format_size(total_size(&folder)),
                entry.summary
            ));
        }
        self.plan.actions.push(Action::Clean);
        Ok(())
    }
}

/// The entry that an undo means, if there is anything to undo.
pub(crate) fn undo_target(entries: &[HistoryEntry], id: Option<u32>) -> Result<Option<&HistoryEntry>> {
    if entries.iter().any(|entry| entry.state == EntryState::Running) {
        return Err(crate::journal::busy());
    }
    let Some(id) = id else {
        let interrupted = entries.iter().find(|entry| entry.state == EntryState::Interrupted);
        return Ok(interrupted.or_else(|| entries.iter().rfind(|entry| entry.can_be_undone())));
    };
    let see_history = "`cuda-setup history` lists the entries.";
    let entry = entries
        .iter()
        .find(|entry| entry.id == id)
        .ok_or_else(|| Error::bad_input(format!("The history has no entry {id}"), see_history))?;
    let later: Vec<_> = entries
        .iter()
        .rev()
        .filter(|later| later.depends_on(entry))
        .map(|later| format!("{} ({})", later.id, later.summary))
        .collect();
    match entry.state {
        EntryState::Undone => Ok(None),
        EntryState::Final => Err(Error::bad_input(
            format!("Entry {id} cannot be undone: its files have been deleted"),
            "Install that version again.",
        )),
        _ if later.is_empty() => Ok(Some(entry)),
        _ => Err(Error::failed(
            format!("Later entries depend on entry {id}: {}", list(later)),
            "Undo those first, in that order.",
        )),
    }
}
