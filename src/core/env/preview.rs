//! A change of the environment as a diff.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Setting, UserEnvironment};
use crate::machine::Os;

/// What happens to an entry or a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum EntryChange {
    Added,
    Kept,
    Removed,
}

impl EntryChange {
    /// Its mark in a diff.
    pub fn sign(self) -> char {
        match self {
            Self::Added => '+',
            Self::Kept => ' ',
            Self::Removed => '-',
        }
    }
}

/// One entry of a search path, or the value of a plain variable.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PathEntry {
    /// The entry as it is written.
    pub text: String,
    /// What happens to it.
    pub change: EntryChange,
    /// That it is dead, a duplicate or shadowed.
    pub note: Option<String>,
}

/// A variable before and after.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct VariableChange {
    /// Its name.
    pub name: String,
    /// Its entries in their new order, with those that go.
    pub entries: Vec<PathEntry>,
}

/// A line in a shell's start-up file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LineChange {
    /// The file.
    pub path: PathBuf,
    /// The line.
    pub line: String,
    /// What happens to it.
    pub change: EntryChange,
}

/// All that a plan does to the environment.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EnvironmentPreview {
    /// The variables that change.
    pub variables: Vec<VariableChange>,
    /// The start-up files that change.
    pub files: Vec<LineChange>,
}

impl EnvironmentPreview {
    pub(crate) fn new(user: &UserEnvironment, after: &Setting, os: Os) -> Self {
        let paths = after.search_paths(os).into_iter().zip(user.setting.search_paths(os));
        let mut variables: Vec<_> =
            paths.map(|((name, new), (_, old))| search_path(user, name, &old, &new, os)).collect();
        let (old, new) = (user.setting.scalars(os), after.scalars(os));
        for (name, value) in new.iter().chain(old.iter().filter(|(name, _)| !new.iter().any(|(kept, _)| kept == name)))
        {
            let ours_before = old.iter().find(|(earlier, _)| earlier == name).map(|(_, value)| text(value));
            let before = ours_before.or_else(|| user.variables.get(name).cloned());
            let after = Some(text(value)).filter(|_| new.iter().any(|(kept, _)| kept == name));
            if before != after {
                let entries = before
                    .map(|text| entry(text, EntryChange::Removed))
                    .into_iter()
                    .chain(after.map(|text| entry(text, EntryChange::Added)));
                variables.push(VariableChange { name: name.clone(), entries: entries.collect() });
            }
        }
        variables.retain(|variable| variable.entries.iter().any(|entry| entry.change != EntryChange::Kept));
        let change = if after.is_empty() { EntryChange::Removed } else { EntryChange::Added };
        let edited = user.shell_files.iter().filter(|file| file.writable && file.has_line == after.is_empty());
        Self {
            variables,
            files: edited.map(|file| LineChange { path: file.path.clone(), line: file.line.clone(), change }).collect(),
        }
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn entry(text: String, change: EntryChange) -> PathEntry {
    PathEntry { text, change, note: None }
}

fn search_path(user: &UserEnvironment, name: &str, old: &[PathBuf], new: &[PathBuf], os: Os) -> VariableChange {
    let ours = |folder: &PathBuf| {
        entry(text(folder), if old.contains(folder) { EntryChange::Kept } else { EntryChange::Added })
    };
    let mut entries: Vec<_> = new.iter().map(ours).collect();
    entries.extend(
        old.iter().filter(|folder| !new.contains(folder)).map(|folder| entry(text(folder), EntryChange::Removed)),
    );
    let ours = entries.len();
    let separator = if os == Os::Windows { ';' } else { ':' };
    for theirs in user.variables.get(name).into_iter().flat_map(|value| value.split(separator)) {
        let note = match entries.iter().position(|earlier| earlier.text == theirs) {
            Some(index) if index < ours => continue,
            _ if theirs.is_empty() => Some("empty, which means the current folder"),
            Some(_) => Some("a duplicate"),
            None if user.dead_entries.iter().any(|dead| dead == theirs) => Some("does not exist"),
            None if !new.is_empty() && user.cuda_entries.iter().any(|cuda| cuda == theirs) => {
                Some("has another CUDA, which now comes second")
            }
            None => None,
        };
        entries.push(PathEntry { text: theirs.to_owned(), change: EntryChange::Kept, note: note.map(String::from) });
    }
    VariableChange { name: name.to_owned(), entries }
}
