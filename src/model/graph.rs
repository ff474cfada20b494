use burn::module::Param;
use burn::prelude::*;

use super::conv::{Activation, Conv};
use super::{Init, cpu};
use crate::skeleton::{BODY_JOINTS, PARENTS, bones};

/// A joint hears from itself, from its parent (inwards) and from its children (outwards).
const PARTITIONS: usize = 3;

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
        let [rows, inputs] = x.dims();
        let weights = Tensor::<2>::from_data(adjacency(), &x.device()) * self.importance.val();
        let heard =
            if cpu::holds(&x) { cpu::along_edges(x, weights, edges().collect()) } else { plain(x, weights) };
        self.mix.forward(heard.reshape([rows, PARTITIONS * inputs]))
    }
}

fn plain(x: Tensor<2>, weights: Tensor<2>) -> Tensor<2> {
    let [rows, channels] = x.dims();
    weights.unsqueeze::<3>().matmul(x.reshape([rows / BODY_JOINTS, BODY_JOINTS, channels])).flatten(0, 1)
}

/// `(listener * PARTITIONS + partition, speaker)`
fn edges() -> impl Iterator<Item = (usize, usize)> {
    let between =
        |child: usize| [(child * PARTITIONS + 1, PARENTS[child]), (PARENTS[child] * PARTITIONS + 2, child)];
    (0..BODY_JOINTS).map(|joint| (joint * PARTITIONS, joint)).chain(bones().flat_map(between))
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
        let weights =
            |importance: Tensor<2>| Tensor::<2>::from_data(adjacency(), &importance.device()) * importance;
        cpu::assert_same(
            [[3 * BODY_JOINTS, 5], [BODY_JOINTS * PARTITIONS, BODY_JOINTS]],
            [&|[x, m]| cpu::along_edges(x, weights(m), edges().collect()), &|[x, m]| plain(x, weights(m))],
        );
    }
}
