//! Tries a device on the demo's motion before it is trusted with a user's.

use burn::prelude::*;
use rand::SeedableRng;
use web_time::{Duration, Instant};

use super::EngineError;
use crate::model::{Architecture, Init, LossWeights, MsGcn, Parameters, StageShape, Training, read_back};
use crate::protocol::{Preset, TrainOptions};
use crate::synth::{Example, Library, Random, demo};
use crate::train::{Batch, Recipe, Trainer};

/// The race is run in the GPU's engine. The page's CPU engine is about this much faster, for its relaxed SIMD.
const CPU_ENGINE_GAIN: f64 = 1.2;

/// Every gradient of a tiny network on a fixed batch, and its loss before and after a step.
#[derive(Debug)]
pub struct Fingerprint {
    pub losses: Vec<f32>,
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
        // More actions than a GPU's units follow in lockstep, a padded window, and nothing but background.
        let windows = [0..150, 30..47, 0..4].map(|frames| (&library.stretches[0], frames));
        let batch = Batch::new(&windows, 150, &card, &device);
        // At its usual weight, a fault in CTC would be lost among the other terms.
        let weights = LossWeights { ctc: 0.05, ..recipe.loss };
        let loss = |network: &MsGcn| {
            let training = Training { dropout: recipe.dropout, random: &mut Random::seed_from_u64(0) };
            batch.loss(network, weights, training)
        };
        let gradients = network.clone().gradients(loss(&network).backward()).await?.into_values();
        let before = loss(&network);
        let stepped = recipe.optimiser(&network).step(0.02, network, before.backward());
        let losses = read_back(Tensor::cat(vec![before, loss(&stepped)], 0).without_autodiff()).await?;
        Ok(Self { losses, gradients: gradients.flat_map(|matrix| matrix.values).collect() })
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let largest = self.gradients.iter().fold(0.0f32, |largest, value| largest.max(value.abs()));
        self.losses.iter().zip(&other.losses).all(|(a, b)| (a - b).abs() <= 1e-3 * a)
            && self.gradients.len() == other.gradients.len()
            && self.gradients.iter().zip(&other.gradients).all(|(a, b)| (a - b).abs() <= 2e-3 * largest)
    }
}

/// Whether `device` trains the default network faster than the CPU does.
pub async fn outruns_cpu(device: &Device) -> Result<bool, EngineError> {
    Ok(time_steps(device).await?.mul_f64(CPU_ENGINE_GAIN) < time_steps(&Device::flex()).await?)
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
