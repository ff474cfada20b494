//! Uses the examples' order only for a recording that shows signs of keeping it.

use super::viterbi::Search;
use super::{Habits, Run, States};

/// Decoded with no regard to order, a recording that keeps the habit has at least this share of its
/// successions among the examples'. It is low because each mistake breaks two.
const LEAST_FAMILIAR_SHARE: f64 = 0.3;

pub struct Decoder<'a> {
    habits: &'a Habits,
    free: Search,
    /// None if the examples have no habit of order.
    ordered: Option<Search>,
}

impl<'a> Decoder<'a> {
    pub fn new(states: States, habits: &'a Habits, rate: f64) -> Self {
        let search = |order_costs: &[Vec<f64>]| Search::new(states, &habits.durations, order_costs, rate);
        let costs = habits.order_costs();
        let has_habit = costs.iter().flatten().any(|cost| *cost > 0.0);
        Self { habits, free: search(&[]), ordered: has_habit.then(|| search(&costs)) }
    }

    /// Takes the next frame's log-probability of each state.
    pub fn push(&mut self, logs: &[f32]) {
        self.ordered.iter_mut().chain([&mut self.free]).for_each(|search| search.push(logs));
    }

    /// Runs that cover every frame pushed.
    pub fn finish(self) -> Vec<Run> {
        let free = self.free.finish();
        let order: Vec<usize> = free.iter().filter_map(|run| run.class).collect();
        let is_familiar = |pair: &&[usize]| self.habits.successions.iter().any(|seen| seen[..2] == **pair);
        // The one added spares a recording of few actions from being judged on too little.
        let familiar = order.windows(2).filter(is_familiar).count() + 1;
        let keeps_habit = familiar as f64 >= LEAST_FAMILIAR_SHARE * order.len() as f64;
        self.ordered.filter(|_| keeps_habit).map_or(free, Search::finish)
    }
}

#[cfg(test)]
mod tests {
    use super::super::script::{STATES, frames, spelled};
    use super::*;

    fn decoded(script: &str, successions: Vec<[usize; 3]>) -> String {
        let habits = Habits { durations: vec![[1.0, 2.0]; 2], successions };
        let mut decoder = Decoder::new(STATES, &habits, 15.0);
        frames(script).for_each(|logs| decoder.push(&logs));
        spelled(&decoder.finish())
    }

    #[test]
    fn repetitions_come_apart_and_other_movement_is_background() {
        assert_eq!(decoded("..aaAAaaAAooOObbBB.", vec![]), ".2 a6 a10 .14 b18 .19 ");
    }

    #[test]
    fn a_flicker_does_not_split_an_action() {
        assert_eq!(decoded(".aabaAAA.", vec![]), ".1 a8 .9 ");
    }

    #[test]
    fn a_habit_of_order_settles_doubt_but_yields_to_evidence() {
        let (alternating, in_sets) = (vec![[0, 1, 5], [1, 0, 5]], vec![[0, 0, 5], [1, 1, 5]]);
        assert_eq!(decoded("aaAAxxXX", alternating), "a4 b8 ");
        assert_eq!(decoded("aaAAxxXX", in_sets.clone()), "a4 a8 ");
        assert_eq!(decoded("aaAAbbBB", in_sets), "a4 b8 ");
    }

    #[test]
    fn a_recording_in_another_order_is_decoded_without_the_habit() {
        let script = "aaAAbbBBaaAAbbBBaaAAbbBBxxXX";
        assert_eq!(decoded(script, vec![[0, 0, 5], [1, 1, 5]]), decoded(script, vec![]));
    }

    #[test]
    fn a_very_long_recording_does_not_overflow_the_stack() {
        assert_eq!(decoded(&"aaAA".repeat(30_000), vec![]).matches('a').count(), 30_000);
    }
}
