//! Batch normalisation and its activation, in two passes each way.

use burn::prelude::*;
use rayon::prelude::*;

use super::kernel::{Kernel, apply, slice, values};
use super::{add_rows, total};
use crate::model::conv::Activation;

/// Rows are shared among the cores this many at a time. Summing them so also keeps rounding from piling up.
const CHUNK: usize = 512;

/// The mean and the variance of each column, over the rows whose frame is `real`.
pub fn moments(x: &Tensor<2>, real: Option<&Tensor<2>>) -> [Tensor<2>; 2] {
    let ([_, channels], shares, values) = (x.dims(), shares(x, real), values(x));
    let mean_of = |origin: &[f32], is_squared: bool| {
        let chunks = slice(&values).par_chunks(CHUNK * channels).zip(shares.par_chunks(CHUNK));
        total(chunks.map(|(rows, shares)| {
            let mut sum = vec![0.0; channels];
            for (row, share) in rows.chunks_exact(channels).zip(shares) {
                for ((sum, x), origin) in sum.iter_mut().zip(row).zip(origin) {
                    *sum += share * (x - origin) * if is_squared { x - origin } else { 1.0 };
                }
            }
            sum
        }))
    };
    let mean = mean_of(&vec![0.0; channels], false);
    let variance = mean_of(&mean, true);
    [mean, variance].map(|row| Tensor::from_data(TensorData::new(row, [1, channels]), &x.device()))
}

/// `activation((x - mean) / deviation * scale + shift)`. The gradient takes `mean` and `deviation` to be
/// those of the `real` rows of `x`.
pub fn normalise(
    [x, scale, shift]: [Tensor<2>; 3],
    [mean, deviation]: [Tensor<2>; 2],
    real: Option<&Tensor<2>>,
    activation: Activation,
) -> Tensor<2> {
    let [mean, precision] = [mean, deviation.recip()].map(|row| slice(&values(&row)).to_vec());
    let (shares, shape) = (shares(&x, real), x.dims());
    apply(Normalise { mean, precision, shares, activation }, [x, scale, shift], shape)
}

/// Each row's share in a mean.
fn shares(x: &Tensor<2>, real: Option<&Tensor<2>>) -> Vec<f32> {
    let frames = real.map_or(vec![1.0], |real| slice(&values(real)).to_vec());
    let rows_a_frame = x.dims()[0] / frames.len();
    let count = frames.iter().sum::<f32>() * rows_a_frame as f32;
    frames.iter().flat_map(|real| std::iter::repeat_n(real / count, rows_a_frame)).collect()
}

#[derive(Debug)]
struct Normalise {
    mean: Vec<f32>,
    /// One over the deviation.
    precision: Vec<f32>,
    shares: Vec<f32>,
    activation: Activation,
}

impl Normalise {
    fn standard(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        row.iter().zip(&self.mean).zip(&self.precision).map(|((x, mean), precision)| (x - mean) * precision)
    }
}

impl Kernel<3> for Normalise {
    fn forward(&mut self, [x, scale, shift]: [&[f32]; 3]) -> Vec<f32> {
        let (channels, mut y) = (scale.len(), vec![0.0; x.len()]);
        y.par_chunks_mut(CHUNK * channels).zip(x.par_chunks(CHUNK * channels)).for_each(|(y, x)| {
            for (y, x) in y.chunks_exact_mut(channels).zip(x.chunks_exact(channels)) {
                y.iter_mut().zip(self.standard(x)).zip(scale).for_each(|((y, x), scale)| *y = x * scale);
            }
            self.activation.forward(y, shift);
        });
        y
    }

    fn backward(
        &self,
        [x, scale, _]: [&[f32]; 3],
        y: &[f32],
        gradient: &mut [f32],
        _: bool,
    ) -> [Vec<f32>; 3] {
        let (channels, size) = (scale.len(), CHUNK * scale.len());
        let chunks = gradient.par_chunks_mut(size).zip(x.par_chunks(size)).zip(y.par_chunks(size));
        let mut for_scale = total(chunks.map(|((gradient, x), y)| {
            self.activation.backward(y, gradient);
            let mut sums = vec![0.0; 2 * channels];
            let (for_scale, for_shift) = sums.split_at_mut(channels);
            add_rows(for_shift, gradient);
            for (x, gradient) in x.chunks_exact(channels).zip(gradient.chunks_exact(channels)) {
                for_scale
                    .iter_mut()
                    .zip(self.standard(x))
                    .zip(gradient)
                    .for_each(|((sum, x), by)| *sum += x * by);
            }
            sums
        }));
        let (for_shift, mut for_x) = (for_scale.split_off(channels), vec![0.0; x.len()]);
        let factors: Vec<f32> =
            scale.iter().zip(&self.precision).map(|(scale, precision)| scale * precision).collect();
        let rows = for_x.par_chunks_exact_mut(channels).zip(x.par_chunks_exact(channels));
        let rows = rows.zip(gradient.par_chunks_exact(channels)).zip(&self.shares).with_min_len(CHUNK);
        rows.for_each(|(((for_x, x), gradient), share)| {
            let through_moments =
                self.standard(x).zip(&for_scale).zip(&for_shift).map(|((x, a), b)| x * a + b);
            for (((for_x, own), shared), factor) in
                for_x.iter_mut().zip(gradient).zip(through_moments).zip(&factors)
            {
                *for_x = (own - share * shared) * factor;
            }
        });
        [for_x, for_scale, for_shift]
    }
}
