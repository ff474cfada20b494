//! Turns likeness into frame scores, after moving the prototypes towards this person's way of moving.

use super::Prototypes;
use super::prototypes::Nearest;
use crate::decode::{Decoder, States};
use crate::model::{Card, normalise_logs};
use crate::skeleton::quantile;

const ROUNDS: usize = 2;
/// In each round, this many frames move a prototype half way to themselves.
const INERTIA_FRAMES: f32 = 30.0;

/// Nats for a difference of 1 in likeness.
const SHARPNESS: f32 = 10.0;

/// Movement is none of the actions if it is this much less like them than the person's usual, or less
/// like them than the least. The bar follows the person, because some do everything their own way.
const LIKENESS_LEEWAY: f32 = 0.18;
const LEAST_LIKENESS: f32 = 0.5;
/// Made-up movements are so varied that one of them is near anything.
const OTHER_HANDICAP: f32 = 0.1;

impl Prototypes {
    /// Each state's log-probability at each frame of `embeddings`.
    pub fn scores(&self, embeddings: &[f32], card: &Card) -> Vec<f32> {
        let (states, mut adapted) = (card.states(), self.clone());
        for _ in 0..ROUNDS {
            let nearest = adapted.nearest(embeddings);
            adapted.pull(
                embeddings,
                pulls(&nearest, &log_probabilities(&nearest, states), card),
                INERTIA_FRAMES,
            );
        }
        log_probabilities(&adapted.nearest(embeddings), states)
    }
}

/// Decodes `logs`, and gives each frame the prototype that it then belongs to and a weight.
fn pulls(nearest: &[Nearest], logs: &[f32], card: &Card) -> impl Iterator<Item = (usize, f32)> {
    let states = card.states();
    let mut decoder = Decoder::new(states, &card.habits, card.rate);
    logs.chunks(states.count()).for_each(|frame| decoder.push(frame));
    let classes = decoder.finish().into_iter().flat_map(|run| run.frames.map(move |_| run.class));
    let frames = nearest.chunks(states.count()).zip(logs.chunks(states.count()));
    classes.zip(frames).map(move |(class, (nearest, logs))| {
        let phase =
            class.and_then(|class| states.of_class(class).max_by(|a, b| logs[*a].total_cmp(&logs[*b])));
        match phase {
            Some(state) => (nearest[state].row, 1.0),
            // Other movement must not make background like itself.
            None => (nearest[States::BACKGROUND].row, logs[States::BACKGROUND].exp()),
        }
    })
}

fn log_probabilities(nearest: &[Nearest], states: States) -> Vec<f32> {
    let bar = (usual_likeness(nearest, states) - LIKENESS_LEEWAY).max(LEAST_LIKENESS);
    let mut logs: Vec<f32> = nearest.iter().map(|nearest| nearest.likeness).collect();
    for logs in logs.chunks_mut(states.count()) {
        logs[states.taught().end..].iter_mut().for_each(|other| *other = (*other - OTHER_HANDICAP).max(bar));
        logs.iter_mut().for_each(|likeness| *likeness *= SHARPNESS);
    }
    normalise_logs(&mut logs, states.count());
    logs
}

/// How like the examples this person's better frames are: the upper quartile, of those that are not at rest.
fn usual_likeness(nearest: &[Nearest], states: States) -> f32 {
    let moving = |frame: &[Nearest]| {
        let best = frame[states.taught()].iter().fold(-1.0, |best, nearest| nearest.likeness.max(best));
        (best > frame[States::BACKGROUND].likeness).then_some(best)
    };
    quantile(nearest.chunks(states.count()).filter_map(moving), 0.75).unwrap_or(0.0)
}
