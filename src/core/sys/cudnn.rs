//! cuDNN, through the calls that versions 7 to 9 share.

use std::ffi::{OsStr, c_int};
use std::path::PathBuf;
use std::ptr::null_mut;

use super::cuda_driver::{Buffer, CudaDriver};
use super::library::{CallError, Handle, Library, call};

const NCHW: c_int = 0;
const FLOAT: c_int = 0;
const CROSS_CORRELATION: c_int = 1;
const IMPLICIT_GEMM: c_int = 0;

pub(crate) struct Cudnn(Library);

impl Cudnn {
    pub fn open(name: &OsStr) -> Result<Self, CallError> {
        Library::open(name).map(Self)
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.0.file("cudnnGetVersion")
    }

    pub fn packed_version(&self) -> Result<usize, CallError> {
        // SAFETY: `size_t cudnnGetVersion(void)`.
        unsafe { self.0.function::<unsafe extern "C" fn() -> usize>("cudnnGetVersion").map(|function| function()) }
    }

    fn square_tensor(&self, side: c_int) -> Result<Handle, CallError> {
        let mut tensor = null_mut();
        call!(self.0, cudnnCreateTensorDescriptor(&raw mut tensor => *mut Handle))?;
        call!(self.0, cudnnSetTensor4dDescriptor(
            tensor => Handle, NCHW => c_int, FLOAT => c_int, 1 => c_int, 1 => c_int, side => c_int, side => c_int,
        ))?;
        Ok(tensor)
    }

    /// Slides a square filter over a square image of one channel, with no padding.
    /// Each buffer comes with the length of its side.
    pub fn convolve(
        &self,
        driver: &CudaDriver,
        (image, image_side): (&Buffer, u8),
        (weights, filter_side): (&Buffer, u8),
        output: &Buffer,
    ) -> Result<(), CallError> {
        let (image_side, filter_side) = (c_int::from(image_side), c_int::from(filter_side));
        let (mut handle, mut filter, mut convolution) = (null_mut(), null_mut(), null_mut());
        call!(self.0, cudnnCreate(&raw mut handle => *mut Handle))?;
        let from = self.square_tensor(image_side)?;
        let to = self.square_tensor(image_side - filter_side + 1)?;
        call!(self.0, cudnnCreateFilterDescriptor(&raw mut filter => *mut Handle))?;
        call!(self.0, cudnnSetFilter4dDescriptor(
            filter => Handle, FLOAT => c_int, NCHW => c_int, 1 => c_int, 1 => c_int, filter_side => c_int, filter_side => c_int,
        ))?;
        call!(self.0, cudnnCreateConvolutionDescriptor(&raw mut convolution => *mut Handle))?;
        // Padding, stride and dilation, each for height and width.
        call!(self.0, cudnnSetConvolution2dDescriptor(
            convolution => Handle, 0 => c_int, 0 => c_int, 1 => c_int, 1 => c_int, 1 => c_int, 1 => c_int,
            CROSS_CORRELATION => c_int, FLOAT => c_int,
        ))?;
        let mut workspace_bytes = 0;
        call!(self.0, cudnnGetConvolutionForwardWorkspaceSize(
            handle => Handle, from => Handle, filter => Handle, convolution => Handle, to => Handle,
            IMPLICIT_GEMM => c_int, &raw mut workspace_bytes => *mut usize,
        ))?;
        let workspace = driver.upload(&vec![0.0; workspace_bytes / size_of::<f32>() + 1])?;
        let (one, zero) = (1.0_f32, 0.0_f32);
        call!(self.0, cudnnConvolutionForward(
            handle => Handle, &raw const one => *const f32, from => Handle, image.address => u64,
            filter => Handle, weights.address => u64, convolution => Handle, IMPLICIT_GEMM => c_int,
            workspace.address => u64, workspace_bytes => usize,
            &raw const zero => *const f32, to => Handle, output.address => u64,
        ))
    }
}
