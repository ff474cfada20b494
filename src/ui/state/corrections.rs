//! Makes takes of files in which points were found, and reads those again with the user's corrections.

use leptos::prelude::*;

use super::import::{Arrival, Intake};
use super::label_files::Given;
use super::{Media, State};
use crate::formats::{Content, Options, Shape};
use crate::project::{Id, Labelling, Project};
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
}

#[derive(Clone, PartialEq)]
pub struct Refused {
    pub origin: Origin,
    pub cause: String,
}

impl State {
    /// The files of this shape, each with the number of bodies that it has.
    pub fn alike(&self, shape: &Shape) -> Vec<(Origin, usize)> {
        let (work, origins, refused) =
            (self.work.read(), self.files.origins.read(), self.files.refused.read());
        let takes = work.project.takes.iter();
        let read = takes
            .filter_map(|take| Some((origins.get(&take.motion.id)?, take.report.as_ref()?.bodies.len())));
        read.chain(refused.iter().map(|file| (&file.origin, 1)))
            .filter(|(origin, _)| origin.shape.key == shape.key)
            .map(|(origin, bodies)| (origin.clone(), bodies))
            .collect()
    }

    /// `for_all` makes the same change for every file of that shape, now and later.
    pub fn correct(&'static self, origin: &Origin, for_all: bool, change: impl Fn(&mut Options)) {
        let mut targets = self.alike(&origin.shape);
        targets.retain(|(other, _)| for_all || other.id == origin.id);
        if for_all {
            let mut corrections = self.files.corrections.write_value();
            let later = corrections.entry(origin.shape.key.clone()).or_default();
            change(later);
            later.body = None;
        }
        targets.retain_mut(|(target, bodies)| {
            let before = target.options.clone();
            change(&mut target.options);
            target.options != before && target.options.body.is_none_or(|body| body <= *bodies)
        });
        self.take_in("a correction", async move |intake| {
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

    pub(super) async fn read_again(&'static self, origin: &Origin) -> Result<Arrival, String> {
        let files = self.files.sources.read_value()[origin.id].clone();
        let arrivals = self.read_files(&files, origin.options.clone(), Some(origin.path.clone())).await?;
        let found = arrivals.into_iter().find(|(item, _)| item.path == origin.path);
        found.ok_or_else(|| "the file has changed or gone; add it again".into())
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
        let twin = self.work.read().project.takes.iter().find_map(|take| {
            (take.path == path && take.motion.is_same_as(&motion)).then_some(take.motion.id)
        });
        if let (Some(twin), None) = (twin, earlier) {
            // The file is at hand again, as after a reload, and can be corrected.
            self.files.origins.write().insert(twin, origin);
            return;
        }
        let motion = self.keep_media(motion, media);
        self.files.origins.write().insert(motion.id, origin);
        let column = labels.map(|file| Given::new(&path, String::new(), file));
        let Some(id) = earlier else {
            intake.notes.add(&path, &report.warnings);
            let mut id = 0;
            intake.edit(self, |project| id = project.add_take(path, motion, Some(report)));
            return intake.labels.extend(column.map(|given| (id, given)));
        };
        // Labels that are still as their file gave them are placed afresh. The user's own keep their frames.
        let again = self.unedited_labels(id).map(|given| match column.filter(|_| given.path == path) {
            Some(column) => Given { choices: given.choices, ..column },
            None => given,
        });
        intake.labels.extend(again.map(|given| (id, Given { may_replace: true, ..given })));
        let reread = |project: &mut Project| {
            project.change_take(id, |take| {
                take.labels = Labelling::of(take.labels.stretches().iter().copied(), motion.frames);
                (take.motion, take.report) = (motion, Some(report));
            });
        };
        intake.edit(self, reread);
    }
}
