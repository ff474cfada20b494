use std::sync::Arc;

use crate::labels::Segment;
use crate::skeleton::Recording;

const MOST_UNLABELLED_RECORDINGS: usize = 60;
const MOST_UNLABELLED_S: f64 = 1500.0;

/// A recording to learn from.
#[derive(Clone, Debug)]
pub struct Example {
    pub recording: Arc<Recording>,
    /// In order, and covering every frame; or none at all, for a recording without labels.
    pub segments: Vec<Segment>,
    /// Its actions from first to last, where that is all that is known. Then it has no `segments`.
    pub order: Vec<String>,
}

impl Example {
    pub fn new(recording: Arc<Recording>, segments: Vec<Segment>) -> Self {
        Self { recording, segments, order: Vec::new() }
    }

    pub fn in_order(recording: Arc<Recording>, order: Vec<String>) -> Self {
        Self { recording, segments: Vec::new(), order }
    }

    /// The starts of `recordings`, or of some of them: as much as training has use for.
    pub fn unlabelled(recordings: &[Arc<Recording>]) -> impl Iterator<Item = Example> {
        Self::worth_reading(recordings)
            .map(|(recording, seconds)| Example::new(Arc::new(recording.until(seconds)), Vec::new()))
    }

    /// Which of the `unlabelled` those are, each with how many seconds.
    pub fn worth_reading<T>(unlabelled: &[T]) -> impl Iterator<Item = (&T, f64)> {
        let chosen = unlabelled.iter().step_by(unlabelled.len().div_ceil(MOST_UNLABELLED_RECORDINGS).max(1));
        let seconds = MOST_UNLABELLED_S / chosen.len() as f64;
        chosen.map(move |one| (one, seconds))
    }
}
