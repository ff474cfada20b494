//! The ways in which people and sensors differ. None changes a bone's length or a label's meaning.

use std::ops::Range;

use nalgebra::Rotation3;
use rand::RngExt;

use super::pacing::Pacing;
use super::{Random, normal, normal_vector};
use crate::skeleton::{BODY_JOINTS, Joint, Limb, PARENTS, Pose, Vec3, bones};

/// Standard deviations: of angles in radians, of factors as logarithms, and of jitter in metres.
mod spread {
    pub const POSTURE: f32 = 0.1;
    pub const CAMERA_TILT: f32 = 0.06;
    pub const TEMPO: f32 = 0.36;
    pub const JITTER: f32 = 0.004;
    pub const BODY_AMPLITUDE: f32 = 0.2;
    pub const LIMB_AMPLITUDE: f32 = 0.12;
    pub const BONE_AMPLITUDE: f32 = 0.12;
    /// As a share of the movement.
    pub const LIMB_LAG: f32 = 0.03;
    pub const AIM: f32 = 0.12;
    pub const BONE_DETOUR: f32 = 0.1;
    pub const LIMB_DETOUR: f32 = 0.1;
    pub const IDLE_ARM_DETOUR: f32 = 0.3;
    pub const IDLE_LEG_DETOUR: f32 = 0.12;
}

/// For each movement, that the sensor loses one bone for up to this share of it.
const DROPOUT_CHANCE: f64 = 0.15;
const LONGEST_DROPOUT: f32 = 0.25;

/// A bone that travels this far, in metres, makes a movement a large one.
const LARGE_TRAVEL: f32 = 0.4;

/// What stays the same through one sequence.
pub struct Style {
    /// 0 for none at all, as in the paper.
    strength: f32,
    stretch: f32,
    posture: [Rotation3<f32>; BODY_JOINTS],
    camera_tilt: Rotation3<f32>,
    jitter: f32,
}

/// How one primitive is performed this time.
pub struct Take<'a> {
    style: &'a Style,
    poses: &'a [Pose],
    pacing: Pacing,
    amplitude: [f32; BODY_JOINTS],
    /// How each bone is turned off its path at the middle of the movement.
    detour: [Vec3; BODY_JOINTS],
    /// How far each limb is ahead of the rest at the middle of the movement.
    lags: [f32; Limb::ALL.len()],
    /// Turns the forearms, hands, shins and feet about the vertical, against the trunk.
    aim: Rotation3<f32>,
    /// A bone that sticks, and between which points of progress.
    dropout: Option<(usize, Range<f32>)>,
}

impl Style {
    pub fn draw(strength: f32, random: &mut Random) -> Self {
        let mut turn = |radians: f32| Rotation3::new(normal_vector(random) * radians * strength);
        Self {
            strength,
            posture: std::array::from_fn(|_| turn(spread::POSTURE)),
            camera_tilt: turn(spread::CAMERA_TILT),
            // Any wider, and an action would often be too brief to see.
            stretch: (normal(random) * spread::TEMPO * strength.min(1.0)).exp(),
            jitter: normal(random).abs() * spread::JITTER * strength,
        }
    }

