//! Draws the motion that a trainer learns from.

use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};

use super::{Recipe, Windows};
use crate::model::Card;
use crate::synth::{Example, Library, LibraryError, Order, Random, Sequence, Synthesiser};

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

pub struct Feed {
    recipe: Recipe,
    synthesiser: Synthesiser,
    /// Over the examples and the model's own guesses.
    wider: Option<Synthesiser>,
    random: Random,
}

impl Feed {
    pub fn new(library: Library, recipe: Recipe, seed: u64) -> Self {
        let mut random = Random::seed_from_u64(!seed);
        Self {
            synthesiser: Synthesiser::new(library, recipe.extras, &mut random),
            wider: None,
            recipe,
            random,
        }
    }

    pub fn library(&self) -> &Library {
        &self.synthesiser.library
    }

    /// `known` takes the place of the first examples, and has their classes. Half of the synthetic windows
    /// also draw on `guessed`, which has no say in durations, order or prototypes.
    pub fn draw_on(&mut self, known: &[Example], guessed: &[Example]) -> Result<(), LibraryError> {
        let over = |examples: &[Example]| {
            Ok(self.synthesiser.with_library(Library::cut(examples, self.recipe.rate)?))
        };
        (self.synthesiser, self.wider) = (over(known)?, Some(over(&[known, guessed].concat())?));
        Ok(())
    }

    /// One step's worth.
    pub fn windows(&mut self, card: &Card) -> Windows {
        let random = &mut self.random.fork();
        if card.training.synthesis { self.synthetic(card, random) } else { self.real(card, random) }
    }

    /// Motion like that which the network learns from.
    pub fn specimens(&self, card: &Card, care: Care) -> Vec<Sequence> {
        if !card.training.synthesis {
            return self.synthesiser.library.stretches.clone();
        }
        // Not the feed's own generator: when drafts are made must not change the result.
        let mut random = Random::seed_from_u64(card.training.seed);
        let (mut sequences, mut frames) = (Vec::new(), 0);
        while frames < care.frames || sequences.len() < care.passes {
            let sequence = self.synthesiser.sequence(Order::Free, &mut random);
            frames += sequence.poses.len();
            sequences.push(sequence);
        }
        sequences
    }

    fn synthetic(&self, card: &Card, random: &mut Random) -> Windows {
        let Recipe { windows, frames, free_order, .. } = self.recipe;
        let draw = |window: usize| {
            let order = if random.random_bool(free_order) { Order::Free } else { Order::Routine };
            let synthesiser = self.wider.as_ref().filter(|_| window % 2 == 1).unwrap_or(&self.synthesiser);
            synthesiser.window(order, frames, random)
        };
        let sequences: Vec<Sequence> = (0..windows).map(draw).collect();
        let windows: Vec<_> = sequences.iter().map(|sequence| (sequence, 0..frames)).collect();
        Windows::new(&windows, frames, card)
    }

    fn real(&self, card: &Card, random: &mut Random) -> Windows {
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
        Windows::new(&(0..windows).map(draw).collect::<Vec<_>>(), frames, card)
    }
}
