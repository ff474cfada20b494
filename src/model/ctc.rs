//! Connectionist temporal classification, with background as the blank.

use burn::prelude::*;

use super::cpu;
use crate::decode::States;

/// For each window, its real frames and the order of its states, without background.
pub struct Transcripts(pub(super) Vec<(usize, Vec<usize>)>);

impl Transcripts {
    pub fn new(windows: &[Vec<usize>]) -> Self {
        let transcript = |states: &Vec<usize>| {
            let mut order = states.clone();
            order.dedup();
            order.retain(|state| *state != States::BACKGROUND);
            (states.len(), order)
        };
        Self(windows.iter().map(transcript).collect())
    }

    /// The mean over windows of each transcript's negative log-likelihood. `logs` is `[rows, states]`, on the CPU.
    pub fn loss(&self, logs: Tensor<2>) -> Tensor<1> {
        cpu::ctc(logs, self.0.clone()).mean()
    }
}

/// The states that a path may pass through: those of `transcript`, with background around each.
pub fn path_of(transcript: &[usize]) -> Vec<usize> {
    let rest = transcript.iter().flat_map(|state| [*state, States::BACKGROUND]);
    [States::BACKGROUND].into_iter().chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use burn::tensor::activation::log_softmax;
    use burn::tensor::module::ctc_loss;

    use super::*;
    use crate::model::Init;

    const STATES: usize = 3;

    /// Sums the probability of every path through the frames that spells the transcript.
    fn by_enumeration(logs: &[f32], truth: &[usize]) -> f32 {
        let spelled = |path: &[usize]| Transcripts::new(&[path.to_vec()]).0;
        let paths = (0..STATES.pow(truth.len() as u32)).map(|number| {
            (0..truth.len() as u32).map(|frame| number / STATES.pow(frame) % STATES).collect::<Vec<_>>()
        });
        let probability = |path: Vec<usize>| {
            path.iter().zip(logs.chunks(STATES)).map(|(state, logs)| logs[*state]).sum::<f32>().exp()
        };
        -paths.filter(|path| spelled(path) == spelled(truth)).map(probability).sum::<f32>().ln()
    }

    #[test]
    fn a_transcript_drops_repeats_then_background() {
        assert_eq!(Transcripts::new(&[vec![0, 1, 1, 0, 1, 2, 2]]).0, [(7, vec![1, 1, 2])]);
    }

    #[test]
    fn the_loss_is_the_sum_over_all_paths() {
        let device = Device::flex();
        let truths: [&[usize]; 5] =
            [&[1, 1, 2, 2, 0, 0], &[1, 0, 1, 0, 1, 1], &[0; 6], &[2, 1, 2, 1, 2, 1], &[2]];
        for (seed, truth) in (0..).zip(truths) {
            let logs = log_softmax(Init::new(seed, &device).uniform([6, STATES], 1).val() * 3.0, 1);
            let expected = by_enumeration(&logs.try_to_vec_as::<f32>().unwrap(), truth);
            let found = Transcripts::new(&[truth.to_vec()]).loss(logs).into_scalar::<f32>();
            assert!((found - expected).abs() < 1e-4, "{truth:?}: {found} against {expected}");
        }
    }

    #[test]
    fn the_cpu_kernel_matches_burns_own() {
        let transcripts = Transcripts::new(&[vec![1, 1, 0, 1, 2, 2, 0, 0], vec![0, 2, 2, 1, 1]]);
        let logs = |scores: Tensor<2>| log_softmax(scores * 3.0, 1);
        let burns = |logs: Tensor<2>| {
            let device = logs.device();
            let orders = Tensor::from_data([[1, 1, 2], [2, 1, 0]], &device);
            let [frames, lengths] = [[8, 5], [3, 2]].map(|sizes| Tensor::from_data(sizes, &device));
            ctc_loss(logs.reshape([8, 2, STATES]), orders, frames, lengths, States::BACKGROUND).mean()
        };
        cpu::assert_same(
            [[16, STATES]],
            [&|[x]| transcripts.loss(logs(x)).unsqueeze(), &|[x]| burns(logs(x)).unsqueeze()],
        );
    }
}
