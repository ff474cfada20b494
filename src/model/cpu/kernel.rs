//! Lets a pair of functions over slices be a differentiable Burn operation.

use std::fmt::Debug;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex, TensorMetadata};
use burn::prelude::*;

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
pub fn holds(tensor: &Tensor<2>) -> bool {
    is_cpu(&tensor.device())
}

/// Of a tensor that the CPU [`holds`], ready to be a [`slice`].
pub fn values(tensor: &Tensor<2>) -> FlexTensor {
    tensor.clone().without_autodiff().try_into_primitive::<Flex>().expect("on the CPU").to_contiguous()
}

/// Runs `kernel` on tensors that the CPU [`holds`], for an output of `shape`.
pub fn apply<K: Kernel<N>, const N: usize>(
    mut kernel: K,
    inputs: [Tensor<2>; N],
    shape: [usize; 2],
) -> Tensor<2> {
    let values = inputs.each_ref().map(values);
    let output = tensor(kernel.forward(values.each_ref().map(slice)), shape.into());
    if !inputs.iter().any(Tensor::is_autodiff) {
        return Tensor::from_primitive::<Flex>(output);
    }
    let tracked =
        |input: Tensor<2>| input.autodiff().try_into_primitive::<Autodiff<Flex>>().expect("on the CPU");
    let nodes = inputs.map(|input| tracked(input).node());
    let output = match Step(kernel).prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish((values, output.clone()), output),
        OpsKind::UnTracked(step) => step.finish(output),
    };
    Tensor::from_primitive::<Autodiff<Flex>>(output)
}

#[derive(Debug)]
struct Step<K>(K);

impl<K: Kernel<N>, const N: usize> Backward<Flex, N> for Step<K> {
    /// The inputs, and the output.
    type State = ([FlexTensor; N], FlexTensor);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output) = &ops.state;
        let mut gradient = gradients.consume::<Flex>(&ops.node).into_data();
        let gradient = gradient.as_mut_slice().expect("32-bit floats");
        let results =
            self.0.backward(inputs.each_ref().map(slice), slice(output), gradient, ops.parents[0].is_some());
        for ((parent, input), result) in ops.parents.into_iter().zip(inputs).zip(results) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, tensor(result, input.shape()));
            }
        }
    }
}

pub fn slice(tensor: &FlexTensor) -> &[f32] {
    tensor.as_slice().expect("contiguous 32-bit floats")
}

fn tensor(values: Vec<f32>, shape: Shape) -> FlexTensor {
    FlexTensor::from_data(TensorData::new(values, shape))
}
