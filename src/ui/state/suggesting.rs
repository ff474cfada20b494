//! Runs models over takes: drafts over the open one, and the finished model over all.

use std::ops::Range;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::engines::Role;
use super::training::Known;
use super::{Activity, State};
use crate::project::{Suggestion, Take};
use crate::protocol::{Job, Reply};

/// A draft covers this much of a long recording, from a little before what the timeline shows.
const DRAFT_S: (f64, f64) = (30.0, 240.0);

impl State {
    pub(super) async fn suggest(
        &'static self,
        role: Role,
        (learned, weights): &Known,
        take: &Take,
        frames: Range<usize>,
    ) -> Result<Arc<[Suggestion]>, String> {
        let job =
            Job::Segment { weights: weights.clone(), motion: take.motion.clone(), frames: frames.clone() };
        let mut on_notice = |reply| {
            if let (Reply::Notice(notice), Role::Trainer) = (reply, role) {
                self.note(format!("{}: {notice}", take.path));
            }
        };
        Ok(match self.run(role, job, vec![take.motion.id], &mut on_notice).await?.pop() {
            Some((Reply::Segmented(predictions), _)) => learned.suggestions(&predictions, frames.start),
            _ => Arc::default(),
        })
    }

    /// Shows each new draft's suggestions for whichever take is open.
    pub(super) fn keep_drafting(&'static self) {
        let motion = Memo::new(|_| self.take.read().as_ref().map(|take| take.motion.id));
        let (is_due, is_running) = (StoredValue::new(false), StoredValue::new(false));
        let draft = move || async move {
            while std::mem::take(&mut *is_due.write_value()) {
                self.draft().await;
            }
            is_running.set_value(false);
        };
        let on_change = move |_: &_, _: Option<&_>, _| {
            is_due.set_value(true);
            if !std::mem::replace(&mut *is_running.write_value(), true) {
                spawn_local(draft());
            }
        };
        Effect::watch(move || (self.training.draft_model.track(), motion.get()), on_change, false);
    }

    async fn draft(&'static self) -> Option<()> {
        let (known, take, outline) = (self.training.draft_model.get()?, self.take.get()?, self.outline()?);
        let (lead, length) = DRAFT_S;
        let from = (self.cursor.view.get().start - lead).min(outline.clock.duration() - length).max(0.0);
        let frames = outline.clock.frame_at(from)..outline.clock.frame_at(from + length);
        // Whatever goes wrong here is reported once the finished model meets it too.
        let found = self.suggest(Role::Reader, &known, &take, frames).await.ok()?;
        self.training
            .draft_model
            .read()
            .is_some()
            .then(|| self.training.draft.set(Some((take.motion.id, found))))
    }

    /// The open take first.
    fn next_to_segment(&self) -> Option<Arc<Take>> {
        let (open, work) = (self.take.get_untracked(), self.work.read_untracked());
        open.iter().chain(&work.project.takes).find(|take| !work.found.contains_key(&take.motion.id)).cloned()
    }

    /// Runs the model on every take that has no results from it, unless a running job will.
    pub(super) fn segment_the_rest(&'static self) {
        let activity = self.training.activity;
        if activity.get_untracked() != Activity::Idle {
            return;
        } else if self.known_model().and_then(|_| self.next_to_segment()).is_none() {
            return self.training.draft.set(None);
        }
        activity.set(Activity::Segmenting);
        spawn_local(async move {
            while let Some((known, take)) = self.known_model().zip(self.next_to_segment()) {
                let found = self.suggest(Role::Trainer, &known, &take, 0..take.motion.frames).await;
                if Arc::ptr_eq(&self.work.read_untracked().weights, &known.1) {
                    let found = found.inspect_err(|cause| self.complain(format!("{}: {cause}", take.path)));
                    self.work.write().found.insert(take.motion.id, found.unwrap_or_default());
                    if self.training.draft.read_untracked().is_some() {
                        self.training.draft.set(None);
                    }
                }
            }
            activity.set(Activity::Idle);
        });
    }
}
