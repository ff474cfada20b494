//! Replacing the whole project: with none, with one from a file, or with the demo.

use std::collections::HashMap;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Dialog, Media, Saving, State, Tab};
use crate::project::{History, Id, Work};
use crate::protocol::{Generated, Job, Reply};
use crate::synth::demo::TRAINING_RECORDINGS;
use crate::ui::dropped::Dropped;
use crate::ui::storage;

/// The demo labels this many recordings beyond those that it trains on, to score the model.
const DEMO_CHECKS: usize = 2;

impl State {
    pub fn has_work(&self) -> bool {
        let work = self.work.read();
        !work.project.takes.is_empty() || !work.project.classes.is_empty() || work.model.is_some()
    }

    pub(super) fn replace_work(&'static self, work: Work, media: HashMap<Id, Media>) {
        *self.epoch.write_value() += 1;
        self.store.stored.set_value(None);
        self.media.set_value(media);
        // Ids start afresh, so whatever was kept under one must go before the new work shows.
        self.work.set(Work::default());
        self.settle_cursor();
        self.videos.write().clear();
        self.files.forget();
        self.training.forget();
        self.withdraw_previous_model();
        self.history.set(History::default());
        self.chosen_take.set(None);
        self.tab.set(Tab::Label);
        self.work.set(work);
        self.segment_the_rest();
    }

    pub fn new_project(&'static self) {
        self.replace_work(Work::default(), HashMap::new());
        self.messages.write().clear();
    }

    pub fn erase_storage(&'static self) {
        self.store.saving.set(Saving::Opening);
        self.new_project();
        spawn_local(async move {
            let _turn = self.store.turn.lock().await;
            let outcome = storage::erase().await;
            // An empty project is not worth a new database.
            self.store.stored.set_value(Some(Work::default().parts().into_iter().collect()));
            self.store.has_unsaved_changes.set(false);
            match outcome {
                Ok(()) => {
                    self.store.saving.set(Saving::Saved);
                    self.note("All stored data has been deleted.".into());
                }
                Err(error) => {
                    self.store.saving.set(storage::Fault::from(error).into());
                    self.complain("The stored data could not be deleted. Clear this site's data in the browser's settings.".into());
                }
            }
        });
    }

    /// Reads all of a project file, and then asks before it replaces any work.
    pub(super) async fn add_project(&'static self, (_, file): &Dropped) -> Result<(), String> {
        let mut replies = self.run_on_files(Job::OpenProject, &[file.clone().into()]).await?;
        let Some((Reply::Project(work), blobs)) = replies.pop() else { return Ok(()) };
        let mut media = HashMap::new();
        for (take, blob) in work.project.takes.iter().zip(blobs) {
            media.insert(take.motion.id, Media::load(&take.motion, blob).await?);
        }
        self.files.offered_project.set_value(Some((*work, media)));
        match self.has_work() && !self.work.read().is_demo {
            true => self.dialog.set(Some(Dialog::OpenProject)),
            false => self.open_offered_project(),
        }
        Ok(())
    }

    pub fn open_offered_project(&'static self) {
        let offered = self.files.offered_project.write_value().take();
        if let Some((work, media)) = offered {
            self.replace_work(work, media);
        }
    }

    /// The demo never mixes with the user's own work.
    pub fn can_demo(&self) -> bool {
        !self.is_busy() && (!self.has_work() || self.work.read().is_demo)
    }

    pub(super) fn leave_demo(&'static self) {
        if self.work.read_untracked().is_demo {
            self.replace_work(Work::default(), HashMap::new());
        }
    }

    pub fn run_demo(&'static self) {
        *self.files.loading.write() += 1;
        spawn_local(async move {
            let demo = self.demo().await;
            *self.files.loading.write() -= 1;
            match demo {
                Ok(_) if self.has_work() && !self.work.read().is_demo => {}
                Ok((work, media)) => {
                    let unlabelled =
                        work.project.takes.iter().find(|take| !take.is_labelled()).map(|take| take.id);
                    self.replace_work(work, media);
                    self.chosen_take.set(unlabelled);
                    self.train();
                }
                Err(cause) => self.complain(format!("The demo failed: {cause}.")),
            }
        });
    }

    async fn demo(&'static self) -> Result<(Work, HashMap<Id, Media>), String> {
        let (mut work, mut media) = (Work { is_demo: true, ..Work::default() }, HashMap::new());
        for (index, (reply, mut blobs)) in self.run_on_files(Job::Demo, &[]).await?.into_iter().enumerate() {
            let (Reply::Generated(Generated { name, mut motion, segments, .. }), Some(blob)) =
                (reply, blobs.pop())
            else {
                continue;
            };
            let project = &mut work.project;
            motion.id = project.new_id();
            media.insert(motion.id, Media::load(&motion, blob).await?);
            let (labels, id) =
                (project.labelling_for(&segments, motion.frames), project.add_take(name, motion, None));
            if index < TRAINING_RECORDINGS + DEMO_CHECKS {
                project.change_take(id, |take| {
                    (take.labels, take.teaches) = (labels, index < TRAINING_RECORDINGS)
                });
            }
        }
        Ok((work, media))
    }
}
