//! Carries a plan out.

mod add_files;
mod environment;
mod stage;

use std::path::PathBuf;

pub(crate) use add_files::{AddFiles, ComponentArchive, CudnnSupply};
pub(crate) use environment::SetEnvironment;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::files::{delete, nearest_existing};
use crate::host::Host;
use crate::journal::{EntryState, Header, Journal, Transaction};
use crate::plan::{Plan, undo_target};
use crate::progress::{Phase, Progress};

#[derive(Debug, Clone)]
pub(crate) enum Action {
    AddFiles(Box<AddFiles>),
    SetEnvironment(SetEnvironment),
    RemoveToolkit(PathBuf),
    Undo(u32),
    Clean,
}

/// What applying a plan did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The new entry of the history. There is none if nothing changed, or after an undo.
    pub entry: Option<u32>,
    /// What an undo left in place, and why.
    pub notes: Vec<String>,
}

/// Does all of a plan, or after a failure or a cancel none of it. The caller must have shown the
/// plan and had its licences accepted.
pub fn apply(host: &Host, plan: &Plan, progress: &Progress) -> Result<Outcome> {
    if let Some(obstacle) = plan.obstacle() {
        return Err(obstacle);
    }
    if plan.changes_nothing() {
        return Ok(Outcome::default());
    }
    refuse_sudo(host)?;
    let journal = Journal::locked(host)?;
    let outcome = match plan.actions[..] {
        [Action::Undo(id)] => undo(&journal, id, progress),
        [Action::Clean] => clean(host, &journal),
        _ => change(host, &journal, plan, progress),
    };
    // Several entries share this folder, so none of them can own it. It goes once it is empty.
    _ = std::fs::remove_dir(host.toolkits_dir()?);
    outcome
}

fn refuse_sudo(host: &Host) -> Result<()> {
    if host.var("SUDO_USER").is_some() && crate::sys::is_root_in_folder_of_another(nearest_existing(&host.data_dir()?))
    {
        return Err(Error::bad_input(
            "Under sudo this would leave root's files in your home folder",
            "Run it without sudo. It needs no root.",
        ));
    }
    Ok(())
}

fn change(host: &Host, journal: &Journal, plan: &Plan, progress: &Progress) -> Result<Outcome> {
    if let Some(entry) = journal.entries()?.iter().find(|entry| entry.state == EntryState::Interrupted) {
        return Err(Error::failed(
            format!("This was interrupted: {}", entry.summary),
            "Roll it back first: `cuda-setup undo`, or History in the wizard.",
        ));
    }
    let header = Header {
        time: jiff::Timestamp::now(),
        summary: plan.title.clone(),
        request: plan.request.clone(),
        toolkit: plan.toolkit.as_ref().map(|toolkit| toolkit.path.clone()),
        environment: plan.actions.iter().any(|action| matches!(action, Action::SetEnvironment(_))),
    };
    let entry = Transaction::run(journal, &header, |transaction| {
        for action in &plan.actions {
            match action {
                Action::AddFiles(files) => files.run(host, transaction, progress)?,
                Action::SetEnvironment(change) => change.run(journal, transaction, progress)?,
                Action::RemoveToolkit(root) => transaction.set_aside(root)?,
                Action::Undo(_) | Action::Clean => unreachable!("these are plans of their own"),
            }
            progress.check()?;
        }
        Ok(())
    })?;
    Ok(Outcome { entry, notes: Vec::new() })
}

fn undo(journal: &Journal, id: u32, progress: &Progress) -> Result<Outcome> {
    let task = progress.add("Taking it back");
    task.begin(Phase::Working, 0, None);
    let notes = undo_target(&journal.entries()?, Some(id))?.map(|entry| journal.undo(entry)).transpose()?;
    task.finish();
    Ok(Outcome { entry: None, notes: notes.unwrap_or_default() })
}

fn clean(host: &Host, journal: &Journal) -> Result<Outcome> {
    delete(&host.cache_dir()?)?;
    for (entry, folder) in journal.removed_toolkits()? {
        journal.finalize(&entry)?;
        delete(&folder)?;
    }
    Ok(Outcome::default())
}

/// The error for a plan that another cuda-setup has overtaken.
fn outdated() -> Error {
    Error::failed("The machine has changed since this plan was made", "Check again, and look over the new plan.")
}
