//! A project together with what was learned from it. Undo leaves the latter alone.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Assessment, Id, Project, Stretch, Suggestion, Tag, Take};
use crate::labels::{Label, Prediction};

/// Everything that is saved, apart from the motion files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub project: Project,
    pub model: Option<Learned>,
    /// The model's weights file, which names the classes as they were called in training.
    pub weights: Arc<Vec<u8>>,
    /// The model's suggestions for each motion that it has been run on; none where that failed.
    pub found: BTreeMap<Id, Arc<[Suggestion]>>,
    pub check: Option<Check>,
    pub is_demo: bool,
}

/// What a model knows, and where that came from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    /// Each class's name in the weights file, and its id.
    pub classes: Vec<(String, Id)>,
    /// The id and checksum of each take whose labels it saw.
    pub seen: Vec<(Id, u32)>,
    /// The weights file that it is, or that it was trained on from. What that saw is unknown.
    pub file: Option<String>,
    /// The [`Project::fingerprint`] when it was trained.
    pub fingerprint: Option<u32>,
}

/// A weights file, and the names to give its classes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Renamed {
    pub weights: Arc<Vec<u8>>,
    pub names: Vec<String>,
}

/// The scores of models that were each trained without the labels that score them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub assessment: Assessment,
    pub fingerprint: u32,
}

/// Whether the model has seen a take's labels, which decides what a score on it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exposure {
    HeldOut,
    /// A weights file does not say what it learned from.
    Unknown,
    /// It was trained on them, or they began as suggestions.
    Seen,
}

impl Project {
    /// Changes with the labels that training learns from, but not with a name or a colour.
    pub fn fingerprint(&self) -> u32 {
        let mut numbers: Vec<u32> = Vec::new();
        for take in self.teachers() {
            numbers.extend([take.motion.checksum, take.motion.id].iter().chain(&take.order));
            let stretches = take.labels.stretches().iter();
            numbers.extend(stretches.flat_map(|stretch| [stretch.end as u32, i64::from(stretch.tag) as u32]));
        }
        crc32fast::hash(numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened())
    }

    /// The origin of a model that is trained on this project, from `base` or afresh. It has no classes yet.
    pub fn origin_of_model(&self, base: Option<&Learned>) -> Learned {
        let mut seen: Vec<_> = self.teachers().map(|take| (take.id, take.motion.checksum)).collect();
        seen.extend(base.iter().flat_map(|base| &base.seen));
        seen.sort_unstable();
        seen.dedup();
        let file = base.and_then(|base| base.file.clone());
        Learned { classes: Vec::new(), seen, file, fingerprint: Some(self.fingerprint()) }
    }

    /// With the classes of today.
    pub fn up_to_date(&self, suggestions: &[Suggestion]) -> Vec<Suggestion> {
        let current = |found: &Suggestion| Suggestion {
            stretch: Stretch { tag: self.current(found.stretch.tag), ..found.stretch },
            ..*found
        };
        suggestions.iter().map(current).collect()
    }
}

impl Learned {
    /// The same origin, for a model of these classes. Those that `project` lacks are added to it.
    pub fn knowing(&self, names: &[String], project: &mut Project) -> Self {
        // A class that was deleted is called background in the weights, and 0 is no class's id.
        let class = |name: &String| {
            (name.clone(), Label::parse(name).action().map_or(0, |name| project.class_for(name)))
        };
        Self { classes: names.iter().map(class).collect(), ..self.clone() }
    }

    /// From this model's `predictions` for the frames from `first` on.
    pub fn suggestions(&self, predictions: &[Prediction], first: usize) -> Arc<[Suggestion]> {
        let ids: HashMap<&str, Id> = self.classes.iter().map(|(name, id)| (name.as_str(), *id)).collect();
        let suggestion = |Prediction { segment, confidence }: &Prediction| {
            let tag = segment
                .label
                .action()
                .and_then(|name| ids.get(name))
                .map_or(Tag::Background, |id| i64::from(*id).into());
            Suggestion {
                stretch: Stretch::new(first + segment.start..first + segment.end, tag),
                confidence: *confidence,
            }
        };
        predictions.iter().map(suggestion).collect()
    }

    pub fn exposure(&self, take: &Take) -> Exposure {
        let is_seen =
            self.seen.iter().any(|(id, checksum)| *id == take.id || *checksum == take.motion.checksum);
        match self.file {
            _ if is_seen || take.is_assisted => Exposure::Seen,
            Some(_) => Exposure::Unknown,
            None => Exposure::HeldOut,
        }
    }
}

impl Work {
    pub fn suggestions(&self, take: &Take) -> Vec<Suggestion> {
        self.found.get(&take.motion.id).map(|found| self.project.up_to_date(found)).unwrap_or_default()
    }

    /// Whether the labels have changed since the model was trained.
    pub fn is_outdated(&self) -> bool {
        let trained_on = self.model.as_ref().and_then(|model| model.fingerprint);
        trained_on.is_some_and(|fingerprint| fingerprint != self.project.fingerprint())
    }

    /// Removes those of `classes` that neither a take nor the model has.
    pub fn drop_unused_classes(&mut self, mut classes: BTreeSet<Id>) {
        let known =
            self.model.iter().flat_map(|model| &model.classes).filter_map(|(_, id)| self.project.class(*id));
        let labelled = self.project.takes.iter().flat_map(|take| take.classes());
        labelled.chain(known.map(|class| class.id)).for_each(|used| _ = classes.remove(&used));
        self.project.classes.retain(|class| !classes.contains(&class.id));
    }

    /// The model, with its classes as they are called today. One that was deleted is background.
    pub fn model_file(&self) -> Option<Renamed> {
        let classes = self.model.as_ref()?.classes.iter();
        let names = classes.map(|(_, id)| self.project.label(Tag::Class(*id)).to_string()).collect();
        Some(Renamed { weights: self.weights.clone(), names })
    }
}
