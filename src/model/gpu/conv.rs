//! A convolution over time, with its bias and activation: one launch forwards, and two backwards.

use burn::backend::{Cube, TensorMetadata};
use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::tensor::CubeTensor;

use super::product::{Product, multiply};
use super::{buffer, empty_beside, values};
use crate::model::conv::Activation;
use crate::model::operation::{Operation, run};

/// A weight's gradient is summed over this many rows at a time, so that many cubes share a long input.
const LAYER: usize = 512;

/// Of the input, the weight and the bias. The weight stacks a matrix for each tap, and taps are `shift` rows apart.
pub fn conv(inputs: [burn::Tensor<2>; 3], shift: usize, activation: Activation) -> burn::Tensor<2> {
    let ([rows, width], [stacked, outputs]) = (inputs[0].dims(), inputs[1].dims());
    let least = if activation == Activation::Relu { 0.0 } else { f32::MIN };
    run(Conv { rows, inputs: width, outputs, taps: stacked / width, shift, least }, inputs, values)
}

#[derive(CubeLaunch, CubeType, Debug)]
struct Conv {
    rows: usize,
    inputs: usize,
    outputs: usize,
    taps: usize,
    shift: usize,
    /// The activation raises any output to this.
    least: f32,
}

impl Conv {
    fn argument(&self) -> ConvLaunch {
        ConvLaunch::new(self.rows, self.inputs, self.outputs, self.taps, self.shift, self.least)
    }
}

#[cube]
impl Conv {
    /// The row that `tap` reads for `row`. Past either end, it is not below `rows`.
    fn source(&self, row: usize, tap: usize) -> usize {
        let (moved, back) = (row + tap * self.shift, self.taps / 2 * self.shift);
        if moved < back { self.rows } else { moved - back }
    }

    /// `stacked` is a row of the weight.
    fn input(&self, x: &[f32], row: usize, stacked: usize) -> f32 {
        let source = self.source(row, stacked / self.inputs);
        if source < self.rows { x[source * self.inputs + stacked % self.inputs] } else { 0.0f32 }
    }

    /// Before the activation.
    fn gradient(&self, y: &[f32], for_y: &[f32], row: usize, column: usize) -> f32 {
        let at = row * self.outputs + column;
        if row < self.rows { select(y[at] > self.least, for_y[at], 0.0f32) } else { 0.0f32 }
    }
}

impl Operation<Cube, 3> for Conv {
    fn forward(&mut self, [x, weight, bias]: &[CubeTensor; 3]) -> CubeTensor {
        let y = empty_beside(x, [self.rows, self.outputs]);
        let product = OutputLaunch::new(self.argument(), buffer(x), buffer(weight), buffer(bias), buffer(&y));
        multiply::<Output>(x, product, 1, [self.rows, self.taps * self.inputs, self.outputs]);
        y
    }

    fn backward(
        &self,
        [x, weight, _]: &[CubeTensor; 3],
        y: &CubeTensor,
        for_y: CubeTensor,
        wanted: bool,
    ) -> [Option<CubeTensor>; 3] {
        let for_y = into_contiguous(for_y);
        let for_x = wanted.then(|| {
            let for_x = empty_beside(x, x.shape());
            let [weight, y, for_y, into] = [weight, y, &for_y, &for_x].map(buffer);
            let product = ForInputLaunch::new(self.argument(), weight, y, for_y, into);
            multiply::<ForInput>(x, product, 1, [self.rows, self.taps * self.outputs, self.inputs]);
            for_x
        });
        let (layers, stacked) = (self.rows.div_ceil(LAYER), self.taps * self.inputs);
        let parts = [stacked, 1].map(|rows| empty_beside(x, [layers, rows * self.outputs]));
        let [input, y, for_y, for_weight, for_bias] = [x, y, &for_y, &parts[0], &parts[1]].map(buffer);
        let product = ForParametersLaunch::new(self.argument(), input, y, for_y, for_weight, for_bias);
        multiply::<ForParameters>(x, product, layers, [stacked + 1, self.rows.min(LAYER), self.outputs]);
        let [for_weight, for_bias] = parts.map(|parts| {
            let parts = burn::Tensor::<2>::from_primitive::<Cube>(parts);
            let total = if layers > 1 { parts.sum_dim(0) } else { parts };
            Some(values(&total.reshape([-1, self.outputs as i32])))
        });
        [for_x, for_weight, for_bias]
    }
}

