//! Reads a MODEL argument.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use skelseg::engine::{open_model, renamed};
use skelseg::formats::limits;
use skelseg::model::Weights;
use skelseg::protocol::WeightsFile;

use crate::inputs;
use crate::project::{ProjectFile, is_project};

/// From a weights file, or from the project that holds them.
pub fn read(path: &Path) -> Result<WeightsFile> {
    let file = if is_project(path) {
        let model = ProjectFile::open(path)?.work.model_file().context("it has no model yet");
        model.and_then(|model| Ok(renamed(&model)?))
    } else {
        inputs::open(path).map_err(Into::into).and_then(weights_file)
    };
    file.and_then(|file| Ok(open_model(file)?.weights)).with_context(|| path.display().to_string())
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
