//! A model's suggestions beside the user's labels, which they never replace.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Id, Labelling, Stretch, Tag, Take, Work};

/// A mistake costs more the longer it lasts, up to about an action's length.
const LONGEST_WEIGHED_S: f64 = 3.0;

/// A second look at one person, or at one class, teaches less than the first. Each leaves this share of a doubt.
const AGAIN_IN_TAKE: f64 = 0.5;
const AGAIN_IN_CLASS: f64 = 0.8;

/// Only this many of the latest looks count for that.
const REMEMBERED: usize = 20;

/// Stored as `[[start, end, tag], confidence]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Stretch, f32)", into = "(Stretch, f32)")]
pub struct Suggestion {
    pub stretch: Stretch,
    /// 0 where nobody was tracked.
    pub confidence: f32,
}

impl From<(Stretch, f32)> for Suggestion {
    fn from((stretch, confidence): (Stretch, f32)) -> Self {
        Self { stretch, confidence }
    }
}

impl From<Suggestion> for (Stretch, f32) {
    fn from(Suggestion { stretch, confidence }: Suggestion) -> Self {
        (stretch, confidence)
    }
}

impl Suggestion {
    /// Those of `all`, which are in order, that share a frame with `frames`.
    pub fn touching(all: &[Self], frames: Range<usize>) -> &[Self] {
        let rest = &all[all.partition_point(|found| found.stretch.end <= frames.start)..];
        &rest[..rest.partition_point(|found| found.stretch.start < frames.end)]
    }
}

/// A suggestion that nobody has looked at.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub take: Id,
    pub frames: Range<usize>,
    pub tag: Tag,
    /// About how many seconds of it are wrong.
    pub weight: f64,
}

impl Labelling {
    /// The unlabelled run that makes up most of a suggestion, if one does.
    pub fn open_part(&self, suggestion: &Suggestion) -> Option<Range<usize>> {
        let whole = suggestion.stretch.frames();
        let open = self.within(whole.clone()).filter(|part| part.tag == Tag::Unlabelled);
        open.map(|part| part.frames()).find(|part| 2 * part.len() > whole.len())
    }

    /// These labels, and the suggestions in `frames` where there are none. An action is taken whole or not at
    /// all, and what the labels leave of one is no further repetition.
    pub fn accepting(&self, suggestions: &[Suggestion], frames: Range<usize>) -> Self {
        let accept = |found: &Suggestion, gap: Range<usize>| {
            let part = found.stretch.within(&gap);
            match part.is_action() && self.open_part(found) == Some(part.frames()) {
                true => frames.contains(&part.start.midpoint(part.end)).then_some(part),
                false => Some(Stretch { tag: Tag::Background, ..part.within(&frames) }),
            }
        };
        let mut stretches = Vec::new();
        for stretch in self.stretches() {
            if stretch.tag == Tag::Unlabelled {
                let found = Suggestion::touching(suggestions, stretch.frames()).iter();
                let parts = found.filter_map(|found| accept(found, stretch.frames()));
                stretches.extend(parts.filter(|part| part.start < part.end));
            } else {
                stretches.push(*stretch);
            }
        }
        Self::of(stretches, self.frames())
    }
}

impl Work {
    /// The take's labels, and the model's suggestions wherever it has none.
    pub fn combined(&self, take: &Take) -> Labelling {
        take.labels.accepting(&self.suggestions(take), 0..take.motion.frames)
    }

    /// Every suggestion that is still to be reviewed.
    pub fn doubts(&self) -> impl Iterator<Item = Doubt> {
        self.project.takes.iter().flat_map(|take| {
            let found = self.found.get(&take.motion.id).into_iter().flat_map(|found| found.iter());
            found.filter(|found| found.confidence > 0.0).filter_map(|found| {
                let frames = take.labels.open_part(found)?;
                let seconds = (frames.len() as f64 * take.motion.period).min(LONGEST_WEIGHED_S);
                Some(Doubt {
                    take: take.id,
                    frames,
                    tag: found.stretch.tag,
                    weight: f64::from(1.0 - found.confidence) * seconds,
                })
            })
        })
    }

    /// The most doubtful suggestion in any recording, apart from those `passed` already, and unlike them if close.
    pub fn most_doubtful(&self, passed: &[Doubt]) -> Option<Doubt> {
        let worth = |doubt: &Doubt| {
            let share = |earlier: &Doubt| {
                (if earlier.take == doubt.take { AGAIN_IN_TAKE } else { 1.0 })
                    * if earlier.tag == doubt.tag { AGAIN_IN_CLASS } else { 1.0 }
            };
            doubt.weight * passed.iter().rev().take(REMEMBERED).map(share).product::<f64>()
        };
        let open = self.doubts().filter(|doubt| !passed.contains(doubt));
        open.map(|doubt| (worth(&doubt), doubt)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, doubt)| doubt)
    }
}
