//! One action as a search sees it: phases to pass through in order, and the pause after it.
//!
//! Neighbouring frames say much the same thing, so costs are in nats times seconds: at a higher rate,
//! they count for more frames.

use super::States;
use super::path::Path;

/// Of starting any action.
pub const SWITCH_COST: f64 = 0.3;
/// On the squared logarithm of how far a duration strays from the examples', for each frame that they
/// last: a slow action offers more frames to be wrong about.
const DURATION_WEIGHT: f64 = 0.25;

/// Nats a frame. People whom the network has not seen look a little like "none of these" too.
const OTHER_HANDICAP: f32 = 0.5;

/// No action is shorter than this share of its shortest example, as far as [`LONGEST_CHAIN`] allows.
const LEAST_SHARE: f64 = 0.45;
const LONGEST_CHAIN: usize = 24;

/// The network sees too little of an action longer than this to be sure of its phase, so each phase also
/// gets this share of the whole class's probability.
const SLOW_FROM_S: f64 = 8.0;
const SLOW_PHASE_DOUBT: f32 = 0.3;

/// What is known of one frame.
pub struct Frame<'a> {
    index: usize,
    logs: &'a [f32],
    /// Of each class, and last of other movement.
    probabilities: Vec<f32>,
    /// The probability of background or other movement.
    nothing_taught: f32,
}

impl<'a> Frame<'a> {
    /// `logs` has each state's log-probability.
    pub fn new(index: usize, logs: &'a [f32], states: States) -> Self {
        let sum = |phases: &[f32]| phases.iter().map(|log| log.exp()).sum();
        let probabilities: Vec<f32> = logs[1..].chunks(states.phases).map(sum).collect();
        let nothing_taught =
            logs[States::BACKGROUND].exp() + states.other().map_or(0.0, |other| probabilities[other]);
        Self { index, logs, probabilities, nothing_taught }
    }

    pub fn add_as_background(&self, path: &mut Path) {
        path.extend(self.logs[States::BACKGROUND], self.nothing_taught);
    }
}

/// A path spends at least a frame at each node, in order.
pub struct Chain {
    /// None for movement that is none of the classes.
    pub class: Option<usize>,
    states: Vec<usize>,
    /// The best path now at each node.
    paths: Vec<Path>,
    /// The best path in background since this action.
    pub pause: Path,
    /// The shortest and longest example, in frames.
    usual_frames: [f64; 2],
    is_slow: bool,
    rate: f64,
}

impl Chain {
    /// No path has reached it yet. The class after the last is other movement.
    pub fn new(states: States, class: usize, seconds: [f64; 2], rate: f64) -> Self {
        let own = states.of_class(class);
        let nodes = ((seconds[0] * LEAST_SHARE * rate) as usize).clamp(own.len(), LONGEST_CHAIN);
        Self {
            class: (class < states.classes).then_some(class),
            states: (0..nodes).map(|node| own.start + node * own.len() / nodes).collect(),
            paths: vec![Path::new(f64::NEG_INFINITY); nodes],
            pause: Path::new(f64::NEG_INFINITY),
            usual_frames: seconds.map(|seconds| seconds * rate),
            is_slow: seconds[0] > SLOW_FROM_S,
            rate,
        }
    }

    /// Lets the recording start in the middle of this action, at a price.
    pub fn already_begun(mut self) -> Self {
        let nodes = self.paths.len() as f64;
        for (node, path) in self.paths.iter_mut().enumerate() {
            path.score = -SWITCH_COST * self.rate * (1.0 + node as f64 / nodes);
        }
        self
    }

    /// Lets the action end just before `frame`.
    pub fn end_before(&mut self, frame: usize) {
        let last = &self.paths[self.paths.len() - 1];
        if last.score <= self.pause.score {
            return;
        }
        let cost = self.duration_cost(frame - last.start);
        if last.score - cost > self.pause.score {
            self.pause = last.cut(self.class, frame, cost);
        }
    }

    /// Takes in a frame, at which `entry` may begin the action at a `cost`.
    pub fn advance(&mut self, entry: &Path, cost: f64, frame: &Frame) {
        frame.add_as_background(&mut self.pause);
        let (handicap, support) = self
            .class
            .map_or((OTHER_HANDICAP, frame.nothing_taught), |class| (0.0, frame.probabilities[class]));
        for node in (0..self.paths.len()).rev() {
            let (arriving, cost) = if node == 0 { (entry, cost) } else { (&self.paths[node - 1], 0.0) };
            if self.worth(arriving, node, frame.index) - cost
                > self.worth(&self.paths[node], node, frame.index)
            {
                self.paths[node] = arriving.clone();
                self.paths[node].score -= cost;
            }
            let own = frame.logs[self.states[node]];
            let log = if self.is_slow {
                (own.exp() + SLOW_PHASE_DOUBT * support).max(f32::MIN_POSITIVE).ln()
            } else {
                own
            };
            self.paths[node].extend(log - handicap, support);
        }
    }

    /// Each way in which a recording of `frames` could end here: in the pause, or before the action does.
    pub fn endings(&self, frames: usize) -> impl Iterator<Item = Path> {
        let unfinished = move |(node, path): (usize, &Path)| {
            let share_left = (self.paths.len() - 1 - node) as f64 / self.paths.len() as f64;
            let haste = if self.is_slow { self.duration_cost(frames - path.start) } else { 0.0 };
            path.cut(self.class, frames, SWITCH_COST * self.rate * share_left + haste)
        };
        [self.pause.cut(None, frames, 0.0)].into_iter().chain(self.paths.iter().enumerate().map(unfinished))
    }

    fn duration_cost(&self, frames: usize) -> f64 {
        let (frames, [shortest, longest]) = (frames.max(1) as f64, self.usual_frames);
        DURATION_WEIGHT * shortest * (frames / frames.clamp(shortest, longest)).ln().powi(2)
    }

    /// What decides between two paths at `node`. At the end of a slow action, one that has only just
    /// begun must not push out one that could finish.
    fn worth(&self, path: &Path, node: usize, frame: usize) -> f64 {
        let is_due = self.is_slow && node + 1 == self.paths.len();
        path.score - if is_due { self.duration_cost(frame + 1 - path.start) } else { 0.0 }
    }
}
