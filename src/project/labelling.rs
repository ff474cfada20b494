//! What the user says about each frame of one recording.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Id;
use crate::skeleton::Clock;

/// Stored as -1, 0, or the class's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "i64", into = "i64")]
pub enum Tag {
    /// Nobody looked.
    Unlabelled,
    Background,
    Class(Id),
}

impl Tag {
    pub fn class(self) -> Option<Id> {
        match self {
            Tag::Class(id) => Some(id),
            _ => None,
        }
    }
}

impl From<i64> for Tag {
    fn from(number: i64) -> Self {
        match number {
            ..0 => Tag::Unlabelled,
            0 => Tag::Background,
            id => Tag::Class(id.try_into().unwrap_or(Id::MAX)),
        }
    }
}

impl From<Tag> for i64 {
    fn from(tag: Tag) -> Self {
        match tag {
            Tag::Unlabelled => -1,
            Tag::Background => 0,
            Tag::Class(id) => id.into(),
        }
    }
}

/// Frames `start..end`. Stored as `[start, end, tag]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(usize, usize, Tag)", into = "(usize, usize, Tag)")]
pub struct Stretch {
    pub start: usize,
    pub end: usize,
    pub tag: Tag,
}

impl Stretch {
    pub fn new(frames: Range<usize>, tag: Tag) -> Self {
        Self { start: frames.start, end: frames.end, tag }
    }

    pub fn frames(&self) -> Range<usize> {
        self.start..self.end
    }

    pub fn seconds(&self, clock: &Clock) -> f64 {
        clock.seconds(self.end) - clock.seconds(self.start)
    }

    pub fn is_action(&self) -> bool {
        self.tag.class().is_some()
    }

    /// Its part inside `frames`, which may be empty.
    pub fn within(&self, frames: &Range<usize>) -> Self {
        let start = self.start.max(frames.start);
        Self::new(start..self.end.min(frames.end).max(start), self.tag)
    }
}

impl From<(usize, usize, Tag)> for Stretch {
    fn from((start, end, tag): (usize, usize, Tag)) -> Self {
        Self { start, end, tag }
    }
}

impl From<Stretch> for (usize, usize, Tag) {
    fn from(Stretch { start, end, tag }: Stretch) -> Self {
        (start, end, tag)
    }
}

/// Stretches in order that cover every frame. Only actions touch their like: those are repetitions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labelling(Vec<Stretch>);

impl Labelling {
    pub fn blank(frames: usize) -> Self {
        Self::of([], frames)
    }

    /// From stretches in order. What they leave out of the recording's `frames` is unlabelled.
    pub fn of(stretches: impl IntoIterator<Item = Stretch>, frames: usize) -> Self {
        let mut labelling = Self(Vec::new());
        for stretch in stretches {
            labelling.extend(stretch.start.min(frames), Tag::Unlabelled);
            labelling.extend(stretch.end.min(frames), stretch.tag);
        }
        labelling.extend(frames, Tag::Unlabelled);
        labelling
    }

    fn extend(&mut self, end: usize, tag: Tag) {
        let start = self.frames();
        match self.0.last_mut() {
            _ if end <= start => {}
            Some(last) if last.tag == tag && !last.is_action() => last.end = end,
            _ => self.0.push(Stretch { start, end, tag }),
        }
    }

    pub fn frames(&self) -> usize {
        self.0.last().map_or(0, |last| last.end)
    }

    pub fn stretches(&self) -> &[Stretch] {
        &self.0
    }

    pub fn actions(&self) -> impl Iterator<Item = &Stretch> {
        self.0.iter().filter(|stretch| stretch.is_action())
    }

    pub fn labelled_frames(&self) -> usize {
        self.0
            .iter()
            .filter(|stretch| stretch.tag != Tag::Unlabelled)
            .map(|stretch| stretch.frames().len())
            .sum()
    }

    pub fn at(&self, frame: usize) -> Option<Stretch> {
        self.0.get(self.0.partition_point(|stretch| stretch.end <= frame)).copied()
    }

    /// The parts of stretches that lie inside `frames`.
    pub fn within(&self, frames: Range<usize>) -> impl Iterator<Item = Stretch> {
        let rest = &self.0[self.0.partition_point(|stretch| stretch.end <= frames.start)..];
        rest.iter().map(move |stretch| stretch.within(&frames)).take_while(|part| part.start < part.end)
    }

    /// Makes `frames` one stretch, whatever was there.
    pub fn paint(&mut self, frames: Range<usize>, tag: Tag) {
        if !frames.is_empty() {
            let (before, after) = (self.within(0..frames.start), self.within(frames.end..self.frames()));
            *self = Self::of(before.chain([Stretch::new(frames, tag)]).chain(after), self.frames());
        }
    }

    pub fn retagged(&self, change: impl Fn(Tag) -> Tag) -> Self {
        Self::of(self.0.iter().map(|stretch| Stretch { tag: change(stretch.tag), ..*stretch }), self.frames())
    }
}
