use std::ops::Range;

use burn::prelude::*;

use crate::model::{Base, Card, LossWeights, MsGcn, Pass, Targets, Training};
use crate::synth::Sequence;

/// Windows of labelled motion, padded to one length, as the network reads them.
pub struct Batch {
    features: Tensor<2>,
    real: Option<Tensor<2>>,
    targets: Targets,
    windows: usize,
}

impl Batch {
    /// No window is empty or longer than `frames`.
    pub fn new(windows: &[(&Sequence, Range<usize>)], frames: usize, card: &Card, device: &Device) -> Self {
        let (rows, width) = (frames * windows.len(), card.features.per_frame());
        let (mut features, mut real) = (vec![0.0f32; rows * width], vec![0.0f32; rows]);
        let mut states = Vec::new();
        for (index, (sequence, range)) in windows.iter().enumerate() {
            let extracted = card.features.extract(&sequence.poses, range.clone(), card.dims, card.rate);
            for (frame, values) in extracted.chunks(width).enumerate() {
                let row = frame * windows.len() + index;
                features[row * width..][..width].copy_from_slice(values);
                real[row] = 1.0;
            }
            states.push(
                sequence.marks[range.clone()].iter().map(|mark| card.states().of_mark(*mark)).collect(),
            );
        }
        Self {
            features: Tensor::from_data(TensorData::new(features, [rows, width]), device),
            real: real.contains(&0.0).then(|| Tensor::from_data(TensorData::new(real, [rows, 1]), device)),
            targets: Targets::new(&states, frames, card.states().count(), device),
            windows: windows.len(),
        }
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
