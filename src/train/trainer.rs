use burn::optim::{GradientsParams, ModuleOptimizer};
use burn::prelude::*;
use burn::tensor::TensorReadError;
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};

use super::transfer::inherit;
use super::{Batch, Recipe};
use crate::decode::Habits;
use crate::matching;
use crate::model::{Card, Init, MsGcn, Parameters, Training, Weights, WeightsError};
use crate::protocol::TrainOptions;
use crate::synth::{Example, Library, LibraryError, Order, Random, Sequence, Synthesiser};

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Examples(#[from] LibraryError),
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error("the model to fine-tune was made with another preset; leave the preset out to keep its own")]
    OtherPreset,
    #[error("the device failed: {0}")]
    Device(#[from] TensorReadError),
}

/// How much motion the prototypes are made from: at least this many frames, and passes through every class.
#[derive(Clone, Copy)]
pub struct Care {
    frames: usize,
    passes: usize,
}

impl Care {
    pub const DRAFT: Self = Self { frames: 1500, passes: 2 };
    pub const FINAL: Self = Self { frames: 8000, passes: 6 };
}

pub struct Trainer {
    pub recipe: Recipe,
    pub card: Card,
    pub network: MsGcn,
    pub steps_done: usize,
    synthesiser: Synthesiser,
    /// Over the examples and the model's own guesses.
    wider: Option<Synthesiser>,
    optimiser: ModuleOptimizer,
    random: Random,
    device: Device,
}

impl Trainer {
    /// With `from`, fine-tunes that model to the classes of `examples`.
    pub async fn new(
        examples: &[Example],
        options: TrainOptions,
        from: Option<&Weights>,
        device: &Device,
    ) -> Result<Self, TrainError> {
        let inherited = from.and_then(|old| old.card.training.preset);
        if options.preset.zip(inherited).is_some_and(|(asked, own)| asked != own) {
            return Err(TrainError::OtherPreset);
        }
        let preset = options.preset.or(inherited).unwrap_or_default();
        let mut recipe = Recipe::of(preset);
        if let Some(Weights { card, .. }) = from {
            (recipe.architecture, recipe.features) = (card.architecture, card.features);
            (recipe.phases, recipe.rate) = (card.phases, card.rate);
        }
        recipe.steps = options.steps.unwrap_or(recipe.steps);
        recipe.extras = recipe.extras.common_with(options.extras);
        if !options.ctc {
            recipe.loss.ctc = 0.0;
        }
        let library = Library::cut(examples, recipe.rate)?;
        let matching = recipe.matches && options.matching;
        let base_model = matching && options.base_model;
        let used =
            TrainOptions { preset: Some(preset), extras: recipe.extras, matching, base_model, ..options };
        let card = recipe.card(&library, used);
        let device = device.clone().autodiff();
        let mut network = MsGcn::new(&card, &mut Init::new(options.seed, &device));
        if let Some(old) = from {
            // Building it first shows that every tensor is there, in its right shape.
            old.network(&Device::flex())?;
            let mut tensors = network.tensors().await?;
            inherit(&mut tensors, &card, old);
            network = network.with_tensors(&tensors).map_err(WeightsError::Tensor)?;
        }
        let mut random = Random::seed_from_u64(!options.seed);
        Ok(Self {
            synthesiser: Synthesiser::new(library, recipe.extras, &mut random),
            optimiser: recipe.optimiser.init(recipe.weight_decay),
            random,
            wider: None,
            steps_done: 0,
            recipe,
            card,
            network,
            device,
        })
    }

    /// `known` takes the place of the first examples, and has their classes. Half of the synthetic windows
    /// also draw on `guessed`, which has no say in durations, order or prototypes.
    pub fn learn_from(&mut self, known: &[Example], guessed: &[Example]) -> Result<(), LibraryError> {
        let over = |examples: &[Example]| {
            Ok(self.synthesiser.with_library(Library::cut(examples, self.recipe.rate)?))
        };
        (self.synthesiser, self.wider) = (over(known)?, Some(over(&[known, guessed].concat())?));
        self.card.habits = Habits::of(&self.synthesiser.library);
        Ok(())
    }

    /// Returns the loss, still on the device: reading it makes the GPU wait.
    pub fn step(&mut self) -> Tensor<1> {
        let random = &mut self.random.fork();
        let batch =
            if self.card.training.synthesis { self.synthetic_batch(random) } else { self.real_batch(random) };
        let training = Training { dropout: self.recipe.dropout, random };
        let loss = batch.loss(&self.network, self.recipe.loss, training);
        let gradients = GradientsParams::from_grads(loss.backward(), &self.network);
        self.network =
            self.optimiser.step(self.recipe.learning_rate(self.steps_done), self.network.clone(), gradients);
        self.steps_done += 1;
        loss.without_autodiff()
    }

    /// The model as it stands.
    pub async fn weights(&self, care: Care) -> Result<Weights, TensorReadError> {
        let mut weights = self.network_weights().await?;
        if self.card.training.matching {
            matching::equip(&mut weights, &self.specimens(care), &self.device.clone().without_autodiff())
                .await?;
        }
        Ok(weights)
    }

    /// The same without matching.
    pub async fn network_weights(&self) -> Result<Weights, TensorReadError> {
        let training = TrainOptions { steps: Some(self.steps_done), ..self.card.training };
        Ok(Weights { card: Card { training, ..self.card.clone() }, tensors: self.network.tensors().await? })
    }

    /// Motion like that which the network learns from.
    fn specimens(&self, care: Care) -> Vec<Sequence> {
        if !self.card.training.synthesis {
            return self.synthesiser.library.stretches.clone();
        }
        // Not the trainer's own generator: when drafts are made must not change the result.
        let mut random = Random::seed_from_u64(self.card.training.seed);
        let (mut sequences, mut frames) = (Vec::new(), 0);
        while frames < care.frames || sequences.len() < care.passes {
            let sequence = self.synthesiser.sequence(Order::Free, &mut random);
            frames += sequence.poses.len();
            sequences.push(sequence);
        }
        sequences
    }

    fn synthetic_batch(&self, random: &mut Random) -> Batch {
        let Recipe { windows, frames, free_order, .. } = self.recipe;
        let draw = |window: usize| {
            let order = if random.random_bool(free_order) { Order::Free } else { Order::Routine };
            let synthesiser = self.wider.as_ref().filter(|_| window % 2 == 1).unwrap_or(&self.synthesiser);
            synthesiser.window(order, frames, random)
        };
        let sequences: Vec<Sequence> = (0..windows).map(draw).collect();
        let windows: Vec<_> = sequences.iter().map(|sequence| (sequence, 0..frames)).collect();
        Batch::new(&windows, frames, &self.card, &self.device)
    }

    fn real_batch(&self, random: &mut Random) -> Batch {
        let Recipe { windows, frames, .. } = self.recipe;
        let stretches = &self.synthesiser.library.stretches;
        let by_length = WeightedIndex::new(stretches.iter().map(|stretch| stretch.poses.len()))
            .expect("there are examples");
        let draw = |_| {
            let stretch = &stretches[random.sample(&by_length)];
            let length = frames.min(stretch.poses.len());
            let start = random.random_range(0..=stretch.poses.len() - length);
            (stretch, start..start + length)
        };
        Batch::new(&(0..windows).map(draw).collect::<Vec<_>>(), frames, &self.card, &self.device)
    }
}
