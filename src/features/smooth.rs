use std::ops::Range;

type Columns<const N: usize> = nalgebra::SMatrix<f32, 3, N>;

/// So many sums are kept in registers at a time.
const TILE: usize = 24;

/// A Gaussian-weighted mean over neighbouring frames.
pub struct Gaussian {
    /// By distance from the frame.
    weights: Vec<f32>,
}

impl Gaussian {
    pub fn new(deviation_in_frames: f64) -> Self {
        let weight = |distance: usize| (-0.5 * (distance as f64 / deviation_in_frames).powi(2)).exp() as f32;
        Self { weights: (0..=(2.5 * deviation_in_frames) as usize).map(weight).collect() }
    }

    /// Frames farther away than this have no effect.
    pub fn reach(&self) -> usize {
        self.weights.len() - 1
    }

    /// The mean around each of `frames`. Near the ends of `values`, it is over the frames that there are.
    pub fn around<const N: usize>(&self, values: &[Columns<N>], frames: Range<usize>) -> Vec<Columns<N>> {
        let sums = self.sums(values.iter().map(Columns::as_slice), 3 * N, frames.clone());
        let totals = self.sums(values.iter().map(|_| &[1.0][..]), 1, frames);
        sums.chunks(3 * N).zip(totals).map(|(sum, total)| Columns::from_column_slice(sum) / total).collect()
    }

    /// Weighted sums of `rows`, with zeros past their ends.
    fn sums<'a>(
        &self,
        rows: impl Iterator<Item = &'a [f32]>,
        width: usize,
        frames: Range<usize>,
    ) -> Vec<f32> {
        let (margin, wanted) = (self.reach() * width, frames.len() * width);
        let mut padded = vec![0.0; margin];
        rows.for_each(|row| padded.extend_from_slice(row));
        padded.resize(padded.len() + margin + TILE, 0.0);
        let tile = |at: usize| padded[at..].first_chunk::<TILE>().expect("the padding is a tile longer");
        let sum_at = |at: usize| {
            let mut sum = *tile(at);
            for (distance, weight) in self.weights.iter().enumerate().skip(1) {
                let (before, after) = (tile(at - distance * width), tile(at + distance * width));
                (0..TILE).for_each(|lane| sum[lane] += weight * (before[lane] + after[lane]));
            }
            sum
        };
        let starts = (0..wanted).step_by(TILE).map(|at| margin + frames.start * width + at);
        let mut sums = starts.map(sum_at).collect::<Vec<_>>().into_flattened();
        sums.truncate(wanted);
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_value_spreads_as_a_bell_that_the_ends_cut_off() {
        let mut values = [Columns::<1>::zeros(); 40];
        (values[0].x, values[20].z) = (1.0, 1.0);
        let (means, [near, far]) =
            (Gaussian::new(1.0).around(&values, 0..30), [(-0.5f32).exp(), (-2.0f32).exp()]);
        assert!((means[0].x - 1.0 / (1.0 + near + far)).abs() < 1e-6);
        for (mean, weight) in means[17..].iter().zip([0.0, far, near, 1.0, near, far, 0.0]) {
            assert!((mean.z - weight / (1.0 + 2.0 * near + 2.0 * far)).abs() < 1e-6);
        }
    }
}
