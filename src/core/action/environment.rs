//! Writes the env scripts, and the lines that make shells read them.

use std::path::PathBuf;

use crate::env::{EntryChange, LineChange, LineEdit, SCRIPT_NAMES, Setting, script_files};
use crate::error::Result;
use crate::journal::{Change, Journal, Transaction};
use crate::progress::{Phase, Progress};

#[derive(Debug, Clone)]
pub(crate) struct SetEnvironment {
    pub data_dir: PathBuf,
    /// The setting that the plan started from.
    pub before: Setting,
    pub setting: Setting,
    pub lines: Vec<LineChange>,
}

impl SetEnvironment {
    pub(super) fn run(&self, journal: &Journal, transaction: &mut Transaction<'_>, progress: &Progress) -> Result<()> {
        let task = progress.add("Environment");
        task.begin(Phase::Working, 0, None);
        if Setting::read(&self.data_dir) != self.before {
            return Err(super::outdated());
        }
        if self.setting.is_empty() {
            SCRIPT_NAMES.iter().try_for_each(|name| transaction.set_aside(&self.data_dir.join(name)))?;
        } else {
            let staged = transaction.scratch_folder(&self.data_dir)?;
            for (name, content) in script_files(&self.setting)? {
                crate::files::write_atomically(&staged.join(name), &content)?;
                crate::sys::make_public(&staged.join(name), false)?;
            }
            transaction.merge([(staged, self.data_dir.clone())])?;
        }
        for change in &self.lines {
            match change.change {
                EntryChange::Removed => transaction.remove_line(as_added(journal, change)?)?,
                _ => transaction.add_line(&change.path, &change.line)?,
            }
        }
        task.finish();
        Ok(())
    }
}

/// How the line was added, which tells what else to take out with it.
fn as_added(journal: &Journal, line: &LineChange) -> Result<LineEdit> {
    for entry in journal.entries()?.iter().rev() {
        for change in journal.changes(entry.id)? {
            if let Change::LineAdded(edit) = change
                && (&edit.path, &edit.line) == (&line.path, &line.line)
            {
                return Ok(edit);
            }
        }
    }
    Ok(LineEdit { path: line.path.clone(), line: line.line.clone(), created: false, breaks: 0 })
}
