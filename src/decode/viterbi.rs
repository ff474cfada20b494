//! Finds the likeliest run of whole actions, a frame at a time.

use super::chain::{Chain, Frame, SWITCH_COST};
use super::path::Path;
use super::{Run, States};

const OTHER_SECONDS: [f64; 2] = [1.0, 4.0];

pub struct Search {
    states: States,
    /// One for each class, and last for other movement.
    chains: Vec<Chain>,
    /// Of going on from each chain to each.
    costs: Vec<Vec<f64>>,
    /// Background before any action.
    opening: Path,
    highest_cost: f64,
    rate: f64,
    frames: usize,
}

impl Search {
    /// `order_costs` is by the class before and the class after; empty for none.
    pub fn new(states: States, durations: &[[f64; 2]], order_costs: &[Vec<f64>], rate: f64) -> Self {
        let durations = durations.iter().copied().chain(states.other().map(|_| OTHER_SECONDS));
        let chain = |(class, seconds)| Chain::new(states, class, seconds, rate).already_begun();
        let chains: Vec<Chain> = durations.enumerate().map(chain).collect();
        let cost = |before: usize, after: usize| {
            (SWITCH_COST + order_costs.get(before).and_then(|costs| costs.get(after)).unwrap_or(&0.0)) * rate
        };
        let all = 0..chains.len();
        let costs: Vec<Vec<f64>> =
            all.clone().map(|before| all.clone().map(|after| cost(before, after)).collect()).collect();
        let highest_cost = costs.iter().flatten().copied().fold(0.0, f64::max);
        Self { states, chains, costs, opening: Path::new(0.0), highest_cost, rate, frames: 0 }
    }

    /// Takes the next frame's log-probability of each state.
    pub fn push(&mut self, logs: &[f32]) {
        let frame = Frame::new(self.frames, logs, self.states);
        self.chains.iter_mut().for_each(|chain| chain.end_before(self.frames));
        let opened = self.opening.cut(None, self.frames, 0.0);
        let rivals = self.rivals();
        frame.add_as_background(&mut self.opening);
        for (next, chain) in self.chains.iter_mut().enumerate() {
            let entries = rivals.iter().map(|(before, path)| (path, self.costs[*before][next]));
            let better = |best: (_, _), next: (_, _)| if net(next) > net(best) { next } else { best };
            let (entry, cost) = entries.fold((&opened, SWITCH_COST * self.rate), better);
            chain.advance(entry, cost, &frame);
        }
        self.frames += 1;
    }

    /// The pauses that an action could follow now, by chain. Most are too far behind to make up for any order,
    /// which spares comparing every pair.
    fn rivals(&self) -> Vec<(usize, Path)> {
        let best = self.chains.iter().fold(self.opening.score, |best, chain| best.max(chain.pause.score));
        let pauses = self.chains.iter().map(|chain| &chain.pause).enumerate();
        let near = pauses.filter(|(_, pause)| pause.score + self.highest_cost >= best);
        near.map(|(chain, pause)| (chain, pause.cut(None, self.frames, 0.0))).collect()
    }

    /// Runs that cover every frame pushed.
    pub fn finish(self) -> Vec<Run> {
        let endings = self.chains.iter().flat_map(|chain| chain.endings(self.frames));
        Path::best_runs([self.opening.cut(None, self.frames, 0.0)].into_iter().chain(endings))
            .unwrap_or_default()
    }
}

fn net((path, cost): (&Path, f64)) -> f64 {
    path.score - cost
}
