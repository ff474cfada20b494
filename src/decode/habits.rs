//! What the examples say about how long actions last and which follows which.

use serde::{Deserialize, Serialize};

use crate::synth::Library;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// For each class, how long its shortest and its longest example last, in seconds.
    pub durations: Vec<[f64; 2]>,
    /// `[before, after, count]`, sorted: how often one class was the next action after another.
    pub successions: Vec<[usize; 3]>,
}

impl Habits {
    pub fn of(library: &Library) -> Self {
        let mut pairs: Vec<[usize; 2]> = library.successions().collect();
        pairs.sort_unstable();
        let successions =
            pairs.chunk_by(|a, b| a == b).map(|same| [same[0][0], same[0][1], same.len()]).collect();
        Self {
            durations: (0..library.classes.len()).map(|class| library.duration_range(class)).collect(),
            successions,
        }
    }

    pub fn fits(&self, classes: usize) -> bool {
        let is_span = |[shortest, longest]: &[f64; 2]| 0.0 < *shortest && shortest <= longest;
        let is_pair = |[before, after, count]: &[usize; 3]| {
            *before.max(after) < classes && (1..1 << 24).contains(count)
        };
        self.durations.len() == classes
            && self.durations.iter().all(is_span)
            && self.successions.iter().all(is_pair)
            && self.successions.is_sorted_by(|a, b| a[..2] < b[..2])
    }

    /// By the class before and the class after: how much less likely that is than the usual next, in nats.
    pub(super) fn order_costs(&self) -> Vec<Vec<f64>> {
        let (classes, trust) = (self.durations.len(), self.trust_in_order());
        let mut chances = vec![vec![(1.0 - trust) / classes as f64; classes]; classes];
        for ([before, after, count], followers) in self.with_followers() {
            chances[before][after] += trust * count as f64 / followers;
        }
        let costs = |chances: &Vec<f64>| {
            let likeliest = chances.iter().copied().fold(0.0, f64::max);
            chances.iter().map(|chance| (likeliest / chance).ln()).collect()
        };
        chances.iter().map(costs).collect()
    }

    /// Each succession, with how often anything followed its first class.
    fn with_followers(&self) -> impl Iterator<Item = ([usize; 3], f64)> {
        self.successions.chunk_by(|a, b| a[0] == b[0]).flat_map(|pairs| {
            let followers = pairs.iter().map(|pair| pair[2] as f64).sum();
            pairs.iter().map(move |pair| (*pair, followers))
        })
    }

    /// From 0 to below 1: how much better than chance each succession is foretold by the others.
    fn trust_in_order(&self) -> f64 {
        let chance = 1.0 / self.durations.len() as f64;
        // Two imagined misses: an order seen once or twice may be a coincidence.
        let (mut foretold, mut tried) = (0.0, 2.0);
        for ([.., count], followers) in self.with_followers() {
            let (count, others) = (count as f64, followers - 1.0);
            if others > 0.0 {
                foretold += count * ((count - 1.0) / others - chance);
                tried += count * (1.0 - chance);
            }
        }
        (foretold / tried).clamp(0.0, 0.9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trust(successions: &[[usize; 3]]) -> f64 {
        Habits { durations: vec![[1.0; 2]; 4], successions: successions.to_vec() }.trust_in_order()
    }

    #[test]
    fn order_is_trusted_only_as_far_as_it_repeats() {
        assert_eq!(trust(&[[0, 1, 1], [1, 2, 1], [2, 3, 1]]), 0.0);
        assert_eq!(trust(&[[0, 1, 1], [0, 2, 1], [1, 2, 1], [1, 3, 1]]), 0.0);
        assert_eq!(trust(&[[0, 1, 2], [1, 2, 2], [2, 3, 2]]), 4.5 / 6.5);
    }
}
