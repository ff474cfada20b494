//! Pairs label files with their recordings, and keeps those that must wait for one or for an answer.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use leptos::prelude::*;

use super::State;
use super::import::Intake;
use crate::formats::{Choices, ClassList, LabelFile, Pairing, Unplaced};
use crate::project::{Id, Take};
use crate::ui::browser::breathe;

/// The labels that a file has for one recording.
#[derive(Clone, PartialEq)]
pub struct Given {
    pub path: String,
    /// What the file calls the recording, or empty.
    pub named: String,
    pub file: Arc<LabelFile>,
    pub choices: Choices,
    /// Whether the user has agreed that it replaces their own labels.
    pub may_replace: bool,
    /// The class that each of its names became, so that placing it again keeps a new name.
    pub classes: BTreeMap<String, Id>,
}

#[derive(Clone, PartialEq)]
pub enum Question {
    Unplaced(Unplaced),
    Replace,
}

#[derive(Clone, PartialEq)]
pub struct Waiting {
    pub given: Given,
    /// Whether the file is about no other recording.
    pub(super) is_whole: bool,
    /// The take that it belongs to, and what stands in the way.
    pub question: Option<(Id, Question)>,
}

impl Given {
    pub fn new(path: &str, named: String, file: LabelFile) -> Self {
        Self {
            path: path.into(),
            named,
            file: Arc::new(file),
            choices: Choices::default(),
            may_replace: false,
            classes: BTreeMap::new(),
        }
    }
}

impl State {
    pub(super) fn add_labels(&self, path: &str, file: &LabelFile) {
        let parts = file.by_recording();
        let is_whole = parts.len() == 1;
        let waiting =
            |(named, part)| Waiting { given: Given::new(path, named, part), is_whole, question: None };
        self.discard_labels(path);
        self.files.waiting_labels.write().extend(parts.into_iter().map(waiting));
    }

    pub fn discard_labels(&self, path: &str) {
        self.files.waiting_labels.write().retain(|waiting| waiting.given.path != path);
    }

    pub(super) fn add_class_list(&self, list: ClassList, intake: &mut Intake) {
        self.files.class_lists.write_value().push(list);
        let ids = self.names.get().into_iter().map(|(id, _)| id);
        intake.labels.extend(ids.filter_map(|id| Some((id, self.unedited_labels(id)?))));
    }

    /// Of recordings that came under one path, the newest gets the labels.
    pub(super) async fn pair_labels(&self) -> Vec<(Id, Given)> {
        let (mut waiting, mut paired) = (self.files.waiting_labels.get(), Vec::new());
        waiting.retain(|waiting| waiting.question.is_none());
        let (mut takes, mut seen) = (self.work.read().project.takes.clone(), HashSet::new());
        takes.reverse();
        takes.retain(|take| !waiting.is_empty() && seen.insert(take.path.clone()));
        let pairing = Pairing::new(takes.iter().map(|take| take.path.as_str()));
        for Waiting { given, is_whole, .. } in waiting {
            breathe().await;
            let by_name = self.names.read().iter().find(|(_, name)| *name == given.named).map(|(id, _)| *id);
            let id = by_name.or_else(|| Some(takes[pairing.find(&given.path, &given.named, is_whole)?].id));
            paired.extend(id.map(|id| (id, given)));
        }
        paired
    }

    /// Gives each set of labels to the take with that id.
    pub fn assign_labels(&'static self, assignments: Vec<(Id, Given)>) {
        self.take_in("adding labels", async |intake| intake.labels = assignments);
    }

    /// One answer serves all the labels that raised the same question.
    pub fn answer(&'static self, asked: &Waiting, change: impl Fn(&mut Given)) {
        let answered = self.files.waiting_labels.get().into_iter().filter(|waiting| waiting.asks_as(asked));
        let assignment = |Waiting { mut given, question, .. }| {
            change(&mut given);
            Some((question?.0, given))
        };
        self.assign_labels(answered.filter_map(assignment).collect());
    }

    /// Makes each of these takes one example of a class.
    pub fn label_as_clips(&'static self, clips: impl IntoIterator<Item = (Arc<Take>, String)>) {
        let given = |(take, class): (Arc<Take>, String)| {
            (
                take.id,
                Given::new("A choice of class", String::new(), LabelFile::clip(&class, take.motion.frames)),
            )
        };
        self.assign_labels(clips.into_iter().map(given).collect());
    }
}

impl Waiting {
    /// Whether one answer serves both. Predictions are accepted, and labels replaced, file by file.
    pub fn asks_as(&self, other: &Waiting) -> bool {
        let [mine, theirs] =
            [self, other].map(|waiting| waiting.question.as_ref().map(|(_, question)| question));
        let is_general = matches!(mine, Some(Question::Unplaced(Unplaced::Tier(_) | Unplaced::Counting(_))));
        mine == theirs && (is_general || self.given.path == other.given.path)
    }
}