#[derive(CubeLaunch, CubeType)]
struct Output {
    conv: Conv,
    x: Box<[f32]>,
    weight: Box<[f32]>,
    bias: Box<[f32]>,
    y: Box<[f32]>,
}

#[cube]
impl Product for Output {
    fn sizes(this: &Self, _layer: usize) -> (usize, usize, usize) {
        (this.conv.rows, this.conv.taps * this.conv.inputs, this.conv.outputs)
    }

    fn left(this: &Self, _layer: usize, row: usize, inner: usize) -> f32 {
        this.conv.input(&this.x, row, inner)
    }

    fn right(this: &Self, _layer: usize, inner: usize, column: usize) -> f32 {
        this.weight[inner * this.conv.outputs + column]
    }

    fn write(this: &mut Self, _layer: usize, row: usize, column: usize, sum: f32) {
        let (value, least) = (sum + this.bias[column], this.conv.least);
        this.y[row * this.conv.outputs + column] = select(value < least, least, value);
    }
}

/// The gradient, convolved with the taps in reverse order, each transposed.
#[derive(CubeLaunch, CubeType)]
struct ForInput {
    conv: Conv,
    weight: Box<[f32]>,
    y: Box<[f32]>,
    for_y: Box<[f32]>,
    for_x: Box<[f32]>,
}

#[cube]
impl Product for ForInput {
    fn sizes(this: &Self, _layer: usize) -> (usize, usize, usize) {
        (this.conv.rows, this.conv.taps * this.conv.outputs, this.conv.inputs)
    }

    fn left(this: &Self, _layer: usize, row: usize, inner: usize) -> f32 {
        let source = this.conv.source(row, inner / this.conv.outputs);
        this.conv.gradient(&this.y, &this.for_y, source, inner % this.conv.outputs)
    }

    fn right(this: &Self, _layer: usize, inner: usize, column: usize) -> f32 {
        let outputs = this.conv.outputs;
        let tap = this.conv.taps - 1 - inner / outputs;
        this.weight[(tap * this.conv.inputs + column) * outputs + inner % outputs]
    }

    fn write(this: &mut Self, _layer: usize, row: usize, column: usize, sum: f32) {
        this.for_x[row * this.conv.inputs + column] = sum;
    }
}

/// The bias counts as one more row of the weight, whose input is always 1.
#[derive(CubeLaunch, CubeType)]
struct ForParameters {
    conv: Conv,
    x: Box<[f32]>,
    y: Box<[f32]>,
    for_y: Box<[f32]>,
    for_weight: Box<[f32]>,
    for_bias: Box<[f32]>,
}

#[cube]
impl Product for ForParameters {
    fn sizes(this: &Self, layer: usize) -> (usize, usize, usize) {
        let rows = (this.conv.rows - layer * LAYER).min(LAYER);
        (this.conv.taps * this.conv.inputs + 1, rows, this.conv.outputs)
    }

    fn left(this: &Self, layer: usize, row: usize, inner: usize) -> f32 {
        let is_weight = row < this.conv.taps * this.conv.inputs;
        if is_weight { this.conv.input(&this.x, layer * LAYER + inner, row) } else { 1.0f32 }
    }

    fn right(this: &Self, layer: usize, inner: usize, column: usize) -> f32 {
        this.conv.gradient(&this.y, &this.for_y, layer * LAYER + inner, column)
    }

    fn write(this: &mut Self, layer: usize, row: usize, column: usize, sum: f32) {
        let stacked = this.conv.taps * this.conv.inputs;
        if row < stacked {
            this.for_weight[(layer * stacked + row) * this.conv.outputs + column] = sum;
        } else {
            this.for_bias[layer * this.conv.outputs + column] = sum;
        }
    }
}
