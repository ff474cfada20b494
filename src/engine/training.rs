//! Runs a trainer to its end, telling the host how it goes.

use burn::tensor::Device;
use web_time::{Duration, Instant};

use super::self_training::{OwnLabels, Pupils};
use super::{EngineError, Host, packed};
use crate::matching::Scorer;
use crate::model::{Weights, read_back};
use crate::protocol::{Event, Progress, TrainOptions};
use crate::synth::Example;
use crate::train::{Care, Trainer};

/// Each report waits for the device and for the host's event loop, so they are kept this far apart.
const REPORT_INTERVAL: Duration = Duration::from_millis(150);

/// Early enough for a front end to show segments within two seconds.
const FIRST_DRAFT: Duration = Duration::from_millis(1000);
const DRAFT_INTERVAL: Duration = Duration::from_secs(4);

pub async fn train<H: Host>(
    examples: &[Example],
    options: TrainOptions,
    from: Option<&Weights>,
    device: &Device,
    host: &mut H,
) -> Result<Weights, EngineError> {
    let mut draft_due = Instant::now() + FIRST_DRAFT;
    let mut trainer = Trainer::new(examples, options, from, device).await?;
    let mut pupils = Pupils::among(examples, &trainer.card, trainer.recipe.self_trains && options.synthesis)?;
    let is_forgotten = |name: &&String| trainer.card.class_named(name).is_none();
    let forgotten: Vec<String> =
        from.iter().flat_map(|old| &old.card.classes).filter(is_forgotten).cloned().collect();
    if !forgotten.is_empty() {
        host.emit(Event::Notice(format!(
            "the new model will not know {}: these labels have no examples",
            forgotten.join(", ")
        )));
    }

    let steps = trainer.recipe.steps;
    let mut reported = Instant::now();
    // The first step also compiles the GPU's kernels, so it says little about the rest.
    let mut first_step_done: Option<Instant> = None;
    while trainer.learner.steps_done < steps {
        if pupils.are_due(trainer.learner.steps_done, steps) {
            // Matching makes actions a little too long, and learning from it would add to that.
            let scorer = Scorer::new(&trainer.network_weights().await?, device)?;
            let Some(OwnLabels { aligned, guessed }) = pupils.label(&scorer, host).await? else { break };
            trainer.learn_from(&[examples, &aligned].concat(), &guessed)?;
        }
        let loss = trainer.step();
        let step = trainer.learner.steps_done;
        if 1 < step && step < steps && reported.elapsed() < REPORT_INTERVAL {
            continue;
        }
        let loss = read_back(loss).await?[0];
        if !loss.is_finite() {
            return Err(EngineError::Diverged(step));
        }
        let per_step =
            first_step_done.map_or(reported.elapsed(), |since| since.elapsed().div_f64((step - 1) as f64));
        let seconds_left = per_step.as_secs_f64() * (steps - step) as f64;
        host.emit(Event::Progress(Progress { step, steps, loss, seconds_left }));
        if H::WANTS_DRAFTS && step < steps && draft_due <= Instant::now() {
            host.emit(Event::Draft(packed(&trainer.weights(Care::DRAFT).await?)));
            draft_due = Instant::now() + DRAFT_INTERVAL;
        }
        if host.stop_requested().await {
            break;
        }
        reported = Instant::now();
        first_step_done.get_or_insert(reported);
    }
    Ok(trainer.weights(Care::FINAL).await?)
}
