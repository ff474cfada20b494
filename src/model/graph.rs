use burn::module::Param;
use burn::prelude::*;

use super::Init;
use super::conv::{Activation, Conv, product};
use super::cpu::{self, Tap};
use crate::skeleton::{BODY_JOINTS, PARENTS};

/// A joint hears from itself, from its parent (inwards) and from its children (outwards).
pub(super) const PARTITIONS: usize = 3;

/// ST-GCN's spatial convolution: the sum over partitions `p` of `(A_p * M_p) x W_p`.
#[derive(Module, Debug)]
pub struct GraphConv {
    /// The learned `M`, laid out as [`adjacency`].
    importance: Param<Tensor<2>>,
    mix: Conv,
}

impl GraphConv {
    pub fn new(inputs: usize, outputs: usize, activation: Activation, init: &mut Init) -> Self {
        let importance = init.constant([BODY_JOINTS * PARTITIONS, BODY_JOINTS], 1.0);
        Self { importance, mix: Conv::pointwise(PARTITIONS * inputs, outputs, activation, init) }
    }

    /// `[frames * joints, inputs]` to `[frames * joints, outputs]`.
    pub fn forward(&self, x: Tensor<2>) -> Tensor<2> {
        let weights = Tensor::<2>::from_data(adjacency(), &x.device()) * self.importance.val();
        let form = if cpu::holds(&x) { along_edges } else { plain };
        form(x, weights, &self.mix)
    }
}

fn plain(x: Tensor<2>, weights: Tensor<2>, mix: &Conv) -> Tensor<2> {
    let [rows, inputs] = x.dims();
    let frames = rows / BODY_JOINTS;
    let by_channel =
        x.reshape([frames, BODY_JOINTS, inputs]).transpose().reshape([frames * inputs, BODY_JOINTS]);
    let heard = product(by_channel, weights.transpose()).reshape([frames, inputs, BODY_JOINTS * PARTITIONS]);
    mix.forward(heard.transpose().reshape([rows, PARTITIONS * inputs]))
}

/// Only one entry in twenty of `weights` is an edge. Each edge becomes a tap: its partition's matrix, scaled.
fn along_edges(x: Tensor<2>, weights: Tensor<2>, mix: &Conv) -> Tensor<2> {
    let ([rows, inputs], [_, outputs]) = (x.dims(), mix.bias.dims());
    let for_each_edge = |matrix: Tensor<2>, row_of: fn((usize, usize)) -> usize| {
        let rows: Vec<i32> = edges().map(|edge| row_of(edge) as i32).collect();
        matrix.select(0, Tensor::from_data(rows.as_slice(), &x.device()))
    };
    let matrices =
        for_each_edge(mix.weight.val().reshape([PARTITIONS, inputs * outputs]), |(row, _)| row % PARTITIONS)
            * for_each_edge(weights.reshape([-1, 1]), |(row, column)| row * BODY_JOINTS + column);
    let taps =
        edges().map(|(row, speaker)| Tap { ahead: 0, from_place: speaker, to_place: row / PARTITIONS });
    let by_frame = x.reshape([rows / BODY_JOINTS, BODY_JOINTS * inputs]);
    cpu::conv(
        by_frame,
        matrices.reshape([-1, outputs as i32]),
        mix.bias.val(),
        taps.collect(),
        mix.activation,
    )
    .reshape([rows, outputs])
}

/// `(listener * PARTITIONS + partition, speaker)`, by listener and then by speaker.
fn edges() -> impl Iterator<Item = (usize, usize)> {
    let pairs =
        (0..BODY_JOINTS).flat_map(|listener| (0..BODY_JOINTS).map(move |speaker| (listener, speaker)));
    pairs.filter_map(|(listener, speaker)| {
        let kin = [listener == speaker, PARENTS[listener] == speaker, PARENTS[speaker] == listener];
        Some((listener * PARTITIONS + kin.iter().position(|is| *is)?, speaker))
    })
}

/// The [`edges`] as a matrix. Each listener's weights sum to 1.
pub(super) fn adjacency() -> [[f32; BODY_JOINTS]; BODY_JOINTS * PARTITIONS] {
    let mut rows = [[0.0; BODY_JOINTS]; BODY_JOINTS * PARTITIONS];
    edges().for_each(|(row, column)| rows[row][column] = 1.0);
    for listener in rows.chunks_mut(PARTITIONS).map(<[_]>::as_flattened_mut) {
        let degree: f32 = listener.iter().sum();
        listener.iter_mut().for_each(|weight| *weight /= degree);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::Joint::*;

    #[test]
    fn an_elbow_hears_itself_its_shoulder_and_its_wrist() {
        let rows = adjacency();
        for (partition, speaker) in [ElbowLeft, ShoulderLeft, WristLeft].into_iter().enumerate() {
            let mut expected = [0.0; BODY_JOINTS];
            expected[speaker as usize] = 1.0 / 3.0;
            assert_eq!(rows[ElbowLeft as usize * PARTITIONS + partition], expected);
        }
    }

    #[test]
    fn the_cpu_kernel_matches_the_plain_form() {
        let run = |form: fn(_, _, &Conv) -> _, [x, importance, weight, bias]: [Tensor<2>; 4]| {
            let [weight, bias] = [weight, bias].map(Param::from_tensor);
            let weights = Tensor::<2>::from_data(adjacency(), &x.device()) * importance;
            form(x, weights, &Conv { weight, bias, activation: Activation::Relu })
        };
        cpu::assert_same(
            [[3 * BODY_JOINTS, 5], [BODY_JOINTS * PARTITIONS, BODY_JOINTS], [PARTITIONS * 5, 7], [1, 7]],
            [&|inputs| run(along_edges, inputs), &|inputs| run(plain, inputs)],
        );
    }
}
