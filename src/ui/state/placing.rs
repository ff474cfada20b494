//! Puts a label file's labels on their take, but never over the user's own without asking.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use leptos::prelude::*;

use super::import::Intake;
use super::label_files::Given;
use super::{Question, State, Waiting};
use crate::formats::{LabelFile, Unplaced};
use crate::labels::{Label, Segment};
use crate::project::{Id, Labelling, Project, Tag, Take};
use crate::ui::browser::breathe;

/// A file's labels, and what they made in their take.
pub struct Filed {
    pub given: Given,
    made: Made,
}

enum Made {
    Labels(Labelling),
    Order(Vec<Id>),
}

impl Made {
    fn is_unchanged_in(&self, take: &Take) -> bool {
        match self {
            Made::Labels(labels) => *labels == take.labels,
            Made::Order(order) => *order == take.order,
        }
    }
}

enum Placed {
    Segments(Vec<Segment>),
    Order(Vec<String>),
}

impl Placed {
    /// Whether it would replace something else that `take` has, and that no file `made`.
    fn displaces(&self, take: &Take, made: Option<&Made>, project: &Project) -> bool {
        match (self, made.filter(|made| made.is_unchanged_in(take))) {
            (Placed::Segments(_), Some(Made::Labels(_))) | (Placed::Order(_), Some(Made::Order(_))) => false,
            (Placed::Segments(segments), _) => {
                take.labels.labelled_frames() > 0 && project.segments(&take.labels) != *segments
            }
            (Placed::Order(order), _) => !take.order.is_empty() && project.order_names(take) != *order,
        }
    }

    fn names(&mut self) -> Vec<&mut String> {
        match self {
            Placed::Order(order) => order.iter_mut().collect(),
            Placed::Segments(segments) => segments
                .iter_mut()
                .filter_map(|segment| match &mut segment.label {
                    Label::Action(name) => Some(name),
                    _ => None,
                })
                .collect(),
        }
    }

    /// See [`Given::classes`].
    fn apply(mut self, take: &Take, classes: &mut BTreeMap<String, Id>, project: &mut Project) -> Made {
        classes.retain(|_, id| project.class(*id).is_some());
        for name in self.names() {
            let id = *classes.entry(name.clone()).or_insert_with(|| project.class_for(name));
            *name = project.label(Tag::Class(id)).to_string();
        }
        match self {
            Placed::Segments(segments) => {
                let labels = project.labelling_for(&segments, take.motion.frames);
                project.change_take(take.id, |take| take.labels = labels.clone());
                Made::Labels(labels)
            }
            Placed::Order(order) => {
                let order: Vec<Id> = order.iter().map(|name| project.class_for(name)).collect();
                project.change_take(take.id, |take| take.order.clone_from(&order));
                Made::Order(order)
            }
        }
    }
}

impl State {
    /// The file that gave a take its labels or order, unless the user has changed them since.
    pub fn unedited_labels(&self, take: Id) -> Option<Given> {
        let (work, filed) = (self.work.read(), self.files.filed.read());
        let (take, Filed { given, made }) = (work.project.take(take)?, filed.get(&take)?);
        made.is_unchanged_in(take).then(|| given.clone())
    }

    /// Places the intake's labels, and any waiting ones that have found their recording.
    pub(super) async fn place_labels(&self, intake: &mut Intake) {
        let mut assignments = std::mem::take(&mut intake.labels);
        let is_assigned =
            |given: &Given| assignments.iter().any(|(_, other)| Arc::ptr_eq(&other.file, &given.file));
        self.files.waiting_labels.write().retain(|waiting| !is_assigned(&waiting.given));
        assignments.extend(self.pair_labels().await);
        let mut displaced = BTreeSet::new();
        for (id, mut given) in assignments {
            breathe().await;
            self.files
                .waiting_labels
                .write()
                .retain(|waiting| !Arc::ptr_eq(&waiting.given.file, &given.file));
            let Some(take) = self.work.read().project.take(id).cloned() else { continue };
            match self.place(&take, &given, intake) {
                Ok(placed) => {
                    displaced.extend(take.classes());
                    let mut made = None;
                    intake.edit(self, |project| {
                        made = Some(placed.apply(&take, &mut given.classes, project));
                        project.change_take(id, |take| take.is_assisted |= given.choices.accept_predictions);
                    });
                    self.files.filed.write().extend(made.map(|made| (id, Filed { given, made })));
                }
                Err(Question::Unplaced(Unplaced::Fault(cause))) => {
                    self.complain(format!("{}: {cause}", given.path))
                }
                Err(question) => {
                    self.files.waiting_labels.write().push(Waiting {
                        given,
                        is_whole: false,
                        question: Some((id, question)),
                    });
                }
            }
        }
        if !displaced.is_empty() {
            self.work.write().drop_unused_classes(displaced);
        }
    }

    fn place(&self, take: &Take, given: &Given, intake: &mut Intake) -> Result<Placed, Question> {
        let mut file = LabelFile::clone(&given.file);
        self.files.class_lists.read_value().iter().rev().for_each(|list| file.name_classes(list));
        let outline = self.media.read_value()[&take.motion.id].outline.clone();
        let (placed, notes) =
            match file.order(Some(&outline.clock), &given.choices).map_err(Question::Unplaced)? {
                Some(order) => {
                    (Placed::Order(order), vec!["read as the order of actions, without their times".into()])
                }
                None => {
                    let resolved = file.place(&outline.clock, outline.numbers.as_deref(), &given.choices);
                    resolved
                        .map(|resolved| (Placed::Segments(resolved.segments), resolved.notes))
                        .map_err(Question::Unplaced)?
                }
            };
        let filed = self.files.filed.read();
        let made = filed.get(&take.id).map(|filed| &filed.made);
        if !given.may_replace && placed.displaces(take, made, &self.work.read().project) {
            return Err(Question::Replace);
        }
        intake.notes.add(&given.path, &notes);
        Ok(placed)
    }
}
