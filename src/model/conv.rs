use burn::module::Param;
use burn::prelude::*;
use burn::tensor::activation::relu;

use super::Init;
use super::cpu::{self, Tap};

/// How many frames a temporal convolution looks at.
pub(super) const TAPS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    None,
    Relu,
}

impl Activation {
    pub fn of(self, x: Tensor<2>) -> Tensor<2> {
        if self == Self::Relu { relu(x) } else { x }
    }
}

/// A convolution over rows, with zeros past the ends.
#[derive(Module, Debug)]
pub struct Conv {
    /// `[taps * inputs, outputs]`, the earliest tap first.
    pub(super) weight: Param<Tensor<2>>,
    /// `[1, outputs]`
    pub(super) bias: Param<Tensor<2>>,
    #[module(skip)]
    pub(super) activation: Activation,
}

impl Conv {
    pub fn pointwise(inputs: usize, outputs: usize, activation: Activation, init: &mut Init) -> Self {
        Self {
            weight: init.uniform([inputs, outputs], inputs),
            bias: init.uniform([1, outputs], inputs),
            activation,
        }
    }

    pub fn temporal(channels: usize, activation: Activation, init: &mut Init) -> Self {
        Self::pointwise(TAPS * channels, channels, activation, init)
    }

    /// Pointwise: `[rows, inputs]` to `[rows, outputs]`.
    pub fn forward(&self, x: Tensor<2>) -> Tensor<2> {
        self.forward_dilated(x, 0)
    }

    /// Temporal, with taps `shift` rows apart: `[rows, channels]` to the same.
    pub fn forward_dilated(&self, x: Tensor<2>, shift: usize) -> Tensor<2> {
        fused(x, self.weight.val(), self.bias.val(), shift, self.activation)
    }
}

/// Burn's own would have the GPU compile large kernels for each shape.
pub fn product(left: Tensor<2>, right: Tensor<2>) -> Tensor<2> {
    let no_bias = Tensor::zeros([1, right.dims()[1]], &right.device());
    fused(left, right, no_bias, 0, Activation::None)
}

fn fused(
    x: Tensor<2>,
    weight: Tensor<2>,
    bias: Tensor<2>,
    shift: usize,
    activation: Activation,
) -> Tensor<2> {
    #[cfg(feature = "gpu")]
    if !cpu::holds(&x) {
        return super::gpu::conv([x, weight, bias], shift, activation);
    }
    if shift > 0 && cpu::suits_winograd(x.dims(), shift) {
        return cpu::winograd([x, weight, bias], shift, activation);
    }
    let steps = if shift > 0 { -1..=1 } else { 0..=0 };
    let taps = steps.map(|step| Tap { ahead: step * shift as isize, ..Tap::default() });
    cpu::conv(x, weight, bias, taps.collect(), activation)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(
        mut x: Tensor<2>,
        weight: Tensor<2>,
        bias: Tensor<2>,
        shift: usize,
        activation: Activation,
    ) -> Tensor<2> {
        if shift > 0 {
            let [rows, channels] = x.dims();
            let shift = shift.min(rows);
            let zeros = Tensor::zeros([shift, channels], &x.device());
            let padded = Tensor::cat(vec![zeros.clone(), x.clone(), zeros], 0);
            x = Tensor::cat(vec![padded.clone().narrow(0, 0, rows), x, padded.narrow(0, 2 * shift, rows)], 1);
        }
        activation.of(x.matmul(weight) + bias)
    }

    #[test]
    fn each_row_sees_its_neighbours_in_time() {
        let device = Device::flex();
        let column = |values: [f32; 3]| Tensor::<1>::from_data(values, &device).reshape([3, 1]);
        let digits = |shift| {
            let y = fused(
                column([1.0, 2.0, 3.0]),
                column([100.0, 10.0, 1.0]),
                Tensor::zeros([1, 1], &device),
                shift,
                Activation::None,
            );
            y.try_into_vec_as::<f32>().unwrap()
        };
        assert_eq!([1, 2, 8].map(digits), [[12.0, 123.0, 230.0], [13.0, 20.0, 130.0], [10.0, 20.0, 30.0]]);
    }

    fn assert_forms_agree(shapes: [[usize; 2]; 3], shift: usize) {
        for activation in [Activation::None, Activation::Relu] {
            let run = |form: fn(_, _, _, _, _) -> _, [x, w, b]: [Tensor<2>; 3]| {
                form(x, w, b, shift, activation) / 4.0
            };
            cpu::assert_same(shapes, [&|inputs| run(fused, inputs), &|inputs| run(plain, inputs)]);
        }
    }

    #[test]
    fn the_cpu_kernel_matches_the_plain_form() {
        for (taps, shift) in [(1, 0), (3, 1), (3, 4), (3, 131), (3, 400)] {
            assert_forms_agree([[141, 5], [taps * 5, 7], [1, 7]], shift);
        }
    }

    #[test]
    fn so_it_does_when_the_rows_are_shared_among_cores() {
        assert_forms_agree([[400, 250], [750, 250], [1, 250]], 3);
    }

    #[test]
    fn so_does_winograds() {
        for (rows, shift) in [(4, 1), (7, 1), (256, 64), (301, 2), (601, 16), (700, 64)] {
            assert!(cpu::suits_winograd([rows, 16], shift));
            assert_forms_agree([[rows, 16], [48, 16], [1, 16]], shift);
        }
    }
}
