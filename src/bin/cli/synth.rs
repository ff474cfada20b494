//! `synth` and `demo`: generated recordings, with their labels.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use skelseg::engine::Engine;
use skelseg::formats::names::{self, LABELS_ENDING};
use skelseg::formats::{label_csv, recording_csv};
use skelseg::protocol::{DeviceKind, Event, Request, Synthetic};
use skelseg::synth::{Example, Order, demo};

use crate::destination::Destination;
use crate::labelling::Sources;
use crate::ledger::Ledger;
use crate::{inputs, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "N")]
    count: usize,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Shuffle the actions, instead of following the labelled routine
    #[arg(long)]
    free_order: bool,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    sources: Sources,
}

pub async fn run(args: Args) -> Result<()> {
    let order = if args.free_order { Order::Free } else { Order::Routine };
    let request = Request::Synthesise {
        examples: args.sources.examples(&args.files)?,
        order,
        count: args.count,
        seed: args.seed,
    };
    let ledger = Ledger::of(&args.out);
    let claim =
        |number| claim_synthetic(&ledger, &args.out.join(format!("{}.csv", names::synthetic(number))));
    let mut places = (1..=args.count).map(claim).collect::<Result<Vec<_>>>()?.into_iter();

    let bar = output::progress_bar("splicing", args.count);
    let mut written = Ok(());
    let mut host = |event| {
        if let (Event::Synthesised(Synthetic { example, .. }), Ok(())) = (event, &written) {
            bar.inc(1);
            let mut both = places.next().into_iter().flatten().zip(files(&example));
            written = both.try_for_each(|(place, file)| ledger.write(place, &file));
        }
    };
    Engine::start(DeviceKind::Cpu).await?.run(request, &mut host).await?;
    bar.finish_and_clear();
    written
}

pub fn write_demo(folder: &Path) -> Result<()> {
    let mut claimed = Vec::new();
    for ((_, example), number) in demo::recordings().iter().zip(1..) {
        for (path, file) in paths(&folder.join(format!("demo_{number}.csv"))).iter().zip(files(example)) {
            claimed.push((
                Destination::claim(path, "the demo's own", |old| fs::read(old).is_ok_and(|old| old == file))?,
                file,
            ));
        }
    }
    claimed.into_iter().try_for_each(|(place, file)| place.write(&file))
}

/// A sequence that the ledger lacks is known by its labels, which cover the recording beside them exactly.
fn claim_synthetic(ledger: &Ledger, path: &Path) -> Result<[Destination; 2]> {
    let [recording, labels] = paths(path);
    let lines = |csv: Vec<u8>| memchr::memchr_iter(b'\n', &csv).count();
    let frames = fs::read(&recording).map_or(0, lines).saturating_sub(1);
    let are_ours = fs::read(&labels).is_ok_and(|labels| label_csv::is_as_written(&labels, frames));
    let claim = |path| ledger.claim(path, "an unedited synthetic sequence", |_| are_ours);
    Ok([claim(&recording)?, claim(&labels)?])
}

fn paths(recording: &Path) -> [PathBuf; 2] {
    [recording.to_owned(), inputs::sibling(recording, LABELS_ENDING)]
}

fn files(example: &Example) -> [Vec<u8>; 2] {
    [recording_csv::write(&example.recording), label_csv::write(&example.segments)]
}
