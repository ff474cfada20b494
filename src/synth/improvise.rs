//! Made-up movements that are none of the taught actions. Without them, the network would take anything
//! at all for the nearest one.

use std::f32::consts::PI;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::angles::Angles;
use super::shape::Shape;
use super::slerp::slerp_pose;
use super::variation::idleness;
use super::{Library, Random};
use crate::skeleton::{Joint, Limb, Pose, bones};

const CANDIDATES: usize = 300;

/// A candidate that differs from an example by less than this might be that action.
const UNLIKE: f32 = 0.7;

/// The [`idleness`] of a limb that moves about 60% as far as another.
const IDLE_FROM: f32 = 0.15;

/// Which limbs a movement may use.
const CASTS: [&[Limb]; 8] = {
    use Limb::*;
    [
        &[LeftArm],
        &[RightArm],
        &[LeftArm, RightArm],
        &[LeftArm, RightArm],
        &[LeftLeg],
        &[RightLeg],
        &[Trunk, LeftArm, RightArm],
        &Limb::ALL,
    ]
};

/// Movements from the postures in which the examples start and end, and like none of them.
pub fn distractors(library: &Library, random: &mut Random) -> Vec<Vec<Pose>> {
    let taught: Vec<Shape> = library.all_typical().map(Shape::of).collect();
    let rests: Vec<&Pose> =
        library.all_typical().flat_map(|poses| [&poses[0], &poses[poses.len() - 1]]).collect();
    let examples: Vec<&[Pose]> = library.all_typical().collect();
    let candidate = |_| {
        let mut poses = improvise(rests.choose(random).expect("a library has actions"), library.rate, random);
        add_sway(&mut poses, examples.choose(random).expect("a library has actions"), random);
        poses
    };
    let is_unlike = |poses: &Vec<Pose>| {
        let shape = Shape::of(poses);
        taught.iter().all(|known| shape.difference(known) > UNLIKE)
    };
    (0..CANDIDATES).map(candidate).filter(is_unlike).collect()
}

/// Adds what the idle limbs do in a `real` movement, or the network would know made-up ones by their
/// perfect stillness.
fn add_sway(poses: &mut [Pose], real: &[Pose], random: &mut Random) {
    let shares =
        idleness(real).map(|idle| random.random::<f32>() * if idle > IDLE_FROM { 1.0 } else { 0.15 });
    let turn = Pose::facing_front(poses[0].rightwards()).inverse() * Pose::facing_front(real[0].rightwards());
    let frames = poses.len();
    for (frame, pose) in poses.iter_mut().enumerate() {
        let now = &real[frame * real.len() / frames];
        let direct = real[0].lerp(&real[real.len() - 1], frame as f32 / frames as f32);
        pose.root += turn * (now.root - direct.root) * shares[Limb::Trunk as usize];
        for bone in bones() {
            let sway =
                turn * (now.bones[bone] - direct.bones[bone]) * shares[Joint::ALL[bone].limb() as usize];
            let direction = (pose.bones[bone] + sway).try_normalize(1e-6).unwrap_or_default();
            pose.bones[bone] = direction * pose.bones[bone].norm();
        }
    }
}

/// A movement of a few seconds that leaves `rest` and comes back to it.
pub fn improvise(rest: &Pose, rate: f64, random: &mut Random) -> Vec<Pose> {
    let (cast, symmetric) = (*CASTS.choose(random).expect("not empty"), random.random_bool(0.7));
    let facing = Pose::facing_front(rest.rightwards()).inverse();
    let key = |random: &mut Random| {
        let target = random_angles(symmetric, random).pose().rotated(&facing);
        let bone = |joint: usize| {
            if cast.contains(&Joint::ALL[joint].limb()) { target.bones[joint] } else { rest.bones[joint] }
        };
        let mut pose = Pose { bones: std::array::from_fn(bone), ..*rest };
        pose.root.y += pose.root_height() - rest.root_height();
        pose
    };
    let first = key(random);
    let second = slerp_pose(&first, &key(random), random.random_range(0.0..0.7));
    let mut keys = vec![(first, random.random_range(0.4..1.1))];
    let swings = random.random_range(0..=4);
    let swing_seconds = random.random_range(0.2..0.6);
    keys.extend([second, first].into_iter().cycle().take(swings).map(|pose| (pose, swing_seconds)));
    keys.push((*rest, random.random_range(0.4..1.1)));

    let mut poses = vec![*rest];
    for (key, seconds) in keys {
        let (from, frames) = (poses[poses.len() - 1], (seconds * rate).ceil() as usize);
        let eased = |frame: usize| (0.5 * PI * frame as f32 / frames as f32).sin().powi(2);
        poses.extend((1..=frames).map(|frame| slerp_pose(&from, &key, eased(frame))));
    }
    poses
}

fn random_angles(symmetric: bool, random: &mut Random) -> Angles {
    let (bend_forwards, lean_right) =
        (random.random::<f32>().powi(2) * 1.3, random.random_range(-0.6f32..0.6).powi(3) * 2.0);
    let mut pair = |low: f32, high: f32| {
        let left = random.random_range(low..high);
        [left, if symmetric { left } else { random.random_range(low..high) }]
    };
    let legs_forwards = pair(-0.3, 1.6);
    let flex = pair(0.2, 1.5);
    Angles {
        bend_forwards,
        lean_right,
        arms_forwards: pair(-0.3, 2.8),
        arms_outwards: pair(-0.2, 1.6),
        arms_twist: pair(-0.6, 1.2),
        elbows: pair(0.0, 2.2),
        legs_forwards,
        legs_outwards: pair(0.0, 0.5),
        knees: [0, 1].map(|side| legs_forwards[side].abs() * flex[side]),
        jump: 0.0,
    }
}
