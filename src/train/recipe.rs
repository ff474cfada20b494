//! Every setting of the two presets.

use burn::module::Module;

use super::optimiser::{Optimiser, Rule};
use crate::decode::Habits;
use crate::features::FeatureSet;
use crate::model::{Architecture, Card, EncoderShape, LossWeights, StageShape};
use crate::protocol::{Preset, TrainOptions};
use crate::skeleton::{BODY_JOINTS, Joint};
use crate::synth::{Extras, Library};

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub architecture: Architecture,
    pub features: FeatureSet,
    pub phases: usize,
    pub rate: f64,
    pub steps: usize,
    /// A step learns from `windows` stretches of `frames` frames.
    pub windows: usize,
    pub frames: usize,
    /// The share of synthetic windows in free order; the rest follow a routine.
    pub free_order: f64,
    pub extras: Extras,
    /// Whether it also learns from its own labels for recordings that have none.
    pub self_trains: bool,
    /// Whether it scores frames by their likeness to the examples.
    pub matches: bool,
    pub loss: LossWeights,
    pub dropout: f32,
    pub weight_decay: f32,
    pub(super) rule: Rule,
    pub(super) peak_learning_rate: f64,
    pub(super) annealed: bool,
}

impl Recipe {
    pub fn of(preset: Preset) -> Self {
        match preset {
            Preset::Small => Self {
                architecture: Architecture {
                    encoder: EncoderShape::MixOnce { joint_channels: 16 },
                    first_stage: StageShape { channels: 64, layers: 5 },
                    refinement: StageShape { channels: 32, layers: 5 },
                    refinements: 1,
                },
                features: FeatureSet::Centred,
                phases: 3,
                rate: 15.0,
                steps: 1000,
                windows: 4,
                frames: 128,
                free_order: 0.9,
                extras: Extras::ALL,
                self_trains: true,
                matches: true,
                loss: LossWeights { smoothing: 0.05, ctc: 0.0005 },
                dropout: 0.0,
                weight_decay: 0.05,
                rule: Rule::Muon,
                peak_learning_rate: 0.006,
                annealed: true,
            },
            Preset::Paper => Self {
                architecture: Architecture {
                    encoder: EncoderShape::StGcn { blocks: 10 },
                    first_stage: StageShape { channels: 64, layers: 0 },
                    refinement: StageShape { channels: 64, layers: 10 },
                    refinements: 3,
                },
                features: FeatureSet::Paper,
                phases: 1,
                rate: 30.0,
                // 100 epochs of 1024 sequences.
                steps: 25_600,
                windows: 4,
                frames: 512,
                free_order: 0.0,
                extras: Extras::NONE,
                self_trains: false,
                matches: false,
                loss: LossWeights { smoothing: 0.15, ctc: 0.0005 },
                dropout: 0.5,
                weight_decay: 0.0,
                rule: Rule::AdamW,
                peak_learning_rate: 0.0005,
                annealed: false,
            },
        }
    }

    pub fn card(&self, library: &Library, training: TrainOptions) -> Card {
        Card {
            classes: library.classes.clone(),
            habits: Habits::of(library),
            phases: self.phases,
            has_other_class: self.extras.distractors && training.synthesis,
            rate: self.rate,
            joints: Joint::ALL[..BODY_JOINTS].to_vec(),
            limbs: library.limbs.clone(),
            dims: library.dims,
            features: self.features,
            architecture: self.architecture,
            matching: None,
            training,
        }
    }

    pub fn optimiser(&self, module: &impl Module) -> Optimiser {
        Optimiser::new(self.rule, self.weight_decay, module)
    }

    /// Annealed, it rises through the first tenth of the steps and then falls evenly.
    pub fn learning_rate(&self, step: usize) -> f64 {
        let done = (step as f64 + 0.5) / self.steps as f64;
        self.peak_learning_rate * if self.annealed { (done / 0.1).min((1.0 - done) / 0.9) } else { 1.0 }
    }
}
