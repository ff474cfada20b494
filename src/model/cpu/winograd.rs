//! A temporal convolution of three taps in half the multiplications, by Winograd's F(4, 3).
//!
//! A group is four frames that are one dilation apart. Its six inputs are mixed, each mixture meets its own
//! mixture of the taps, and the six products are mixed into the four outputs.

use std::borrow::Cow;
use std::iter::StepBy;
use std::ops::Range;

use burn::prelude::*;

use super::kernel::{Kernel, apply};
use super::mixture::{Back, MOST_LANES, Mixture, mix};
use super::{View, add_product, add_rows, write_product};
use crate::model::conv::Activation;

const GROUP: usize = 4;
const PRODUCTS: usize = 6;

/// Rows are taken this many at a time, which keeps their mixtures in the cache.
const CHUNK: usize = 256;

#[derive(Clone, Copy)]
struct Inputs;
impl Mixture<PRODUCTS, PRODUCTS> for Inputs {
    const FACTORS: [[f32; PRODUCTS]; PRODUCTS] = [
        [4.0, 0.0, -5.0, 0.0, 1.0, 0.0],
        [0.0, -4.0, -4.0, 1.0, 1.0, 0.0],
        [0.0, 4.0, -4.0, -1.0, 1.0, 0.0],
        [0.0, -2.0, -1.0, 2.0, 1.0, 0.0],
        [0.0, 2.0, -1.0, -2.0, 1.0, 0.0],
        [0.0, 4.0, 0.0, -5.0, 0.0, 1.0],
    ];
}

#[derive(Clone, Copy)]
struct Taps;
impl Mixture<3, PRODUCTS> for Taps {
    const FACTORS: [[f32; 3]; PRODUCTS] = [
        [1.0 / 4.0, 0.0, 0.0],
        [-1.0 / 6.0, -1.0 / 6.0, -1.0 / 6.0],
        [-1.0 / 6.0, 1.0 / 6.0, -1.0 / 6.0],
        [1.0 / 24.0, 1.0 / 12.0, 1.0 / 6.0],
        [1.0 / 24.0, -1.0 / 12.0, 1.0 / 6.0],
        [0.0, 0.0, 1.0],
    ];
}

#[derive(Clone, Copy)]
struct Outputs;
impl Mixture<PRODUCTS, GROUP> for Outputs {
    const FACTORS: [[f32; PRODUCTS]; GROUP] = [
        [1.0, 1.0, 1.0, 1.0, 1.0, 0.0],
        [0.0, 1.0, -1.0, 2.0, -2.0, 0.0],
        [0.0, 1.0, 1.0, 4.0, 4.0, 0.0],
        [0.0, 1.0, -1.0, 8.0, -8.0, 1.0],
    ];
}

/// Whether [`winograd`] takes an input of this shape, and gains by it.
pub fn suits_winograd([rows, channels]: [usize; 2], shift: usize) -> bool {
    channels.is_multiple_of(MOST_LANES) && CHUNK.is_multiple_of(GROUP * shift) && rows >= GROUP * shift
}

/// Of the input, the weight and the bias. The weight stacks three square matrices, for taps `shift` rows apart.
pub fn winograd(inputs: [Tensor<2>; 3], shift: usize, activation: Activation) -> Tensor<2> {
    let shape = inputs[0].dims();
    apply(Winograd { channels: shape[1], shift, activation }, inputs, shape)
}

#[derive(Debug)]
struct Winograd {
    channels: usize,
    shift: usize,
    activation: Activation,
}

impl Winograd {
    /// The values in one step of the dilation. Four such slabs hold `shift` groups.
    fn slab(&self) -> usize {
        self.shift * self.channels
    }

    /// Where each run of four slabs starts, a chunk at a time.
    fn chunks(&self, values: usize) -> impl Iterator<Item = StepBy<Range<usize>>> {
        let size = CHUNK * self.channels;
        (0..values)
            .step_by(size)
            .map(move |first| (first..values.min(first + size)).step_by(GROUP * self.slab()))
    }

