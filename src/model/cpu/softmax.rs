//! Burn's exponential takes one value at a time.

use burn::prelude::*;
use wide::f32x8;

use super::kernel::{Kernel, apply};

pub fn exp(x: Tensor<2>) -> Tensor<2> {
    let shape = x.dims();
    apply(Exp, [x], shape)
}

/// Of each row.
pub fn log_softmax(x: Tensor<2>) -> Tensor<2> {
    let shape = x.dims();
    apply(LogSoftmax { columns: shape[1] }, [x], shape)
}

pub fn exponentials(values: &[f32]) -> Vec<f32> {
    let mut results = values.to_vec();
    results.resize(values.len().next_multiple_of(8), 0.0);
    results
        .as_chunks_mut()
        .0
        .iter_mut()
        .for_each(|eight| *eight = f32x8::from_array(*eight).exp().to_array());
    results.truncate(values.len());
    results
}

/// Turns each row of scores into log-probabilities.
pub fn normalise_logs(rows: &mut [f32], columns: usize) {
    let subtract = |row: &mut [f32], amount: f32| row.iter_mut().for_each(|value| *value -= amount);
    for row in rows.chunks_mut(columns) {
        subtract(row, row.iter().fold(f32::MIN, |most, value| if *value > most { *value } else { most }));
    }
    let shares = exponentials(rows);
    for (row, shares) in rows.chunks_mut(columns).zip(shares.chunks(columns)) {
        subtract(row, shares.iter().sum::<f32>().ln());
    }
}

#[derive(Debug)]
struct Exp;

impl Kernel<1> for Exp {
    fn forward(&mut self, [x]: [&[f32]; 1]) -> Vec<f32> {
        exponentials(x)
    }

    fn backward(&self, _: [&[f32]; 1], y: &[f32], gradient: &mut [f32], _: bool) -> [Vec<f32>; 1] {
        [gradient.iter().zip(y).map(|(gradient, y)| gradient * y).collect()]
    }
}

#[derive(Debug)]
struct LogSoftmax {
    columns: usize,
}

impl Kernel<1> for LogSoftmax {
    fn forward(&mut self, [x]: [&[f32]; 1]) -> Vec<f32> {
        let mut logs = x.to_vec();
        normalise_logs(&mut logs, self.columns);
        logs
    }

    fn backward(&self, _: [&[f32]; 1], logs: &[f32], gradient: &mut [f32], _: bool) -> [Vec<f32>; 1] {
        let mut for_x = exponentials(logs);
        for (row, gradient) in for_x.chunks_mut(self.columns).zip(gradient.chunks(self.columns)) {
            let total: f32 = gradient.iter().sum();
            row.iter_mut().zip(gradient).for_each(|(share, own)| *share = own - *share * total);
        }
        [for_x]
    }
}

#[cfg(test)]
mod tests {
    use burn::tensor::activation;

    use super::super::assert_same;
    use super::*;

    #[test]
    fn both_match_burns_own_even_for_scores_far_apart() {
        assert_same([[5, 7]], [&|[x]| exp(x), &|[x]| x.exp()]);
        for scale in [1.0, 300.0] {
            assert_same(
                [[5, 7]],
                [&|[x]| log_softmax(x * scale) / scale, &|[x]| activation::log_softmax(x * scale, 1) / scale],
            );
        }
    }
}
