use burn::prelude::*;

use super::conv::{Activation, Conv};
use super::encoder::Encoder;
use super::residual::Residual;
use super::{Card, Init, Pass, StageShape, cpu};

/// A graph encoder and a first prediction, then stages that each refine the one before.
#[derive(Module, Debug)]
pub struct MsGcn {
    encoder: Encoder,
    first: Stage,
    refinements: Vec<Refinement>,
}

#[derive(Module, Debug)]
struct Stage {
    layers: Vec<Residual>,
    to_states: Conv,
}

#[derive(Module, Debug)]
struct Refinement {
    from_states: Conv,
    stage: Stage,
}

impl MsGcn {
    pub fn new(card: &Card, init: &mut Init) -> Self {
        let (shape, states) = (card.architecture, card.states().count());
        let refinement = |init: &mut Init| Refinement {
            from_states: Conv::pointwise(states, shape.refinement.channels, Activation::None, init),
            stage: Stage::new(shape.refinement, states, init),
        };
        Self {
            encoder: Encoder::new(shape.encoder, card.features.per_joint(), shape.first_stage.channels, init),
            first: Stage::new(shape.first_stage, states, init),
            refinements: (0..shape.refinements).map(|_| refinement(init)).collect(),
        }
    }

    /// `[frames, features]` to each stage's log-probabilities, `[frames, states]`.
    pub fn forward(&self, features: Tensor<2>, pass: &mut Pass) -> Vec<Tensor<2>> {
        self.classify(self.embed(features, pass), pass)
    }

    /// The first half of [`MsGcn::forward`]: to `[frames, channels]`, just before the first prediction.
    pub fn embed(&self, features: Tensor<2>, pass: &mut Pass) -> Tensor<2> {
        self.first.embed(self.encoder.forward(features, pass), pass)
    }

    /// The second half.
    fn classify(&self, embeddings: Tensor<2>, pass: &mut Pass) -> Vec<Tensor<2>> {
        let mut stages = vec![self.first.predict(embeddings)];
        for Refinement { from_states, stage } in &self.refinements {
            let logs = stages[stages.len() - 1].clone();
            let probabilities = if cpu::holds(&logs) { cpu::exp(logs) } else { logs.exp() };
            stages.push(stage.predict(stage.embed(from_states.forward(probabilities), pass)));
        }
        stages
    }
}

impl Stage {
    fn new(shape: StageShape, states: usize, init: &mut Init) -> Self {
        Self {
            layers: Residual::stack(shape, init),
            to_states: Conv::pointwise(shape.channels, states, Activation::None, init),
        }
    }

    fn embed(&self, x: Tensor<2>, pass: &mut Pass) -> Tensor<2> {
        self.layers.iter().fold(x, |x, layer| layer.forward(x, pass))
    }

    fn predict(&self, x: Tensor<2>) -> Tensor<2> {
        let scores = self.to_states.forward(x);
        #[cfg(feature = "gpu")]
        if !cpu::holds(&scores) {
            return super::gpu::log_softmax(scores);
        }
        cpu::log_softmax(scores)
    }
}
