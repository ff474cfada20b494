//! A weights file, ready to score frames.

use std::ops::Range;

use burn::prelude::*;
use burn::tensor::TensorReadError;

use super::{Prototypes, Reader, blocks};
use crate::model::{
    Architecture, Base, BaseShape, Card, Init, Matching, Parameters, Tensors, Weights, WeightsError,
};
use crate::skeleton::Pose;
use crate::synth::Sequence;

const BASE_PREFIX: &str = "base.";
const PROTOTYPES: &str = "prototypes";

/// Of the shipped base model's features, beside the trained network's.
const BASE_WEIGHT: f32 = 1.0;

pub struct Scorer {
    pub reader: Reader,
    /// None where the network's own answer is taken.
    prototypes: Option<Prototypes>,
}

impl Scorer {
    pub fn new(weights: &Weights, device: &Device) -> Result<Self, WeightsError> {
        let prototypes = |Matching { prototypes: counts, base, .. }: &Matching| {
            let width =
                weights.card.architecture.first_stage.channels + base.map_or(0, |base| base.stage.channels);
            let matrix =
                weights.tensors.get(PROTOTYPES).filter(|matrix| matrix.shape == [counts.iter().sum(), width]);
            let matrix = matrix.ok_or(WeightsError::Tensor(PROTOTYPES.into()))?.clone();
            Ok::<_, WeightsError>(Prototypes { counts: counts.clone(), matrix })
        };
        Ok(Self {
            reader: reader(weights, weights.card.base(), device)?,
            prototypes: weights.card.matching.as_ref().map(prototypes).transpose()?,
        })
    }

    pub fn card(&self) -> &Card {
        &self.reader.card
    }

    /// Each state's log-probability at each frame of `block`.
    pub async fn scores(&self, poses: &[Pose], block: Range<usize>) -> Result<Vec<f32>, TensorReadError> {
        match &self.prototypes {
            Some(prototypes) => {
                Ok(prototypes.scores(&self.reader.embeddings(poses, block).await?, self.card()))
            }
            None => self.reader.logs(poses, block).await,
        }
    }
}

/// Adds what matching needs to a network's `weights`: prototypes of `sequences`, and a copy of any `base`
/// model, so that the file keeps its meaning when another is shipped.
pub async fn equip(
    weights: &mut Weights,
    base: Option<&Tensors>,
    sequences: &[Sequence],
    device: &Device,
) -> Result<(), TensorReadError> {
    let copy =
        base.into_iter().flatten().map(|(name, matrix)| (format!("{BASE_PREFIX}{name}"), matrix.clone()));
    weights.tensors.extend(copy);
    let (base, states) = (base.map(|_| Base::SHAPE), weights.card.states());
    let reader = reader(weights, base.map(|shape| (shape, BASE_WEIGHT)), device)
        .expect("a trainer's weights are whole");
    let (mut embeddings, mut shown) = (Vec::new(), Vec::new());
    for Sequence { poses, marks, .. } in sequences {
        for block in blocks(poses.len()) {
            embeddings.extend(reader.embeddings(poses, block).await?);
        }
        shown.extend(marks.iter().map(|mark| states.of_mark(*mark)));
    }
    let Prototypes { counts, matrix } = Prototypes::fit(&embeddings, &shown, states);
    weights.card.matching = Some(Matching { prototypes: counts, base, base_weight: BASE_WEIGHT });
    weights.tensors.insert(PROTOTYPES.into(), matrix);
    Ok(())
}

fn reader(
    weights: &Weights,
    base: Option<(BaseShape, f32)>,
    device: &Device,
) -> Result<Reader, WeightsError> {
    let Weights { card, tensors } = weights;
    let build = |(shape, weight)| {
        let own = tensors.iter().filter_map(|(name, matrix)| Some((name.strip_prefix(BASE_PREFIX)?, matrix)));
        let own: Tensors = own.map(|(name, matrix)| (name.into(), matrix.clone())).collect();
        let base = Base::new(shape, card.features, &mut Init::new(0, device));
        let damaged = |name| WeightsError::Tensor(format!("{BASE_PREFIX}{name}"));
        base.with_tensors(&own).map(|base| (base, weight)).map_err(damaged)
    };
    Ok(Reader {
        network: weights.network(device)?,
        base: base.map(build).transpose()?,
        reach: base.map_or(0, |(shape, _)| Architecture::from(shape).reach()).max(card.architecture.reach()),
        card: card.clone(),
        device: device.clone(),
    })
}
