//! Lets a partly trained model label the user's other recordings, so that it meets the people in them.

use std::collections::HashMap;
use std::sync::Arc;

use super::segmenting::{align, check_fit, segment};
use super::{EngineError, Host};
use crate::labels::{Label, Prediction, Segment};
use crate::matching::Scorer;
use crate::model::Card;
use crate::protocol::Event;
use crate::skeleton::{Recording, quantile};
use crate::synth::Example;

/// The shares of the steps after which the labels are made afresh. An order keeps early labels right,
/// while early guesses can do harm.
const ROUNDS_WITH_ORDERS: [f64; 2] = [0.5, 0.7];
const ROUNDS_OF_GUESSES: [f64; 2] = [0.7, 0.9];

/// A guess is kept if it is among this share of its label's surest, and at least this sure. Background
/// is kept too, or untaught movement would drift into the nearest class.
const KEPT_SHARE: f32 = 0.4;
const LEAST_CONFIDENCE: f32 = 0.7;

/// Of seconds times actions, which is what an alignment costs: half an hour with 800.
const LARGEST_ALIGNMENT: f64 = 1.5e6;

/// The recordings that have no timed labels.
pub struct Pupils {
    /// With each action's class.
    ordered: Vec<(Arc<Recording>, Vec<usize>)>,
    unlabelled: Vec<Arc<Recording>>,
}

/// Labels that the model made.
pub struct OwnLabels {
    /// Their actions and order are the user's.
    pub aligned: Vec<Example>,
    /// The model's surest segments, with the rest unlabelled.
    pub guessed: Vec<Example>,
}

impl Pupils {
    /// Recordings without even an order take part only if `guesses`.
    pub fn among(examples: &[Example], card: &Card, guesses: bool) -> Result<Self, EngineError> {
        let mut pupils = Self { ordered: Vec::new(), unlabelled: Vec::new() };
        for Example { recording, order, .. } in examples.iter().filter(|example| example.segments.is_empty())
        {
            if order.is_empty() {
                let is_of_use = guesses && check_fit(card, recording).is_ok();
                pupils.unlabelled.extend(is_of_use.then(|| recording.clone()));
                continue;
            }
            check_fit(card, recording)?;
            if recording.clock.duration() * order.len() as f64 > LARGEST_ALIGNMENT {
                return Err(EngineError::OrderTooLong(order.len()));
            }
            let class =
                |name: &String| card.class_named(name).ok_or_else(|| EngineError::OnlyInOrder(name.clone()));
            pupils.ordered.push((recording.clone(), order.iter().map(class).collect::<Result<_, _>>()?));
        }
        Ok(pupils)
    }

    /// Whether they are to be labelled once `done` of `steps` are done.
    pub fn are_due(&self, done: usize, steps: usize) -> bool {
        let rounds = if self.ordered.is_empty() { ROUNDS_OF_GUESSES } else { ROUNDS_WITH_ORDERS };
        self.ordered.len() + self.unlabelled.len() > 0
            && rounds.iter().any(|share| (share * steps as f64) as usize == done)
    }

    /// None if the host asks to stop. An order that does not fit its recording is reported and dropped.
    pub async fn label(
        &mut self,
        scorer: &Scorer,
        host: &mut impl Host,
    ) -> Result<Option<OwnLabels>, EngineError> {
        let mut aligned = Vec::new();
        for (recording, order) in std::mem::take(&mut self.ordered) {
            if host.stop_requested().await {
                return Ok(None);
            }
            let Some(found) = align(scorer, &recording, &order).await? else {
                let (actions, seconds) = (order.len(), recording.clock.duration());
                host.emit(Event::Notice(format!(
                    "an order of {actions} actions does not fit in its recording of {seconds:.1} s, and is left out"
                )));
                continue;
            };
            aligned.push(Example::new(
                recording.clone(),
                found.into_iter().map(|found| found.segment).collect(),
            ));
            self.ordered.push((recording, order));
        }
        let mut found = Vec::new();
        for recording in &self.unlabelled {
            if host.stop_requested().await {
                return Ok(None);
            }
            found.push(segment(scorer, recording).await?);
        }
        let guessed = self.unlabelled.iter().cloned().zip(surest(found));
        let guessed = guessed.map(|(recording, segments)| Example::new(recording, segments)).collect();
        Ok(Some(OwnLabels { aligned, guessed }))
    }
}

/// Each recording's segments, with all but the surest unlabelled.
fn surest(found: Vec<Vec<Prediction>>) -> Vec<Vec<Segment>> {
    let mut confidences: HashMap<String, Vec<f32>> = HashMap::new();
    for Prediction { segment, confidence } in found.iter().flatten() {
        confidences.entry(segment.label.to_string()).or_default().push(*confidence);
    }
    let bar = |all: Vec<f32>| quantile(all, 1.0 - KEPT_SHARE).unwrap_or(0.0).max(LEAST_CONFIDENCE);
    let bars: HashMap<String, f32> = confidences.into_iter().map(|(label, all)| (label, bar(all))).collect();
    let is_sure = |found: &Prediction| found.confidence >= bars[&found.segment.label.to_string()];
    let labels = |found: &Vec<Prediction>| {
        let label = |(index, Prediction { segment, .. }): (usize, &Prediction)| {
            // The background around a sure action is kept with it, or the action would grow into it.
            let reach = usize::from(segment.label == Label::Background);
            let is_kept =
                found[index.saturating_sub(reach)..found.len().min(index + reach + 1)].iter().any(is_sure);
            if is_kept { segment.clone() } else { Segment { label: Label::Unlabelled, ..*segment } }
        };
        found.iter().enumerate().map(label).collect()
    };
    found.iter().map(labels).collect()
}
