//! Whether a new terminal finds the toolkit, and whether its libraries load.

use std::time::Duration;

use super::CheckStatus::{Failed, Passed, Skipped};
use super::trial::{Kind, Loaded, Trial};
use super::{Bench, Verdict, with_toolkit};
use crate::error::Result;
use crate::files::{children, name_of, resolved};
use crate::helper::{self, Question};
use crate::host::{Host, Scope};
use crate::machine::{Machine, Origin, Toolkit};
use crate::probe::library_major;
use crate::text::list;

const DEADLINE: Duration = Duration::from_mins(1);

const HOW_TO_LEAD: &str = if cfg!(windows) {
    "`cuda-setup use VERSION --fix-shadowing` moves it behind ours."
} else {
    "Remove the line that puts it there from your shell's start-up files."
};

pub(super) struct Library {
    pub id: &'static str,
    pub title: &'static str,
    kind: Kind,
    stem: &'static str,
    /// The component that brings it.
    component: &'static str,
}

pub(super) const ALL: [Library; 3] = [
    Library {
        id: "runtime",
        title: "The CUDA runtime loads",
        kind: Kind::Runtime,
        stem: "cudart",
        component: "cuda_cudart",
    },
    Library { id: "cublas", title: "cuBLAS loads", kind: Kind::Cublas, stem: "cublas", component: "libcublas" },
    Library { id: "cudnn", title: "cuDNN loads", kind: Kind::Cudnn, stem: "cudnn", component: "cudnn" },
];

impl Library {
    /// The name by which programs ask for it: the shortest of the highest major version.
    fn name_among<'a>(&self, names: impl Iterator<Item = &'a str>, major: Option<u32>) -> Option<String> {
        let versioned = names.filter_map(|name| Some((library_major(name, self.stem)?, name)));
        let best = versioned.max_by_key(|(its, name)| (Some(*its) == major, *its, std::cmp::Reverse(name.len())));
        best.map(|(_, name)| name.to_owned())
    }

    fn name_in(&self, toolkit: &Toolkit) -> Option<String> {
        let major = toolkit.cudnn.filter(|_| self.kind == Kind::Cudnn).map(|version| version.major);
        let files: Vec<_> = toolkit.library_dirs().iter().flat_map(|folder| children(folder)).collect();
        self.name_among(files.iter().map(|path| name_of(path)), major)
    }

    pub fn name_on(&self, bench: &Bench) -> Option<String> {
        let elsewhere = || self.name_among(bench.machine.libraries.iter().map(|library| library.name.as_str()), None);
        match &bench.toolkit {
            // Another toolkit's copy would prove nothing about one of ours.
            Some(toolkit) if toolkit.origin == Origin::CudaSetup => self.name_in(toolkit),
            Some(toolkit) => self.name_in(toolkit).or_else(elsewhere),
            None => elsewhere(),
        }
    }

    pub fn check(&self, bench: &Bench) -> Verdict {
        let Some(name) = self.name_on(bench) else {
            return match &bench.toolkit {
                Some(toolkit) if toolkit.components.iter().any(|name| name == self.component) => (
                    Failed,
                    format!(
                        "Its file has gone from {}. Remove this toolkit and install it again.",
                        toolkit.library_dir.display()
                    ),
                ),
                _ => (Skipped, "It is not installed".into()),
            };
        };
        let question = Question::Trial(Trial::Load(self.kind, bench.loadable(&name)));
        let loaded = match helper::ask::<Result<Loaded, String>>(&bench.host, &question, DEADLINE) {
            Ok(Ok(loaded)) => loaded,
            Ok(Err(cause)) => {
                return (
                    Failed,
                    format!("{cause}. `cuda-setup use VERSION` puts a toolkit's libraries on the search path."),
                );
            }
            Err(error) => return (Failed, format!("Loading {name} {error}. Install it again.")),
        };
        let file = loaded.file.unwrap_or_else(|| name.clone().into());
        let folder = resolved(file.parent().unwrap_or(&file));
        let own = bench.toolkit.as_ref().filter(|toolkit| self.name_in(toolkit).is_some());
        if let Some(toolkit) =
            own.filter(|toolkit| !resolved(&file).starts_with(&toolkit.path) && folder != toolkit.library_dir)
        {
            return (Failed, format!("{} hides the copy in {}. {HOW_TO_LEAD}", file.display(), toolkit.path.display()));
        }
        let cudnn = bench
            .machine
            .cudnns
            .iter()
            .find(|cudnn| cudnn.path == folder && library_major(&name, "cudnn") == Some(cudnn.major));
        if let Some(cudnn) = cudnn.filter(|cudnn| !cudnn.missing_parts.is_empty()) {
            return (
                Failed,
                format!("{} lacks {}. Install cuDNN again.", folder.display(), list(&cudnn.missing_parts)),
            );
        }
        (Passed, format!("{} from {}", loaded.version.unwrap_or(name), file.display()))
    }
}

