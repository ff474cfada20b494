//! Makes takes of files in which points were found, and reads those again with the user's corrections.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;

use super::import::{Arrival, Intake};
use super::label_files::Given;
use super::placing::Filed;
use super::{Media, State};
use crate::formats::{Content, Options, Shape};
use crate::project::{Id, Labelling, Project, Take};
use crate::protocol::Packed;
use crate::ui::browser::breathe;

/// What it takes to read a recording again.
#[derive(Clone, PartialEq)]
pub struct Origin {
    /// Its place among the page's sources.
    pub id: usize,
    pub path: String,
    /// The key stays that of the first reading, which later files of the kind will have too.
    pub shape: Shape,
    pub options: Options,
    /// Those of its corrections that were for all files like it, and so for later ones too.
    pub for_all: Options,
}

#[derive(Clone, PartialEq)]
pub struct Refused {
    pub origin: Origin,
    pub cause: String,
}

impl State {
    /// What `pick` takes from each file that is at hand, given the number of bodies that it has.
    fn of_origins<T>(&self, pick: impl Fn(&Origin, usize) -> Option<T>) -> Vec<T> {
        let (work, origins, refused) =
            (self.work.read(), self.files.origins.read(), self.files.refused.read());
        let takes = work.project.takes.iter();
        let read =
            takes.filter_map(|take| pick(origins.get(&take.motion.id)?, take.report.as_ref()?.bodies.len()));
        refused.iter().filter_map(|file| pick(&file.origin, 1)).chain(read).collect()
    }

    /// The files of this shape, each with the number of bodies that it has.
    pub fn alike(&self, shape: &Shape) -> Vec<(Origin, usize)> {
        self.of_origins(|origin, bodies| (origin.shape.key == shape.key).then(|| (origin.clone(), bodies)))
    }

    /// By shape, what later files are read with. It comes from the takes, and so follows undo.
    pub(super) fn standing_corrections(&self) -> HashMap<String, Options> {
        let standing = |Origin { shape, for_all, .. }: &Origin, _| {
            (*for_all != Options::default()).then(|| (shape.key.clone(), for_all.clone()))
        };
        self.of_origins(standing).into_iter().collect()
    }

    /// `for_all` makes the same change for every file of that shape, now and later.
    pub fn correct(&'static self, origin: Origin, for_all: bool, change: impl Fn(&mut Options) + 'static) {
        self.take_in("a correction", async move |intake| {
            let mut targets = self.alike(&origin.shape);
            targets.retain(|(other, _)| for_all || other.id == origin.id);
            targets.retain_mut(|(target, bodies)| {
                let before = target.clone();
                change(&mut target.options);
                if for_all {
                    change(&mut target.for_all);
                    target.for_all.body = None;
                }
                *target != before && target.options.body.is_none_or(|body| body <= *bodies)
            });
            let mut points = Vec::new();
            for (target, _) in targets {
                match self.read_again(&target).await {
                    Ok(arrival) => points.push((target, arrival)),
                    Err(cause) => self.complain(format!("{}: {cause}", target.path)),
                }
            }
            self.add_points(points, intake).await;
        });
    }

    async fn read_again(&'static self, origin: &Origin) -> Result<Arrival, String> {
        let files = self.files.sources.read_value()[origin.id].clone();
        let arrivals = self.read_files(&files, origin.options.clone(), Some(origin.path.clone())).await?;
        let found = arrivals.into_iter().find(|(item, _)| item.path == origin.path);
        found.ok_or_else(|| "the file has changed or gone; add it again".into())
    }

    /// A new file, with the corrections that it had if it is in the project already, and else with its shape's.
    pub(super) async fn corrected(
        &'static self,
        origin: Origin,
        uncorrected: Arrival,
    ) -> Result<(Origin, Arrival), String> {
        let known = self.at_path(&origin.path).into_iter().filter(|take| take.corrections != origin.options);
        for take in known {
            let origin = Origin { options: take.corrections.clone(), ..origin.clone() };
            let arrival = self.read_again(&origin).await?;
            if matches!(&arrival.0.content, Ok(Content::Recording(packed)) if take.motion.is_same_as(&packed.motion))
            {
                return Ok((origin, arrival));
            }
        }
        let is_plain = origin.options == Options::default();
        let arrival = if is_plain { uncorrected } else { self.read_again(&origin).await? };
        Ok((origin, arrival))
    }

