//! Makes small labelling tasks out of motion that mostly has no labels.

use std::sync::Arc;

use nalgebra::Rotation3;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::labels::{Label, Segment};
use crate::skeleton::{DEFAULT_FPS, Dims, Limb, Pose, Recording, Track};
use crate::synth::{Example, Random, improvise};

/// What a task holds, at most.
const REAL_CLASSES: usize = 3;
const CLIPS_OF_A_CLASS: usize = 3;
const MADE_UP_CLASSES: usize = 8;
const EXCERPTS: usize = 2;

/// An excerpt is cut into this many pieces, each a class of its own, of this many frames.
const PIECES: usize = 4;
const PIECE_FRAMES: std::ops::Range<usize> = 25..75;

const FLAT_CHANCE: f64 = 0.12;
const LEGLESS_CHANCE: f64 = 0.08;

pub struct Corpus {
    /// For each class, its clips.
    classes: Vec<Vec<Vec<Pose>>>,
    unlabelled: Vec<Vec<Pose>>,
}

impl Corpus {
    /// `classes` has clips of one movement each. None if no unlabelled recording is long enough to cut.
    pub fn new(classes: &[Vec<Recording>], unlabelled: &[Recording]) -> Option<Self> {
        let tracks = |recordings: &[Recording]| -> Vec<Vec<Pose>> {
            let tracks = recordings.iter().flat_map(|recording| Track::all_in(recording, DEFAULT_FPS));
            tracks.map(|track| track.poses).collect()
        };
        let mut unlabelled = tracks(unlabelled);
        unlabelled.retain(|poses| poses.len() >= 2 * PIECE_FRAMES.end);
        let classes = classes.iter().map(|clips| tracks(clips)).collect();
        (!unlabelled.is_empty()).then_some(Self { classes, unlabelled })
    }

    /// A clip for each example, as one sensor would see them all.
    pub fn task(&self, random: &mut Random) -> Vec<Example> {
        let mut classes: Vec<Vec<Vec<Pose>>> = Vec::new();
        let count = random.random_range(0..=REAL_CLASSES);
        for clips in self.classes.sample(random, count) {
            classes.push(clips.sample(random, CLIPS_OF_A_CLASS).cloned().collect());
        }
        for _ in 0..random.random_range(0..=MADE_UP_CLASSES) {
            classes.push(vec![improvise(&Pose::rest(), DEFAULT_FPS, random)]);
        }
        for _ in 0..EXCERPTS {
            classes.extend(self.pieces(random).map(|piece| vec![piece.to_vec()]));
        }
        let sensor = Sensor::draw(random);
        let clips =
            classes.iter().enumerate().flat_map(|(class, clips)| clips.iter().map(move |clip| (class, clip)));
        let example = |(class, poses): (usize, &Vec<Pose>)| {
            let whole = Segment { start: 0, end: poses.len(), label: Label::Action(class.to_string()) };
            Example::new(Arc::new(sensor.record(poses)), vec![whole])
        };
        clips.map(example).collect()
    }

    /// Pieces that follow each other, and so differ in movement rather than in person.
    fn pieces(&self, random: &mut Random) -> impl Iterator<Item = &[Pose]> + use<'_> {
        let source = self.unlabelled.choose_weighted(random, Vec::len).expect("none is empty");
        let lengths = [(); PIECES].map(|()| random.random_range(PIECE_FRAMES));
        let mut rest = &source[random.random_range(0..=source.len().saturating_sub(lengths.iter().sum()))..];
        lengths.into_iter().map_while(move |length| rest.split_off(..length))
    }
}

struct Sensor {
    /// For a camera that gives 2D, how far round from the front it stands.
    flat_from: Option<Rotation3<f32>>,
    sees_legs: bool,
}

impl Sensor {
    fn draw(random: &mut Random) -> Self {
        let around = Rotation3::from_euler_angles(0.0, random.random_range(-1.6..1.6), 0.0);
        Self {
            flat_from: random.random_bool(FLAT_CHANCE).then_some(around),
            sees_legs: !random.random_bool(LEGLESS_CHANCE),
        }
    }

    fn record(&self, poses: &[Pose]) -> Recording {
        let mut recording = Recording::from_poses(poses, Dims::Three, DEFAULT_FPS);
        if let Some(around) = self.flat_from {
            let turn = around * Pose::facing_front(poses[0].rightwards());
            recording.positions.iter_mut().for_each(|position| *position = (turn * *position).xy().push(0.0));
            recording.dims = Dims::Two;
        }
        if self.sees_legs { recording } else { recording.only(&[Limb::Trunk, Limb::LeftArm, Limb::RightArm]) }
    }
}
