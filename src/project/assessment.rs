//! How suggestions compare with labels that the model never saw, class by class.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Exposure, Id, Labelling, Learned, Project, Stretch, Suggestion, Tag, Work};
use crate::labels::{Action, hits};

/// The intersection over union at which a repetition counts as found.
const OVERLAP: f64 = 0.5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassScore {
    pub labelled: usize,
    pub suggested: usize,
    pub hits: usize,
    /// For each class, or 0 for background, how many labelled repetitions were mostly suggested as that.
    pub taken_for: BTreeMap<Id, usize>,
    /// How many suggestions lie mostly in background.
    pub in_background: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub takes: BTreeSet<Id>,
    pub classes: BTreeMap<Id, ClassScore>,
}

/// F1 at 50% overlap, as a percentage.
fn f1<'a>(scores: impl IntoIterator<Item = &'a ClassScore>) -> Option<f64> {
    let add = |(hits, all), score: &ClassScore| (hits + score.hits, all + score.labelled + score.suggested);
    let (hits, all) = scores.into_iter().fold((0, 0), add);
    (all > 0).then(|| 200.0 * hits as f64 / all as f64)
}

impl ClassScore {
    /// None where the class had no labelled repetition to be found.
    pub fn score(&self) -> Option<f64> {
        f1([self]).filter(|_| self.labelled > 0)
    }
}

/// The tag that most of these frames have.
fn commonest(parts: impl Iterator<Item = Stretch>) -> Tag {
    let mut frames = BTreeMap::<i64, usize>::new();
    parts.for_each(|part| *frames.entry(part.tag.into()).or_default() += part.frames().len());
    frames.into_iter().max_by_key(|(_, frames)| *frames).map_or(Tag::Background, |(tag, _)| tag.into())
}

fn actions<'a>(stretches: impl Iterator<Item = &'a Stretch>) -> Vec<Action<Id>> {
    let action = |&Stretch { start, end, tag }| Some(Action { start, end, class: tag.class()? });
    stretches.filter_map(action).collect()
}

impl Assessment {
    pub fn score(&self) -> Option<f64> {
        f1(self.classes.values())
    }

    /// Adds what `model` found in one take. Classes that it was never taught are not scored.
    pub fn add(
        &mut self,
        take: Id,
        truth: &Labelling,
        found: &[Suggestion],
        model: &Learned,
        project: &Project,
    ) {
        let known: Vec<Tag> = model.classes.iter().map(|(_, id)| project.current(Tag::Class(*id))).collect();
        let truth =
            truth.retagged(
                |tag| if tag.class().is_none() || known.contains(&tag) { tag } else { Tag::Unlabelled },
            );
        if truth.labelled_frames() == 0 || found.is_empty() {
            return;
        }
        self.takes.insert(take);
        let found = project.up_to_date(found);
        let under = |stretch: &Stretch| commonest(truth.within(stretch.frames()));
        let judged =
            found.iter().map(|found| &found.stretch).filter(|stretch| under(stretch) != Tag::Unlabelled);
        let (suggested, labelled) = (actions(judged), actions(truth.actions()));
        for Action { start, end, class } in &suggested {
            let score = self.classes.entry(*class).or_default();
            score.suggested += 1;
            score.in_background += usize::from(commonest(truth.within(*start..*end)) == Tag::Background);
        }
        for (Action { start, end, class }, is_hit) in
            labelled.iter().zip(hits(&suggested, &labelled, OVERLAP))
        {
            let over = Suggestion::touching(&found, *start..*end).iter();
            let taken_for = commonest(over.map(|found| found.stretch.within(&(*start..*end))));
            let score = self.classes.entry(*class).or_default();
            score.labelled += 1;
            score.hits += usize::from(is_hit);
            *score.taken_for.entry(taken_for.class().unwrap_or(0)).or_default() += 1;
        }
    }
}

impl Work {
    /// The model against the labels of those takes to which it has this `exposure`; None if there are none.
    pub fn assess(&self, exposure: Exposure) -> Option<Assessment> {
        let (model, mut assessment) = (self.model.as_ref()?, Assessment::default());
        for take in
            self.project.takes.iter().filter(|take| take.is_labelled() && model.exposure(take) == exposure)
        {
            if let Some(found) = self.found.get(&take.motion.id) {
                assessment.add(take.id, &take.labels, found, model, &self.project);
            }
        }
        assessment.score().map(|_| assessment)
    }
}
