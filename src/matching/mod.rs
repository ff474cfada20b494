//! Scores frames by their likeness to the examples, in features that the networks have learned.

mod adaptation;
mod prototypes;
mod reader;
mod scorer;

use prototypes::Prototypes;
use reader::Reader;
pub use reader::blocks;
pub use scorer::{Scorer, equip};
