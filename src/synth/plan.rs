//! Chooses which primitives follow which.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};

use super::{Library, Random};
use crate::skeleton::Pose;

/// Longer runs of primitives are treated as several routines.
const LONGEST_ROUTINE: usize = 100;

/// With less background than this share of the examples, as with clips, rests are made up.
const LEAST_BACKGROUND_SHARE: f32 = 0.02;

/// Poses nearer than this, in metres, are the same posture.
const SAME_POSTURE: f32 = 0.15;

/// For each action in free order, the chance of each of these.
mod chance {
    pub const MIRRORED: f64 = 0.45;
    pub const OWN_BACKGROUND_ON_A_SIDE: f64 = 0.5;
    pub const OTHER_BACKGROUND: f64 = 0.2;
    pub const REST: f64 = 0.15;
    pub const DISTRACTOR: f64 = 0.15;
    pub const REPETITION: f64 = 0.2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// That of one labelled recording. Clips have none, and go in the order of their classes.
    Routine,
    Free,
}

/// What to play next. The numbers index the library's primitives.
#[derive(Clone, Copy)]
pub enum Part {
    Action(usize),
    Background(usize, Keep),
    /// The last pose of this action, held.
    Rest(usize),
    Distractor,
}

/// Which part of a long background primitive to play.
#[derive(Clone, Copy)]
pub enum Keep {
    Start,
    End,
    Any,
}

/// Each part, and whether it is mirrored.
pub type Plan = Vec<(Part, bool)>;

pub struct Planner {
    /// Runs of primitives that hold more than one action.
    routines: Vec<Range<usize>>,
    backgrounds: Vec<usize>,
    /// For each primitive, whether holding its last pose may stand in for missing background.
    ends_at_rest: Vec<bool>,
}

impl Planner {
    pub fn new(library: &Library) -> Self {
        let mut end = 0;
        let runs = library.primitives.chunk_by(|a, b| a.stretch == b.stretch);
        let routines = runs
            .flat_map(|run| run.chunks(LONGEST_ROUTINE))
            .filter_map(|run| {
                end += run.len();
                (run.iter().filter(|primitive| primitive.class.is_some()).count() > 1)
                    .then(|| end - run.len()..end)
            })
            .collect();
        let all = 0..library.primitives.len();
        let backgrounds: Vec<usize> =
            all.clone().filter(|index| library.primitives[*index].class.is_none()).collect();
        let background_frames: usize = backgrounds.iter().map(|index| library.poses(*index).len()).sum();
        let frames: usize = library.stretches.iter().map(|stretch| stretch.poses.len()).sum();
        let needs_rests = (background_frames as f32) < LEAST_BACKGROUND_SHARE * frames as f32;
        let holds: Vec<&Pose> = library.all_typical().filter_map(held_posture).collect();
        let is_rest = |pose: &Pose| holds.iter().all(|hold| hold.distance(pose) > SAME_POSTURE);
        let ends_at_rest =
            all.map(|index| needs_rests && library.poses(index).last().is_some_and(is_rest)).collect();
        Self { routines, backgrounds, ends_at_rest }
    }

    pub fn routine(&self, library: &Library, random: &mut Random) -> Plan {
        let Some(routine) = self.routines.choose(random) else {
            return (0..library.classes.len())
                .map(|class| (Part::Action(library.draw(class, random)), false))
                .collect();
        };
        let part = |index: usize| match library.primitives[index].class {
            Some(class) => (Part::Action(library.draw(class, random)), false),
            None => (Part::Background(index, Keep::Any), false),
        };
        routine.clone().map(part).collect()
    }

    /// Every class in a random order. `mirrors` gives the class whose mirror image may stand in for each.
    pub fn free(&self, library: &Library, mirrors: &[Option<usize>], random: &mut Random) -> Plan {
        let mut classes: Vec<usize> = (0..library.classes.len()).collect();
        classes.shuffle(random);
        let mut plan = Plan::new();
        for class in classes {
            loop {
                let twin = mirrors[class].filter(|_| random.random_bool(chance::MIRRORED));
                let action = library.draw(twin.unwrap_or(class), random);
                plan.extend(in_context(library, action, random).map(|part| (part, twin.is_some())));
                let extras = [
                    (chance::REST, self.ends_at_rest[action].then_some(Part::Rest(action))),
                    (
                        chance::OTHER_BACKGROUND,
                        self.backgrounds.choose(random).map(|index| Part::Background(*index, Keep::Any)),
                    ),
                    (chance::DISTRACTOR, Some(Part::Distractor)),
                ];
                let chosen = extras
                    .into_iter()
                    .filter_map(|(chance, part)| part.filter(|_| random.random_bool(chance)));
                plan.extend(chosen.map(|part| (part, false)));
                if !random.random_bool(chance::REPETITION) {
                    break;
                }
            }
        }
        plan
    }
}

/// An action, often with the background that really led into it and out of it.
fn in_context(library: &Library, action: usize, random: &mut Random) -> impl Iterator<Item = Part> + use<> {
    let mut context = |index: Option<usize>, keep: Keep| {
        let neighbour = library.primitives.get(index?)?;
        let is_own = neighbour.class.is_none() && neighbour.stretch == library.primitives[action].stretch;
        (is_own && random.random_bool(chance::OWN_BACKGROUND_ON_A_SIDE))
            .then_some(Part::Background(index?, keep))
    };
    [
        context(action.checked_sub(1), Keep::End),
        Some(Part::Action(action)),
        context(Some(action + 1), Keep::Start),
    ]
    .into_iter()
    .flatten()
}

/// The posture of an action that mostly stays in one: keeping still in it is not background.
fn held_posture(poses: &[Pose]) -> Option<&Pose> {
    let middle = &poses[poses.len() / 2];
    let near = poses.iter().filter(|pose| pose.distance(middle) < SAME_POSTURE).count();
    (10 * near >= 7 * poses.len()).then_some(middle)
}
