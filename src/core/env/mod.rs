//! The variables that make a toolkit work, and how new terminals get them.

mod line;
mod preview;
mod scripts;
mod setting;
mod shells;
mod terminal;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use line::LineEdit;
pub use preview::{EntryChange, EnvironmentPreview, LineChange, PathEntry, VariableChange};
pub(crate) use scripts::{FILE_NAMES as SCRIPT_NAMES, check_folder_name, files as script_files};
use serde::{Deserialize, Serialize};
pub(crate) use setting::{Exposure, Setting};
pub(crate) use shells::ShellFile;
pub(crate) use terminal::{new_terminal, own_variables};

use crate::files::{children, name_of};
use crate::host::Host;

pub(crate) const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";
const VARIABLES: [&str; 4] = ["PATH", LIBRARY_PATH, "CUDA_HOME", "CUDA_PATH"];

/// The user's side of a [`Machine`](crate::Machine).
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct UserEnvironment {
    /// Our own folder.
    pub data_dir: Option<PathBuf>,
    /// What we have set so far.
    pub setting: Setting,
    /// Whether the scripts on disk are the ones that `setting` gives.
    pub scripts_intact: bool,
    pub shell_files: Vec<ShellFile>,
    pub variables: BTreeMap<String, String>,
    /// Entries of the search paths that are not folders.
    pub dead_entries: Vec<String>,
    /// Entries of the search paths that hold `nvcc` or CUDA's libraries.
    pub cuda_entries: Vec<String>,
}

impl UserEnvironment {
    pub fn read(host: &Host) -> Self {
        let data_dir = host.data_dir().ok().map(|folder| crate::files::resolved(&folder));
        let setting = data_dir.as_deref().map(Setting::read).unwrap_or_default();
        let entries = || {
            ["PATH", LIBRARY_PATH]
                .into_iter()
                .flat_map(|name| host.search_path(name))
                .filter(|entry| entry.is_absolute())
        };
        let has_cuda = |folder: &PathBuf| {
            let is_library = |path: &PathBuf| {
                ["libcudart.", "libcublas.", "libcudnn."].iter().any(|start| name_of(path).starts_with(start))
            };
            folder.join("nvcc").is_file()
                || (host.search_path(LIBRARY_PATH).contains(folder) && children(folder).iter().any(is_library))
        };
        let text = |entry: PathBuf| entry.to_string_lossy().into_owned();
        Self {
            scripts_intact: data_dir.as_ref().is_some_and(|folder| {
                script_files(&setting).is_ok_and(|files| {
                    files
                        .iter()
                        .all(|(name, content)| std::fs::read(folder.join(name)).is_ok_and(|found| found == *content))
                })
            }),
            shell_files: data_dir.as_deref().map(|folder| shells::files(host, folder)).unwrap_or_default(),
            variables: VARIABLES
                .into_iter()
                .filter_map(|name| Some((name.to_owned(), host.var(name)?.to_string_lossy().into_owned())))
                .collect(),
            dead_entries: entries().filter(|entry| !entry.is_dir()).map(text).collect(),
            cuda_entries: entries().filter(has_cuda).map(text).collect(),
            data_dir,
            setting,
        }
    }
}
