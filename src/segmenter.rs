//! The short way from files to segments: a blocking layer over [`Engine::run`], on the CPU.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::{Engine, EngineError, at_once};
use crate::formats::{self, Choices, Content, FormatError, Opened, Options};
use crate::labels::Prediction;
use crate::protocol::{DeviceKind, Event, Model, Request, TrainOptions};
use crate::skeleton::Recording;
use crate::synth::Example;

/// A file that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: String,
}

impl ReadError {
    fn new(path: &Path, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

fn read(path: &Path) -> Result<Content, ReadError> {
    let file = File::open(path).map_err(FormatError::from);
    file.and_then(|file| formats::read(file, &Options::default()))
        .map_err(|error| ReadError::new(path, error))
}

/// Reads a recording in any known format. Its `report.warnings` say what had to be assumed, and
/// [`formats::read`] takes corrections.
pub fn read_recording(path: impl AsRef<Path>) -> Result<Opened, ReadError> {
    match read(path.as_ref())? {
        Content::Recording(opened) => Ok(*opened),
        _ => Err(ReadError::new(path.as_ref(), "this holds labels, not a recording")),
    }
}

/// Reads a recording, and a file that says when each action in it starts and ends.
pub fn read_example(recording: impl AsRef<Path>, labels: impl AsRef<Path>) -> Result<Example, ReadError> {
    let name = recording.as_ref().to_string_lossy().into_owned();
    let (Opened { recording, numbers, .. }, path) = (read_recording(recording)?, labels.as_ref());
    let Content::Labels(file) = read(path)? else { return Err(ReadError::new(path, "this holds no labels")) };
    let file = file.about(&path.to_string_lossy(), &name).map_err(|error| ReadError::new(path, error))?;
    let placed = file.place(&recording.clock, numbers.as_deref(), &Choices::default());
    Ok(Example::new(Arc::new(recording), placed.map_err(|error| ReadError::new(path, error))?.segments))
}

/// A trained model, ready to cut recordings into actions.
pub struct Segmenter {
    engine: Engine,
    model: Model,
}

impl Segmenter {
    /// Learns the actions in `examples`. With the default options that takes some seconds.
    pub fn train(examples: &[Example], options: TrainOptions) -> Result<Self, EngineError> {
        Self::answering(Request::Train { examples: examples.to_vec(), options, from: None })
    }

    /// From the bytes of a weights file, as the page, `skelseg train` or [`Segmenter::weights`] gave them.
    pub fn from_weights(file: Vec<u8>) -> Result<Self, EngineError> {
        Self::answering(Request::OpenModel { weights: Arc::new(file) })
    }

    /// The bytes of its weights file.
    pub fn weights(&self) -> &[u8] {
        &self.model.weights
    }

    /// The actions that it knows.
    pub fn classes(&self) -> &[String] {
        &self.model.classes
    }

    /// Segments in order, which cover every frame. What is no known action is background.
    pub fn segment(&self, recording: impl Into<Arc<Recording>>) -> Result<Vec<Prediction>, EngineError> {
        let request = Request::Segment { weights: self.model.weights.clone(), recording: recording.into() };
        match answer(&self.engine, request)? {
            Some(Event::Segmented(predictions)) => Ok(predictions),
            _ => unreachable!("segmenting ends with segments"),
        }
    }

    fn answering(request: Request) -> Result<Self, EngineError> {
        let engine = at_once(Engine::start(DeviceKind::Cpu))?;
        match answer(&engine, request)? {
            Some(Event::Model(model)) => Ok(Self { engine, model }),
            _ => unreachable!("training and opening end with a model"),
        }
    }
}

fn answer(engine: &Engine, request: Request) -> Result<Option<Event>, EngineError> {
    let mut last = None;
    at_once(engine.run(request, &mut |event| last = Some(event)))?;
    Ok(last)
}
