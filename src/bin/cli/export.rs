//! `export` and `features`: the network and its input, for other programs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use skelseg::engine::tracks;
use skelseg::formats::names::unique_names;
use skelseg::formats::npy;
use skelseg::model::{Weights, onnx};

use crate::destination::{Destination, starts_with};
use crate::flags::ReadFlags;
use crate::ledger::{Ledger, Origin};
use crate::{inputs, project};

const ROWS_ENDING: &str = ".rows.csv";
const ROWS_HEADER: &str = "part,frame,time_s\n";

#[derive(clap::Args)]
pub struct NetworkArgs {
    /// Weights from `skelseg train` or from the page, or a project that has a model
    #[arg(long)]
    model: PathBuf,
    #[arg(long, value_name = "NETWORK.onnx")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct FeatureArgs {
    /// The model whose network is to read them
    #[arg(long)]
    model: PathBuf,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// One recording
    file: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
}

pub fn network(args: &NetworkArgs) -> Result<()> {
    let file = onnx::write(&Weights::from_bytes(&crate::weights::read(&args.model)?)?)?;
    Destination::claim(&args.out, "a network from skelseg", starts_with(&onnx::signature()))?.write(&file)
}

pub fn features(args: &FeatureArgs) -> Result<()> {
    let (card, path) = (Weights::from_bytes(&crate::weights::read(&args.model)?)?.card, args.file.display());
    ensure!(!project::is_project(&args.file), "{path}: a project holds many files; the page exports them");
    let recording = inputs::recording(&args.file, &args.read.options())?.recording;
    let (clock, mut values, mut rows) = (&recording.clock, Vec::new(), ROWS_HEADER.to_owned());
    for (part, track) in tracks(&card, &recording).with_context(|| path.to_string())?.iter().enumerate() {
        values.extend(card.features.extract(&track.poses, 0..track.poses.len(), card.dims, card.rate));
        rows.extend((0..track.poses.len()).map(|pose| {
            let seconds = clock.seconds(track.frames.start) + pose as f64 / card.rate;
            format!("{part},{},{seconds:.3}\n", track.frame_at(pose, clock).min(track.frames.end - 1))
        }));
    }
    let plain = inputs::plain(&args.file);
    let (name, origin) = (unique_names(&[&plain]).concat(), Origin::new(&plain, &recording));
    let (ledger, matrix) = (Ledger::of(&args.out), npy::write(&values, card.features.per_frame()));
    let claim = |ending: &str, new: &[u8]| {
        ledger
            .claim(&args.out.join(format!("{name}{ending}")), "skelseg's unedited features", |old| old == new)
    };
    let (for_matrix, for_rows) = (claim(".features.npy", &matrix)?, claim(ROWS_ENDING, rows.as_bytes())?);
    ledger.write_result(for_matrix, &matrix, &origin)?;
    ledger.write_result(for_rows, rows.as_bytes(), &origin)
}

/// By its header too, because rows are also an exercise.
pub fn is_table_of_rows(path: &Path) -> bool {
    path.to_string_lossy().ends_with(ROWS_ENDING) && starts_with(ROWS_HEADER.trim_end().as_bytes())(path)
}
