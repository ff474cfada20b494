//! Runs models over takes: drafts over the open one, and the finished model over all.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use futures::future::join_all;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::engines::Role;
use super::training::Known;
use super::{Activity, State};
use crate::project::{Id, Suggestion, Take};
use crate::protocol::{Job, Reply};

/// A draft covers this much of a long recording, from a little before what the timeline shows.
const DRAFT_S: (f64, f64) = (30.0, 240.0);

/// Another worker takes about as long to start as this many short recordings take to segment.
const TAKES_FOR_A_WORKER: usize = 10;
const MOST_WORKERS: usize = 6;
/// Longer takes, of over an hour, are left to the trainer: several at once could use up the memory.
const MOST_EXTRA_FRAMES: usize = 120_000;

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
            if let Reply::Notice(notice) = reply
                && role != Role::Reader
            {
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
    fn next_to_segment(&self, may_take: impl Fn(&Take) -> bool) -> Option<Arc<Take>> {
        let (open, work) = (self.take.get_untracked(), self.work.read_untracked());
        let is_due = |take: &&Arc<Take>| !work.found.contains_key(&take.motion.id) && may_take(take);
        open.iter().chain(&work.project.takes).find(is_due).cloned()
    }

    /// Runs the model on every take that has no results from it, unless a running job will.
    pub(super) fn segment_the_rest(&'static self) {
        let activity = self.training.activity;
        let is_due = move || self.known_model().is_some() && self.next_to_segment(|_| true).is_some();
        if activity.get_untracked() != Activity::Idle {
            return;
        } else if !is_due() {
            return self.training.draft.set(None);
        }
        activity.set(Activity::Segmenting);
        spawn_local(async move {
            let begun = RefCell::default();
            // Takes may be added, or the model replaced, after a worker has found nothing left.
            while is_due() {
                let waiting = self
                    .work
                    .with_untracked(|work| work.project.takes.len().saturating_sub(work.found.len()));
                let cores = window().navigator().hardware_concurrency() as usize;
                let extras = (1..cores.min(MOST_WORKERS).min(waiting / TAKES_FOR_A_WORKER)).map(Role::Extra);
                join_all(
                    [Role::Trainer].into_iter().chain(extras).map(|role| self.keep_segmenting(role, &begun)),
                )
                .await;
            }
            self.dismiss_extra_workers();
            activity.set(Activity::Idle);
        });
    }

    /// `begun` has the motions that some worker is on.
    async fn keep_segmenting(&'static self, role: Role, begun: &RefCell<HashSet<Id>>) {
        let may_take = |take: &Take| {
            !begun.borrow().contains(&take.motion.id)
                && (role == Role::Trainer || take.motion.frames <= MOST_EXTRA_FRAMES)
        };
        while let Some((known, take)) = self.known_model().zip(self.next_to_segment(may_take)) {
            begun.borrow_mut().insert(take.motion.id);
            let found = self.suggest(role, &known, &take, 0..take.motion.frames).await;
            begun.borrow_mut().remove(&take.motion.id);
            if found.is_err() && role != Role::Trainer {
                // The fault may be this worker's own. The trainer will try the take, and report what it finds.
                return;
            }
            if Arc::ptr_eq(&self.work.read_untracked().weights, &known.1) {
                let found = found.inspect_err(|cause| self.complain(format!("{}: {cause}", take.path)));
                self.work.write().found.insert(take.motion.id, found.unwrap_or_default());
                if self.training.draft.read_untracked().is_some() {
                    self.training.draft.set(None);
                }
            }
        }
    }
}
