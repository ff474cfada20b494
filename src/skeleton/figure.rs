//! Tests a guess about which point is which joint against a human body's build.

use super::Joint::{self, *};
use super::{MISSING, Mapping, Vec3, median, quantile};

/// A [`Figure::misfit`] up to this is a person, as real sensors see one.
pub const HUMAN_MISFIT: f32 = 0.2;

/// One up to this may be a person who was badly tracked, as behind a desk.
pub const ROUGH_MISFIT: f32 = 0.33;

/// How many frames a figure is judged by.
const SAMPLED_FRAMES: usize = 200;

/// Two joints, and the least and most metres between them in an adult of average size.
type Span = (Joint, Joint, f32, f32);

/// Left and right alternate.
const LONG_SPANS: [Span; 10] = [
    (ShoulderLeft, ElbowLeft, 0.22, 0.33),
    (ShoulderRight, ElbowRight, 0.22, 0.33),
    (ElbowLeft, WristLeft, 0.21, 0.32),
    (ElbowRight, WristRight, 0.21, 0.32),
    (HipLeft, KneeLeft, 0.34, 0.50),
    (HipRight, KneeRight, 0.34, 0.50),
    (KneeLeft, AnkleLeft, 0.33, 0.46),
    (KneeRight, AnkleRight, 0.33, 0.46),
    (ShoulderLeft, HipLeft, 0.40, 0.60),
    (ShoulderRight, HipRight, 0.40, 0.60),
];

const SHORT_SPANS: [Span; 19] = [
    (ShoulderLeft, ShoulderRight, 0.25, 0.45),
    (HipLeft, HipRight, 0.11, 0.33),
    (Head, ShoulderLeft, 0.18, 0.45),
    (Head, ShoulderRight, 0.18, 0.45),
    (ShoulderCenter, ShoulderLeft, 0.0, 0.28),
    (ShoulderCenter, ShoulderRight, 0.0, 0.28),
    (HipCenter, HipLeft, 0.0, 0.2),
    (HipCenter, HipRight, 0.0, 0.2),
    (Spine, HipLeft, 0.0, 0.42),
    (Spine, ShoulderRight, 0.0, 0.48),
    (Neck, Head, 0.0, 0.28),
    (WristLeft, HandLeft, 0.0, 0.2),
    (WristRight, HandRight, 0.0, 0.2),
    (AnkleLeft, FootLeft, 0.0, 0.26),
    (AnkleRight, FootRight, 0.0, 0.26),
    (HandLeft, HandTipLeft, 0.0, 0.18),
    (HandRight, HandTipRight, 0.0, 0.18),
    (WristLeft, ThumbLeft, 0.0, 0.2),
    (WristRight, ThumbRight, 0.0, 0.2),
];

/// Some frames of one body, each indexed by [`Joint`].
#[derive(Clone, Debug)]
pub struct Figure(pub Vec<[Vec3; Joint::ALL.len()]>);

pub fn is_tracked(position: &Vec3) -> bool {
    position.norm_squared().is_finite()
}

impl Figure {
    /// From frames spread evenly over those in which anything was tracked.
    pub fn sample<'a>(frames: impl IntoIterator<Item = &'a [Vec3]>, mapping: &Mapping) -> Figure {
        let tracked: Vec<&[Vec3]> = frames.into_iter().filter(|frame| frame.iter().any(is_tracked)).collect();
        let spread = tracked.iter().step_by(tracked.len().div_ceil(SAMPLED_FRAMES).max(1));
        Figure(spread.map(|frame| mapping.map(|point| point.map_or(MISSING, |point| frame[point]))).collect())
    }

    /// As one camera would see it.
    pub fn flattened(&self) -> Figure {
        Figure(self.0.iter().map(|frame| frame.map(|at| Vec3::new(at.x, at.y, 0.0))).collect())
    }

    pub fn points(&self) -> impl Iterator<Item = &Vec3> {
        self.0.iter().flatten().filter(|at| is_tracked(at))
    }

    fn lengths(&self, from: Joint, to: Joint) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |frame| (frame[from as usize] - frame[to as usize]).norm())
    }

    /// A camera sees bones shortened but never lengthened, so the usual length is taken from the long side.
    fn length(&self, from: Joint, to: Joint) -> Option<f32> {
        quantile(self.lengths(from, to), 0.65)
    }

    /// The file's units per metre, were this an adult of average size.
    pub fn size(&self) -> Option<f32> {
        let size = |(from, to, least, most): &Span| Some(self.length(*from, *to)? / (least * most).sqrt());
        median(LONG_SPANS.iter().filter_map(size)).filter(|size| *size > 0.0)
    }

    /// 0 for a person's proportions with steady bones, and more the less it is one.
    pub fn misfit(&self) -> f32 {
        let Some(size) = self.size() else { return f32::INFINITY };
        let is_flat = self.points().all(|at| at.z == 0.0);
        let excess = |(from, to, least, most): &Span, shortening: f32| {
            let length = (self.length(*from, *to)? / size).max(1e-3);
            Some(((length / most).ln().max(0.0) + shortening * (least / length).ln().max(0.0)).min(1.5))
        };
        let (long, short) = if is_flat { (0.6, 0.1) } else { (1.0, 1.0) };
        let excesses = LONG_SPANS.iter().map(|span| excess(span, long));
        let excesses = excesses.chain(SHORT_SPANS.iter().map(|span| excess(span, short)));
        let wobble = |(from, to, ..): &Span| {
            let [low, middle, high] =
                [0.25, 0.5, 0.75].map(|share| quantile(self.lengths(*from, *to), share));
            Some(((high? - low?) / middle?).min(1.0))
        };
        let lopsidedness = |pair: &[Span]| {
            let [left, right] = [pair[0], pair[1]].map(|(from, to, ..)| self.length(from, to));
            Some((left? / right?).ln().abs().min(1.0))
        };
        let noise = mean(LONG_SPANS.iter().map(wobble)) + mean(LONG_SPANS.chunks(2).map(lopsidedness));
        2.0 * mean(excesses) + if is_flat { 0.15 } else { 0.3 } * noise + 0.3 * self.twist()
    }

    /// The share of frames in which the left shoulder is over the right hip.
    fn twist(&self) -> f32 {
        mean(self.0.iter().map(|at| {
            let across = |left: Joint, right: Joint| at[right as usize] - at[left as usize];
            let agreement = across(ShoulderLeft, ShoulderRight).dot(&across(HipLeft, HipRight));
            agreement.is_finite().then_some(f32::from(agreement < 0.0))
        }))
    }
}

/// Of the values that there are; 0 for none.
pub fn mean(values: impl IntoIterator<Item = Option<f32>>) -> f32 {
    let known = values.into_iter().flatten().filter(|value| value.is_finite());
    let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::{Layout, Pose};

    #[test]
    fn only_the_right_order_of_joints_looks_human() {
        let frame = Pose::rest().offsets().map(|at| at * 1000.0);
        let figure = |name| Figure::sample([&frame[..]], &Layout::named(name).unwrap().mapping());
        assert!(figure("kinect_v1_20").misfit() < 0.05);
        assert!((figure("kinect_v1_20").size().unwrap() / 1000.0 - 1.0).abs() < 0.1);
        for wrong in ["msr_action3d_20", "utd_mhad_20", "coco_17", "openni_15"] {
            assert!(figure(wrong).misfit() > HUMAN_MISFIT, "{wrong}");
        }
    }
}
