//! Where the user is in the open take: the playhead, the selection, and the part that the timeline shows.

use std::ops::Range;

use leptos::prelude::*;

use super::State;
use crate::project::{Id, Tag};

pub const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

/// A longer take opens on its first minute.
const LONGEST_SHOWN_WHOLE_S: f64 = 150.0;
const FEWEST_FRAMES_SHOWN: f64 = 20.0;

#[derive(Clone, Copy, Default)]
pub struct Playback {
    pub seconds: RwSignal<f64>,
    pub is_playing: RwSignal<bool>,
    /// None for real time.
    pub speed: RwSignal<Option<f64>>,
}

/// In seconds.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Span {
    pub start: f64,
    pub length: f64,
}

impl Span {
    /// 0 at its start and 1 at its end.
    pub fn share(self, seconds: f64) -> f64 {
        (seconds - self.start) / self.length.max(f64::EPSILON)
    }

    pub fn at(self, share: f64) -> f64 {
        self.start + share * self.length
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Picked {
    Label,
    Suggestion,
    Range,
}

#[derive(Clone, PartialEq)]
pub struct Selection {
    pub picked: Picked,
    pub frames: Range<usize>,
}

impl Selection {
    /// Whether it is the start of a range that has no end yet.
    pub(super) fn is_only_start(&self) -> bool {
        self.picked == Picked::Range && self.frames.len() == 1
    }
}

#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub playback: Playback,
    pub view: RwSignal<Span>,
    pub selection: RwSignal<Option<Selection>>,
    /// Whether playing repeats the selection.
    pub loops: RwSignal<bool>,
    /// What dragging draws. None for the first class.
    pub brush: RwSignal<Option<Tag>>,
    /// The frame where the user last pressed a number or jumped to.
    pub(super) entry: RwSignal<usize>,
    /// The motion that all this is about.
    motion: StoredValue<Option<Id>>,
}

impl State {
    pub fn open_take(&self, id: Id) {
        self.chosen_take.set(Some(id));
        self.settle_cursor();
    }

    pub fn open_neighbour(&self, by: isize) {
        let (open, names) = (self.take.get_untracked().map(|take| take.id), self.names.get_untracked());
        if let Some(index) = names.iter().position(|(id, _)| Some(*id) == open) {
            self.open_take(names[index.saturating_add_signed(by).min(names.len() - 1)].0);
        }
    }

    pub(super) fn follow_open_take(&'static self) {
        Effect::watch(|| self.take.track(), |_, _, _| untrack(|| self.settle_cursor()), false);
    }

    /// Goes to the start, if another take is open than before.
    pub(super) fn settle_cursor(&self) {
        let (cursor, motion) = (self.cursor, self.take.get_untracked().map(|take| take.motion.id));
        if std::mem::replace(&mut *cursor.motion.write_value(), motion) != motion {
            cursor.playback.is_playing.set(false);
            cursor.selection.set(None);
            let whole = self.duration();
            cursor
                .view
                .set(Span { start: 0.0, length: if whole > LONGEST_SHOWN_WHOLE_S { 60.0 } else { whole } });
            self.jump(0);
        }
    }

    pub fn duration(&self) -> f64 {
        self.outline().map_or(0.0, |outline| outline.clock.duration())
    }

    pub fn seconds(&self, frame: usize) -> f64 {
        self.outline().map_or(0.0, |outline| outline.clock.seconds(frame))
    }

    pub fn frame_at(&self, seconds: f64) -> usize {
        self.outline().map_or(0, |outline| outline.clock.frame_at(seconds))
    }

    /// The playhead's, up to one past the last.
    pub fn frame(&self) -> usize {
        self.frame_at(self.cursor.playback.seconds.get())
    }

    pub fn jump(&self, frame: usize) {
        self.cursor.loops.set(false);
        self.cursor.entry.set(frame);
        self.cursor.playback.seconds.set(self.seconds(frame));
    }

    pub fn step(&self, frames: isize) {
        self.cursor.playback.is_playing.set(false);
        self.cursor.playback.seconds.set(self.seconds(self.frame().saturating_add_signed(frames)));
    }

    /// The seconds that playing repeats.
    pub fn looped(&self) -> Option<Range<f64>> {
        let Selection { frames, .. } = self.cursor.selection.get().filter(|_| self.cursor.loops.get())?;
        Some(self.seconds(frames.start)..self.seconds(frames.end))
    }

    /// Whether it is playing, and not in a loop.
    pub(super) fn is_playing_on(&self) -> bool {
        self.cursor.playback.is_playing.get() && self.looped().is_none()
    }

    pub fn play_or_pause(&self) {
        let Playback { seconds, is_playing, .. } = self.cursor.playback;
        if !is_playing.get() && self.looped().is_none() {
            self.cursor.selection.set(self.cursor.selection.get().filter(Selection::is_only_start));
            if seconds.get() >= self.duration() {
                self.jump(0);
            }
        }
        is_playing.update(|is_playing| *is_playing = !*is_playing);
    }

    pub fn toggle_loop(&self) {
        let loops = !self.cursor.loops.get() && self.cursor.selection.read().is_some();
        self.cursor.loops.set(loops);
        self.cursor.playback.is_playing.set(loops);
    }

    pub fn change_speed(&self, by: isize) {
        let speed = self.cursor.playback.speed;
        let index = SPEEDS.iter().position(|known| *known == speed.get().unwrap_or(1.0)).unwrap_or(0);
        speed.set(Some(SPEEDS[index.saturating_add_signed(by).min(SPEEDS.len() - 1)]));
    }

    /// Shows `length` seconds, with `seconds` at `share` of the width, as far as the take allows.
    pub fn show(&self, seconds: f64, share: f64, length: f64) {
        let Some(outline) = self.outline() else { return };
        let whole = outline.clock.duration();
        let length = length.max(FEWEST_FRAMES_SHOWN * outline.clock.period()).min(whole);
        self.cursor.view.set(Span { start: (seconds - share * length).clamp(0.0, whole - length), length });
    }

    /// Around the playhead.
    pub fn zoom(&self, factor: f64) {
        let (view, seconds) = (self.cursor.view.get(), self.cursor.playback.seconds.get());
        self.show(seconds, view.share(seconds).clamp(0.1, 0.9), view.length / factor);
    }

    pub fn select(&self, picked: Picked, frames: Range<usize>) {
        self.cursor.selection.set((!frames.is_empty()).then_some(Selection { picked, frames }));
    }
}
