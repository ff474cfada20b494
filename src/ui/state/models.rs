//! Putting a model in place, whether it was trained here or came from a file.

use leptos::prelude::*;

use super::training::Known;
use super::{Activity, Message, State};
use crate::project::Learned;
use crate::protocol::{Job, Reply};
use crate::ui::dropped::Dropped;

impl State {
    pub(super) async fn add_weights(&'static self, (path, file): &Dropped) -> Result<(), String> {
        let mut replies = self.run_on_files(Job::OpenModel, &[file.clone().into()]).await?;
        let Some((Reply::Model(model), _)) = replies.pop() else { return Ok(()) };
        self.leave_demo();
        if let Some(before) = self.known_model().filter(|(learned, _)| learned.fingerprint.is_some()) {
            self.training.replaced.set_value(Some(before));
            let text = format!("{path} has replaced the model that was trained here.");
            self.say(Message { is_error: false, text, offers_model: true });
        }
        let origin = Learned { file: Some(path.clone()), ..Learned::default() };
        let learned = origin.knowing(&model.classes, &mut self.work.write().project);
        self.training.continues.set(true);
        if self.training.activity.get_untracked() == Activity::Idle {
            self.training.progress.write().clear();
        }
        self.adopt((learned, model.weights));
        Ok(())
    }

    pub fn restore_previous_model(&'static self) {
        self.training.replaced.get_value().into_iter().for_each(|known| self.adopt(known));
        self.withdraw_previous_model();
        self.segment_the_rest();
    }

    /// Going back to it would now lose newer work.
    pub(super) fn withdraw_previous_model(&self) {
        self.training.replaced.set_value(None);
        self.messages.write().retain(|message| !message.offers_model);
    }

    pub(super) fn known_model(&self) -> Option<Known> {
        let work = self.work.read_untracked();
        Some((work.model.clone()?, work.weights.clone()))
    }

    pub(super) fn adopt(&self, (learned, weights): Known) {
        let mut work = self.work.write();
        let classes: Vec<_> =
            learned.classes.iter().filter_map(|(_, id)| work.project.class(*id).cloned()).collect();
        self.history.write().keep_classes(&classes);
        self.training.passed.write_value().clear();
        (work.model, work.weights) = (Some(learned), weights);
        work.found.clear();
    }
}
