//! Fits a network to examples, one step at a time.

mod batch;
mod corpus;
mod feed;
mod flat;
mod optimiser;
mod pretrainer;
mod recipe;
mod trainer;
mod transfer;

pub use batch::{Batch, Windows};
pub use corpus::Corpus;
pub use feed::Care;
pub use pretrainer::Pretrainer;
pub use recipe::Recipe;
pub use trainer::{Learner, TrainError, Trainer};
