//! A machine's parts in words, the same for the wizard and the command line.

use std::fmt;

use crate::machine::{Cudnn, Driver, Gpu, Resolution, Toolkit};
use crate::text::list;

impl Gpu {
    /// What is known of it besides its name.
    pub fn details(&self) -> String {
        let capability = self.compute_capability.map_or_else(|| "unknown".into(), |capability| capability.to_string());
        let memory = self.memory.map(|bytes| format!("{} GB", (bytes + (1 << 29)) >> 30));
        let hidden = self.hidden.then(|| "hidden".into());
        list(
            [self.generation.clone(), Some(format!("compute capability {capability}")), memory, hidden]
                .into_iter()
                .flatten(),
        )
    }
}

impl Toolkit {
    /// What is known of it besides its version and folder.
    pub fn details(&self) -> String {
        let cudnn = self.cudnn.map_or_else(|| "no cuDNN".into(), |version| format!("cuDNN {version}"));
        let marks = [self.nvcc.is_none().then_some("no compiler"), self.default.then_some("the default")];
        list([cudnn, self.origin.to_string()].into_iter().chain(marks.into_iter().flatten().map(String::from)))
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.version {
            Some(version) => write!(f, "{version}")?,
            None => write!(f, "of unknown version")?,
        }
        self.max_cuda.map_or(Ok(()), |ceiling| write!(f, ", supports CUDA up to {ceiling}"))
    }
}

impl fmt::Display for Cudnn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = self.version.map_or_else(|| self.major.to_string(), |version| version.to_string());
        write!(f, "cuDNN {version} in {}", self.path.display())
    }
}

impl fmt::Display for Resolution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}", self.name, self.path.display())?;
        self.shadowed.iter().try_for_each(|hidden| write!(f, ", ahead of {}", hidden.display()))
    }
}
