//! The base model: a first stage that learned from other people's motion. See `models/README.md`.

use burn::prelude::*;

use super::encoder::Encoder;
use super::residual::Residual;
use super::{BaseShape, EncoderShape, Init, Pass, StageShape, Tensors, shipped, tensor_file};
use crate::features::FeatureSet;

#[derive(Module, Debug)]
pub struct Base {
    encoder: Encoder,
    layers: Vec<Residual>,
}

impl Base {
    /// Of the one that is shipped.
    pub const SHAPE: BaseShape = BaseShape {
        encoder: EncoderShape::MixOnce { joint_channels: 16 },
        stage: StageShape { channels: 64, layers: 5 },
    };

    pub fn new(BaseShape { encoder, stage }: BaseShape, features: FeatureSet, init: &mut Init) -> Self {
        Self {
            encoder: Encoder::new(encoder, features.per_joint(), stage.channels, init),
            layers: Residual::stack(stage, init),
        }
    }

    /// None if the page could not download it.
    pub async fn shipped_tensors() -> Option<Tensors> {
        tensor_file::read(&shipped::base_model().await?).ok()
    }

    /// `[frames, features]` to `[frames, channels]`, each row at a length of 1.
    pub fn embed(&self, features: Tensor<2>, pass: &mut Pass) -> Tensor<2> {
        let x = self.encoder.forward(features, pass);
        unit_rows(self.layers.iter().fold(x, |x, layer| layer.forward(x, pass)))
    }
}

pub fn unit_rows(x: Tensor<2>) -> Tensor<2> {
    x.clone() / (x.square().sum_dim(1) + 1e-6).sqrt()
}
