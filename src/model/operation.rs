//! Lets a pair of functions over one device's tensors be a differentiable Burn operation.

use std::fmt::Debug;
use std::marker::PhantomData;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, DispatchKindConversion, DispatchTensor};
use burn::prelude::*;

pub trait Operation<B: Backend, const INPUTS: usize>: Debug + Send + 'static {
    fn forward(&mut self, inputs: &[FloatTensor<B>; INPUTS]) -> FloatTensor<B>;

    /// Each input's gradient. That of the first may be left out unless it is `wanted`.
    fn backward(
        &self,
        inputs: &[FloatTensor<B>; INPUTS],
        output: &FloatTensor<B>,
        gradient: FloatTensor<B>,
        wanted: bool,
    ) -> [Option<FloatTensor<B>>; INPUTS];
}

/// Runs `operation` on the `values` of `inputs`, which are on its device.
pub fn run<B: Backend, const N: usize>(
    mut operation: impl Operation<B, N>,
    inputs: [Tensor<2>; N],
    values: fn(&Tensor<2>) -> FloatTensor<B>,
) -> Tensor<2>
where
    DispatchTensor: DispatchKindConversion<B> + DispatchKindConversion<Autodiff<B>>,
{
    let values = inputs.each_ref().map(values);
    let output = operation.forward(&values);
    if !inputs.iter().any(Tensor::is_autodiff) {
        return Tensor::from_primitive::<B>(output);
    }
    let tracked =
        |input: Tensor<2>| input.autodiff().try_into_primitive::<Autodiff<B>>().expect("on the device");
    let nodes = inputs.map(|input| tracked(input).node());
    let step = Step(operation, PhantomData).prepare::<NoCheckpointing>(nodes);
    let output = match step.compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish((values, output.clone()), output),
        OpsKind::UnTracked(step) => step.finish(output),
    };
    Tensor::from_primitive::<Autodiff<B>>(output)
}

#[derive(Debug)]
struct Step<O, B>(O, PhantomData<B>);

impl<B: Backend, O: Operation<B, N>, const N: usize> Backward<B, N> for Step<O, B> {
    /// The inputs, and the output.
    type State = ([FloatTensor<B>; N], FloatTensor<B>);

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (inputs, output) = &ops.state;
        let gradient = gradients.consume::<B>(&ops.node);
        let results = self.0.backward(inputs, output, gradient, ops.parents[0].is_some());
        for (parent, result) in ops.parents.into_iter().zip(results) {
            if let Some((parent, result)) = parent.zip(result) {
                gradients.register::<B>(parent.id, result);
            }
        }
    }
}
