//! The paper's loss: cross-entropy, truncated smoothing and CTC, summed over the stages.

use burn::prelude::*;

use super::ctc::Transcripts;

/// A jump in log-probability beyond this is a real boundary, and costs no more.
pub(super) const SMOOTHING_LIMIT: f32 = 4.0;

/// Factors on the terms beside cross-entropy.
#[derive(Clone, Copy, Debug)]
pub struct LossWeights {
    pub smoothing: f32,
    pub ctc: f32,
}

/// The right answers for one batch.
pub struct Targets {
    windows: usize,
    /// `[rows, states]`: each real frame's share of the mean, at its true state.
    pub(super) shares: Tensor<2>,
    /// `[rows, 1]`: the same for each pair of neighbouring real frames, at the earlier one.
    pub(super) pair_shares: Tensor<2>,
    pub(super) transcripts: Transcripts,
}

impl Targets {
    /// `windows` has each real frame's state. They are padded to `frames`.
    pub fn new(windows: &[Vec<usize>], frames: usize, states: usize, device: &Device) -> Self {
        let rows = frames * windows.len();
        let real: usize = windows.iter().map(Vec::len).sum();
        let (mut shares, mut pair_shares) = (vec![0.0; rows * states], vec![0.0; rows]);
        for (index, window) in windows.iter().enumerate() {
            for (frame, state) in window.iter().enumerate() {
                shares[(frame * windows.len() + index) * states + state] = 1.0 / real as f32;
            }
            for pair in 0..window.len() - 1 {
                pair_shares[pair * windows.len() + index] = 1.0 / ((real - windows.len()) * states) as f32;
            }
        }
        let matrix = |values: Vec<f32>, columns: usize| {
            let shape = [values.len() / columns, columns];
            Tensor::from_data(TensorData::new(values, shape), device)
        };
        Self {
            windows: windows.len(),
            shares: matrix(shares, states),
            pair_shares: matrix(pair_shares, 1),
            transcripts: Transcripts::new(windows),
        }
    }

    /// `stages` are log-probabilities, `[rows, states]`.
    pub fn loss(&self, stages: Vec<Tensor<2>>, weights: LossWeights) -> Tensor<1> {
        let stage_loss = |stage: Tensor<2>| {
            #[cfg(feature = "gpu")]
            if !super::cpu::holds(&stage) {
                return super::gpu::stage_loss(stage, self, weights);
            }
            let mut loss = -(stage.clone() * self.shares.clone()).sum();
            let pairs = stage.dims()[0] - self.windows;
            if pairs > 0 && weights.smoothing > 0.0 {
                let jump =
                    stage.clone().narrow(0, self.windows, pairs) - stage.clone().detach().narrow(0, 0, pairs);
                let truncated = jump.square().clamp_max(SMOOTHING_LIMIT.powi(2));
                loss = loss
                    + (truncated * self.pair_shares.clone().narrow(0, 0, pairs)).sum() * weights.smoothing;
            }
            if weights.ctc > 0.0 {
                loss = loss + self.transcripts.loss(stage) * weights.ctc;
            }
            loss
        };
        stages.into_iter().map(stage_loss).reduce(|sum, loss| sum + loss).expect("a network has a stage")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cross_entropy_and_smoothing_match_a_worked_example() {
        let device = Device::flex();
        // One window of three frames, and one of padding that must not count.
        let logs = Tensor::<2>::from_data([[-1.0, -2.0], [-2.0, -8.0], [-2.0, -5.0], [-50.0, -0.5]], &device);
        let targets = Targets::new(&[vec![0, 0, 1]], 4, 2, &device);
        let loss = |smoothing| {
            targets.loss(vec![logs.clone(); 2], LossWeights { smoothing, ctc: 0.0 }).into_scalar::<f32>()
        };
        let (cross_entropy, smoothing) = ((1.0 + 2.0 + 5.0) / 3.0, (1.0 + 16.0 + 0.0 + 9.0) / 4.0);
        assert!((loss(0.0) - 2.0 * cross_entropy).abs() < 1e-5);
        assert!((loss(0.15) - 2.0 * (cross_entropy + 0.15 * smoothing)).abs() < 1e-5);
    }
}