fn has_cuda(machine: &Machine) -> bool {
    machine.nvcc.is_some() || machine.libraries.iter().any(|library| library_major(&library.name, "cuda").is_none())
}

/// The bench for a new terminal. If that lacks CUDA, the other checks still run where they can.
pub(super) fn in_new_terminal(
    host: &Host,
    here: &Machine,
    terminal: Result<Host, String>,
    expected: Option<Toolkit>,
) -> Result<(Bench, Verdict)> {
    let fallback = |toolkit: Option<Toolkit>| {
        Ok::<_, crate::Error>(Bench::new(
            toolkit.as_ref().map_or_else(|| Ok(host.clone()), |toolkit| with_toolkit(host, toolkit))?,
            toolkit,
        ))
    };
    let bench = match terminal {
        Ok(terminal) => Bench::new(terminal, expected),
        Err(cause) => {
            let toolkit = expected.or_else(|| here.toolkits.iter().find(|toolkit| toolkit.default).cloned());
            return Ok((
                fallback(toolkit)?,
                (Skipped, format!("{cause}, so the other checks ran without your start-up files")),
            ));
        }
    };
    let Some(toolkit) = bench.toolkit.clone() else {
        return Ok(
            match (
                has_cuda(&bench.machine),
                has_cuda(here),
                here.toolkits.iter().find(|toolkit| toolkit.is_self_contained()),
            ) {
                (true, ..) => (bench, (Passed, "CUDA's libraries are on the search path".into())),
                (_, true, _) => (
                    fallback(None)?,
                    (
                        Failed,
                        "Only this terminal has CUDA on its search paths. `cuda-setup use VERSION` makes that last."
                            .into(),
                    ),
                ),
                (.., Some(unused)) => (
                    fallback(Some(unused.clone()))?,
                    (Failed, format!("CUDA {0} is not on its search paths. Run `cuda-setup use {0}`.", unused.version)),
                ),
                _ => (bench, (Failed, "No CUDA toolkit is installed. Run `cuda-setup install`.".into())),
            },
        );
    };
    let wants_compiler = toolkit.nvcc.is_some()
        && (toolkit.default
            || [Scope::User, Scope::System]
                .iter()
                .flat_map(|scope| bench.machine.environment(*scope).setting.roots())
                .all(|root| root != toolkit.path));
    let runtime = ALL.iter().find_map(|library| library.name_in(&toolkit));
    let cause = match (&bench.machine.nvcc, bench.machine.active_toolkit()) {
        (Some(nvcc), active) if wants_compiler && active.is_none_or(|active| active.path != toolkit.path) => {
            format!("{} comes first on PATH. {HOW_TO_LEAD}", nvcc.path.display())
        }
        (None, _) if wants_compiler => unread(&bench),
        _ if !wants_compiler && runtime.is_some_and(|name| bench.loader.find(&name).is_empty()) => unread(&bench),
        _ => return Ok((bench, (Passed, format!("CUDA {} in {}", toolkit.version, toolkit.path.display())))),
    };
    Ok((Bench::new(with_toolkit(&bench.host, &toolkit)?, Some(toolkit)), (Failed, cause)))
}

fn unread(bench: &Bench) -> String {
    let scope = if bench.machine.environment(Scope::User).setting.is_empty()
        && !bench.machine.environment(Scope::System).setting.is_empty()
    {
        Scope::System
    } else {
        Scope::User
    };
    match bench.machine.environment(scope).shell_files.first() {
        Some(file) => format!(
            "Your shell's start-up files do not set it up, or undo that later. Put this line at the end of the last one: {}",
            file.line
        ),
        None => "It is not on PATH. Run `cuda-setup use VERSION`.".into(),
    }
}
