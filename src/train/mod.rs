//! Fits a network to examples, one step at a time.

mod batch;
mod corpus;
mod optimiser;
mod pretrainer;
mod recipe;
mod trainer;
mod transfer;

pub use batch::Batch;
pub use corpus::Corpus;
pub use pretrainer::Pretrainer;
pub use recipe::Recipe;
pub use trainer::{Care, TrainError, Trainer};
