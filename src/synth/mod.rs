//! Makes many training sequences from few examples, and the demo's performer.

mod angles;
pub mod demo;
mod example;
mod improvise;
mod library;
mod mirror;
mod pacing;
mod plan;
mod sequence;
mod shape;
mod slerp;
mod splice;
mod synthesiser;
mod variation;

pub use example::Example;
pub use improvise::improvise;
pub use library::{Library, LibraryError, MOST_CLASSES};
pub use plan::Order;
pub use sequence::{Mark, Sequence};
pub use synthesiser::{Extras, Synthesiser};

/// Gives the same numbers for a seed on every platform, which `SmallRng` does not.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

fn normal(random: &mut Random) -> f32 {
    rand::RngExt::sample(random, rand_distr::StandardNormal)
}

fn normal_vector(random: &mut Random) -> crate::skeleton::Vec3 {
    crate::skeleton::Vec3::from_fn(|_, _| normal(random))
}
