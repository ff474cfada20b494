//! Reads the page's project file.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use skelseg::formats::names;
use skelseg::project::{Id, Motions, Work, archive};
use skelseg::skeleton::Recording;
use skelseg::synth::Example;

use crate::inputs;

pub struct ProjectFile {
    pub work: Work,
    motions: HashMap<Id, Vec<u8>>,
}

pub fn is_project(path: &Path) -> bool {
    names::is_project(&path.to_string_lossy())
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
