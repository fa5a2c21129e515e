//! Which of the toolkits' folders we put into the environment.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::LIBRARY_PATH;
use crate::host::Host;
use crate::machine::{Origin, Os, Toolkit};
use crate::version::CudaSeries;

pub(super) const FILE_NAME: &str = "env.json";

/// One toolkit's folders.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Exposure {
    pub root: PathBuf,
    series: CudaSeries,
    libraries: Vec<PathBuf>,
    /// The default toolkit also gives its programs, `CUDA_HOME` and `CUDA_PATH`.
    default: bool,
}

impl Exposure {
    /// For a toolkit of ours, which need not exist yet.
    pub fn ours(root: &Path, series: CudaSeries, os: Os, default: bool) -> Self {
        // CUDA 13 and cuDNN 9.18 moved their DLLs from the first folder to the second.
        let folders: &[&str] = if os == Os::Windows { &["bin", "bin/x64"] } else { &["lib64"] };
        Self {
            root: root.to_owned(),
            series,
            libraries: folders.iter().map(|folder| os.join(root, folder)).collect(),
            default,
        }
    }

    pub fn of(toolkit: &Toolkit, os: Os, default: bool) -> Self {
        let usual = Self::ours(&toolkit.path, toolkit.version.series(), os, default);
        if toolkit.origin == Origin::CudaSetup || os == Os::Windows {
            usual
        } else {
            Self { libraries: vec![toolkit.library_dir.clone()], ..usual }
        }
    }
}

/// The toolkits in the environment, the one that wins first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Setting {
    toolkits: Vec<Exposure>,
}

impl Setting {
    pub fn read(data_dir: &Path) -> Self {
        crate::files::read_stored(&data_dir.join(FILE_NAME)).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.toolkits.is_empty()
    }

    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        self.toolkits.iter().map(|toolkit| toolkit.root.as_path())
    }

    pub fn is_default(&self, root: &Path) -> bool {
        self.toolkits.iter().any(|toolkit| toolkit.default && toolkit.root == root)
    }

    /// A new default takes the place of the old one. Libraries alone displace nothing.
    pub fn with(&self, added: Exposure) -> Self {
        if !added.default && self.roots().any(|root| root == added.root) {
            return self.clone();
        }
        let mut toolkits = self.without(&added.root).toolkits;
        toolkits.retain(|toolkit| !(toolkit.default && added.default));
        toolkits.insert(0, added);
        Self { toolkits }
    }

    pub fn without(&self, root: &Path) -> Self {
        Self { toolkits: self.toolkits.iter().filter(|toolkit| toolkit.root != root).cloned().collect() }
    }

    /// The folders that go to the front of each search path, in order.
    pub fn search_paths(&self, os: Os) -> Vec<(&'static str, Vec<PathBuf>)> {
        let libraries = self.toolkits.iter().flat_map(|toolkit| toolkit.libraries.clone()).collect();
        if os == Os::Windows {
            return vec![("PATH", libraries)];
        }
        let programs =
            self.toolkits.iter().filter(|toolkit| toolkit.default).map(|toolkit| os.join(&toolkit.root, "bin"));
        vec![("PATH", programs.collect()), (LIBRARY_PATH, libraries)]
    }

    /// The variables that name the default toolkit.
    pub fn scalars(&self, os: Os) -> Vec<(String, PathBuf)> {
        let Some(toolkit) = self.toolkits.iter().find(|toolkit| toolkit.default) else { return Vec::new() };
        let versioned =
            (os == Os::Windows).then(|| format!("CUDA_PATH_V{}_{}", toolkit.series.major, toolkit.series.minor));
        ["CUDA_HOME".to_owned(), "CUDA_PATH".to_owned()]
            .into_iter()
            .chain(versioned)
            .map(|name| (name, toolkit.root.clone()))
            .collect()
    }

    /// The host as it would be with this setting on top.
    pub fn applied_to(&self, host: &Host) -> Host {
        let mut host = host.clone();
        for (name, folders) in self.search_paths(Os::NATIVE) {
            let old = host.search_path(name).into_iter().filter(|entry| !folders.contains(entry));
            if let Ok(joined) = std::env::join_paths(folders.iter().cloned().chain(old)) {
                host.set_var(name, joined);
            }
        }
        for (name, value) in self.scalars(Os::NATIVE) {
            host.set_var(&name, value);
        }
        host
    }
}
