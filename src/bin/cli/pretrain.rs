use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use burn::tensor::Device;
use skelseg::formats::Options;
use skelseg::model::{Parameters, tensor_file};
use skelseg::skeleton::Recording;
use skelseg::train::{Corpus, Pretrainer};

use crate::destination::Destination;
use crate::inputs;
use crate::output::progress_bar;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the base model; the file must not exist
    #[arg(long, value_name = "BASE.safetensors")]
    out: PathBuf,
    /// A folder of clips that all show one movement; may be repeated
    #[arg(long, value_name = "DIR")]
    class: Vec<PathBuf>,
    #[arg(long, value_name = "N", default_value = "64000")]
    steps: NonZeroUsize,
    /// Recordings without labels
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub async fn run(args: Args) -> Result<()> {
    let out = Destination::claim(&args.out, "empty", |_| false)?;
    let classes: Vec<_> = args.class.chunks(1).map(recordings).collect::<Result<_>>()?;
    let corpus =
        Corpus::new(&classes, &recordings(&args.files)?).context("no recording lasts five seconds")?;
    let mut pretrainer = Pretrainer::new(corpus, args.steps.get(), &Device::flex());
    let bar = progress_bar("pre-training", args.steps.get());
    for _ in bar.wrap_iter(0..args.steps.get()) {
        bar.set_message(format!("loss {:.3}", pretrainer.step()?.into_scalar::<f32>()));
    }
    bar.finish_and_clear();
    out.write(&tensor_file::write(&pretrainer.base.tensors().await?, None))
}

fn recordings(paths: &[PathBuf]) -> Result<Vec<Recording>> {
    let read = |file: inputs::Input| Ok(inputs::recording(&file.path, &Options::default())?.recording);
    inputs::expand(paths)?.into_iter().map(read).collect()
}
