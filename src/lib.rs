//! Learns to segment skeleton motion recordings from one or two labelled examples.
//!
//! `docs/architecture.md` maps the modules and the direction of their dependencies.

pub mod decode;
#[cfg(feature = "cpu")]
pub mod engine;
pub mod features;
pub mod formats;
pub mod labels;
#[cfg(feature = "cpu")]
pub mod matching;
#[cfg(feature = "cpu")]
pub mod model;
pub mod project;
pub mod protocol;
pub mod report;
pub mod skeleton;
pub mod synth;
#[cfg(feature = "cpu")]
pub mod train;
#[cfg(feature = "ui")]
pub mod ui;
