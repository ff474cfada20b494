//! Scores frames by their likeness to the examples, in features that the networks have learned.

mod adaptation;
mod prototypes;
mod reader;
mod scorer;

use prototypes::Prototypes;
pub use reader::{Reader, blocks};
pub use scorer::{Scorer, equip};
