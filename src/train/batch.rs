use std::ops::Range;

use burn::prelude::*;

use crate::model::{Base, Card, LossWeights, MsGcn, Pass, Targets, Training};
use crate::synth::Sequence;

/// Windows of labelled motion, padded to one length, in ordinary memory.
#[derive(Clone, Default)]
pub struct Windows {
    /// `[frames, windows, features]`
    pub features: Vec<f32>,
    /// For each window, the state of each real frame.
    pub shown: Vec<Vec<usize>>,
    frames: usize,
    states: usize,
}

impl Windows {
    /// No window is empty or longer than `frames`.
    pub fn new(windows: &[(&Sequence, Range<usize>)], frames: usize, card: &Card) -> Self {
        let (width, states) = (card.features.per_frame(), card.states());
        let (mut features, mut shown) = (vec![0.0; frames * windows.len() * width], Vec::new());
        for (index, (sequence, range)) in windows.iter().enumerate() {
            let extracted = card.features.extract(&sequence.poses, range.clone(), card.dims, card.rate);
            let rows = features.chunks_mut(width).skip(index).step_by(windows.len());
            rows.zip(extracted.chunks(width)).for_each(|(row, values)| row.copy_from_slice(values));
            shown.push(sequence.marks[range.clone()].iter().map(|mark| states.of_mark(*mark)).collect());
        }
        Self { features, shown, frames, states: states.count() }
    }

    pub fn on(self, device: &Device) -> Batch {
        let Self { features, shown, frames, states } = self;
        let is_real = |frame| shown.iter().map(move |window| f32::from(u8::from(frame < window.len())));
        let real: Vec<f32> = (0..frames).flat_map(is_real).collect();
        let (rows, width) = (real.len(), features.len() / real.len());
        Batch {
            features: Tensor::from_data(TensorData::new(features, [rows, width]), device),
            real: real.contains(&0.0).then(|| Tensor::from_data(TensorData::new(real, [rows, 1]), device)),
            targets: Targets::new(&shown, frames, states, device),
            windows: shown.len(),
        }
    }
}

/// The same on a device, as the network reads them.
pub struct Batch {
    features: Tensor<2>,
    real: Option<Tensor<2>>,
    targets: Targets,
    windows: usize,
}

impl Batch {
    /// See [`Windows::new`].
    pub fn new(windows: &[(&Sequence, Range<usize>)], frames: usize, card: &Card, device: &Device) -> Self {
        Windows::new(windows, frames, card).on(device)
    }

    /// Each stage's log-probabilities, time-major.
    pub fn forward(&self, network: &MsGcn, training: Option<Training>) -> Vec<Tensor<2>> {
        network.forward(self.features.clone(), &mut self.pass(training))
    }

    pub fn embed(&self, base: &Base) -> Tensor<2> {
        base.embed(self.features.clone(), &mut self.pass(None))
    }

    fn pass<'a>(&self, training: Option<Training<'a>>) -> Pass<'a> {
        Pass { windows: self.windows, real: self.real.clone(), training }
    }

    pub fn loss(&self, network: &MsGcn, weights: LossWeights, training: Training) -> Tensor<1> {
        self.targets.loss(self.forward(network, Some(training)), weights)
    }
}
