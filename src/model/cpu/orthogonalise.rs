//! The Newton-Schulz iteration at the heart of the Muon optimiser.

use burn::prelude::*;

use super::kernel::{slice, values};
use super::{View, add_block_product, add_product};

/// Of a symmetric product, only the strips of this many rows that reach the diagonal or lie above it are computed.
const STRIP: usize = 16;

/// Brings every singular value of `matrix` towards 1. Each of `steps` applies
/// `a x + b x^3 + c x^5` to them.
pub fn orthogonalised(
    matrix: Tensor<2>,
    (a, b, c): (f32, f32, f32),
    steps: usize,
    epsilon: f32,
) -> Tensor<2> {
    let [_, size] = matrix.dims();
    let mut x = slice(&values(&matrix)).to_vec();
    for step in 0..steps {
        let mut gram = gram_of(&x, size);
        // The first step also brings the matrix to a norm of 1.
        let trace = || gram.iter().step_by(size + 1).sum::<f32>();
        let scale = if step == 0 { trace().sqrt().max(epsilon).recip() } else { 1.0 };
        gram.iter_mut().for_each(|value| *value *= scale * scale);
        let mut factor = gram_of(&gram, size);
        factor.iter_mut().zip(gram).for_each(|(square, gram)| *square = (b * gram + c * *square) * scale);
        factor.iter_mut().step_by(size + 1).for_each(|diagonal| *diagonal += a * scale);
        let mut next = vec![0.0; x.len()];
        add_product(&mut next, View::new(&x, size), View::new(&factor, size));
        x = next;
    }
    Tensor::from_data(TensorData::new(x, matrix.dims()), &matrix.device())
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
