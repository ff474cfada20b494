//! What the page asks of a worker. Motion and other bulk travels beside these messages, as blobs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Model, Progress, TrainOptions, WeightsFile};
use crate::formats::{Item, LabelFile, Options, Report};
use crate::labels::{Prediction, Segment};
use crate::project::{Id, Lessons, Motion, Renamed, Work};
use crate::report::Export;
use crate::synth::Order;

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Reads the blobs, which have these paths. Answered by a [`Reply::Imported`] for each thing in them, though
    /// what is not at the path `only` may be left out.
    Import {
        paths: Vec<String>,
        options: Options,
        only: Option<String>,
    },
    /// Reads the blob. Answered by [`Reply::Model`].
    OpenModel,
    /// Reads the blob. Answered by [`Reply::Project`].
    OpenProject,
    /// Answered by a [`Reply::Generated`] for each performer.
    Demo,
    /// Answered by [`Reply::Generated`].
    Preview {
        lessons: Lessons,
        order: Order,
        seed: u64,
    },
    /// Answered by [`Reply::Progress`], [`Reply::Draft`] and [`Reply::Notice`] on the way, then [`Reply::Model`].
    Train {
        lessons: Lessons,
        options: TrainOptions,
        from: Option<Renamed>,
    },
    /// Answered by any [`Reply::Notice`], then [`Reply::Segmented`].
    Segment {
        weights: WeightsFile,
        motion: Motion,
        frames: Range<usize>,
    },
    /// Answered by [`Reply::File`], as are the next three.
    Export {
        work: Box<Work>,
        export: Export,
    },
    ExportModel(Renamed),
    ExportOnnx(Renamed),
    ExportSynthetic {
        lessons: Lessons,
        order: Order,
        count: usize,
    },
    /// Answered by [`Reply::GpuRace`].
    RaceGpu,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ToWorker {
    /// `motions` say which motion file each blob is, for the jobs that read any.
    Run { job: Box<Job>, motions: Vec<Id> },
    /// Ends a training early, and keeps the model so far.
    Stop,
}

/// A recording that was read, without its frames.
#[derive(Debug, Serialize, Deserialize)]
pub struct Packed {
    pub motion: Motion,
    pub report: Report,
    /// From a label column.
    pub labels: Option<LabelFile>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Generated {
    pub name: String,
    pub motion: Motion,
    pub segments: Vec<Segment>,
    /// The interpolated frames between spliced examples.
    pub joins: Vec<Range<usize>>,
}

/// A blob comes with a file, and with each motion in a reply.
#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    Imported(Box<Item<Packed>>),
    Project(Box<Work>),
    Generated(Generated),
    Progress(Progress),
    Notice(String),
    Draft(Model),
    Model(Model),
    Segmented(Vec<Prediction>),
    File {
        name: String,
    },
    GpuRace {
        gpu_is_faster: bool,
    },
    /// Ends the worker's start, and then the answer to each job.
    Finished(Result<(), String>),
    /// The worker is of no further use.
    Crashed(String),
}
