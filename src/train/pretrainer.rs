//! Teaches the base model to tell movements apart, before any user's classes are known.
//!
//! Each step performs a new task twice, with much more variation than a user's examples get. The frames
//! of each performance must then be classified by the other's mean embedding of each state.

use burn::prelude::*;
use burn::tensor::activation::log_softmax;
use rand::SeedableRng;

use super::optimiser::Optimiser;
use super::{Batch, Corpus, Recipe};
use crate::model::{Base, Init, unit_rows};
use crate::protocol::{Preset, TrainOptions};
use crate::synth::{Extras, Library, LibraryError, Order, Random, Synthesiser};

const FRAMES: usize = 512;
const EXAGGERATION: f32 = 2.0;
/// Nats for a difference of 1 in cosine.
const SHARPNESS: f32 = 14.0;

pub struct Pretrainer {
    pub base: Base,
    corpus: Corpus,
    recipe: Recipe,
    steps_done: usize,
    optimiser: Optimiser,
    random: Random,
    device: Device,
}

impl Pretrainer {
    pub fn new(corpus: Corpus, steps: usize, device: &Device) -> Self {
        let extras = Extras { variation: true, ..Extras::NONE };
        let recipe = Recipe {
            steps,
            extras,
            weight_decay: 0.2,
            peak_learning_rate: 0.004,
            ..Recipe::of(Preset::Small)
        };
        let device = device.clone().autodiff();
        let base = Base::new(Base::SHAPE, recipe.features, &mut Init::new(0, &device));
        Self {
            optimiser: recipe.optimiser(&base),
            base,
            random: Random::seed_from_u64(0),
            steps_done: 0,
            corpus,
            recipe,
            device,
        }
    }

    /// Returns the loss.
    pub fn step(&mut self) -> Result<Tensor<1>, LibraryError> {
        let random = &mut self.random;
        let library = Library::cut(&self.corpus.task(random), self.recipe.rate)?;
        let card = self.recipe.card(&library, TrainOptions::default());
        let synthesiser = Synthesiser::new(library, self.recipe.extras, random).exaggerated(EXAGGERATION);
        let performances = [(); 2].map(|()| synthesiser.window(Order::Free, FRAMES, random));
        let windows = performances.each_ref().map(|performance| (performance, 0..FRAMES));
        let embeddings = Batch::new(&windows, FRAMES, &card, &self.device).embed(&self.base);
        let states = card.states();
        let [first, second] = [0, 1].map(|window| {
            let mut shown = vec![0.0f32; 2 * FRAMES * states.count()];
            for (frame, mark) in performances[window].marks.iter().enumerate() {
                shown[(2 * frame + window) * states.count() + states.of_mark(*mark)] = 1.0;
            }
            Tensor::<2>::from_data(TensorData::new(shown, [2 * FRAMES, states.count()]), &self.device)
        });
        let loss = loss(&embeddings, &first, &second) + loss(&embeddings, &second, &first);
        let rate = self.recipe.learning_rate(self.steps_done);
        self.base = self.optimiser.step(rate, self.base.clone(), loss.backward());
        self.steps_done += 1;
        Ok(loss.without_autodiff())
    }
}

/// `taught` and `asked` are `[rows, states]`, with a 1 at the state of each of their own frames.
fn loss(embeddings: &Tensor<2>, taught: &Tensor<2>, asked: &Tensor<2>) -> Tensor<1> {
    let prototypes = unit_rows(taught.clone().transpose().matmul(embeddings.clone()));
    let logs = log_softmax(embeddings.clone().matmul(prototypes.transpose()) * SHARPNESS, 1);
    let was_taught = taught.clone().sum_dim(0).clamp_max(1.0);
    -(logs * (asked.clone() * was_taught)).sum() / (2 * FRAMES) as f32
}
