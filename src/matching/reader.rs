//! Runs a model's networks over motion of any length, a block at a time.

use std::ops::Range;

use burn::prelude::*;
use burn::tensor::TensorReadError;

use crate::model::{Base, Card, MsGcn, Pass, read_back, unit_rows};
use crate::skeleton::Pose;

/// About two minutes: enough of one person to adapt to, and too little for a mistake to spread far.
const LONGEST_BLOCK: usize = 2048;

pub struct Reader {
    pub card: Card,
    pub network: MsGcn,
    /// With the weight of its features.
    pub base: Option<(Base, f32)>,
    /// Frames farther away than this have no effect on what the networks make of a frame.
    pub reach: usize,
    pub device: Device,
}

/// Stretches of nearly equal length that cover `frames`.
pub fn blocks(frames: usize) -> impl Iterator<Item = Range<usize>> {
    let length = frames.div_ceil(frames.div_ceil(LONGEST_BLOCK).max(1)).max(1);
    (0..frames).step_by(length).map(move |start| start..frames.min(start + length))
}

/// What is read of a frame is the same, whichever block it is read in.
impl Reader {
    /// The network's log-probability of each state, a row for each frame.
    pub async fn logs(&self, poses: &[Pose], block: Range<usize>) -> Result<Vec<f32>, TensorReadError> {
        let (features, kept) = self.features(poses, block);
        self.logs_of(features, kept).await
    }

    /// The same for the rows `kept` of `features`.
    pub async fn logs_of(&self, features: Vec<f32>, kept: Range<usize>) -> Result<Vec<f32>, TensorReadError> {
        // The mean is steadier than the last stage, which never met a new person's mistakes in training.
        let stages = self.network.forward(self.tensor(features), &mut Pass::inference());
        let share = 1.0 / stages.len() as f32;
        let sum = stages.into_iter().reduce(|sum, stage| sum + stage).expect("a network has a stage");
        read_back((sum * share).slice(kept)).await
    }

    /// The networks' last features side by side, a row of length 1 for each frame.
    pub async fn embeddings(&self, poses: &[Pose], block: Range<usize>) -> Result<Vec<f32>, TensorReadError> {
        let (features, kept) = self.features(poses, block);
        let (features, pass) = (self.tensor(features), &mut Pass::inference());
        let own = unit_rows(self.network.embed(features.clone(), pass));
        let general = self.base.as_ref().map(|(base, weight)| base.embed(features, pass) * *weight);
        read_back(unit_rows(Tensor::cat([own].into_iter().chain(general).collect(), 1)).slice(kept)).await
    }

    /// Which of `frames` have a say in `block`.
    pub fn seen_from(&self, block: &Range<usize>, frames: usize) -> Range<usize> {
        block.start.saturating_sub(self.reach)..frames.min(block.end + self.reach)
    }

    /// Those of the frames seen from `block`, and its own rows among them.
    fn features(&self, poses: &[Pose], block: Range<usize>) -> (Vec<f32>, Range<usize>) {
        let (card, seen) = (&self.card, self.seen_from(&block, poses.len()));
        let kept = block.start - seen.start..block.end - seen.start;
        (card.features.extract(poses, seen, card.dims, card.rate), kept)
    }

    fn tensor(&self, features: Vec<f32>) -> Tensor<2> {
        let width = self.card.features.per_frame();
        let shape = [features.len() / width, width];
        Tensor::from_data(TensorData::new(features, shape), &self.device)
    }
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;

    use super::*;
    use crate::model::Init;
    use crate::protocol::{Preset, TrainOptions};
    use crate::synth::{Library, demo};
    use crate::train::Recipe;

    #[test]
    fn blocks_give_the_same_result_as_one_piece() {
        let (device, library) =
            (Device::flex(), Library::cut(&[demo::recordings().remove(0).1], 15.0).unwrap());
        let (card, init) =
            (Recipe::of(Preset::Small).card(&library, TrainOptions::default()), &mut Init::new(0, &device));
        let (network, base) =
            (MsGcn::new(&card, init), Some((Base::new(Base::SHAPE, card.features, init), 1.0)));
        let (reader, poses) = (
            Reader { reach: card.architecture.reach(), card, network, base, device },
            &library.stretches[0].poses,
        );
        let read = |block: Range<usize>| {
            [block_on(reader.logs(poses, block.clone())), block_on(reader.embeddings(poses, block))]
                .map(Result::unwrap)
        };
        for (whole, part) in read(0..poses.len()).iter().zip(read(250..287)) {
            let same_frames = &whole[250 * part.len() / 37..];
            assert!(part.iter().zip(same_frames).all(|(a, b)| (a - b).abs() < 1e-5));
        }
    }

    #[test]
    fn blocks_are_even_and_cover_everything() {
        assert_eq!(blocks(0).count(), 0);
        assert!(blocks(2048).eq(std::iter::once(0..2048)));
        assert!(blocks(2049).eq([0..1025, 1025..2049]));
    }
}
