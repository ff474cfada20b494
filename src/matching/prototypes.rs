//! A few typical embeddings for each state: all that a model keeps of its examples.

use crate::decode::States;
use crate::model::{Matrix, View, add_product};

const FOR_AN_ACTION: usize = 2;
/// Background and other movement come in many more forms.
const FOR_THE_REST: usize = 12;
const CLUSTERING_ROUNDS: usize = 6;

#[derive(Clone)]
pub struct Prototypes {
    /// How many rows each state has, one state after another.
    pub counts: Vec<usize>,
    /// Each row has a length of 1.
    pub matrix: Matrix,
}

/// A state's prototype that is most like one frame.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub row: usize,
    /// The cosine between the two; -1 if the state has none.
    pub likeness: f32,
}

impl Prototypes {
    /// `embeddings` has a row for each frame, and `shown` the state that it shows.
    pub fn fit(embeddings: &[f32], shown: &[usize], states: States) -> Self {
        let width = embeddings.len() / shown.len();
        let mut by_state = vec![Vec::new(); states.count()];
        embeddings.chunks(width).zip(shown).for_each(|(row, state)| by_state[*state].extend(row));
        let centres = |(state, rows): (usize, &Vec<f32>)| {
            let most = if states.taught().contains(&state) { FOR_AN_ACTION } else { FOR_THE_REST };
            Self::cluster(rows, width, most).matrix.values
        };
        let centres: Vec<Vec<f32>> = by_state.iter().enumerate().map(centres).collect();
        Self::new(centres.iter().map(|rows| rows.len() / width).collect(), centres.concat(), width)
    }

    fn new(counts: Vec<usize>, values: Vec<f32>, width: usize) -> Self {
        Self { counts, matrix: Matrix { shape: vec![values.len() / width, width], values } }
    }

    /// Spherical k-means, as one state's prototypes.
    fn cluster(rows: &[f32], width: usize, most: usize) -> Self {
        let frames = rows.len() / width;
        let count = most.min(frames);
        let seeds = (0..count).flat_map(|seed| &rows[seed * frames / count * width..][..width]);
        let mut centres = Self::new(vec![count], seeds.copied().collect(), width);
        for _ in 0..CLUSTERING_ROUNDS.min(frames) {
            let nearest = centres.nearest(rows);
            centres.pull(rows, nearest.iter().map(|nearest| (nearest.row, 1.0)), 0.01);
        }
        centres
    }

    /// `[frames, states]`
    pub(super) fn nearest(&self, embeddings: &[f32]) -> Vec<Nearest> {
        let (rows, width) = (self.matrix.shape[0], self.matrix.shape[1]);
        let mut cosines = vec![0.0; embeddings.len() / width * rows];
        let ours = View::new(&self.matrix.values, width).transposed();
        add_product(&mut cosines, View::new(embeddings, width), ours);
        let mut found = Vec::with_capacity(embeddings.len() / width * self.counts.len());
        for frame in cosines.chunks(rows) {
            let mut all = frame.iter().enumerate().map(|(row, cosine)| Nearest { row, likeness: *cosine });
            let nearer = |a: Nearest, b: Nearest| if b.likeness > a.likeness { b } else { a };
            let none = Nearest { row: 0, likeness: -1.0 };
            found.extend(self.counts.iter().map(|count| all.by_ref().take(*count).fold(none, nearer)));
        }
        found
    }

    /// Each frame draws the row that `pulls` names towards itself, with that weight. A row resists as
    /// much as `inertia` frames.
    pub(super) fn pull(
        &mut self,
        embeddings: &[f32],
        pulls: impl Iterator<Item = (usize, f32)>,
        inertia: f32,
    ) {
        let (width, values) = (self.matrix.shape[1], &mut self.matrix.values);
        for (frame, (row, weight)) in embeddings.chunks(width).zip(pulls) {
            let share = weight / inertia;
            values[row * width..].iter_mut().zip(frame).for_each(|(own, theirs)| *own += share * theirs);
        }
        for row in values.chunks_mut(width) {
            let length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
            row.iter_mut().for_each(|value| *value /= length);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_state_gets_a_prototype_and_an_unseen_state_none() {
        let frames = [[1.0, 0.0], [0.8, 0.6], [0.8, -0.6], [-1.0, 0.0], [-1.0, 0.0], [0.0, 1.0]];
        let states = States { classes: 2, phases: 1, has_other: false };
        let prototypes = Prototypes::fit(frames.as_flattened(), &[1, 1, 1, 1, 1, 2], states);
        assert_eq!(prototypes.counts, [0, 2, 1]);
        let found = prototypes.nearest(&[0.6, 0.8, -0.8, 0.6]);
        for (nearest, likeness) in found.iter().zip([-1.0, 0.6, 0.8, -1.0, 0.8, 0.6]) {
            assert!((nearest.likeness - likeness).abs() < 1e-5);
        }
    }
}
