//! cuBLAS.

use std::ffi::{OsStr, c_int};
use std::path::PathBuf;
use std::ptr::null_mut;

use super::cuda_driver::Buffer;
use super::library::{CallError, Handle, Library, call};

const NOT_TRANSPOSED: c_int = 0;

pub(crate) struct Cublas(Library);

impl Cublas {
    pub fn open(name: &OsStr) -> Result<Self, CallError> {
        Library::open(name).map(Self)
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.0.file("cublasCreate_v2")
    }

    /// Major, minor and patch.
    pub fn version(&self) -> Result<Vec<c_int>, CallError> {
        let property = |which| {
            let mut value = 0;
            call!(self.0, cublasGetProperty(which => c_int, &raw mut value => *mut c_int)).map(|()| value)
        };
        (0..3).map(property).collect()
    }

    /// `product = left * right`, for square column-major matrices.
    pub fn multiply(&self, side: u8, left: &Buffer, right: &Buffer, product: &Buffer) -> Result<(), CallError> {
        let (mut handle, side, one, zero) = (null_mut(), c_int::from(side), 1.0_f32, 0.0_f32);
        call!(self.0, cublasCreate_v2(&raw mut handle => *mut Handle))?;
        call!(self.0, cublasSgemm_v2(
            handle => Handle, NOT_TRANSPOSED => c_int, NOT_TRANSPOSED => c_int,
            side => c_int, side => c_int, side => c_int,
            &raw const one => *const f32, left.address => u64, side => c_int, right.address => u64, side => c_int,
            &raw const zero => *const f32, product.address => u64, side => c_int,
        ))
    }
}
