//! The weights file: safetensors, with the [`Card`] as JSON in its metadata. See `docs/weights.md`.

use std::collections::HashMap;

use burn::prelude::*;
use safetensors::{SafeTensorError, SafeTensors};
use serde::{Deserialize, Serialize};

use super::{Card, Init, MsGcn, Parameters, Tensors, tensor_file};

const FORMAT_VERSION: u32 = 3;
/// A checksum in an earlier file has another meaning.
const FIRST_CHECKED_VERSION: u32 = 3;

/// One key for everything: safetensors writes several in a random order, and a seed must give one file.
const METADATA_KEY: &str = "skelseg";

#[derive(Debug, thiserror::Error)]
pub enum WeightsError {
    #[error("not a weights file, or a damaged one ({0})")]
    NotSafetensors(#[from] SafeTensorError),
    #[error("these weights were not made by skelseg")]
    Foreign,
    #[error("these weights are in format {0}, and this skelseg reads up to {FORMAT_VERSION}: update skelseg")]
    Newer(u32),
    #[error("the weights file's settings are damaged ({0})")]
    Unreadable(#[from] serde_json::Error),
    #[error("the weights file's settings are out of range")]
    Implausible,
    #[error("the weights file is damaged at tensor {0}")]
    Tensor(String),
    #[error("the weights file is damaged: it does not match its checksum")]
    Checksum,
}

/// Read before the rest, which a newer format may lay out differently.
#[derive(Deserialize)]
struct Version {
    format_version: u32,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format_version: u32,
    /// Of the tensors, and of this JSON without it.
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<u32>,
    #[serde(flatten)]
    rest: T,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub card: Card,
    pub tensors: Tensors,
}

impl Weights {
    pub fn to_bytes(&self) -> Vec<u8> {
        let json = |checksum| {
            let card = Versioned { format_version: FORMAT_VERSION, checksum, rest: &self.card };
            serde_json::to_string(&card).expect("a card is plain data")
        };
        let card = json(Some(self.checksum(&json(None))));
        tensor_file::write(&self.tensors, Some(HashMap::from([(METADATA_KEY.into(), card)])))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (_, header) = SafeTensors::read_metadata(bytes)?;
        let json =
            header.metadata().as_ref().and_then(|map| map.get(METADATA_KEY)).ok_or(WeightsError::Foreign)?;
        let Version { format_version } = serde_json::from_str(json)?;
        if format_version > FORMAT_VERSION {
            return Err(WeightsError::Newer(format_version));
        }
        let Versioned { checksum, rest: card, .. } = serde_json::from_str::<Versioned<Card>>(json)?;
        if !card.is_plausible() {
            return Err(WeightsError::Implausible);
        }
        let weights = Self { card, tensors: tensor_file::read(bytes)? };
        let without = |checksum: u32| json.replacen(&format!("\"checksum\":{checksum},"), "", 1);
        let checksum = checksum.filter(|_| format_version >= FIRST_CHECKED_VERSION);
        if checksum.is_some_and(|checksum| checksum != weights.checksum(&without(checksum))) {
            return Err(WeightsError::Checksum);
        }
        Ok(weights)
    }

    fn checksum(&self, json: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.tensors.values().for_each(|matrix| hasher.update(bytemuck::cast_slice(&matrix.values)));
        hasher.update(json.as_bytes());
        hasher.finalize()
    }

    pub fn network(&self, device: &Device) -> Result<MsGcn, WeightsError> {
        MsGcn::new(&self.card, &mut Init::new(0, device))
            .with_tensors(&self.tensors)
            .map_err(WeightsError::Tensor)
    }
}
