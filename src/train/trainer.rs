use burn::prelude::*;
use burn::tensor::TensorReadError;
use rand::SeedableRng;

use super::feed::Feed;
use super::optimiser::Optimiser;
use super::transfer::inherit;
use super::{Care, Recipe, Windows};
use crate::decode::Habits;
use crate::matching;
use crate::model::{Base, Card, Init, MsGcn, Parameters, Tensors, Training, Weights, WeightsError};
use crate::protocol::TrainOptions;
use crate::synth::{Example, Library, LibraryError, Random};

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Examples(#[from] LibraryError),
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error("the model to fine-tune was made with another preset; leave the preset out to keep its own")]
    OtherPreset,
    #[error("the base model could not be loaded; check the connection, and try again")]
    NoBase,
    #[error("the device failed: {0}")]
    Device(#[from] TensorReadError),
}

pub struct Trainer {
    pub recipe: Recipe,
    pub card: Card,
    pub learner: Learner,
    /// The base model, if matching is to use it.
    base: Option<Tensors>,
    feed: Feed,
    /// Drawn during the step before, on another core if there is one.
    next: Windows,
}

/// The part of a trainer that lives on the device.
pub struct Learner {
    network: MsGcn,
    pub steps_done: usize,
    recipe: Recipe,
    optimiser: Optimiser,
    /// For dropout.
    random: Random,
    device: Device,
}

impl Learner {
    pub fn network(&self) -> &MsGcn {
        &self.network
    }

    /// Returns the loss, still on the device: reading it makes the GPU wait.
    pub fn learn(&mut self, windows: Windows) -> Tensor<1> {
        let training = Training { dropout: self.recipe.dropout, random: &mut self.random };
        let loss = windows.on(&self.device).loss(&self.network, self.recipe.loss, training);
        let rate = self.recipe.learning_rate(self.steps_done);
        self.network = self.optimiser.step(rate, self.network.clone(), loss.backward());
        self.steps_done += 1;
        loss.without_autodiff()
    }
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
        let base =
            if base_model { Some(Base::shipped_tensors().await.ok_or(TrainError::NoBase)?) } else { None };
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
        let optimiser = recipe.optimiser(&network);
        let random = Random::seed_from_u64(options.seed).fork();
        let learner = Learner { network, steps_done: 0, recipe, optimiser, random, device };
        let mut feed = Feed::new(library, recipe, options.seed);
        Ok(Self { next: feed.windows(&card), recipe, card, learner, base, feed })
    }

    /// `known` takes the place of the first examples. `guessed` only widens what is synthesised.
    pub fn learn_from(&mut self, known: &[Example], guessed: &[Example]) -> Result<(), LibraryError> {
        self.feed.draw_on(known, guessed)?;
        self.card.habits = Habits::of(self.feed.library());
        Ok(())
    }

    /// What the next step will learn from.
    pub fn next_windows(&self) -> &Windows {
        &self.next
    }

    /// Returns the loss.
    pub fn step(&mut self) -> Tensor<1> {
        let Self { card, learner, feed, next, .. } = self;
        let windows = std::mem::take(next);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| *next = feed.windows(card));
            learner.learn(windows)
        })
    }

    /// The model as it stands.
    pub async fn weights(&self, care: Care) -> Result<Weights, TensorReadError> {
        let mut weights = self.network_weights().await?;
        if self.card.training.matching {
            let device = self.learner.device.clone().without_autodiff();
            matching::equip(
                &mut weights,
                self.base.as_ref(),
                &self.feed.specimens(&self.card, care),
                &device,
            )
            .await?;
        }
        Ok(weights)
    }

    /// The same without matching.
    pub async fn network_weights(&self) -> Result<Weights, TensorReadError> {
        let Learner { network, steps_done, .. } = &self.learner;
        let training = TrainOptions { steps: Some(*steps_done), ..self.card.training };
        Ok(Weights { card: Card { training, ..self.card.clone() }, tensors: network.tensors().await? })
    }
}