    pub fn take<'a>(&'a self, poses: &'a [Pose], random: &mut Random) -> Take<'a> {
        let pacing = Pacing::draw(poses, self.stretch, self.strength, random);
        let dropout = random.random_bool(DROPOUT_CHANCE * f64::from(self.strength)).then(|| {
            let from = random.random_range(0.0..1.0 - LONGEST_DROPOUT);
            (random.random_range(bones()), from..from + random.random_range(0.0..LONGEST_DROPOUT))
        });
        let mut vary = |deviation: f32| normal(random) * deviation * self.strength;
        let whole_body = vary(spread::BODY_AMPLITUDE);
        let by_limb = Limb::ALL.map(|_| whole_body + vary(spread::LIMB_AMPLITUDE));
        let amplitude = std::array::from_fn(|bone| {
            (by_limb[Joint::ALL[bone].limb() as usize] + vary(spread::BONE_AMPLITUDE)).exp()
        });
        let lags = Limb::ALL.map(|_| vary(spread::LIMB_LAG));
        let aim = Rotation3::new(Vec3::y() * vary(spread::AIM));
        let mut turn = |deviation: f32| Vec3::from_fn(|_, _| vary(deviation));
        let (idleness, limbs) = (idleness(poses), Limb::ALL.map(|_| turn(spread::LIMB_DETOUR)));
        // What a limb does while the others act says little about the action.
        let detour = std::array::from_fn(|bone| {
            let limb = Joint::ALL[bone].limb();
            let idle_detour = match limb {
                Limb::Trunk => return turn(spread::BONE_DETOUR),
                Limb::LeftArm | Limb::RightArm => spread::IDLE_ARM_DETOUR,
                Limb::LeftLeg | Limb::RightLeg => spread::IDLE_LEG_DETOUR,
            };
            limbs[limb as usize] + turn(spread::BONE_DETOUR + idle_detour * idleness[limb as usize])
        });
        Take { style: self, poses, pacing, amplitude, detour, lags, aim, dropout }
    }
}

/// For each limb, 1 if it keeps still while another moves far, and 0 if none moves more than it.
pub(super) fn idleness(poses: &[Pose]) -> [f32; Limb::ALL.len()] {
    let mut travel = [0.0f32; Limb::ALL.len()];
    for pose in poses.iter().step_by(poses.len().div_ceil(12)) {
        for bone in bones() {
            let farthest = &mut travel[Joint::ALL[bone].limb() as usize];
            *farthest = farthest.max((pose.bones[bone] - poses[0].bones[bone]).norm());
        }
    }
    let most = travel.into_iter().fold(f32::EPSILON, f32::max);
    travel.map(|own| (1.0 - own / most).powi(2) * (most / LARGE_TRAVEL).min(1.0))
}

impl Take<'_> {
    pub fn frames(&self) -> usize {
        self.pacing.frames()
    }

    /// The pose at `frame`, and how far through the primitive it is, from 0 to 1.
    pub fn at(&self, frame: usize, random: &mut Random) -> (Pose, f32) {
        let progress = self.pacing.progress(frame);
        let (before, after, share) = self.around(progress);
        let mut pose = Pose { root: before.root.lerp(&after.root, share), ..*before };
        // Changes fade out at both ends, so that joins do not give the boundaries away.
        let direct = self.poses[0].lerp(&self.poses[self.poses.len() - 1], progress);
        let swell = 4.0 * progress * (1.0 - progress);
        for bone in bones() {
            let limb = Joint::ALL[bone].limb();
            let (before, after, share) = self.around(match &self.dropout {
                Some((lost, span)) if *lost == bone && span.contains(&progress) => span.start,
                _ => progress + swell * self.lags[limb as usize],
            });
            let [from, to] = [before, after].map(|pose| pose.bones[bone]);
            let moved = direct.bones[bone].lerp(&from.lerp(&to, share), self.amplitude[bone]);
            let strayed =
                moved + swell * self.detour[bone].cross(&moved) + self.style.jitter * normal_vector(random);
            let direction = self.style.posture[bone] * strayed.try_normalize(1e-6).unwrap_or_default();
            let is_trunk = Joint::ALL[PARENTS[bone]].limb() == Limb::Trunk;
            let aimed = if is_trunk { direction } else { self.aim * direction };
            pose.bones[bone] = aimed * (from.norm() + share * (to.norm() - from.norm()));
        }
        (pose.rotated(&self.style.camera_tilt), progress)
    }

    /// The poses on either side of `progress`, and its share of the way between them.
    fn around(&self, progress: f32) -> (&Pose, &Pose, f32) {
        let last = self.poses.len() - 1;
        let position = (progress * self.poses.len() as f32 - 0.5).clamp(0.0, last as f32);
        (&self.poses[position as usize], &self.poses[(position as usize + 1).min(last)], position.fract())
    }
}
