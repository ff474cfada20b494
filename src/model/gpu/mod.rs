//! Hand-written operations for the GPU. Burn's own need many launches for a step, and compile kernels for
//! each shape. So each of these does much in one launch, and takes its sizes as arguments.
//! `tests/webgpu.rs` holds them equal to the CPU's.

mod conv;
mod ctc;
mod loss;
mod orthogonalise;
mod product;
mod softmax;

use burn::backend::Cube;
use burn::prelude::*;
use burn_cubecl::cubecl::prelude::{BufferArg, CubeCount, CubeDim, CubeElement};
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use burn_cubecl::tensor::CubeTensor;
pub use conv::conv;
pub use loss::stage_loss;
pub use orthogonalise::orthogonalised;
pub use softmax::log_softmax;

/// Of a tensor on the GPU, row-major.
fn values<const D: usize>(tensor: &Tensor<D>) -> CubeTensor {
    into_contiguous(tensor.clone().without_autodiff().try_into_primitive::<Cube>().expect("on the GPU"))
}

/// Holds anything until a kernel writes to it.
fn empty_beside(other: &CubeTensor, shape: impl Into<Shape>) -> CubeTensor {
    empty_device_contiguous_dtype(other.client.clone(), other.device.clone(), shape.into(), other.dtype)
}

fn upload(beside: &CubeTensor, numbers: &[f32]) -> CubeTensor {
    let (client, handle) = (beside.client.clone(), beside.client.create_from_slice(f32::as_bytes(numbers)));
    CubeTensor::new_contiguous(client, beside.device.clone(), [numbers.len()].into(), handle, beside.dtype)
}

/// For this many `jobs`, and a few units over.
fn one_unit_each(jobs: usize) -> (CubeCount, CubeDim) {
    const UNITS: u32 = 64;
    (CubeCount::new_1d((jobs as u32).div_ceil(UNITS)), CubeDim::new_1d(UNITS))
}

fn buffer(tensor: &CubeTensor) -> BufferArg {
    tensor.clone().into_buffer_arg()
}
