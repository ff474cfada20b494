//! Turns the page's jobs into the engine's requests, and reads and writes its files.

use std::error::Error;
use std::sync::Arc;

use web_sys::Blob;

use super::blobs::{self, BlobWriter, MotionBlobs};
use super::{Page, post};
use crate::engine::{Engine, renamed};
use crate::formats::{Batch, Item, Opened, Options, Zip, names};
use crate::model::{Weights, onnx};
use crate::project::{Id, Motions, archive};
use crate::protocol::{Event, Job, Packed, Reply, Request};
use crate::report::write_synthetic;

pub async fn run(
    job: Job,
    ids: Vec<Id>,
    blobs: Vec<Blob>,
    engine: &Engine,
    page: &mut Page,
) -> Result<(), Box<dyn Error>> {
    let motions = &mut MotionBlobs(ids.into_iter().zip(blobs.iter().cloned()).collect());
    let mut file = BlobWriter::default();
    let request = match job {
        Job::Import { paths, options, only } => {
            import(&paths, &blobs, &options, only).await;
            return Ok(());
        }
        Job::OpenProject => return open_project(&blobs[0]).await,
        Job::Export { work, export } => {
            post(&Reply::File { name: export.write(&work, motions, &mut file)? }, &[file.finish()]);
            return Ok(());
        }
        Job::ExportModel(model) => {
            post(
                &Reply::File { name: "skelseg-model.safetensors".into() },
                &[BlobWriter::of(&renamed(&model)?)],
            );
            return Ok(());
        }
        Job::ExportOnnx(model) => {
            let network = onnx::write(&Weights::from_bytes(&renamed(&model)?)?)?;
            post(&Reply::File { name: "skelseg-network.onnx".into() }, &[BlobWriter::of(&network)]);
            return Ok(());
        }
        Job::ExportSynthetic { lessons, order, count } => {
            let (mut zip, mut number, mut written) = (Zip::new(&mut file), 0, Ok(()));
            let mut host = |event| {
                if let (Event::Synthesised(synthetic), Ok(())) = (event, &written) {
                    number += 1;
                    written = write_synthetic(&mut zip, number, &synthetic.example);
                }
            };
            engine
                .run(
                    Request::Synthesise { examples: lessons.examples(motions)?, order, count, seed: 0 },
                    &mut host,
                )
                .await?;
            written.and_then(|()| zip.finish())?;
            post(&Reply::File { name: "synthetic.zip".into() }, &[file.finish()]);
            return Ok(());
        }
        Job::OpenModel => Request::OpenModel { weights: Arc::new(blobs::whole(&blobs[0])?) },
        Job::Demo => Request::Demo,
        Job::Preview { lessons, order, seed } => {
            Request::Synthesise { examples: lessons.examples(motions)?, order, count: 1, seed }
        }
        Job::Train { lessons, options, from } => {
            let from = from.as_ref().map(renamed).transpose()?;
            Request::Train { examples: lessons.examples(motions)?, options, from }
        }
        Job::Segment { weights, motion, frames } => {
            Request::Segment { weights, recording: Arc::new(motions.recording(&motion, frames)?) }
        }
        Job::RaceGpu => Request::RaceGpu,
    };
    Ok(engine.run(request, page).await?)
}

async fn import(paths: &[String], files: &[Blob], options: &Options, only: Option<String>) {
    let mut found = |item: Item| {
        let mut blob = None;
        let item = item.map(|Opened { recording, report, numbers, labels }| {
            let (motion, file) = BlobWriter::motion(&recording, numbers.as_deref());
            blob = Some(file);
            Packed { motion, report, labels }
        });
        post(&Reply::Imported(Box::new(item)), blob.as_slice());
    };
    let wants_all = only.is_none();
    let mut batch = Batch::new(options).only(only);
    for (path, file) in paths.iter().zip(files) {
        let is_zip = names::is_zip(path);
        batch.add(path, blobs::stream(file, is_zip, wants_all || !is_zip).await, &mut found);
    }
    batch.finish(&mut found);
}

async fn open_project(file: &Blob) -> Result<(), Box<dyn Error>> {
    let mut motions = Vec::new();
    let file = blobs::stream(file, true, true).await;
    let work = archive::read(file, |_, bytes| motions.push(BlobWriter::of(&bytes)))?;
    work.model_file().as_ref().map(renamed).transpose()?;
    post(&Reply::Project(Box::new(work)), &motions);
    Ok(())
}
