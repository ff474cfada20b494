//! Judges how fast a person moves beside the examples, so that the recording can be read at their speed.

use crate::labels::Prediction;
use crate::model::Card;
use crate::skeleton::{Clock, Recording, quantile};

/// As natural logarithms: from 0.4 to 2.5 times the examples' tempo, in changes of at least 16%.
const WIDEST: f64 = 0.9;
const LEAST_CHANGE: f64 = 0.15;

/// An action whose tempo is further than this from the reading's may be missed. Only the outer share of
/// the actions, which may be mistakes, is ever pushed there.
const TOLERATED: f64 = 0.5;
const OUTER_SHARE: f32 = 0.1;

/// A longer action is often a hold, whose length says nothing of tempo.
const LONGEST_TELLING_S: f64 = 8.0;

/// Actions are found about this much longer than they are, which would make brief ones seem slow.
const OVERHANG_S: f64 = 0.3;

const LEAST_CONFIDENCE_KEPT: f64 = 0.9;

/// A long recording is judged on this many excerpts, so that it is still read only once.
const EXCERPTS: usize = 4;
const EXCERPT_S: f64 = 60.0;

/// One action that was found, in seconds.
struct Timing {
    expected: f64,
    found: f64,
    confidence: f64,
}

/// What the actions in some recordings say of the tempo at which they were read.
#[derive(Default)]
pub struct Timings(Vec<Timing>);

impl Timings {
    pub fn add(&mut self, found: &[Prediction], clock: &Clock, card: &Card) {
        self.0.extend(found.iter().filter_map(|Prediction { segment, confidence }| {
            let [shortest, longest] = card.habits.durations[card.class_named(segment.label.action()?)?];
            (longest <= LONGEST_TELLING_S).then(|| Timing {
                expected: (shortest * longest).sqrt() + OVERHANG_S,
                found: clock.seconds(segment.end) - clock.seconds(segment.start),
                confidence: f64::from(*confidence),
            })
        }));
    }

    /// The tempo that they suggest, unless it is much the same as `present`.
    pub fn better_tempo(&self, present: f64) -> Option<f64> {
        let haste =
            |share| quantile(self.0.iter().map(|timing| (timing.expected / timing.found).ln()), share);
        let (slow, usual, fast) = (haste(OUTER_SHARE)?, haste(0.5)?, haste(1.0 - OUTER_SHARE)?);
        // One or two actions may be mistakes, and count for less.
        let trusted = (usual * self.0.len() as f64 / (self.0.len() + 1) as f64).clamp(-WIDEST, WIDEST);
        let present = present.ln();
        let safe = trusted.clamp((fast - TOLERATED).min(present), (slow + TOLERATED).max(present));
        ((safe - present).abs() >= LEAST_CHANGE).then(|| safe.exp())
    }

    /// If so, the actions were longer or shorter for another reason than tempo, as a walk may be.
    pub fn are_less_sure_than(&self, earlier: &Self) -> bool {
        self.confidence() < LEAST_CONFIDENCE_KEPT * earlier.confidence()
    }

    fn confidence(&self) -> f64 {
        let weighted: f64 = self.0.iter().map(|timing| timing.found * timing.confidence).sum();
        weighted / self.0.iter().map(|timing| timing.found).sum::<f64>().max(f64::EPSILON)
    }
}

/// Evenly spread. None for a recording that is short enough to be judged whole.
pub fn excerpts(recording: &Recording) -> Option<Vec<Recording>> {
    let (clock, frames) = (&recording.clock, recording.frames());
    let length = ((EXCERPT_S / clock.period()) as usize).max(1);
    let excerpt = |index: usize| {
        let start = frames / (2 * EXCERPTS) * (2 * index + 1) - length / 2;
        recording.part(start..start + length)
    };
    (frames > 2 * EXCERPTS * length).then(|| (0..EXCERPTS).map(excerpt).collect())
}
