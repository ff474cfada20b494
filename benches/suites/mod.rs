//! Reads the few-shot suites in `SKELSEG_DATA` (default `../shared`), which are not part of the project.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use skelseg::formats::{self, Choices, Content, Options};
use skelseg::synth::Example;

#[derive(Deserialize)]
pub struct Suite {
    folder: String,
    /// The ending of the label files to train on, where they are not the whole truth.
    train_labels: Option<String>,
    pub folds: Vec<Fold>,
}

#[derive(Deserialize)]
pub struct Fold {
    pub train: Vec<String>,
    pub test: Vec<String>,
}

/// Those named on the command line, or else all.
pub fn wanted() -> Result<BTreeMap<String, Suite>> {
    let mut suites: BTreeMap<String, Suite> = serde_json::from_slice(&fs::read(root().join("suites.json"))?)?;
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    suites.retain(|name, _| names.is_empty() || names.contains(name));
    Ok(suites)
}

fn root() -> PathBuf {
    PathBuf::from(std::env::var("SKELSEG_DATA").unwrap_or("../shared".into())).join("bench")
}

impl Suite {
    pub fn taught(&self, name: &str) -> Result<Example> {
        self.train_labels.as_ref().map_or_else(|| self.truth(name), |ending| self.example(name, ending))
    }

    pub fn truth(&self, name: &str) -> Result<Example> {
        self.example(name, ".labels.csv")
    }

    fn example(&self, name: &str, labels_ending: &str) -> Result<Example> {
        let read = |ending: &str| -> Result<Content> {
            let path = root().join(&self.folder).join(format!("{name}{ending}"));
            Ok(formats::read(
                File::open(&path).with_context(|| path.display().to_string())?,
                &Options::default(),
            )?)
        };
        let (Content::Recording(opened), Content::Labels(file)) = (read(".csv")?, read(labels_ending)?)
        else {
            bail!("{name} is not a recording with labels")
        };
        let segments = file.place(&opened.recording.clock, None, &Choices::default())?.segments;
        Ok(Example::new(Arc::new(opened.recording), segments))
    }
}