    /// Mixes `N` slabs of `x` for each of `runs`, the first of them `before` it, with zeros past the ends. Each
    /// mixture fills a matrix of `into`, with a row for each group.
    fn gather<const N: usize>(
        &self,
        mixture: impl Mixture<N, PRODUCTS>,
        x: &[f32],
        (runs, before): (StepBy<Range<usize>>, usize),
        into: &mut Vec<f32>,
    ) {
        let (slab, size) = (self.slab(), runs.len() * self.slab());
        into.resize(PRODUCTS * size, 0.0);
        for (index, start) in runs.enumerate() {
            let first = start.checked_sub(before * slab);
            let slabs =
                first.and_then(|first| x.get(first..first + N * slab)).map(Cow::from).unwrap_or_else(|| {
                    let inside =
                        start.saturating_sub(before * slab)..x.len().min(start + (N - before) * slab);
                    let mut padded = vec![0.0; N * slab];
                    padded[inside.start + before * slab - start..][..inside.len()]
                        .copy_from_slice(&x[inside]);
                    padded.into()
                });
            mix(mixture, parts(&slabs), &mut into[index * slab..], size);
        }
    }

    /// Calls `finish` on each chunk of the result.
    fn convolve(&self, x: &[f32], taps: [&[f32]; 3], finish: impl Fn(&mut [f32])) -> Vec<f32> {
        let mut mixed_taps = vec![0.0; PRODUCTS * taps[0].len()];
        mix(Taps, taps, &mut mixed_taps, taps[0].len());
        let (slab, mut inputs, mut products) = (self.slab(), Vec::new(), Vec::new());
        let mut y = vec![0.0; x.len().next_multiple_of(GROUP * slab)];
        for (runs, y) in self.chunks(x.len()).zip(y.chunks_mut(CHUNK * self.channels)) {
            self.gather(Inputs, x, (runs, 1), &mut inputs);
            products.resize(inputs.len(), 0.0);
            let sums = products.chunks_mut(inputs.len() / PRODUCTS);
            for ((sum, inputs), taps) in
                sums.zip(parts::<PRODUCTS>(&inputs)).zip(parts::<PRODUCTS>(&mixed_taps))
            {
                write_product(sum, View::new(inputs, self.channels), View::new(taps, self.channels));
            }
            for (run, y) in y.chunks_mut(GROUP * slab).enumerate() {
                mix(Outputs, parts(&products).map(|all| &all[run * slab..][..slab]), y, slab);
            }
            finish(y);
        }
        y.truncate(x.len());
        y
    }
}

impl Kernel<3> for Winograd {
    fn forward(&mut self, [x, weight, bias]: [&[f32]; 3]) -> Vec<f32> {
        self.convolve(x, parts(weight), |y| self.activation.forward(y, bias))
    }

    fn backward(
        &self,
        [x, weight, bias]: [&[f32]; 3],
        y: &[f32],
        gradient: &mut [f32],
        _: bool,
    ) -> [Vec<f32>; 3] {
        let (channels, size) = (self.channels, self.channels * self.channels);
        let [mut for_mixed_taps, mut for_weight, mut for_bias] =
            [PRODUCTS * size, weight.len(), bias.len()].map(|count| vec![0.0; count]);
        self.activation.backward(y, gradient);
        add_rows(&mut for_bias, gradient);
        let (mut inputs, mut for_products) = (Vec::new(), Vec::new());
        for runs in self.chunks(x.len()) {
            self.gather(Inputs, x, (runs.clone(), 1), &mut inputs);
            self.gather(Back(Outputs), gradient, (runs, 0), &mut for_products);
            let pairs = parts::<PRODUCTS>(&inputs).into_iter().zip(parts::<PRODUCTS>(&for_products));
            for (sum, (inputs, gradient)) in for_mixed_taps.chunks_mut(size).zip(pairs) {
                add_product(sum, View::new(inputs, channels).transposed(), View::new(gradient, channels));
            }
        }
        mix(Back(Taps), parts(&for_mixed_taps), &mut for_weight, size);
        let [early, middle, late] =
            parts(weight).map(|tap| View::new(tap, channels).transposed().packed(channels));
        [self.convolve(gradient, [&late, &middle, &early], |_| ()), for_weight, for_bias]
    }
}

fn parts<const N: usize>(values: &[f32]) -> [&[f32]; N] {
    std::array::from_fn(|part| &values[part * (values.len() / N)..][..values.len() / N])
}
