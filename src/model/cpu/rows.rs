//! Loops that several kernels share.

use rayon::prelude::*;

use crate::model::conv::Activation;

/// Adds each row of `rows` to `sum`.
pub fn add_rows(sum: &mut [f32], rows: &[f32]) {
    for row in rows.chunks_exact(sum.len()) {
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
}

/// Summed in order, so that the result is the same on any number of cores.
pub fn total(parts: impl IndexedParallelIterator<Item = Vec<f32>>) -> Vec<f32> {
    let add = |mut sum: Vec<f32>, part: Vec<f32>| {
        add_rows(&mut sum, &part);
        sum
    };
    parts.collect::<Vec<_>>().into_iter().reduce(add).unwrap_or_default()
}

impl Activation {
    /// Of each of `rows` plus `bias`.
    pub(super) fn forward(self, rows: &mut [f32], bias: &[f32]) {
        let least = if self == Self::Relu { 0.0 } else { f32::NEG_INFINITY };
        for row in rows.chunks_exact_mut(bias.len()) {
            for (value, bias) in row.iter_mut().zip(bias) {
                *value = if *value + bias < least { least } else { *value + bias };
            }
        }
    }

    pub(super) fn backward(self, output: &[f32], gradient: &mut [f32]) {
        if self == Self::Relu {
            gradient
                .iter_mut()
                .zip(output)
                .for_each(|(value, y)| *value = if *y > 0.0 { *value } else { 0.0 });
        }
    }
}
