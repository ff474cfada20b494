//! CTC's forward-backward algorithm. It works in probabilities rescaled at each frame, which needs no
//! logarithm in the inner loop.

use burn::prelude::*;

use super::exponentials;
use super::kernel::{Kernel, apply};
use crate::decode::States;
use crate::model::ctc::path_of;

/// `[windows, 1]`: the negative log-likelihood of each window's `(frames, transcript)`.
pub fn ctc(logs: Tensor<2>, transcripts: Vec<(usize, Vec<usize>)>) -> Tensor<2> {
    let ([_, states], windows) = (logs.dims(), transcripts.len());
    apply(Ctc { transcripts, states, occupancy: Vec::new() }, [logs], [windows, 1])
}

#[derive(Debug)]
struct Ctc {
    transcripts: Vec<(usize, Vec<usize>)>,
    states: usize,
    /// Laid out as the input: the probability that a path which spells the transcript is in each state.
    occupancy: Vec<f32>,
}

impl Kernel<1> for Ctc {
    fn forward(&mut self, [logs]: [&[f32]; 1]) -> Vec<f32> {
        self.occupancy = vec![0.0; logs.len()];
        let probabilities = exponentials(&logs.iter().map(|log| log.max(-80.0)).collect::<Vec<_>>());
        (0..self.transcripts.len()).map(|window| self.align(window, &probabilities)).collect()
    }

    fn backward(&self, _: [&[f32]; 1], _: &[f32], gradient: &mut [f32], _: bool) -> [Vec<f32>; 1] {
        let mut for_logs = self.occupancy.clone();
        for (row, gradient) in for_logs.chunks_mut(self.states).zip(gradient.iter().cycle()) {
            row.iter_mut().for_each(|value| *value *= -gradient);
        }
        [for_logs]
    }
}

impl Ctc {
    /// Fills in one window's occupancy, and returns its loss.
    fn align(&mut self, window: usize, probabilities: &[f32]) -> f32 {
        let (frames, transcript) = &self.transcripts[window];
        let row = |frame: usize| (frame * self.transcripts.len() + window) * self.states;
        let path = path_of(transcript);
        let mut emissions = Vec::with_capacity(frames * path.len());
        for frame in 0..*frames {
            let probability = |state: usize| f64::from(probabilities[row(frame) + state]);
            let blank = probability(States::BACKGROUND);
            emissions.push(blank);
            emissions.extend(transcript.iter().flat_map(|state| [probability(*state), blank]));
        }
        let (forwards, log_scale) = sweep(&path, &emissions);
        // The same problem with time and the transcript both reversed.
        let (backwards, _) = sweep(&reversed(&path), &reversed(&emissions));
        let backwards = reversed(&backwards);

        let finishing: f64 = forwards.iter().rev().take(path.len().min(2)).sum();
        for frame in 0..*frames {
            let cells = frame * path.len()..(frame + 1) * path.len();
            let through = |cell: usize| forwards[cell] * backwards[cell] / emissions[cell];
            let total = cells.clone().map(through).sum::<f64>().max(f64::MIN_POSITIVE);
            for (cell, state) in cells.zip(&path) {
                self.occupancy[row(frame) + state] += (through(cell) / total) as f32;
            }
        }
        -(log_scale + finishing.max(f64::MIN_POSITIVE).ln()) as f32
    }
}

/// For each frame and place on `path`, the probability of arriving there, scaled to sum to 1 in each
/// frame; and the logarithm of all that was scaled away.
fn sweep(path: &[usize], emissions: &[f64]) -> (Vec<f64>, f64) {
    let mut table = Vec::with_capacity(emissions.len());
    let mut log_scale = 0.0;
    // Two empty places in front spare the inner loop its special cases.
    let mut before = vec![0.0; path.len() + 2];
    before[2] = 1.0;
    let may_skip: Vec<f64> =
        (0..path.len()).map(|at| f64::from(u8::from(at >= 2 && path[at] != path[at - 2]))).collect();
    for emissions in emissions.chunks(path.len()) {
        let start = table.len();
        let places = before.windows(3).zip(&may_skip).zip(emissions);
        table.extend(
            places.map(|((from, may_skip), emission)| (from[0] * may_skip + from[1] + from[2]) * emission),
        );
        let total: f64 = table[start..].iter().sum();
        table[start..].iter_mut().for_each(|value| *value /= total);
        before[2..].copy_from_slice(&table[start..]);
        log_scale += total.ln();
    }
    (table, log_scale)
}

fn reversed<T: Copy>(values: &[T]) -> Vec<T> {
    values.iter().rev().copied().collect()
}
