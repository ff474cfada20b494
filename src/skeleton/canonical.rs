//! Maps a sensor's joints to the canonical body, whole and at the standard size.

use super::body::TRUNK_ENDS;
use super::{
    BODY_JOINTS, Joint, MISSING, PARENTS, Pose, Recording, Vec3, bones, is_tracked, median, rest_bone,
};

/// With fewer bones than this in a frame, nobody was tracked.
const FEWEST_BONES: usize = 3;

/// How far one bone's scale may stray from the whole body's. A bone that a camera mostly sees end-on
/// would otherwise be blown up.
const PROPORTION_LIMIT: f32 = 1.35;

/// Bones longer than this many times their standard length are tracking faults.
const STRETCH_LIMIT: f32 = 1.6;

/// The frames in which somebody was tracked, and their poses.
pub fn poses(recording: &Recording) -> (Vec<usize>, Vec<Pose>) {
    let (mut frames, mut poses) =
        (Vec::with_capacity(recording.frames()), Vec::with_capacity(recording.frames()));
    let mut is_ever_lost = [false; BODY_JOINTS];
    for frame in 0..recording.frames() {
        let pose = measure(recording, frame);
        let is_lost = pose.bones.map(|bone| !is_tracked(&bone));
        if bones().filter(|bone| !is_lost[*bone]).count() >= FEWEST_BONES {
            bones().for_each(|bone| is_ever_lost[bone] |= is_lost[bone]);
            frames.push(frame);
            poses.push(pose);
        }
    }
    resize(&mut poses);
    fill(&mut poses, |pose| &mut pose.root, |_| Vec3::zeros());
    for bone in bones().filter(|bone| is_ever_lost[*bone]) {
        fill(&mut poses, |pose| &mut pose.bones[bone], |pose| assumed_bone(pose, Joint::ALL[bone]));
    }
    (frames, poses)
}

/// Sensors agree on shoulders and hips but not on the trunk's joints, so those are derived.
fn measure(recording: &Recording, frame: usize) -> Pose {
    use Joint::*;
    let found = recording.by_joint(frame);
    let mut at: [Vec3; BODY_JOINTS] = std::array::from_fn(|joint| found[joint].unwrap_or(MISSING));
    let [hips, shoulders] = TRUNK_ENDS.map(|end| end.midpoint(&found).unwrap_or(at[end.centre as usize]));
    at[HipCenter as usize] = hips;
    at[Spine as usize] = (hips + shoulders) / 2.0;
    at[ShoulderCenter as usize] = shoulders;
    let mut pose = Pose { root: hips, bones: std::array::from_fn(|joint| at[joint] - at[PARENTS[joint]]) };
    pose.bones[0] = Vec3::zeros();
    pose
}

/// Brings each bone's median length to the standard body's. Changes within the recording, as in a shrug, stay.
fn resize(poses: &mut [Pose]) {
    let standard = Pose::rest().bones.map(|bone| bone.norm());
    // One pass over the poses, which in a long recording are far larger than the cache.
    let mut lengths = [(); BODY_JOINTS].map(|()| Vec::with_capacity(poses.len()));
    for pose in &*poses {
        bones().for_each(|bone| lengths[bone].push(pose.bones[bone].norm()));
    }
    let usual = lengths.map(|lengths| median(lengths.into_iter().filter(|length| *length > 0.0)));
    let (wanted, measured) = bones()
        .filter_map(|bone| Some((standard[bone], usual[bone]?)))
        .fold((0.0, 0.0), |sums, (wanted, measured)| (sums.0 + wanted, sums.1 + measured));
    let body_scale = if measured > 0.0 { wanted / measured } else { 1.0 };
    let scales: [f32; BODY_JOINTS] = std::array::from_fn(|bone| {
        let own_scale = usual[bone].map_or(body_scale, |length| standard[bone] / length);
        own_scale.max(body_scale / PROPORTION_LIMIT).min(body_scale * PROPORTION_LIMIT)
    });
    for pose in poses {
        pose.root *= body_scale;
        for bone in bones() {
            pose.bones[bone] =
                (pose.bones[bone] * scales[bone]).cap_magnitude(standard[bone] * STRETCH_LIMIT);
        }
    }
}

/// Interpolates one part of the pose across the frames that lack it; `assume` serves if all do.
fn fill(poses: &mut [Pose], part: impl Fn(&mut Pose) -> &mut Vec3, assume: impl Fn(&Pose) -> Vec3) {
    let mut previous: Option<(usize, Vec3)> = None;
    for frame in 0..poses.len() {
        let value = *part(&mut poses[frame]);
        if is_tracked(&value) {
            let (first_missing, from) = previous.map_or((0, value), |(known, from)| (known + 1, from));
            let steps = (frame - first_missing + 1) as f32;
            for (step, pose) in poses[first_missing..frame].iter_mut().enumerate() {
                *part(pose) = from.lerp(&value, (step + 1) as f32 / steps);
            }
            previous = Some((frame, value));
        }
    }
    for pose in &mut poses[previous.map_or(0, |(known, _)| known + 1)..] {
        *part(pose) = previous.map_or_else(|| assume(pose), |(_, last)| last);
    }
}

/// A bone that the sensor never saw: hands continue the forearm, and the rest is at rest.
fn assumed_bone(pose: &Pose, joint: Joint) -> Vec3 {
    if matches!(joint, Joint::HandLeft | Joint::HandRight) {
        return pose.bones[PARENTS[joint as usize]] / 3.0;
    }
    let across = pose.bone(Joint::ShoulderRight) - pose.bone(Joint::ShoulderLeft);
    Pose::facing_front(if is_tracked(&across) { across } else { Vec3::x() }).inverse() * rest_bone(joint)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::Dims;

    fn standing(frames: usize) -> Recording {
        Recording::from_poses(&vec![Pose::rest(); frames], Dims::Three, 30.0)
    }

    #[test]
    fn any_size_or_unit_gives_the_standard_body() {
        let mut recording = standing(3);
        recording.positions.iter_mut().for_each(|position| *position *= 640.0);
        assert!(poses(&recording).1[1].distance(&Pose::rest()) < 1e-4);
    }

    #[test]
    fn a_lost_joint_is_interpolated_and_an_empty_frame_left_out() {
        let mut recording = standing(5);
        let hand = |frame: usize| frame * BODY_JOINTS + Joint::HandLeft as usize;
        recording.positions[hand(1)] = MISSING;
        recording.positions[hand(2)].z += 0.04;
        recording.positions[3 * BODY_JOINTS..4 * BODY_JOINTS].fill(MISSING);
        let (frames, poses) = poses(&recording);
        assert_eq!(frames, [0, 1, 2, 4]);
        assert!((poses[1].bone(Joint::HandLeft).z - 0.02).abs() < 1e-5);
    }

    #[test]
    fn legs_that_were_never_seen_stand_still() {
        let mut recording = standing(2);
        recording
            .positions
            .chunks_mut(BODY_JOINTS)
            .for_each(|frame| frame[Joint::HipLeft as usize..].fill(MISSING));
        assert!(poses(&recording).1[0].distance(&Pose::rest()) < 1e-4);
    }
}
