//! The CUDA runtime.

use std::ffi::{OsStr, c_int};
use std::path::PathBuf;
use std::ptr::null_mut;

use super::library::{CallError, Handle, Library, call};

pub(crate) struct Cudart(Library);

impl Cudart {
    pub fn open(name: &OsStr) -> Result<Self, CallError> {
        Library::open(name).map(Self)
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.0.file("cudaRuntimeGetVersion")
    }

    /// Older runtimes answer only when there is a driver.
    pub fn packed_version(&self) -> Result<c_int, CallError> {
        let mut version = 0;
        call!(self.0, cudaRuntimeGetVersion(&raw mut version => *mut c_int)).map(|()| version)
    }

    /// Freeing nothing makes the runtime start on the GPU, where it rejects a driver that is too old.
    pub fn start(&self) -> Result<(), CallError> {
        call!(self.0, cudaFree(null_mut() => Handle))
    }
}
