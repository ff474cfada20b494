//! What front ends ask of the engine, and what it tells them.

mod options;
#[cfg(feature = "web")]
pub mod wire;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::{Item, Options};
use crate::labels::Prediction;
use crate::skeleton::{Dims, Recording};
use crate::synth::{Example, Order};
pub use options::{Preset, TrainOptions};

/// The bytes of a weights file.
pub type WeightsFile = Arc<Vec<u8>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    Imported(Box<Item>),
    Demo(Vec<(String, Example)>),
    Synthesised(Synthetic),
    Progress(Progress),
    /// Something the user should know, which does not stop the job.
    Notice(String),
    /// The model so far, while training goes on.
    Draft(Model),
    Model(Model),
    Segmented(Vec<Prediction>),
    GpuRace {
        gpu_is_faster: bool,
    },
}

/// What the page sends to a worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToWorker {
    Run(Request),
    /// Reads the files that travel with the message. Answered by an [`Event::Imported`] for each thing in them,
    /// though what is not at the path `only` may be left out.
    Import {
        paths: Vec<String>,
        options: Options,
        only: Option<String>,
    },
    /// Ends a training early, and keeps the model so far.
    Stop,
}

/// What a worker sends back.
#[derive(Debug, Serialize, Deserialize)]
pub enum FromWorker {
    Event(Event),
    /// Ends the worker's start, and then the answer to each request.
    Finished(Result<(), String>),
    /// The worker is of no further use.
    Crashed(String),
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

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    pub dims: Dims,
    /// How it was trained; `steps` is the number it really got.
    pub options: TrainOptions,
}
