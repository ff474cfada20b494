//! Poses to the numbers that the network reads: the same wherever the person stands or faces.

mod smooth;

use std::ops::Range;

use nalgebra::{Rotation3, SMatrix};
use serde::{Deserialize, Serialize};

use crate::skeleton::{BODY_JOINTS, Dims, Joints, Pose, Vec3};
use smooth::Gaussian;

/// The body is seen from where it has faced over about this long, so that a quick twist still shows.
const HEADING_S: f64 = 2.0;

/// The mean pose over about this long is mostly the person's own way of standing.
const RECENT_S: f64 = 1.6;

/// Brings departures, in metres, to about the size of velocities, in metres a second.
const DEPARTURE_SCALE: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureSet {
    /// Per joint: displacement to the next frame, and position relative to the root.
    Paper,
    /// Per joint: velocity, departure from the recent mean pose, and posture.
    Centred,
}

impl FeatureSet {
    pub fn per_joint(self) -> usize {
        match self {
            FeatureSet::Paper => 6,
            FeatureSet::Centred => 9,
        }
    }

    pub fn per_frame(self) -> usize {
        BODY_JOINTS * self.per_joint()
    }

    /// `[frames, joints, channels]` for `frames` of `poses`, the same however a track is cut into calls.
    pub fn extract(self, poses: &[Pose], frames: Range<usize>, dims: Dims, rate: f64) -> Vec<f32> {
        let heading = Gaussian::new(HEADING_S * rate);
        let recent = Gaussian::new(RECENT_S * rate);
        let reach = heading.reach() + recent.reach() + 1;
        let first = frames.start.saturating_sub(reach);
        let poses = &poses[first..poses.len().min(frames.end + reach)];
        let frames = frames.start - first..frames.end - first;

        let views: Vec<SMatrix<f32, 3, 3>> = match dims {
            Dims::Two => vec![SMatrix::from_diagonal(&Vec3::new(1.0, 1.0, 0.0)); poses.len()],
            Dims::Three => {
                let rightwards: Vec<Vec3> = poses.iter().map(Pose::rightwards).collect();
                let headings = heading.around(&rightwards, 0..poses.len());
                headings.into_iter().map(Pose::facing_front).map(Rotation3::into_inner).collect()
            }
        };
        let bodies: Vec<Joints> = poses
            .iter()
            .zip(&views)
            .map(|(pose, view)| view * Joints::from_columns(&pose.offsets()))
            .collect();
        let roots: Vec<Vec3> = poses.iter().map(|pose| pose.root).collect();
        let rest = Joints::from_columns(&Pose::rest().offsets());

        let mut features = Vec::with_capacity(frames.len() * self.per_frame());
        let mut push = |channels: &[Joints]| {
            for joint in 0..BODY_JOINTS {
                channels.iter().for_each(|values| features.extend_from_slice(&values.data.0[joint]));
            }
        };
        let centred = if self == FeatureSet::Centred { frames.clone() } else { 0..0 };
        let (usual_bodies, usual_roots) =
            (recent.around(&bodies, centred.clone()), recent.around(&roots, centred));
        for (index, frame) in frames.enumerate() {
            let (before, after) = (frame.saturating_sub(1), (frame + 1).min(poses.len() - 1));
            let (view, body) = (views[frame], bodies[frame]);
            match self {
                FeatureSet::Paper => {
                    let stride = view * (roots[after] - roots[frame]);
                    push(&[bodies[after] - body + Joints::from_columns(&[stride; BODY_JOINTS]), body]);
                }
                FeatureSet::Centred => {
                    // The root is at the origin, so its column is free to say how the whole body moves.
                    let mut velocity = bodies[after] - bodies[before];
                    velocity.set_column(0, &(view * (roots[after] - roots[before])));
                    let mut departure = body - usual_bodies[index];
                    departure.set_column(0, &(view * (roots[frame] - usual_roots[index])));
                    push(&[velocity * (rate as f32 / 2.0), departure * DEPARTURE_SCALE, body - rest]);
                }
            }
        }
        features
    }
}
