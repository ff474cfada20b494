//! Lets a half-trained model label the user's other recordings, so that it meets the people in them.

use std::collections::HashMap;

use burn::tensor::Device;

use super::EngineError;
use super::segmenting::segment;
use crate::labels::{Label, Prediction, Segment};
use crate::model::Weights;
use crate::synth::Example;

/// The shares of the steps after which the labels are guessed afresh.
pub const ROUNDS: [f64; 2] = [0.45, 0.7];

/// A guess is kept if it is among this share of its class's surest, and at least this sure. Background
/// is kept too, or untaught movement would drift into the nearest class.
const KEPT_SHARE: f64 = 0.4;
const LEAST_CONFIDENCE: f32 = 0.7;

/// The recordings with the model's surest segments as labels, and the rest unlabelled.
pub async fn guess(
    weights: &Weights,
    unlabelled: &[Example],
    device: &Device,
) -> Result<Vec<Example>, EngineError> {
    let mut found: Vec<Vec<Prediction>> = Vec::new();
    for example in unlabelled {
        found.push(segment(weights, &example.recording, device).await?);
    }
    let mut confidences: HashMap<String, Vec<f32>> = HashMap::new();
    for Prediction { segment, confidence } in found.iter().flatten() {
        confidences.entry(segment.label.to_string()).or_default().push(*confidence);
    }
    for ranked in confidences.values_mut() {
        ranked.sort_by(|a, b| b.total_cmp(a));
    }
    let sure = |Prediction { segment, confidence }: Prediction| {
        let ranked = &confidences[&segment.label.to_string()];
        let is_sure = confidence >= ranked[(KEPT_SHARE * ranked.len() as f64) as usize].max(LEAST_CONFIDENCE);
        if is_sure { segment } else { Segment { label: Label::Unlabelled, ..segment } }
    };
    let example = |(example, found): (&Example, Vec<Prediction>)| {
        Example::new(example.recording.clone(), found.into_iter().map(sure).collect())
    };
    Ok(unlabelled.iter().zip(found).map(example).collect())
}
