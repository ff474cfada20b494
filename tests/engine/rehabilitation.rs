//! Motion that public recordings of gestures lack: holds, extremes of duration, and other postures.

use nalgebra::Rotation3;
use skelseg::labels::Segment;
use skelseg::protocol::TrainOptions;
use skelseg::skeleton::Joint::{self, *};
use skelseg::skeleton::{Clock, MISSING, Pose, Vec3};
use skelseg::synth::Example;

use crate::support::*;

const LEFT_ARM: &[Joint] = &[ElbowLeft, WristLeft, HandLeft];
const RIGHT_ARM: &[Joint] = &[ElbowRight, WristRight, HandRight];
const RIGHT_SHIN: &[Joint] = &[AnkleRight, FootRight];
const RIGHT_LEG: &[Joint] = &[KneeRight, AnkleRight, FootRight];

const fn swing(name: &'static str, bones: &'static [Joint], radians: f32, seconds: f32) -> Move {
    Move { name, bones, turn: Vec3::new(radians, 0.0, 0.0), seconds, hold: 0.0 }
}

/// Teaches `taught` once, and expects every move of `performed`, made a little smaller, to be found.
#[track_caller]
fn assert_learns(rest: Pose, taught: &[Move], performed: &[Move]) {
    let model = train(&[perform(rest, taught, 1.0)], TrainOptions::default(), None);
    let test = perform(rest, performed, 0.9);
    assert_f1_above(99.0, &model, &[test]);
}

#[test]
fn half_minute_holds_are_told_apart_by_posture() {
    let hold = |name, radians| Move { hold: 30.0, ..swing(name, RIGHT_ARM, radians, 2.0) };
    let (level, high) = (hold("level", 1.5), hold("high", 2.9));
    let aside = Move { name: "aside", turn: Vec3::z() * 1.5, ..level };
    assert_learns(Pose::rest(), &[level, high, aside], &[aside, level, level, high]);
}

#[test]
fn actions_of_half_a_second_and_of_a_minute_are_learned_together() {
    let (flick, slow) = (swing("flick", LEFT_ARM, 1.0, 0.5), swing("slow", RIGHT_ARM, 2.8, 60.0));
    assert_learns(Pose::rest(), &[flick, slow, flick], &[slow, flick, flick, slow]);
}

#[test]
fn seated_and_lying_exercises_are_learned() {
    let mut seated = Pose::rest();
    for thigh in [KneeLeft, KneeRight] {
        seated.bones[thigh as usize] = -Vec3::z() * 0.45;
    }
    let lying = Pose::rest().rotated(&Rotation3::from_euler_angles(1.57, 0.0, 0.0));
    let arm = swing("arm", LEFT_ARM, 1.5, 3.0);
    for (rest, leg) in
        [(seated, swing("leg", RIGHT_SHIN, 1.4, 2.5)), (lying, swing("leg", RIGHT_LEG, 0.8, 3.0))]
    {
        assert_learns(rest, &[arm, leg], &[leg, leg, arm, leg, arm]);
    }
}

#[test]
fn the_other_side_of_a_one_sided_move_is_not_that_move() {
    let (right, kick) = (swing("right arm", RIGHT_ARM, 1.6, 2.0), swing("kick", RIGHT_LEG, 0.9, 1.5));
    let left = Move { name: "background", bones: LEFT_ARM, ..right };
    assert_learns(Pose::rest(), &[right, kick], &[left, right, kick, left]);
    assert_learns(Pose::rest(), &[right, kick], &[left; 6]);
    let left = Move { name: "left arm", ..left };
    assert_learns(Pose::rest(), &[right, left], &[left, left, right, left]);
}

#[test]
fn people_at_half_and_at_double_the_taught_speed_are_followed() {
    for speed in [0.5, 2.0] {
        assert_f1_above(95.0, &MODEL, &[&DEMO[3], &DEMO[5]].map(|example| at_speed(example, speed)));
    }
}

#[test]
fn so_is_someone_three_times_as_fast_in_a_short_and_in_a_long_recording() {
    for copies in [1, 70] {
        assert_f1_above(90.0, &MODEL, &[at_speed(&repeated(&DEMO[3], copies), 3.0)]);
    }
}

#[test]
fn fast_actions_are_not_lost_among_more_slow_ones() {
    let (frames, mut example) = (DEMO[3].recording.frames(), repeated(&DEMO[3], 3));
    let seconds = |frame: usize| (frame + 3 * frame.min(2 * frames)) as f64 / 60.0;
    example =
        changed(&example, |recording| recording.clock = Clock::new((0..3 * frames).map(seconds).collect()));
    assert_f1_above(95.0, &MODEL, &[example]);
}

#[test]
fn a_long_recording_is_read_though_nobody_is_tracked_in_most_of_it() {
    let (length, mut example) = (DEMO[3].recording.positions.len(), repeated(&DEMO[3], 30));
    example = changed(&example, |recording| recording.positions[length..].fill(MISSING));
    example.segments.truncate(DEMO[3].segments.len());
    assert_f1_above(90.0, &MODEL, &[example]);
}

fn at_speed(example: &Example, speed: f64) -> Example {
    changed(example, |recording| recording.clock = Clock::steady(recording.frames(), 30.0 * speed))
}

fn repeated(example: &Example, copies: usize) -> Example {
    let frames = example.recording.frames();
    let mut longer = changed(example, |recording| {
        recording.positions = recording.positions.repeat(copies);
        recording.clock = Clock::steady(copies * frames, 30.0);
    });
    let shifted = |by: usize| {
        example.segments.iter().map(move |old| Segment {
            start: old.start + by,
            end: old.end + by,
            ..old.clone()
        })
    };
    longer.segments = (0..copies).flat_map(|copy| shifted(copy * frames)).collect();
    longer
}
