//! What the timeline's buttons and keys do to the open take's labels.

use std::ops::Range;

use leptos::prelude::*;

use super::{Picked, Selection, State};
use crate::project::{Labelling, Stretch, Tag};

impl State {
    /// The class that dragging draws.
    pub fn brush(&self) -> Option<Tag> {
        let classes = self.classes.read();
        let exists = |tag: &Tag| tag.class().is_none_or(|id| classes.iter().any(|class| class.id == id));
        self.cursor.brush.get().filter(exists).or(classes.first().map(|class| Tag::Class(class.id)))
    }

    /// From the end of the list, it goes round.
    pub fn change_brush(&self, step: isize) {
        let tags: Vec<Tag> = Tag::all(&self.classes.read()).collect();
        if let Some(at) = tags.iter().position(|tag| Some(*tag) == self.brush()) {
            self.cursor.brush.set(Some(tags[(at as isize + step).rem_euclid(tags.len() as isize) as usize]));
        }
    }

    /// Labels `frames` and selects them. Without a `tag`, they get a first class that can be named later.
    pub fn draw(&self, frames: Range<usize>, tag: Option<Tag>) {
        let Some((take, outline)) = self.take.get().zip(self.outline()).filter(|_| !frames.is_empty()) else {
            return;
        };
        let suggestions = self.suggestions.get();
        self.edit("labelling", |project| {
            let tag = tag.unwrap_or_else(|| Tag::Class(project.class_for("action 1")));
            project.change_take(take.id, |take| {
                take.labels.draw(frames.clone(), tag, &outline.clock, &suggestions)
            });
        });
        self.select(Picked::Label, frames);
    }

    pub fn label_selection(&self, tag: Tag) {
        match self.cursor.selection.get() {
            Some(Selection { picked: Picked::Range, frames }) => {
                self.draw(self.pending().unwrap_or(frames), Some(tag));
                if self.is_playing_on() {
                    self.cursor.selection.set(None);
                }
            }
            Some(Selection { picked, frames }) => {
                self.edit_take("relabelling", |take| {
                    take.labels.paint(frames.clone(), tag);
                    take.is_assisted |= picked == Picked::Suggestion;
                });
                self.select(Picked::Label, frames);
            }
            None => {}
        }
    }

    fn range(&self) -> Option<Selection> {
        self.cursor.selection.get().filter(|selection| selection.picked == Picked::Range)
    }

    /// What a number key would label, if not the selection. Only while playing does that replace a label unasked.
    pub fn pending(&self) -> Option<Range<usize>> {
        let (take, frame) = (self.take.get()?, self.frame());
        if let Some(range) = self.range() {
            return (range.is_only_start() && frame > range.frames.end).then_some(range.frames.start..frame);
        }
        let frames = take.labels.pending(frame, self.cursor.entry.get(), &self.outline()?.clock);
        let is_open = take.labels.at(frames.start)?.tag == Tag::Unlabelled;
        let applies = self.is_playing_on() || (is_open && self.cursor.selection.read().is_none());
        (applies && !frames.is_empty()).then_some(frames)
    }

    /// 0 is background, and the others count the classes.
    pub fn press_number(&self, number: usize) {
        let class = |index: usize| self.classes.read().get(index).map(|class| Tag::Class(class.id));
        if let Some(tag) = number.checked_sub(1).map_or(Some(Tag::Background), class) {
            self.label_here(tag);
        }
    }

    /// Labels what is pending, or else the selection.
    pub fn label_here(&self, tag: Tag) {
        match self.pending().filter(|_| self.range().is_none()) {
            Some(frames) => {
                self.cursor.entry.set(frames.end);
                self.cursor.selection.set(None);
                self.edit_take("labelling", |take| take.labels.paint(frames, tag));
            }
            None => self.label_selection(tag),
        }
        if tag != Tag::Background {
            self.cursor.brush.set(Some(tag));
        }
    }

    /// Moves the selection's start or end to the playhead. Past a label's other edge, or with no label
    /// selected, that marks out a range.
    pub fn edge_to_playhead(&self, is_start: bool) {
        let frame = self.frame();
        let with =
            |frames: Range<usize>, edge: usize| if is_start { edge..frames.end } else { frames.start..edge };
        match self.cursor.selection.get() {
            Some(Selection { picked: Picked::Label, frames }) if !with(frames.clone(), frame).is_empty() => {
                let mut edge = if is_start { frames.start } else { frames.end };
                let suggestions = self.suggestions.get();
                self.edit_take("moving an edge", |take| {
                    edge = take.labels.move_edge(edge, frame, &suggestions)
                });
                self.select(Picked::Label, with(frames, edge));
            }
            _ => {
                let marked =
                    self.range().map(|range| with(range.frames, frame)).filter(|frames| !frames.is_empty());
                let last = self.take.get().map_or(0, |take| take.motion.frames);
                let fresh =
                    if is_start { frame..last.min(frame + 1) } else { self.pending().unwrap_or(0..0) };
                self.select(Picked::Range, marked.unwrap_or(fresh));
            }
        }
    }

    fn labels<T>(&self, ask: impl FnOnce(&Labelling) -> Option<T>) -> Option<T> {
        ask(&self.take.read().as_ref()?.labels)
    }

    pub fn can_split(&self) -> bool {
        let frame = self.frame();
        self.labels(|labels| labels.at(frame)).is_some_and(|found| found.is_action() && found.start < frame)
    }

    pub fn split(&self) {
        let frame = self.frame();
        if self.can_split() {
            self.edit_take("splitting", |take| take.labels.split(frame));
            self.select(
                Picked::Label,
                self.labels(|labels| labels.at(frame)).map_or(0..0, |part| part.frames()),
            );
        }
    }

    /// The selected frames, where they hold any of the user's labels.
    pub fn selected_labels(&self) -> Option<Range<usize>> {
        let Selection { frames, .. } = self.cursor.selection.get()?;
        self.labels(|labels| labels.within(frames.clone()).find(|part| part.tag != Tag::Unlabelled))
            .map(|_| frames)
    }

    pub fn merged(&self) -> Option<Stretch> {
        let frames = self.selected_labels()?;
        self.labels(|labels| labels.merged(frames))
    }

    pub fn merge(&self) {
        if let Some(merged) = self.merged() {
            self.edit_take("merging", |take| take.labels.paint(merged.frames(), merged.tag));
            self.select(Picked::Label, merged.frames());
        }
    }

    pub fn delete(&self) {
        if self.can_reject() {
            self.label_selection(Tag::Background);
        } else if let Some(frames) = self.selected_labels() {
            self.edit_take("deleting", |take| take.labels.delete(frames));
            self.cursor.selection.set(None);
        }
    }

    /// Not in the midst of reviewing, where one stray key would reject every suggestion.
    pub fn can_make_rest_background(&self) -> bool {
        let is_partly_labelled =
            |labels: &Labelling| (1..labels.frames()).contains(&labels.labelled_frames());
        self.take.get().is_some_and(|take| is_partly_labelled(&take.labels))
            && (self.cursor.selection.read().is_none() || self.suggestions.read().is_empty())
    }

    pub fn rest_is_background(&self) {
        let seen = |tag| if tag == Tag::Unlabelled { Tag::Background } else { tag };
        if self.can_make_rest_background() {
            self.edit_take("marking background", |take| take.labels = take.labels.retagged(seen));
        }
    }
}
