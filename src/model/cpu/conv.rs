//! A convolution over time or over the body's edges, with its bias and activation. It never copies its input.

use std::ops::Range;

use burn::prelude::*;
use rayon::prelude::*;

use super::kernel::{Kernel, apply};
use super::{View, add_block_product, add_product, add_rows, total};
use crate::model::conv::Activation;

/// Every tap is done for this many rows before the next rows, which keeps them in the cache.
const CHUNK: usize = 128;

/// In multiplications: about half a millisecond.
const LEAST_SHARED_WORK: usize = 32 << 20;

/// One matrix of the weight, and where it acts. A row is made of places, such as joints, of equal width.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tap {
    /// How many rows later it reads than it writes.
    pub ahead: isize,
    pub from_place: usize,
    pub to_place: usize,
}

/// `weight` stacks one `[inputs, outputs]` matrix for each of `taps`, and `x` is `[rows, places * inputs]`.
pub fn conv(
    x: Tensor<2>,
    weight: Tensor<2>,
    bias: Tensor<2>,
    taps: Vec<Tap>,
    activation: Activation,
) -> Tensor<2> {
    let ([rows, width], [stacked, outputs]) = (x.dims(), weight.dims());
    let inputs = stacked / taps.len();
    let places = width / inputs;
    apply(
        Conv { rows, places, inputs, outputs, taps, activation },
        [x, weight, bias],
        [rows, places * outputs],
    )
}

#[derive(Debug)]
struct Conv {
    rows: usize,
    places: usize,
    inputs: usize,
    outputs: usize,
    taps: Vec<Tap>,
    activation: Activation,
}

/// One product: what it reads, its part of the weight, and where in a chunk it writes.
struct Span<'a> {
    read: View<'a>,
    weight: Range<usize>,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl Conv {
    fn width(&self) -> usize {
        self.places * self.outputs
    }

    /// How many rows make a job worth giving to another core.
    fn share(&self) -> usize {
        (LEAST_SHARED_WORK / (self.taps.len() * self.inputs * self.outputs)).max(1).next_multiple_of(CHUNK)
    }

    /// The chunks of one share of the output, or of its gradient, each with its rows.
    fn chunks<'a>(
        &self,
        (share, values): (usize, &'a mut [f32]),
    ) -> impl Iterator<Item = (Range<usize>, &'a mut [f32])> {
        let firsts = (share * self.share()..).step_by(CHUNK);
        firsts.map(|first| first..self.rows.min(first + CHUNK)).zip(values.chunks_mut(CHUNK * self.width()))
    }

    /// What the taps do for `rows`. Those that read neighbouring places for one place make one product.
    fn spans<'a>(&self, x: &'a [f32], rows: &Range<usize>) -> impl Iterator<Item = Span<'a>> {
        let mut end = 0;
        let runs = self.taps.chunk_by(|a, b| Tap { from_place: a.from_place + 1, ..*a } == *b);
        runs.filter_map(move |run| {
            let (Tap { ahead, from_place, to_place }, start) = (run[0], end);
            end += run.len() * self.inputs * self.outputs;
            let read =
                rows.start.saturating_add_signed(ahead)..rows.end.saturating_add_signed(ahead).min(self.rows);
            let first = read.start.wrapping_add_signed(-ahead).wrapping_sub(rows.start);
            let columns = from_place * self.inputs..(from_place + run.len()) * self.inputs;
            (!read.is_empty()).then(|| Span {
                weight: start..end,
                rows: first..first + read.len(),
                columns: to_place * self.outputs..(to_place + 1) * self.outputs,
                read: View::new(x, self.places * self.inputs).block(read, columns),
            })
        })
    }

    /// Adds to `y` what the taps give, and then finishes each chunk.
    fn add_to(&self, y: &mut [f32], [x, weight]: [&[f32]; 2], finish: impl Fn(&mut [f32]) + Sync) {
        let width = self.width();
        y.par_chunks_mut(self.share() * width).enumerate().for_each(|share| {
            for (rows, y) in self.chunks(share) {
                for span in self.spans(x, &rows) {
                    let sum = &mut y[span.rows.start * width + span.columns.start..];
                    add_block_product(sum, width, span.read, View::new(&weight[span.weight], self.outputs));
                }
                finish(y);
            }
        });
    }

    /// The convolution that carries gradients back, and its weight.
    fn reversed(&self, weight: &[f32]) -> (Self, Vec<f32>) {
        let reversed =
            |tap: &Tap| Tap { ahead: -tap.ahead, from_place: tap.to_place, to_place: tap.from_place };
        let taps = self.taps.iter().map(reversed).collect();
        let transposed = |matrix| View::new(matrix, self.outputs).transposed().packed(self.inputs);
        let matrices: Vec<Vec<f32>> = weight.chunks(self.inputs * self.outputs).map(transposed).collect();
        (Self { inputs: self.outputs, outputs: self.inputs, taps, ..*self }, matrices.concat())
    }
}

impl Kernel<3> for Conv {
    fn forward(&mut self, [x, weight, bias]: [&[f32]; 3]) -> Vec<f32> {
        let mut y = vec![0.0; self.rows * self.width()];
        self.add_to(&mut y, [x, weight], |y| self.activation.forward(y, bias));
        y
    }

    fn backward(
        &self,
        [x, weight, bias]: [&[f32]; 3],
        y: &[f32],
        gradient: &mut [f32],
        wanted: bool,
    ) -> [Vec<f32>; 3] {
        let width = self.width();
        let of_share = |share| {
            let mut sums = vec![0.0; weight.len() + bias.len()];
            let (for_weight, for_bias) = sums.split_at_mut(weight.len());
            for (rows, gradient) in self.chunks(share) {
                self.activation.backward(&y[rows.start * width..], gradient);
                add_rows(for_bias, gradient);
                for span in self.spans(x, &rows) {
                    let gradient = View::new(gradient, width).block(span.rows, span.columns);
                    add_product(&mut for_weight[span.weight], span.read.transposed(), gradient);
                }
            }
            sums
        };
        let mut for_weight = total(gradient.par_chunks_mut(self.share() * width).enumerate().map(of_share));
        let (for_bias, mut for_x) = (for_weight.split_off(weight.len()), Vec::new());
        if wanted {
            for_x = vec![0.0; x.len()];
            let (reversed, weight) = self.reversed(weight);
            reversed.add_to(&mut for_x, [gradient, &weight], |_| ());
        }
        [for_x, for_weight, for_bias]
    }
}
