use serde::{Deserialize, Serialize};

/// The sizes that make one MS-GCN differ from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Architecture {
    pub encoder: EncoderShape,
    /// The temporal layers between the encoder and the first prediction.
    pub first_stage: StageShape,
    pub refinement: StageShape,
    pub refinements: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "kind")]
pub enum EncoderShape {
    /// The paper's: every block works on every joint, which is nearly all of its cost.
    StGcn { blocks: usize },
    /// One graph convolution, whose joints are then flattened.
    MixOnce { joint_channels: usize },
}

impl EncoderShape {
    /// The same kind of encoder, with at most `depth` blocks.
    pub fn with_depth(self, depth: usize) -> Self {
        match self {
            Self::StGcn { blocks } => Self::StGcn { blocks: blocks.min(depth) },
            Self::MixOnce { .. } => self,
        }
    }
}

/// Layer `i` has dilation `2^i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StageShape {
    pub channels: usize,
    pub layers: usize,
}

impl Architecture {
    /// Frames farther away than this have no effect on a frame's output.
    pub fn reach(&self) -> usize {
        let reach = |layers: usize| (1 << layers) - 1;
        reach(self.graph_blocks())
            + reach(self.first_stage.layers)
            + self.refinements * reach(self.refinement.layers)
    }

    /// Whether a weights file that claims this may be built. The limits are well above both presets.
    pub(super) fn is_plausible(&self) -> bool {
        let joint_channels = match self.encoder {
            EncoderShape::StGcn { .. } => 1,
            EncoderShape::MixOnce { joint_channels } => joint_channels,
        };
        let widths = [joint_channels, self.first_stage.channels, self.refinement.channels];
        let depths = [self.graph_blocks(), self.first_stage.layers, self.refinement.layers, self.refinements];
        widths.iter().all(|width| (1..=256).contains(width)) && depths.iter().all(|depth| *depth <= 10)
    }

    fn graph_blocks(&self) -> usize {
        match self.encoder {
            EncoderShape::StGcn { blocks } => blocks,
            EncoderShape::MixOnce { .. } => 0,
        }
    }
}

/// An encoder and the temporal layers after it, with no prediction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BaseShape {
    pub encoder: EncoderShape,
    pub stage: StageShape,
}

impl From<BaseShape> for Architecture {
    fn from(BaseShape { encoder, stage }: BaseShape) -> Self {
        Self { encoder, first_stage: stage, refinement: stage, refinements: 0 }
    }
}
