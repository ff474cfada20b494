//! Walking through segments, and accepting suggestions.

use std::ops::Range;

use leptos::prelude::*;

use super::{Picked, Selection, State, Tab};
use crate::project::{Doubt, Suggestion, Tag};
use crate::ui::browser::prefers_stillness;

/// A segment under review is shown amid at least this many seconds.
const REVIEW_CONTEXT_S: f64 = 30.0;

impl State {
    /// Selects what the open take has at `frame`: a label, or if `or_suggestion`, a suggestion where there is none.
    /// Playing stops there, since a number key would otherwise label up to the playhead instead.
    pub fn select_at(&self, frame: usize, or_suggestion: bool) {
        let selection = self.segment_at(frame).filter(|found| or_suggestion || found.picked == Picked::Label);
        let is_segment = selection.is_some();
        self.cursor.selection.set(selection);
        if is_segment && self.is_playing_on() {
            self.cursor.playback.is_playing.set(false);
        }
    }

    fn segment_at(&self, frame: usize) -> Option<Selection> {
        let under = self.take.get()?.labels.at(frame)?;
        Some(match under.tag {
            Tag::Unlabelled => {
                let frames = self.suggestion_at(frame)?.stretch.within(&under.frames()).frames();
                Selection { picked: Picked::Suggestion, frames }
            }
            _ => Selection { picked: Picked::Label, frames: under.frames() },
        })
    }

    /// Lets go of a selected suggestion once a new model or new labels have replaced it.
    pub(super) fn follow_suggestions(&'static self) {
        let is_gone = |selection: Selection| {
            selection.picked == Picked::Suggestion
                && self.segment_at(selection.frames.start) != Some(selection)
        };
        let on_change = move |_: &_, _: Option<&_>, _| {
            if untrack(|| self.cursor.selection.get().is_some_and(is_gone)) {
                self.cursor.playback.is_playing.set(false);
                self.cursor.selection.set(None);
            }
        };
        Effect::watch(|| (self.suggestions.track(), self.take.track()), on_change, false);
    }

    pub fn suggestion_at(&self, frame: usize) -> Option<Suggestion> {
        Suggestion::touching(&self.suggestions.read(), frame..frame + 1).first().copied()
    }

    /// The next or the previous action, labelled or suggested.
    pub fn select_neighbour(&self, is_next: bool) {
        let Some(take) = self.take.get() else { return };
        let shown = take.labels.accepting(&self.suggestions.read(), 0..take.motion.frames);
        let selected = self.cursor.selection.get().map(|selection| selection.frames);
        let around = selected.unwrap_or(self.frame()..self.frame());
        let found = match is_next {
            true => shown.actions().find(|action| action.end > around.end),
            false => shown.actions().take_while(|action| action.start < around.start).last(),
        };
        if let Some(action) = found {
            self.select_at(action.start, true);
            self.cursor.playback.seconds.set(self.seconds(action.start));
        }
    }

    /// Whether any suggestion in `frames` stands where there is no label.
    pub fn can_accept(&self, frames: Range<usize>) -> bool {
        let (take, suggestions) = (self.take.get(), self.suggestions.read());
        let mut parts = take.iter().flat_map(|take| take.labels.within(frames.clone()));
        parts.any(|part| {
            part.tag == Tag::Unlabelled && !Suggestion::touching(&suggestions, part.frames()).is_empty()
        })
    }

    /// Making a suggestion of background into background would be accepting it.
    pub fn can_reject(&self) -> bool {
        let selection =
            self.cursor.selection.get().filter(|selection| selection.picked == Picked::Suggestion);
        selection
            .and_then(|selection| self.suggestion_at(selection.frames.start))
            .is_some_and(|found| found.stretch.is_action())
    }

    pub fn accept_selection(&self) {
        let Some(selection) = self.cursor.selection.get() else { return };
        match self.suggestion_at(selection.frames.start).filter(|_| selection.picked == Picked::Suggestion) {
            Some(found) => self.label_selection(found.stretch.tag),
            None => self.accept(selection.frames),
        }
    }

    pub fn accept_all(&self) {
        self.accept(0..self.frame_at(self.duration()));
    }

    fn accept(&self, frames: Range<usize>) {
        let suggestions = self.suggestions.get();
        if self.can_accept(frames.clone()) {
            self.edit_take("accepting", |take| {
                take.labels = take.labels.accepting(&suggestions, frames);
                take.is_assisted = true;
            });
            self.cursor.selection.set(None);
        }
    }

    /// Opens the most doubtful suggestion of all, and plays it in a loop. Pressed again, it passes over that one.
    pub fn review_next(&self) {
        let mut passed = self.training.passed.write_value();
        let next = self.work.read().most_doubtful(&passed).or_else(|| {
            passed.clear();
            self.work.read().most_doubtful(&[])
        });
        let Some(Doubt { take, frames, .. }) = next.inspect(|doubt| passed.push(doubt.clone())) else {
            return;
        };
        self.tab.set(Tab::Label);
        self.open_take(take);
        self.jump(frames.start);
        let (start, end) = (self.seconds(frames.start), self.seconds(frames.end));
        self.show(start.midpoint(end), 0.5, (2.0 * (end - start)).max(REVIEW_CONTEXT_S));
        self.select(Picked::Suggestion, frames);
        self.cursor.loops.set(true);
        self.cursor.playback.is_playing.set(!prefers_stillness());
    }
}
