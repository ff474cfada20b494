//! Runs a trainer to its end, telling the host how it goes.

use burn::tensor::Device;
use web_time::{Duration, Instant};

use super::{EngineError, Host, packed, segmenting, self_training};
use crate::labels::class_key;
use crate::model::{Weights, read_back};
use crate::protocol::{Event, Progress, TrainOptions};
use crate::synth::Example;
use crate::train::Trainer;

/// Each report waits for the device and for the host's event loop, so they are kept this far apart.
const REPORT_INTERVAL: Duration = Duration::from_millis(150);

/// Early enough for a front end to show segments within two seconds.
const FIRST_DRAFT: Duration = Duration::from_millis(1200);
const DRAFT_INTERVAL: Duration = Duration::from_secs(3);

pub async fn train(
    examples: &[Example],
    options: TrainOptions,
    from: Option<&Weights>,
    device: &Device,
    host: &mut impl Host,
) -> Result<Weights, EngineError> {
    let mut draft_due = Instant::now() + FIRST_DRAFT;
    let (mut unlabelled, labelled): (Vec<_>, Vec<_>) =
        examples.iter().cloned().partition(|example| example.segments.is_empty());
    let mut trainer = Trainer::new(&labelled, options, from, device).await?;
    let is_taught =
        |name: &&String| trainer.card.classes.iter().any(|class| class_key(class) == class_key(name));
    let forgotten: Vec<String> =
        from.iter().flat_map(|old| &old.card.classes).filter(|name| !is_taught(name)).cloned().collect();
    if !forgotten.is_empty() {
        host.emit(Event::Notice(format!(
            "the new model will not know {}: these labels have no examples",
            forgotten.join(", ")
        )));
    }

    let steps = trainer.recipe.steps;
    unlabelled.retain(|example| segmenting::check_fit(&trainer.card, &example.recording).is_ok());
    let guesses = trainer.recipe.self_trains && options.synthesis && !unlabelled.is_empty();
    let rounds: Vec<usize> = self_training::ROUNDS
        .iter()
        .filter(|_| guesses)
        .map(|share| (share * steps as f64) as usize)
        .collect();
    let mut reported = Instant::now();
    // The first step also compiles the GPU's kernels, so it says little about the rest.
    let mut first_step_done: Option<Instant> = None;
    while trainer.steps_done < steps {
        if rounds.contains(&trainer.steps_done) {
            let guessed = self_training::guess(&trainer.weights().await?, &unlabelled, device).await?;
            trainer.also_learn_from(&[labelled.as_slice(), &guessed].concat())?;
        }
        let loss = trainer.step();
        let step = trainer.steps_done;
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
        if step < steps && draft_due <= Instant::now() {
            host.emit(Event::Draft(packed(&trainer.weights().await?)));
            draft_due = Instant::now() + DRAFT_INTERVAL;
        }
        if host.stop_requested().await {
            break;
        }
        reported = Instant::now();
        first_step_done.get_or_insert(reported);
    }
    Ok(trainer.weights().await?)
}
