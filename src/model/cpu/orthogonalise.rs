//! One matrix at a time, so that it stays in the cache.

use burn::prelude::*;

use super::kernel::{slice, values};
use super::{View, add_block_product, add_product};
use crate::model::orthogonalise::{COEFFICIENTS, EPSILON, ITERATIONS, Place};

/// Of a symmetric product, only the strips of this many rows that reach the diagonal or lie above it are computed.
const STRIP: usize = 16;

pub fn orthogonalised(flat: Tensor<1>, matrices: &[(Place, f32)]) -> Tensor<1> {
    let mut all = slice(&values(&flat)).to_vec();
    for (place, target) in matrices {
        let matrix = &mut all[place.range()];
        let result = towards_ones(matrix.to_vec(), place.shape[1]);
        matrix.iter_mut().zip(result).for_each(|(value, result)| *value = result * target);
    }
    Tensor::from_data(TensorData::new(all, flat.dims()), &flat.device())
}

/// `x` has `size` columns.
fn towards_ones(mut x: Vec<f32>, size: usize) -> Vec<f32> {
    let (a, b, c) = COEFFICIENTS;
    for step in 0..ITERATIONS {
        let mut gram = gram_of(&x, size);
        // The first step also brings the matrix to a norm of 1.
        let trace = || gram.iter().step_by(size + 1).sum::<f32>();
        let scale = if step == 0 { trace().sqrt().max(EPSILON).recip() } else { 1.0 };
        gram.iter_mut().for_each(|value| *value *= scale * scale);
        let mut factor = gram_of(&gram, size);
        factor.iter_mut().zip(gram).for_each(|(square, gram)| *square = (b * gram + c * *square) * scale);
        factor.iter_mut().step_by(size + 1).for_each(|diagonal| *diagonal += a * scale);
        let mut next = vec![0.0; x.len()];
        add_product(&mut next, View::new(&x, size), View::new(&factor, size));
        x = next;
    }
    x
}

/// The transpose of `x`, times `x`.
fn gram_of(x: &[f32], size: usize) -> Vec<f32> {
    let (mut gram, rows, x) = (vec![0.0; size * size], 0..x.len() / size, View::new(x, size));
    for first in (0..size).step_by(STRIP) {
        let left = x.block(rows.clone(), first..size.min(first + STRIP)).transposed();
        add_block_product(&mut gram[first * (size + 1)..], size, left, x.block(rows.clone(), first..size));
    }
    for row in STRIP..size {
        (0..row - row % STRIP).for_each(|column| gram[row * size + column] = gram[column * size + row]);
    }
    gram
}
