//! Tries a device on the demo's motion before it is trusted with a user's.

use burn::prelude::*;
use rand::SeedableRng;
use web_time::{Duration, Instant};

use super::EngineError;
use crate::model::{Architecture, Init, LossWeights, MsGcn, Parameters, StageShape, Training, read_back};
use crate::protocol::{Preset, TrainOptions};
use crate::synth::{Example, Library, Random, demo};
use crate::train::{Batch, Recipe, Trainer};

/// The loss and every gradient of a tiny network on a fixed batch.
#[derive(Debug)]
pub struct Fingerprint {
    pub loss: f32,
    pub gradients: Vec<f32>,
}

impl Fingerprint {
    /// The network has the kinds of layer that `preset` has, but few and narrow ones.
    pub async fn of(preset: Preset, device: &Device) -> Result<Self, EngineError> {
        let (device, mut recipe) = (device.clone().autodiff(), Recipe::of(preset));
        let stage = StageShape { channels: 8, layers: 2 };
        let encoder = recipe.architecture.encoder.with_depth(1);
        recipe.architecture = Architecture { encoder, first_stage: stage, refinement: stage, refinements: 1 };
        let library = Library::cut(&examples(), 5.0)?;
        let card = recipe.card(&library, TrainOptions::default());
        let network = MsGcn::new(&card, &mut Init::new(0, &device));
        // Actions, a padded window, and nothing but background.
        let windows = [0..24, 30..47, 0..4].map(|frames| (&library.stretches[0], frames));
        let training = Training { dropout: recipe.dropout, random: &mut Random::seed_from_u64(0) };
        // At its usual weight, a fault in CTC would be lost among the other terms.
        let weights = LossWeights { ctc: 0.05, ..recipe.loss };
        let loss = Batch::new(&windows, 24, &card, &device).loss(&network, weights, training);
        let gradients =
            network.gradients(loss.backward()).await?.into_values().flat_map(|matrix| matrix.values);
        Ok(Self { loss: read_back(loss.without_autodiff()).await?[0], gradients: gradients.collect() })
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let largest = self.gradients.iter().fold(0.0f32, |largest, value| largest.max(value.abs()));
        (self.loss - other.loss).abs() <= 1e-3 * self.loss
            && self.gradients.len() == other.gradients.len()
            && self.gradients.iter().zip(&other.gradients).all(|(a, b)| (a - b).abs() <= 2e-3 * largest)
    }
}

/// Whether `device` trains the default network faster than the CPU does.
pub async fn outruns_cpu(device: &Device) -> Result<bool, EngineError> {
    Ok(time_steps(device).await? < time_steps(&Device::flex()).await?)
}

async fn time_steps(device: &Device) -> Result<Duration, EngineError> {
    let mut trainer =
        Trainer::new(&examples(), TrainOptions { matching: false, ..TrainOptions::default() }, None, device)
            .await?;
    let mut timed = async |steps: usize| {
        let started = Instant::now();
        (1..steps).for_each(|_| drop(trainer.step()));
        read_back(trainer.step()).await.map(|_| started.elapsed())
    };
    // The first steps compile kernels.
    timed(2).await?;
    Ok(timed(6).await?)
}

fn examples() -> Vec<Example> {
    demo::recordings().into_iter().take(1).map(|(_, example)| example).collect()
}
