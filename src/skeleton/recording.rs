use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::body::TRUNK_ENDS;
use super::{BODY_JOINTS, Joint, Limb, Pose, Vec3, quantile};

/// Kinect's own rate, assumed where a file gives no time.
pub const DEFAULT_FPS: f64 = 30.0;

/// The position of a joint that was not tracked.
pub const MISSING: Vec3 = Vec3::new(f32::NAN, f32::NAN, f32::NAN);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dims {
    /// From one video camera: z is 0 throughout.
    #[serde(rename = "2d")]
    Two,
    #[serde(rename = "3d")]
    Three,
}

impl Dims {
    pub fn count(self) -> usize {
        match self {
            Dims::Two => 2,
            Dims::Three => 3,
        }
    }
}

/// When each frame of a recording was taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Clock {
    times: Vec<f64>,
    period: f64,
}

impl Clock {
    /// `times` are seconds from 0, and never fall.
    pub fn new(times: Vec<f64>) -> Self {
        let mut steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        steps.retain(|step| *step > 0.0);
        steps.sort_by(f64::total_cmp);
        // The middle half: dropped frames stay out, and rounded times (0.033, 0.034) average.
        let usual = &steps[steps.len() / 4..steps.len() - steps.len() / 4];
        let period = match usual.len() {
            0 => 1.0 / DEFAULT_FPS,
            count => usual.iter().sum::<f64>() / count as f64,
        };
        Self { times, period }
    }

    /// For times whose [`Clock::period`] is already known.
    pub fn with_period(times: Vec<f64>, period: f64) -> Self {
        Self { times, period }
    }

    pub fn steady(frames: usize, fps: f64) -> Self {
        Self { times: (0..frames).map(|frame| frame as f64 / fps).collect(), period: 1.0 / fps }
    }

    pub fn times(&self) -> &[f64] {
        &self.times
    }

    pub fn frames(&self) -> usize {
        self.times.len()
    }

    /// The usual time between frames.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// When `frame` starts; one past the last frame gives the end of the recording.
    pub fn seconds(&self, frame: usize) -> f64 {
        match self.times.get(frame) {
            Some(time) => *time,
            None => self.times.last().map_or(0.0, |last| last + self.period),
        }
    }

    pub fn duration(&self) -> f64 {
        self.seconds(self.frames())
    }

    /// The frame that starts nearest to `seconds`, up to one past the last.
    pub fn frame_at(&self, seconds: f64) -> usize {
        let next = self.times.partition_point(|time| *time < seconds);
        match next.checked_sub(1) {
            Some(before) if seconds - self.seconds(before) < self.seconds(next) - seconds => before,
            _ => next,
        }
    }
}

/// One person's joint positions, frame by frame as the file had them.
#[derive(Clone, Debug)]
pub struct Recording {
    pub joints: Vec<Joint>,
    pub dims: Dims,
    pub clock: Clock,
    /// `joints.len()` positions per frame, [`MISSING`] where untracked.
    pub positions: Vec<Vec3>,
}

impl Recording {
    pub fn from_poses(poses: &[Pose], dims: Dims, fps: f64) -> Self {
        Self {
            joints: Joint::ALL[..BODY_JOINTS].to_vec(),
            dims,
            clock: Clock::steady(poses.len(), fps),
            positions: poses
                .iter()
                .flat_map(|pose| pose.offsets().map(|offset| pose.root + offset))
                .collect(),
        }
    }

    pub fn frames(&self) -> usize {
        self.clock.frames()
    }

    /// Its first `seconds`, and at least a frame.
    pub fn until(&self, seconds: f64) -> Self {
        self.part(0..self.clock.frame_at(seconds).max(1))
    }

    /// Those `frames`, with a clock that starts at 0.
    pub fn part(&self, frames: Range<usize>) -> Self {
        let (times, joints) = (&self.clock.times[frames.clone()], self.joints.len());
        Self {
            joints: self.joints.clone(),
            dims: self.dims,
            clock: Clock { times: times.iter().map(|time| time - times[0]).collect(), ..self.clock },
            positions: self.positions[frames.start * joints..frames.end * joints].to_vec(),
        }
    }

    /// Those of which any joint was ever tracked.
    pub fn limbs(&self) -> Vec<Limb> {
        let is_tracked = |limb: &Limb| {
            let mut positions = self.joints.iter().cycle().zip(&self.positions);
            positions.any(|(joint, position)| joint.limb() == *limb && position.x.is_finite())
        };
        Limb::ALL.into_iter().filter(is_tracked).collect()
    }

    /// As if the sensor had tracked only `limbs`.
    pub fn only(&self, limbs: &[Limb]) -> Self {
        let mut recording = self.clone();
        for (joint, position) in self.joints.iter().cycle().zip(&mut recording.positions) {
            if !limbs.contains(&joint.limb()) {
                *position = MISSING;
            }
        }
        recording
    }

    /// Positions in the order of `joints`.
    pub fn frame(&self, frame: usize) -> &[Vec3] {
        &self.positions[frame * self.joints.len()..][..self.joints.len()]
    }

    /// The tracked positions of one frame, indexed by [`Joint`].
    pub fn by_joint(&self, frame: usize) -> [Option<Vec3>; Joint::ALL.len()] {
        let mut found = [None; Joint::ALL.len()];
        for (joint, position) in self.joints.iter().zip(self.frame(frame)) {
            found[*joint as usize] = position.iter().all(|value| value.is_finite()).then_some(*position);
        }
        found
    }

    /// The corners of the box around one frame's joints.
    pub fn bounds(&self, frame: usize) -> Option<(Vec3, Vec3)> {
        let corners = self.by_joint(frame).into_iter().flatten().map(|position| (position, position));
        corners.reduce(|(low, high), (position, _)| (low.inf(&position), high.sup(&position)))
    }

    /// The body's usual longest side, in the recording's own units.
    pub fn body_size(&self) -> f32 {
        let frames = (0..self.frames()).step_by(self.frames() / 200 + 1);
        let sizes = frames.filter_map(|frame| self.bounds(frame)).map(|(low, high)| (high - low).max());
        quantile(sizes, 0.75).unwrap_or(1.0).max(1e-6)
    }

    /// As [`Recording::by_joint`], with the trunk's ends midway between the shoulders and between the hips
    /// where the sensor has no such joints.
    pub fn with_trunk(&self, frame: usize) -> [Option<Vec3>; Joint::ALL.len()] {
        let mut found = self.by_joint(frame);
        for end in TRUNK_ENDS {
            found[end.centre as usize] = found[end.centre as usize].or(end.midpoint(&found));
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_and_frames_convert_both_ways_on_an_uneven_clock() {
        let clock = Clock::new(vec![0.0, 0.1, 0.2, 0.7, 0.8]);
        for frame in 0..=5 {
            assert_eq!(clock.frame_at(clock.seconds(frame)), frame);
        }
        assert_eq!([0.4, 0.5, -1.0, 9.0].map(|seconds| clock.frame_at(seconds)), [2, 3, 0, 5]);
        assert!((clock.duration() - 0.9).abs() < 1e-9);
    }
}
