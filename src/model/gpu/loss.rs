//! All the terms of one stage's loss, and their gradient, in one launch after CTC's.

use burn::backend::{Cube, TensorMetadata};
use burn_cubecl::cubecl;
use burn_cubecl::cubecl::prelude::*;
use burn_cubecl::tensor::CubeTensor;

use super::ctc::{Alignment, align};
use super::{buffer, empty_beside, one_unit_each, values};
use crate::model::loss::{LossWeights, SMOOTHING_LIMIT, Targets};
use crate::model::operation::{Operation, run};

pub fn stage_loss(logs: burn::Tensor<2>, targets: &Targets, weights: LossWeights) -> burn::Tensor<1> {
    let loss = StageLoss {
        shares: [&targets.shares, &targets.pair_shares].map(values),
        transcripts: targets.transcripts.0.clone(),
        weights,
        gradient: None,
    };
    run(loss, [logs], values).reshape([1])
}

#[derive(Debug)]
struct StageLoss {
    /// Of frames, and of pairs.
    shares: [CubeTensor; 2],
    transcripts: Vec<(usize, Vec<usize>)>,
    weights: LossWeights,
    gradient: Option<burn::Tensor<2>>,
}

impl Operation<Cube, 1> for StageLoss {
    fn forward(&mut self, [logs]: &[CubeTensor; 1]) -> CubeTensor {
        let (shape, LossWeights { smoothing, ctc }) = (logs.shape().dims(), self.weights);
        let (alignment, (count, units)) =
            (align(logs, shape, &self.transcripts), one_unit_each(shape[0] * shape[1]));
        let results = [(); 2].map(|()| empty_beside(logs, shape));
        let ([shares, pair_shares], [terms, slopes]) =
            (self.shares.each_ref().map(buffer), results.each_ref().map(buffer));
        weigh::launch(
            &logs.client,
            count,
            units,
            alignment,
            shares,
            pair_shares,
            terms,
            slopes,
            smoothing,
            ctc,
        );
        let [terms, slopes] = results.map(burn::Tensor::<2>::from_primitive::<Cube>);
        self.gradient = Some(slopes);
        values(&terms.reshape([1, -1]).sum_dim(1))
    }

    fn backward(
        &self,
        _: &[CubeTensor; 1],
        _: &CubeTensor,
        for_loss: CubeTensor,
        _: bool,
    ) -> [Option<CubeTensor>; 1] {
        let for_loss = burn::Tensor::<2>::from_primitive::<Cube>(for_loss);
        [self.gradient.clone().map(|gradient| values(&(gradient * for_loss)))]
    }
}

/// What each log-probability adds to the loss, and the loss's slope there. With its numbers, it has all eight of the
/// buffers that WebGPU promises.
#[cube(launch)]
fn weigh(
    alignment: &Alignment,
    shares: &[f32],
    pair_shares: &[f32],
    terms: &mut [f32],
    slopes: &mut [f32],
    smoothing: f32,
    ctc: f32,
) {
    let (at, windows, states) = (ABSOLUTE_POS, alignment.windows, alignment.states);
    let (row, ctc_share) = (at / states, ctc / f32::cast_from(windows));
    if row < alignment.rows {
        let mut term = -shares[at] * alignment.logs[at];
        let mut slope = -shares[at] - ctc_share * alignment.occupancy(row, at % states);
        if at < windows {
            term += ctc_share * alignment.loss(at);
        }
        if row >= windows {
            let jump = alignment.logs[at] - alignment.logs[at - windows * states];
            let (size, share) = (jump.abs().min(SMOOTHING_LIMIT), smoothing * pair_shares[row - windows]);
            term += share * size * size;
            slope += select(jump.abs() > SMOOTHING_LIMIT, 0.0f32, 2.0 * share * jump);
        }
        terms[at] = term;
        slopes[at] = slope;
    }
}
