//! One way of cutting the frames so far into runs.

use std::ops::Range;
use std::rc::Rc;

/// Frames of a track that show one action, or background.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub frames: Range<usize>,
    pub class: Option<usize>,
    pub confidence: f32,
}

/// A finished run and those before it. Paths share their past, and one that dies frees its own.
struct Past {
    run: Run,
    before: Option<Rc<Past>>,
}

impl Drop for Past {
    /// A long recording's past would overflow the stack if it were dropped recursively.
    fn drop(&mut self) {
        while let Some(mut before) = self.before.take().and_then(Rc::into_inner) {
            self.before = before.before.take();
        }
    }
}

#[derive(Clone)]
pub struct Path {
    /// Its log-probability, less its costs.
    pub score: f64,
    /// The frame at which its present run began.
    pub start: usize,
    /// The probability of that run's label, summed since then.
    support: f32,
    past: Option<Rc<Past>>,
}

impl Path {
    pub fn new(score: f64) -> Self {
        Self { score, start: 0, support: 0.0, past: None }
    }

    /// Takes in one more frame.
    pub fn extend(&mut self, log_probability: f32, label_probability: f32) {
        self.score += f64::from(log_probability);
        self.support += label_probability;
    }

    /// The same path, with its present run ended at `end` as `class`, and a new one begun.
    pub fn cut(&self, class: Option<usize>, end: usize, cost: f64) -> Path {
        let mut past = self.past.clone();
        if self.start < end {
            let confidence = (self.support / (end - self.start) as f32).min(1.0);
            past =
                Some(Rc::new(Past { run: Run { frames: self.start..end, class, confidence }, before: past }));
        }
        Path { score: self.score - cost, start: end, support: 0.0, past }
    }

    /// The finished runs of the best of `paths`, unless none is possible.
    pub fn best_runs(paths: impl Iterator<Item = Path>) -> Option<Vec<Run>> {
        let best = paths.filter(|path| path.score.is_finite()).max_by(|a, b| a.score.total_cmp(&b.score))?;
        let backwards = std::iter::successors(best.past.as_deref(), |past| past.before.as_deref());
        let mut runs: Vec<Run> = backwards.map(|past| past.run.clone()).collect();
        runs.reverse();
        Some(runs)
    }
}
