use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use skelseg::engine::{Engine, on_all_cores};
use skelseg::formats::names::{LABELS_ENDING, SEGMENTS_ENDING, contained, unique_names};
use skelseg::formats::{Content, segments_csv};
use skelseg::protocol::{DeviceKind, Event, Request};
use skelseg::skeleton::Recording;

use crate::flags::ReadFlags;
use crate::ledger::{Ledger, Origin};
use crate::project::{self, is_project};
use crate::{destination, export, inputs, output, weights};

/// Recordings are read until they have this many frames, and are then shared among the cores.
const BATCH_FRAMES: usize = 200_000;

#[derive(clap::Args)]
pub struct Args {
    /// Weights from `skelseg train` or from the page, or a project that has a model
    #[arg(long)]
    model: PathBuf,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value = "cpu")]
    device: DeviceKind,
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
}

pub async fn run(args: Args) -> Result<()> {
    let weights = weights::read(&args.model)?;
    let mut files = inputs::expand(&args.files)?;
    // `*.csv` also names labels and earlier results, whose faults do not matter here.
    let is_labels = |path: &str| {
        [LABELS_ENDING, SEGMENTS_ENDING].iter().any(|ending| path.to_lowercase().ends_with(ending))
    };
    files.retain(|file| !is_labels(&file.path.to_string_lossy()) && !export::is_table_of_rows(&file.path));
    let projects: Vec<_> = files.extract_if(.., |file| is_project(&file.path)).collect();
    destination::try_folder(&args.out)?;
    let engine = Engine::start(args.device).await?;
    let bar = output::progress_bar("segmenting", files.len());
    let segment = async |path: &str, recording: Recording| {
        let recording = Arc::new(recording);
        let mut csv = Vec::new();
        let mut host = |event| match event {
            Event::Segmented(predictions) => csv = segments_csv::write(&predictions, &recording.clock),
            Event::Notice(notice) => bar.suspend(|| inputs::note(path, &[notice])),
            _ => {}
        };
        let request = Request::Segment { weights: weights.clone(), recording: recording.clone() };
        engine.run(request, &mut host).await.with_context(|| path.to_owned())?;
        anyhow::Ok(csv)
    };
    // A name depends on the others, and which files are recordings is known only once they are read.
    let (options, mut results) = (args.read.options(), Vec::new());
    let loose = inputs::read(&files, &options).filter_map(|(path, content)| match content {
        Ok(Content::Recording(opened)) => {
            bar.suspend(|| inputs::note(&path, &opened.report.warnings));
            Some((inputs::plain(&path), path, Ok(opened.recording)))
        }
        Err(error) if !is_labels(&path) => Some((inputs::plain(&path), path, Err(error))),
        _ => None,
    });
    let saved = projects.iter().flat_map(|file| project::recordings(&file.path));
    let mut recordings =
        loose.chain(saved.map(|(path, recording)| (contained(&path), path, recording))).peekable();
    let finish = async |(plain, path, recording): (String, String, Result<Recording>)| {
        let result = async {
            let recording = recording?;
            Ok((Origin::new(&plain, &recording), segment(&path, recording).await?))
        };
        let result = result.await;
        bar.inc(1);
        (plain, result.inspect_err(|error| bar.suspend(|| output::report(error))).ok())
    };
    while recordings.peek().is_some() {
        let (mut batch, mut frames) = (Vec::new(), 0);
        while frames < BATCH_FRAMES
            && let Some(next) = recordings.next()
        {
            frames += next.2.as_ref().map_or(0, Recording::frames);
            batch.push(next);
        }
        results.extend(on_all_cores(engine.device(), batch, &finish).await);
    }
    bar.finish_and_clear();
    ensure!(!results.is_empty(), "none of the files is a recording");
    let names = unique_names(&results.iter().map(|(path, _)| path.as_str()).collect::<Vec<_>>());
    let (ledger, mut failures) = (Ledger::of(&args.out), results.len());
    for (name, (_, result)) in names.iter().zip(&results) {
        let Some((origin, csv)) = result else { continue };
        let path = args.out.join(format!("{name}{SEGMENTS_ENDING}"));
        let out = ledger.claim(&path, "a model's unedited result", segments_csv::is_as_written);
        let written = out.and_then(|out| ledger.write_result(out, csv, origin));
        failures -= usize::from(written.inspect_err(output::report).is_ok());
    }
    ensure!(failures == 0, "{failures} of {} recordings have no new result", results.len());
    Ok(())
}
