//! What front ends ask of the engine, and what it tells them.

mod jobs;
mod options;
#[cfg(feature = "web")]
pub mod wire;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::labels::Prediction;
use crate::skeleton::Recording;
use crate::synth::{Example, Order};
pub use jobs::{Generated, Job, Packed, Reply, ToWorker};
pub use options::{Preset, TrainOptions};

/// The bytes of a weights file.
pub type WeightsFile = Arc<Vec<u8>>;

#[derive(Clone, Debug)]
pub enum Request {
    /// Answered by [`Event::Model`].
    OpenModel { weights: WeightsFile },
    /// Answered by [`Event::Demo`].
    Demo,
    /// Answered by an [`Event::Synthesised`] for each of `count`.
    Synthesise { examples: Vec<Example>, order: Order, count: usize, seed: u64 },
    /// Answered by [`Event::Progress`], [`Event::Draft`] and [`Event::Notice`] on the way, then [`Event::Model`].
    Train { examples: Vec<Example>, options: TrainOptions, from: Option<WeightsFile> },
    /// Answered by any [`Event::Notice`], then [`Event::Segmented`].
    Segment { weights: WeightsFile, recording: Arc<Recording> },
    /// Answered by [`Event::GpuRace`].
    RaceGpu,
}

#[derive(Clone, Debug)]
pub enum Event {
    Demo(Vec<(String, Example)>),
    Synthesised(Synthetic),
    Progress(Progress),
    /// Something the user should know, which does not stop the job.
    Notice(String),
    /// The model so far, while training goes on. Only for a host that wants drafts.
    Draft(Model),
    Model(Model),
    Segmented(Vec<Prediction>),
    GpuRace {
        gpu_is_faster: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum DeviceKind {
    Cpu,
    Gpu,
}

impl std::str::FromStr for DeviceKind {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        match name {
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => Err(()),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Synthetic {
    pub example: Example,
    /// The interpolated frames between primitives.
    pub joins: Vec<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub step: usize,
    pub steps: usize,
    pub loss: f32,
    pub seconds_left: f64,
}

/// A weights file, and what a front end shows of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub weights: WeightsFile,
    pub classes: Vec<String>,
}