    /// Each becomes a take, a new reading of one, or a question.
    pub(super) async fn add_points(&self, points: Vec<(Origin, Arrival)>, intake: &mut Intake) {
        let mut recordings = Vec::new();
        for (mut origin, (item, blob)) in points {
            origin.shape.points = item.shape.map_or(origin.shape.points, |shape| shape.points);
            let (path, earlier) = (origin.path.clone(), self.take_from(&origin));
            match (item.content, blob) {
                (Ok(Content::Recording(packed)), Some(blob)) => match Media::load(&packed.motion, blob).await
                {
                    Ok(media) => recordings.push((origin, earlier, *packed, media)),
                    Err(cause) => self.complain(format!("{path}: {cause}")),
                },
                (Ok(_), _) => {}
                (Err(refusal), _) if !refusal.can_be_corrected || earlier.is_some() => {
                    self.complain(format!("{path}: {refusal}"))
                }
                (Err(refusal), _) => self.files.refused.update(|all| {
                    let refused = Refused { origin, cause: refusal.cause };
                    match all.iter_mut().find(|other| other.origin.path == path) {
                        Some(earlier) => *earlier = refused,
                        None => all.push(refused),
                    }
                }),
            }
        }
        for (origin, earlier, packed, media) in recordings {
            breathe().await;
            self.files.refused.write().retain(|refused| refused.origin.path != origin.path);
            self.add_recording(origin, earlier, packed, media, intake);
        }
    }

    fn at_path(&self, path: &str) -> Vec<Arc<Take>> {
        self.work.read().project.takes.iter().filter(|take| take.path == path).cloned().collect()
    }

    fn take_from(&self, origin: &Origin) -> Option<Id> {
        let (work, origins) = (self.work.read(), self.files.origins.read());
        let is_its = |motion: Id| origins.get(&motion).is_some_and(|found| found.id == origin.id);
        work.project.takes.iter().find(|take| is_its(take.motion.id)).map(|take| take.id)
    }

    fn add_recording(
        &self,
        origin: Origin,
        earlier: Option<Id>,
        packed: Packed,
        media: Media,
        intake: &mut Intake,
    ) {
        let (Packed { motion, report, labels }, path) = (packed, origin.path.clone());
        let column = labels.map(|file| Given::new(&path, String::new(), file));
        let twin = self.at_path(&path).into_iter().find(|take| take.motion.is_same_as(&motion));
        if let (Some(twin), None) = (twin, earlier) {
            // The file is at hand again, as after a reload, and can be corrected.
            self.files.origins.write().insert(twin.motion.id, origin);
            let again = column.and_then(|column| match self.files.filed.read().get(&twin.id) {
                // A label file that replaced the column still does.
                Some(Filed { given, .. }) => (given.path == path).then(|| Given {
                    file: column.file,
                    may_replace: false,
                    ..given.clone()
                }),
                None => Some(column),
            });
            return intake.labels.extend(again.map(|given| (twin.id, given)));
        }
        let (motion, corrections) = (self.keep_media(motion, media), origin.options.clone());
        self.files.origins.write().insert(motion.id, origin);
        let Some(id) = earlier else {
            intake.notes.add(&path, &report.warnings);
            let mut id = 0;
            intake.edit(self, |project| {
                id = project.add_take(path, motion, Some(report));
                project.change_take(id, |take| take.corrections = corrections);
            });
            return intake.labels.extend(column.map(|given| (id, given)));
        };
        // Labels that are still as their file gave them are placed afresh. The user's own keep their frames.
        let again = self.unedited_labels(id).map(|given| match column.filter(|_| given.path == path) {
            Some(column) => Given { file: column.file, ..given },
            None => given,
        });
        intake.labels.extend(again.map(|given| (id, Given { may_replace: true, ..given })));
        let reread = |project: &mut Project| {
            project.change_take(id, |take| {
                take.labels = Labelling::of(take.labels.stretches().iter().copied(), motion.frames);
                (take.motion, take.report, take.corrections) = (motion, Some(report), corrections);
            });
        };
        intake.edit(self, reread);
    }
}
