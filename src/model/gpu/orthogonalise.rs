//! Three launches an iteration, for all the matrices together.

use burn::backend::{Cube, TensorMetadata};
use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;

use super::product::{Product, multiply};
use super::{buffer, empty_beside, upload, values};
use crate::model::orthogonalise::{COEFFICIENTS, EPSILON, ITERATIONS, Place};

pub fn orthogonalised(flat: burn::Tensor<1>, matrices: &[(Place, f32)]) -> burn::Tensor<1> {
    let entry = |(place, target): &(Place, f32)| {
        [place.start as f32, place.shape[0] as f32, place.shape[1] as f32, *target]
    };
    let mut x = values(&flat);
    let entries = upload(&x, &matrices.iter().flat_map(entry).collect::<Vec<_>>());
    let [rows, size] =
        [0, 1].map(|side| matrices.iter().fold(0, |most, (place, _)| most.max(place.shape[side])));
    let (layers, table) = (matrices.len(), || TableLaunch::new(buffer(&entries), size));
    for iteration in 0..ITERATIONS {
        let [gram, factor] = [(); 2].map(|()| empty_beside(&x, [layers, size, size]));
        let next = empty_beside(&x, x.shape());
        multiply::<Gram>(&x, GramLaunch::new(table(), buffer(&x), buffer(&gram)), layers, [size, rows, size]);
        let product = FactorLaunch::new(table(), buffer(&gram), buffer(&factor), iteration);
        multiply::<Factor>(&x, product, layers, [size; 3]);
        let product = NextLaunch::new(table(), buffer(&x), buffer(&factor), buffer(&next));
        multiply::<Next>(&x, product, layers, [rows, size, size]);
        x = next;
    }
    burn::Tensor::from_primitive::<Cube>(x)
}

#[derive(CubeLaunch, CubeType)]
struct Table {
    /// Each layer's start, rows, columns and target.
    entries: Box<[f32]>,
    /// Square matrices are padded to this.
    size: usize,
}

#[cube]
impl Table {
    fn rows(&self, layer: usize) -> usize {
        usize::cast_from(self.entries[4 * layer + 1])
    }

    fn columns(&self, layer: usize) -> usize {
        usize::cast_from(self.entries[4 * layer + 2])
    }

    fn in_flat(&self, layer: usize, row: usize, column: usize) -> usize {
        usize::cast_from(self.entries[4 * layer]) + row * self.columns(layer) + column
    }

    fn in_square(&self, layer: usize, row: usize, column: usize) -> usize {
        (layer * self.size + row) * self.size + column
    }
}

/// The transpose of `x`, times `x`.
#[derive(CubeLaunch, CubeType)]
struct Gram {
    table: Table,
    x: Box<[f32]>,
    gram: Box<[f32]>,
}

#[cube]
impl Product for Gram {
    fn sizes(this: &Self, layer: usize) -> (usize, usize, usize) {
        (this.table.columns(layer), this.table.rows(layer), this.table.columns(layer))
    }

    fn left(this: &Self, layer: usize, row: usize, inner: usize) -> f32 {
        this.x[this.table.in_flat(layer, inner, row)]
    }

    fn right(this: &Self, layer: usize, inner: usize, column: usize) -> f32 {
        this.x[this.table.in_flat(layer, inner, column)]
    }

    fn write(this: &mut Self, layer: usize, row: usize, column: usize, sum: f32) {
        let at = this.table.in_square(layer, row, column);
        this.gram[at] = sum;
    }
}

/// The polynomial of the Gram matrix. The first also brings `x` to a norm of 1, and the last to its target.
#[derive(CubeLaunch, CubeType)]
struct Factor {
    table: Table,
    gram: Box<[f32]>,
    factor: Box<[f32]>,
    iteration: usize,
}

#[cube]
impl Product for Factor {
    fn sizes(this: &Self, layer: usize) -> (usize, usize, usize) {
        (this.table.columns(layer), this.table.columns(layer), this.table.columns(layer))
    }

    fn left(this: &Self, layer: usize, row: usize, inner: usize) -> f32 {
        this.gram[this.table.in_square(layer, row, inner)]
    }

    fn right(this: &Self, layer: usize, inner: usize, column: usize) -> f32 {
        this.gram[this.table.in_square(layer, inner, column)]
    }

    fn write(this: &mut Self, layer: usize, row: usize, column: usize, sum: f32) {
        let mut norm = f32::new(1.0f32);
        if this.iteration == 0 {
            let mut trace = 0.0f32;
            for at in 0..this.table.columns(layer) {
                trace += this.gram[this.table.in_square(layer, at, at)];
            }
            norm = trace.sqrt().max(EPSILON);
        }
        let (a, b, c) = comptime!(COEFFICIENTS);
        let (at, square) = (this.table.in_square(layer, row, column), norm * norm);
        let value = select(row == column, a, 0.0f32) + (this.gram[at] * b + sum / square * c) / square;
        let target = select(this.iteration + 1 == ITERATIONS, this.table.entries[4 * layer + 3], 1.0f32);
        this.factor[at] = value / norm * target;
    }
}

#[derive(CubeLaunch, CubeType)]
struct Next {
    table: Table,
    x: Box<[f32]>,
    factor: Box<[f32]>,
    next: Box<[f32]>,
}

#[cube]
impl Product for Next {
    fn sizes(this: &Self, layer: usize) -> (usize, usize, usize) {
        (this.table.rows(layer), this.table.columns(layer), this.table.columns(layer))
    }

    fn left(this: &Self, layer: usize, row: usize, inner: usize) -> f32 {
        this.x[this.table.in_flat(layer, row, inner)]
    }

    fn right(this: &Self, layer: usize, inner: usize, column: usize) -> f32 {
        this.factor[this.table.in_square(layer, inner, column)]
    }

    fn write(this: &mut Self, layer: usize, row: usize, column: usize, sum: f32) {
        let at = this.table.in_flat(layer, row, column);
        this.next[at] = sum;
    }
}
