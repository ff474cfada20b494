//! A generated exercise class, so that the product can be tried without any files.

mod exercise;
mod performer;

use std::sync::Arc;

use rand::SeedableRng;

use super::{Example, Random};
use performer::Performer;

/// How many of [`recordings`] the demo trains on. The rest show how it does on new people.
pub const TRAINING_RECORDINGS: usize = 2;

#[rustfmt::skip]
const PERFORMERS: [(&str, Performer); 6] = [
    ("average build", Performer { height: 1.00, legs: 1.00, breadth: 1.00, tempo: 1.00, range: 1.00, noise: 0.004 }),
    ("short, brisk", Performer { height: 0.88, legs: 0.95, breadth: 0.95, tempo: 1.20, range: 0.95, noise: 0.005 }),
    ("tall, slow", Performer { height: 1.12, legs: 1.06, breadth: 0.95, tempo: 0.75, range: 1.05, noise: 0.005 }),
    ("broad, stiff", Performer { height: 1.02, legs: 0.94, breadth: 1.25, tempo: 0.90, range: 0.78, noise: 0.006 }),
    ("child, fast", Performer { height: 0.72, legs: 0.90, breadth: 1.00, tempo: 1.45, range: 1.05, noise: 0.005 }),
    ("noisy sensor", Performer { height: 0.96, legs: 1.03, breadth: 0.90, tempo: 1.05, range: 0.90, noise: 0.014 }),
];

/// Named recordings with their true labels.
pub fn recordings() -> Vec<(String, Example)> {
    let perform = |((name, performer), number): (&(&str, Performer), u64)| {
        let (recording, segments) = performer.perform(&mut Random::seed_from_u64(number));
        (format!("Demo {number} ({name})"), Example::new(Arc::new(recording), segments))
    };
    PERFORMERS.iter().zip(1..).map(perform).collect()
}
