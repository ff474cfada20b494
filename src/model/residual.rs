use burn::prelude::*;

use super::conv::{Activation, Conv};
use super::{Init, Pass, StageShape};

/// MS-TCN's dilated residual layer: `x + W2 * relu(W1 * x + b1) + b2`.
#[derive(Module, Debug)]
pub struct Residual {
    dilated: Conv,
    pointwise: Conv,
    dilation: usize,
}

impl Residual {
    pub fn stack(StageShape { channels, layers }: StageShape, init: &mut Init) -> Vec<Self> {
        (0..layers).map(|layer| Self::new(channels, 1 << layer, init)).collect()
    }

    fn new(channels: usize, dilation: usize, init: &mut Init) -> Self {
        let dilated = Conv::temporal(channels, Activation::Relu, init);
        Self { dilated, pointwise: Conv::pointwise(channels, channels, Activation::None, init), dilation }
    }

    /// `[frames, channels]` to the same.
    pub fn forward(&self, x: Tensor<2>, pass: &mut Pass) -> Tensor<2> {
        let x = pass.without_padding(x);
        let hidden = self.dilated.forward_dilated(x.clone(), self.dilation * pass.windows);
        x + pass.dropout(self.pointwise.forward(hidden))
    }
}
