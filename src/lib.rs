//! Learns to segment skeleton motion recordings from one or two labelled examples.
//!
//! # From CSV files to segments
//!
//! `skelseg demo --out .` writes the files that this reads.
//!
//! ```
//! # use skelseg::formats::{label_csv, recording_csv};
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # let demo = skelseg::synth::demo::recordings();
//! # for ((_, example), number) in demo.iter().zip(1..=3) {
//! #     std::fs::write(format!("demo_{number}.csv"), recording_csv::write(&example.recording))?;
//! #     std::fs::write(format!("demo_{number}.labels.csv"), label_csv::write(&example.segments))?;
//! # }
//! use skelseg::{Prediction, Segmenter, TrainOptions, read_example, read_recording};
//!
//! let examples = [
//!     read_example("demo_1.csv", "demo_1.labels.csv")?,
//!     read_example("demo_2.csv", "demo_2.labels.csv")?,
//! ];
//! let segmenter = Segmenter::train(&examples, TrainOptions::default())?;
//! std::fs::write("model.safetensors", segmenter.weights())?;
//!
//! // Later, or with weights from the page:
//! let segmenter = Segmenter::from_weights(std::fs::read("model.safetensors")?)?;
//! let found = segmenter.segment(read_recording("demo_3.csv")?.recording)?;
//! for Prediction { segment, confidence } in &found {
//!     println!("frames {}..{}: {} ({confidence:.2})", segment.start, segment.end, segment.label);
//! }
//! # let swapped = read_example("demo_1.labels.csv", "demo_1.csv").unwrap_err();
//! # assert_eq!(swapped.to_string(), "demo_1.labels.csv: this holds labels, not a recording");
//! # assert_eq!(segmenter.classes().len(), 6);
//! # let truth = &demo[2].1.segments;
//! # let found = found.iter().filter_map(|found| found.segment.label.action());
//! # assert!(found.eq(truth.iter().filter_map(|segment| segment.label.action())));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Build with `--release`, or training takes many times as long. The default features include the command
//! line and the GPU; `default-features = false, features = ["cpu"]` is enough for the above.
//!
//! # Going further
//!
//! | For | See |
//! | --- | --- |
//! | Progress, notices, stopping early, fine-tuning and the GPU | [`engine::Engine`] and [`protocol::Request`] |
//! | Zips, folders, corrections, and writing results | [`formats`] |
//! | Accuracy, edit score and F1 | [`labels::Tally`] |
//! | The network as ONNX | [`model::onnx::write`] |
//!
//! The other modules are public for the page, the command line and the tests, and may change in any release.
//! `docs/architecture.md` maps them.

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
#[cfg(feature = "cpu")]
mod segmenter;
pub mod skeleton;
pub mod synth;
#[cfg(feature = "cpu")]
pub mod train;
#[cfg(feature = "ui")]
pub mod ui;

pub use labels::{Label, Prediction, Segment};
pub use protocol::TrainOptions;
#[cfg(feature = "cpu")]
pub use segmenter::{ReadError, Segmenter, read_example, read_recording};
pub use skeleton::Recording;
pub use synth::Example;
