//! Reads the page's project file, and weights.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use burn::tensor::Device;
use serde_json::{Value, json};
use skelseg::engine::renamed;
use skelseg::formats::{limits, names};
use skelseg::matching::Scorer;
use skelseg::model::Weights;
use skelseg::project::{Id, Motions, Work, archive};
use skelseg::protocol::WeightsFile;
use skelseg::skeleton::Recording;
use skelseg::synth::Example;

use crate::inputs;

pub struct ProjectFile {
    work: Work,
    motions: HashMap<Id, Vec<u8>>,
}

pub fn is_project(path: &Path) -> bool {
    names::is_project(&path.to_string_lossy())
}

/// From a weights file, or from the project that holds them.
pub fn weights(path: &Path) -> Result<WeightsFile> {
    let file = if is_project(path) {
        let model = ProjectFile::open(path)?.work.model_file().context("it has no model yet");
        model.and_then(|model| Ok(renamed(&model)?))
    } else {
        inputs::open(path).map_err(Into::into).and_then(weights_file)
    };
    let whole = |file: WeightsFile| {
        Scorer::new(&Weights::from_bytes(&file)?, &Device::flex())?;
        Ok(file)
    };
    file.and_then(whole).with_context(|| path.display().to_string())
}

/// Whether this skelseg could have written the file as a model.
pub fn is_model(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| weights_file(file).is_ok_and(|file| Weights::from_bytes(&file).is_ok()))
}

fn weights_file(file: File) -> Result<WeightsFile> {
    limits::WEIGHTS_BYTES.check(file.metadata()?.len())?;
    // A pipe does not tell its length.
    let mut bytes = Vec::new();
    file.take(limits::WEIGHTS_BYTES.most).read_to_end(&mut bytes)?;
    Ok(Arc::new(bytes))
}

/// Each with the path under which it was added; or the project's own path, if it cannot be opened.
pub fn recordings(path: &Path) -> Box<dyn Iterator<Item = (String, Result<Recording>)>> {
    match ProjectFile::open(path) {
        Ok(project) => Box::new(project.recordings()),
        Err(error) => Box::new(std::iter::once((path.display().to_string(), Err(error)))),
    }
}

impl ProjectFile {
    pub fn open(path: &Path) -> Result<Self> {
        let mut motions = HashMap::new();
        let work = inputs::open(path).map_err(anyhow::Error::from).and_then(|file| {
            Ok(archive::read(BufReader::new(file), |id, bytes| drop(motions.insert(id, bytes)))?)
        });
        Ok(Self { work: work.with_context(|| path.display().to_string())?, motions })
    }

    /// What the page would train on.
    pub fn examples(mut self) -> Result<Vec<Example>> {
        Ok(self.work.project.lessons().examples(&mut self.motions)?)
    }

    fn recordings(mut self) -> impl Iterator<Item = (String, Result<Recording>)> {
        self.work.project.takes.into_iter().map(move |take| {
            let recording = self.motions.recording(&take.motion, 0..take.motion.frames);
            (take.path.clone(), recording.map_err(anyhow::Error::from))
        })
    }

    pub fn facts(&self) -> Vec<(&'static str, Value)> {
        let Work { project, model, .. } = &self.work;
        let names = project.names();
        let labelled = project.takes.iter().zip(&names).filter(|(take, _)| take.is_labelled());
        vec![
            ("kind", json!("project")),
            ("recordings", json!(names)),
            ("labelled", labelled.map(|(_, name)| name.as_str()).collect()),
            ("frames", json!(project.takes.iter().map(|take| take.motion.frames).sum::<usize>())),
            ("segments", json!(project.takes.iter().flat_map(|take| take.labels.actions()).count())),
            ("classes", project.classes.iter().map(|class| class.name.as_str()).collect()),
            ("model", json!(model.is_some())),
            ("warnings", json!([])),
        ]
    }
}
