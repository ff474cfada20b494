//! Finds when each action happens, where their order is known.

use super::chain::{Chain, Frame};
use super::path::Path;
use super::{Habits, Run, States};

/// The shares of other movement's probability that go to each action, and to the pauses.
const OTHER_AS_ACTION: f32 = 0.2;
const OTHER_AS_PAUSE: f32 = 0.03;

pub struct Alignment {
    states: States,
    /// One for each action of the order.
    chains: Vec<Chain>,
    opening: Path,
    frames: usize,
}

impl Alignment {
    /// `order` has each action's class.
    pub fn new(states: States, habits: &Habits, order: &[usize], rate: f64) -> Self {
        let chain = |class: &usize| Chain::new(states, *class, habits.durations[*class], rate);
        Self { states, chains: order.iter().map(chain).collect(), opening: Path::new(0.0), frames: 0 }
    }

    /// Takes the next frame's log-probability of each state.
    pub fn push(&mut self, logs: &[f32]) {
        let logs = self.without_other(logs);
        let frame = Frame::new(self.frames, &logs, self.states);
        let mut entry = self.opening.cut(None, self.frames, 0.0);
        frame.add_as_background(&mut self.opening);
        for chain in &mut self.chains {
            chain.end_before(self.frames);
            let next_entry = chain.pause.cut(None, self.frames, 0.0);
            chain.advance(&std::mem::replace(&mut entry, next_entry), 0.0, &frame);
        }
        self.frames += 1;
    }

    /// What looks like none of the actions is more likely the expected one, done another way, than a pause.
    fn without_other(&self, logs: &[f32]) -> Vec<f32> {
        let Some(other) = self.states.other() else { return logs.to_vec() };
        let other = &logs[self.states.of_class(other)];
        let with = |log: f32, more: f32| (log.exp() + more).max(f32::MIN_POSITIVE).ln();
        let pause =
            with(logs[States::BACKGROUND], OTHER_AS_PAUSE * other.iter().map(|log| log.exp()).sum::<f32>());
        let phases = logs[1..].iter().zip(other.iter().cycle());
        [pause]
            .into_iter()
            .chain(phases.map(|(log, other)| with(*log, OTHER_AS_ACTION * other.exp())))
            .collect()
    }

    /// Runs that cover every frame pushed. None if they were too few to hold the actions.
    pub fn finish(self) -> Option<Vec<Run>> {
        Path::best_runs(self.chains.last()?.endings(self.frames))
    }
}

#[cfg(test)]
mod tests {
    use super::super::script::{STATES, frames, spelled};
    use super::*;

    fn aligned(script: &str, order: &[usize]) -> Option<String> {
        let habits = Habits { durations: vec![[1.0, 2.0]; 2], successions: vec![] };
        let mut alignment = Alignment::new(STATES, &habits, order, 15.0);
        frames(script).for_each(|logs| alignment.push(&logs));
        alignment.finish().map(|runs| spelled(&runs))
    }

    #[test]
    fn the_order_settles_doubt_and_overrules_the_scores() {
        assert_eq!(aligned(".xxXX.ooOO.xxXX.", &[1, 0]).unwrap(), ".1 b5 .11 a15 .16 ");
        assert_eq!(aligned(".aaAA.ooOO.", &[0, 1]).unwrap(), ".1 a5 .6 b10 .11 ");
        assert!(aligned(".aaAAaaAA.", &[0, 1]).unwrap().contains('b'));
    }

    #[test]
    fn more_actions_than_the_frames_can_hold_are_not_aligned() {
        assert_eq!(aligned("aaAA", &[0; 5]), None);
    }
}
