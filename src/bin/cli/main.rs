//! The `skelseg` command line.

mod convert;
mod destination;
mod export;
mod flags;
mod inputs;
mod inspect;
mod labelling;
mod ledger;
mod output;
mod pretrain;
mod project;
mod reading;
mod score;
mod segment;
mod synth;
mod train;
mod weights;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use futures::executor::block_on;

// The system allocator hands each step's tensors back to the kernel, which then spends a quarter of
// the training time on page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Learns to segment skeleton motion recordings from one or two labelled examples.
///
/// A FILE may be a folder or a zip. Label files pair with recordings by name, and NAME.labels.csv is
/// found beside NAME.csv without being given. The page's project file (.skelseg) serves as a FILE and as
/// a MODEL.
#[derive(Parser)]
#[command(name = "skelseg", version)]
enum Command {
    /// Train a model on labelled recordings
    Train(train::Args),
    /// Cut recordings into actions, and write DIR/NAME.segments.csv for each
    Segment(segment::Args),
    /// Compare NAME.segments.csv files with NAME.labels.csv files
    Score(score::Args),
    /// Write a model's network as ONNX; it gives frame scores, not segments
    Export(export::NetworkArgs),
    /// Write what that network reads of a recording, as DIR/NAME.features.npy and DIR/NAME.rows.csv
    Features(export::FeatureArgs),
    /// Write synthetic sequences, with their labels, spliced from labelled recordings
    Synth(synth::Args),
    /// Write the demo's generated recordings, with their labels
    Demo {
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
    /// Remake the base model that is built into this program
    Pretrain(pretrain::Args),
    /// Say what was understood of a file
    Inspect(inspect::Args),
    /// Print the clean CSV of a recording or a label file
    Convert(convert::Args),
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Train(args) => block_on(train::run(args)),
        Command::Segment(args) => block_on(segment::run(args)),
        Command::Score(args) => score::run(&args),
        Command::Export(args) => export::network(&args),
        Command::Features(args) => export::features(&args),
        Command::Synth(args) => block_on(synth::run(args)),
        Command::Demo { out } => synth::write_demo(&out),
        Command::Pretrain(args) => block_on(pretrain::run(args)),
        Command::Inspect(args) => inspect::run(&args),
        Command::Convert(args) => convert::run(&args),
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::report(&error);
            ExitCode::FAILURE
        }
    }
}
