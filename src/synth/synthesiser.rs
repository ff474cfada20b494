//! Plays plans: varies each part, and splices it on.

use std::borrow::Cow;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::improvise::distractors;
use super::mirror::mirror_classes;
use super::plan::{Keep, Part, Plan, Planner};
use super::splice::splice;
use super::variation::Style;
use super::{Library, Mark, Order, Random, Sequence};
use crate::skeleton::Pose;

/// Longer background is cut down, or a long wait in one example would crowd out the actions.
const LONGEST_BACKGROUND_S: f64 = 4.0;

/// What synthesis adds to the paper's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extras {
    /// Differences of tempo, amplitude, posture and noise.
    pub variation: bool,
    pub mirroring: bool,
    /// Made-up movements, marked as the class after the last.
    pub distractors: bool,
}

impl Extras {
    pub const ALL: Self = Self { variation: true, mirroring: true, distractors: true };
    pub const NONE: Self = Self { variation: false, mirroring: false, distractors: false };

    pub fn common_with(self, other: Self) -> Self {
        Self {
            variation: self.variation && other.variation,
            mirroring: self.mirroring && other.mirroring,
            distractors: self.distractors && other.distractors,
        }
    }
}

pub struct Synthesiser {
    pub library: Library,
    planner: Planner,
    /// How much the parts are varied: 0 for not at all, and 1 as people differ.
    strength: f32,
    mirrors: Vec<Option<usize>>,
    distractors: Vec<Vec<Pose>>,
}

impl Synthesiser {
    pub fn new(library: Library, extras: Extras, random: &mut Random) -> Self {
        Self {
            planner: Planner::new(&library),
            strength: f32::from(u8::from(extras.variation)),
            mirrors: if extras.mirroring {
                mirror_classes(&library)
            } else {
                vec![None; library.classes.len()]
            },
            distractors: if extras.distractors { distractors(&library, random) } else { Vec::new() },
            library,
        }
    }

    pub fn exaggerated(self, factor: f32) -> Self {
        Self { strength: self.strength * factor, ..self }
    }

    /// For another library of the same classes, keeping what was judged safe to mirror and to make up.
    pub fn with_library(&self, library: Library) -> Self {
        let (mirrors, distractors) = (self.mirrors.clone(), self.distractors.clone());
        Self { planner: Planner::new(&library), library, strength: self.strength, mirrors, distractors }
    }

    /// One pass through a routine, or through every class in a random order.
    pub fn sequence(&self, order: Order, random: &mut Random) -> Sequence {
        let (mut sequence, style) = (Sequence::default(), Style::draw(self.strength, random));
        for part in self.plan(order, random) {
            self.play(part, &style, &mut sequence, 0.0, usize::MAX, random);
        }
        sequence
    }

    /// `frames` frames from anywhere in an endless performance, made without the rest of it.
    pub fn window(&self, order: Order, frames: usize, random: &mut Random) -> Sequence {
        let (mut sequence, style) = (Sequence::default(), Style::draw(self.strength, random));
        let mut plan = self.plan(order, random);
        plan.drain(..random.random_range(0..plan.len()));
        let mut skipped = if random.random_bool(0.5) { random.random() } else { 0.0 };
        loop {
            for part in plan {
                self.play(part, &style, &mut sequence, std::mem::take(&mut skipped), frames, random);
                if sequence.poses.len() >= frames {
                    sequence.poses.truncate(frames);
                    sequence.marks.truncate(frames);
                    return sequence;
                }
            }
            plan = self.plan(order, random);
        }
    }

    fn plan(&self, order: Order, random: &mut Random) -> Plan {
        match order {
            Order::Routine => self.planner.routine(&self.library, random),
            Order::Free => self.planner.free(&self.library, &self.mirrors, random),
        }
    }

    /// Appends a part without its first `skipped` share, and stops once `sequence` has `limit` frames.
    fn play(
        &self,
        (part, mirrored): (Part, bool),
        style: &Style,
        sequence: &mut Sequence,
        skipped: f32,
        limit: usize,
        random: &mut Random,
    ) {
        let Some((poses, class)) = self.source(part, random) else { return };
        let class = if mirrored { class.and_then(|class| self.mirrors[class]) } else { class };
        let take = style.take(&poses, random);
        let frames =
            ((skipped * take.frames() as f32) as usize..take.frames()).take(limit - sequence.poses.len());
        let piece = frames.map(|frame| {
            let (pose, progress) = take.at(frame, random);
            (if mirrored { pose.mirrored() } else { pose }, Mark::new(class, progress))
        });
        splice(sequence, piece, self.library.dims, self.library.rate);
    }

    /// A part's poses and class. None for a distractor when there are none.
    fn source(&self, part: Part, random: &mut Random) -> Option<(Cow<'_, [Pose]>, Option<usize>)> {
        let library = &self.library;
        let longest = (LONGEST_BACKGROUND_S * library.rate) as usize;
        let background_frames = random.random_range(longest / 4..=longest);
        Some(match part {
            Part::Action(index) => (library.poses(index).into(), library.primitives[index].class),
            Part::Background(index, keep) => {
                let poses = library.poses(index);
                let spare = poses.len().saturating_sub(background_frames);
                let start = match keep {
                    Keep::Start => 0,
                    Keep::End => spare,
                    Keep::Any => random.random_range(0..=spare),
                };
                (poses[start..][..poses.len() - spare].into(), None)
            }
            Part::Rest(index) => (vec![*library.poses(index).last()?; background_frames].into(), None),
            Part::Distractor => (self.distractors.choose(random)?.into(), Some(library.classes.len())),
        })
    }
}
