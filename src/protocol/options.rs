use serde::{Deserialize, Serialize};

use crate::synth::Extras;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Trains in seconds on a CPU
    #[default]
    Small,
    /// The paper's network and settings; needs a GPU, or few steps
    Paper,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainOptions {
    /// None for that of the model being fine-tuned, or else the default.
    pub preset: Option<Preset>,
    pub seed: u64,
    /// None for the preset's own number.
    pub steps: Option<usize>,
    pub synthesis: bool,
    pub ctc: bool,
    /// Those that the preset has are used, unless they are false here.
    pub extras: Extras,
    /// Whether frames are scored by their likeness to the examples. Format 1 of the weights had neither.
    #[serde(default)]
    pub matching: bool,
    #[serde(default)]
    pub base_model: bool,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            preset: None,
            seed: 0,
            steps: None,
            synthesis: true,
            ctc: true,
            extras: Extras::ALL,
            matching: true,
            base_model: true,
        }
    }
}
