//! The graph half of MS-GCN: from every joint's features to one vector per frame.

use burn::prelude::*;

use super::batch_norm::BatchNorm;
use super::conv::{Activation, Conv};
use super::graph::GraphConv;
use super::{EncoderShape, Init, Pass};
use crate::skeleton::BODY_JOINTS;

#[derive(Module, Debug)]
pub enum Encoder {
    StGcn(StGcn),
    MixOnce(MixOnce),
}

#[derive(Module, Debug)]
pub struct StGcn {
    norm: BatchNorm,
    embed: Conv,
    blocks: Vec<StGcnBlock>,
}

#[derive(Module, Debug)]
struct StGcnBlock {
    graph: GraphConv,
    graph_norm: BatchNorm,
    dilated: Conv,
    dilated_norm: BatchNorm,
    dilation: usize,
}

#[derive(Module, Debug)]
pub struct MixOnce {
    graph: GraphConv,
    flatten: Conv,
}

impl Encoder {
    pub fn new(shape: EncoderShape, per_joint: usize, channels: usize, init: &mut Init) -> Self {
        match shape {
            EncoderShape::StGcn { blocks } => Encoder::StGcn(StGcn {
                norm: BatchNorm::new(BODY_JOINTS * per_joint, init),
                embed: Conv::pointwise(per_joint, channels, Activation::None, init),
                blocks: (0..blocks).map(|block| StGcnBlock::new(channels, 1 << block, init)).collect(),
            }),
            EncoderShape::MixOnce { joint_channels } => Encoder::MixOnce(MixOnce {
                graph: GraphConv::new(per_joint, joint_channels, Activation::Relu, init),
                flatten: Conv::pointwise(BODY_JOINTS * joint_channels, channels, Activation::None, init),
            }),
        }
    }

    /// `[frames, joints * per_joint]` to `[frames, channels]`.
    pub fn forward(&self, x: Tensor<2>, pass: &mut Pass) -> Tensor<2> {
        let [frames, features] = x.dims();
        let by_joint = [frames * BODY_JOINTS, features / BODY_JOINTS];
        match self {
            Encoder::StGcn(StGcn { norm, embed, blocks }) => {
                let embedded = embed.forward(norm.forward(x, Activation::None, pass).reshape(by_joint));
                let x = blocks.iter().fold(embedded, |x, block| block.forward(x, pass));
                let [_, channels] = x.dims();
                x.reshape([frames, BODY_JOINTS, channels]).mean_dim(1).reshape([frames, channels])
            }
            Encoder::MixOnce(MixOnce { graph, flatten }) => {
                let mixed = graph.forward(x.reshape(by_joint));
                let [_, joint_channels] = mixed.dims();
                flatten.forward(mixed.reshape([frames, BODY_JOINTS * joint_channels]))
            }
        }
    }
}

impl StGcnBlock {
    fn new(channels: usize, dilation: usize, init: &mut Init) -> Self {
        Self {
            graph: GraphConv::new(channels, channels, Activation::None, init),
            graph_norm: BatchNorm::new(channels, init),
            dilated: Conv::temporal(channels, Activation::None, init),
            dilated_norm: BatchNorm::new(channels, init),
            dilation,
        }
    }

    /// `[frames * joints, channels]` to the same.
    fn forward(&self, x: Tensor<2>, pass: &Pass) -> Tensor<2> {
        let spatial = self.graph_norm.forward(self.graph.forward(x.clone()), Activation::Relu, pass);
        let shift = self.dilation * pass.windows * BODY_JOINTS;
        let temporal = self.dilated.forward_dilated(pass.without_padding(spatial), shift);
        x + self.dilated_norm.forward(temporal, Activation::Relu, pass)
    }
}
