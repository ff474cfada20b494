use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result};
use skelseg::engine::Engine;
use skelseg::protocol::{DeviceKind, Event, Preset, Request, TrainOptions};
use skelseg::synth::Extras;

use crate::destination::Destination;
use crate::labelling::Sources;
use crate::output::{self, progress_bar};
use crate::weights;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the weights
    #[arg(long, value_name = "MODEL.safetensors")]
    out: PathBuf,
    /// [default: small, or that of --from]
    #[arg(long)]
    preset: Option<Preset>,
    /// Fine-tune this model to the classes of the given labels
    #[arg(long, value_name = "MODEL")]
    from: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// [default: the preset's]
    #[arg(long, value_name = "N")]
    steps: Option<NonZeroUsize>,
    /// Train on the recordings as they are, not on spliced sequences
    #[arg(long)]
    no_synthesis: bool,
    /// Leave CTC out of the loss
    #[arg(long)]
    no_ctc: bool,
    /// Splice the examples as they are: no changes of tempo, amplitude, posture or noise
    #[arg(long)]
    no_variation: bool,
    /// Never mirror an example
    #[arg(long)]
    no_mirroring: bool,
    /// Do not teach made-up movements as "none of these"
    #[arg(long)]
    no_distractors: bool,
    /// Take the network's own answer, with no matching to the examples
    #[arg(long)]
    no_matching: bool,
    /// Match by the trained network's features alone, without the base model's
    #[arg(long)]
    no_base_model: bool,
    #[arg(long, default_value = "cpu")]
    device: DeviceKind,
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    sources: Sources,
}

pub async fn run(args: Args) -> Result<()> {
    let Args { preset, seed, .. } = args;
    let options = TrainOptions {
        preset,
        seed,
        steps: args.steps.map(usize::from),
        synthesis: !args.no_synthesis,
        ctc: !args.no_ctc,
        matching: !args.no_matching,
        base_model: !args.no_base_model,
        extras: Extras {
            variation: !args.no_variation,
            mirroring: !args.no_mirroring,
            distractors: !args.no_distractors,
        },
    };
    let from = args.from.as_deref().map(weights::read).transpose()?;
    let examples = args.sources.examples(&args.files)?;
    // `--out *.csv`, with the model's name forgotten, must not cost a recording.
    let out = Destination::claim(&args.out, "a model", weights::is_model)?;
    let engine = Engine::start(args.device).await?;

    let bar = progress_bar("training", 0);
    let mut trained = None;
    let mut host = |event| match event {
        Event::Progress(progress) => {
            bar.set_length(progress.steps as u64);
            bar.set_position(progress.step as u64);
            bar.set_message(format!("loss {:.3}", progress.loss));
        }
        Event::Notice(notice) => bar.suspend(|| output::note(notice)),
        Event::Model(model) => trained = Some(model),
        _ => {}
    };
    engine.run(Request::Train { examples, options, from }, &mut host).await?;
    bar.finish_and_clear();
    let model = trained.context("training gave no model")?;
    out.write(&model.weights)?;
    output::say(format!("wrote {}, which knows {}", args.out.display(), model.classes.join(", ")));
    Ok(())
}
