//! Frame scores to segments.

mod alignment;
mod chain;
mod decoder;
mod habits;
mod path;
#[cfg(test)]
mod script;
mod states;
mod timeline;
mod viterbi;

pub use alignment::Alignment;
pub use decoder::Decoder;
pub use habits::Habits;
pub use path::Run;
pub use states::States;
pub use timeline::Timeline;
