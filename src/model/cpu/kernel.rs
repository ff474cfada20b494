//! Lets a pair of functions over slices be an operation.

use std::fmt::Debug;

use burn::backend::flex::FlexTensor;
use burn::backend::{Flex, TensorMetadata};
use burn::prelude::*;

use crate::model::operation::{Operation, run};

/// Matrices are row-major.
pub trait Kernel<const INPUTS: usize>: Debug + Send + 'static {
    /// May keep in `self` what `backward` needs.
    fn forward(&mut self, inputs: [&[f32]; INPUTS]) -> Vec<f32>;

    /// Each input's gradient. That of the first may be left empty unless it is `wanted`. May overwrite the
    /// output's `gradient`.
    fn backward(
        &self,
        inputs: [&[f32]; INPUTS],
        output: &[f32],
        gradient: &mut [f32],
        wanted: bool,
    ) -> [Vec<f32>; INPUTS];
}

pub fn is_cpu(device: &Device) -> bool {
    device.clone().without_autodiff() == Device::flex()
}

/// Whether `tensor` is on the CPU device.
pub fn holds<const D: usize>(tensor: &Tensor<D>) -> bool {
    is_cpu(&tensor.device())
}

/// Of a tensor that the CPU [`holds`], ready to be a [`slice`].
pub fn values<const D: usize>(tensor: &Tensor<D>) -> FlexTensor {
    let values = tensor.clone().without_autodiff().try_into_primitive::<Flex>().expect("on the CPU");
    // Part of a larger tensor would be copied.
    if values.is_contiguous() { values } else { values.to_contiguous() }
}

/// Runs `kernel` on tensors that the CPU [`holds`], for an output of `shape`.
pub fn apply<const N: usize>(kernel: impl Kernel<N>, inputs: [Tensor<2>; N], shape: [usize; 2]) -> Tensor<2> {
    run(OnSlices { kernel, shape }, inputs, values)
}

#[derive(Debug)]
struct OnSlices<K> {
    kernel: K,
    shape: [usize; 2],
}

impl<K: Kernel<N>, const N: usize> Operation<Flex, N> for OnSlices<K> {
    fn forward(&mut self, inputs: &[FlexTensor; N]) -> FlexTensor {
        tensor(self.kernel.forward(inputs.each_ref().map(slice)), self.shape.into())
    }

    fn backward(
        &self,
        inputs: &[FlexTensor; N],
        output: &FlexTensor,
        gradient: FlexTensor,
        wanted: bool,
    ) -> [Option<FlexTensor>; N] {
        let mut gradient = gradient.into_data();
        let gradient = gradient.as_mut_slice().expect("32-bit floats");
        let results = self.kernel.backward(inputs.each_ref().map(slice), slice(output), gradient, wanted);
        let mut shapes = inputs.iter().map(FlexTensor::shape);
        results.map(|result| shapes.next().filter(|_| !result.is_empty()).map(|shape| tensor(result, shape)))
    }
}

pub fn slice(tensor: &FlexTensor) -> &[f32] {
    tensor.as_slice().expect("contiguous 32-bit floats")
}

fn tensor(values: Vec<f32>, shape: Shape) -> FlexTensor {
    FlexTensor::from_data(TensorData::new(values, shape))
}
