//! The orders in which sensors and data sets list their joints.

use super::{Axis, Mapping, map_names};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sensor {
    /// Measures from a depth camera, with this axis up.
    Depth(Axis),
    /// Finds joints in a picture, whose y runs down.
    Video,
    Unknown,
}

impl Sensor {
    pub fn up(self) -> Axis {
        match self {
            Sensor::Depth(up) => up,
            Sensor::Video => Axis::MinusY,
            Sensor::Unknown => Axis::Y,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Layout {
    pub name: &'static str,
    pub sensor: Sensor,
    /// How many points there are; those past the last name are not used.
    pub points: usize,
    names: &'static [&'static str],
}

const KINECT_LIMBS: &str = "LShoulder LElbow LWrist LHand RShoulder RElbow RWrist RHand \
                            LHip LKnee LAnkle LFoot RHip RKnee RAnkle RFoot";
const AZURE: &str = "Pelvis SpineNavel SpineChest Neck LClavicle LShoulder LElbow LWrist LHand LHandTip LThumb \
                     RClavicle RShoulder RElbow RWrist RHand RHandTip RThumb \
                     LHip LKnee LAnkle LFoot RHip RKnee RAnkle RFoot Head Nose LEye LEar REye REar";
const COCO_FACE: &str = "Nose LEye REye LEar REar";
const COCO_LIMBS: &str =
    "LShoulder RShoulder LElbow RElbow LWrist RWrist LHip RHip LKnee RKnee LAnkle RAnkle";
const OPENPOSE_ARMS: &str = "Nose Neck RShoulder RElbow RWrist LShoulder LElbow LWrist";
const OPENPOSE_LEGS: &str = "RHip RKnee RAnkle LHip LKnee LAnkle REye LEye REar LEar";
const MEDIAPIPE: &[&str] = &[
    "Nose LEyeInner LEye LEyeOuter REyeInner REye REyeOuter LEar REar LMouth RMouth",
    "LShoulder RShoulder LElbow RElbow LWrist RWrist LPinky RPinky LIndex RIndex LThumb RThumb",
    "LHip RHip LKnee RKnee LAnkle RAnkle LHeel RHeel LFootIndex RFootIndex",
];
const KINECT: Sensor = Sensor::Depth(Axis::Y);

const fn layout(name: &'static str, sensor: Sensor, points: usize, names: &'static [&str]) -> Layout {
    Layout { name, sensor, points, names }
}

#[rustfmt::skip]
pub static LAYOUTS: [Layout; 23] = [
    layout("kinect_v1_20", KINECT, 20, &["HipCenter Spine ShoulderCenter Head", KINECT_LIMBS]),
    layout("kinect_v2_25", KINECT, 25, &[
        "SpineBase SpineMid Neck Head", KINECT_LIMBS, "SpineShoulder LHandTip LThumb RHandTip RThumb"]),
    layout("kinect_seated_10", KINECT, 10, &[
        "ShoulderCenter Head LShoulder LElbow LWrist LHand RShoulder RElbow RWrist RHand"]),
    layout("azure_kinect_32", Sensor::Depth(Axis::MinusY), 32, &[AZURE]),
    // Its users choose their own axes.
    layout("zed_34", Sensor::Unknown, 34, &[AZURE, "LHeel RHeel"]),
    layout("openni_15", KINECT, 15, &[
        "Head Neck LShoulder RShoulder LElbow RElbow LHand RHand Torso LHip RHip LKnee RKnee LFoot RFoot"]),
    layout("openni_by_limb_15", KINECT, 15, &[
        "Head Neck Torso LShoulder LElbow LHand RShoulder RElbow RHand LHip LKnee LFoot RHip RKnee RFoot"]),
    layout("cad60_15", KINECT, 15, &[
        "Head Neck Torso LShoulder LElbow RShoulder RElbow LHip LKnee RHip RKnee LHand RHand LFoot RFoot"]),
    layout("msr_action3d_20", KINECT, 20, &[
        "RShoulder LShoulder ShoulderCenter Spine RHip LHip HipCenter RElbow LElbow RWrist LWrist",
        "RHand LHand RKnee LKnee RAnkle LAnkle RFoot LFoot Head"]),
    layout("utd_mhad_20", KINECT, 20, &["Head ShoulderCenter Spine HipCenter", KINECT_LIMBS]),
    layout("mediapipe_33", Sensor::Video, 33, MEDIAPIPE),
    layout("mediapipe_with_face_501", Sensor::Video, 501, MEDIAPIPE),
    layout("coco_17", Sensor::Video, 17, &[COCO_FACE, COCO_LIMBS]),
    layout("coco_wholebody_133", Sensor::Video, 133, &[COCO_FACE, COCO_LIMBS, "LBigToe - - RBigToe"]),
    layout("halpe_26", Sensor::Video, 26, &[COCO_FACE, COCO_LIMBS, "HeadTop Neck MidHip LBigToe RBigToe"]),
    layout("openpose_coco_18", Sensor::Video, 18, &[OPENPOSE_ARMS, OPENPOSE_LEGS]),
    layout("openpose_body_25", Sensor::Video, 25, &[
        OPENPOSE_ARMS, "MidHip", OPENPOSE_LEGS, "LBigToe LSmallToe LHeel RBigToe RSmallToe RHeel"]),
    layout("openpose_mpi_15", Sensor::Video, 15, &[OPENPOSE_ARMS, "RHip RKnee RAnkle LHip LKnee LAnkle Chest"]),
    layout("penn_action_13", Sensor::Video, 13, &["Head", COCO_LIMBS]),
    layout("mpii_16", Sensor::Video, 16, &[
        "RAnkle RKnee RHip LHip LKnee LAnkle Pelvis Thorax Neck HeadTop",
        "RWrist RElbow RShoulder LShoulder LElbow LWrist"]),
    layout("h36m_17", Sensor::Unknown, 17, &[
        "Pelvis RHip RKnee RAnkle LHip LKnee LAnkle Spine Thorax Nose Head",
        "LShoulder LElbow LWrist RShoulder RElbow RWrist"]),
    layout("smpl_24", Sensor::Unknown, 24, &[
        "Pelvis LHip RHip Spine1 LKnee RKnee Spine2 LAnkle RAnkle Spine3 LFoot RFoot Neck LCollar RCollar",
        "Head LShoulder RShoulder LElbow RElbow LWrist RWrist LHand RHand"]),
    layout("bodypose3d_12", Sensor::Unknown, 12, &[COCO_LIMBS]),
];

impl Layout {
    pub fn named(name: &str) -> Option<&'static Layout> {
        LAYOUTS.iter().find(|layout| layout.name.eq_ignore_ascii_case(name))
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.names.iter().flat_map(|run| run.split(' ')).collect()
    }

    pub fn mapping(&self) -> Mapping {
        map_names(&self.names())[0]
    }

    /// The layout that has `points` points and the same joints as `mapping`, in whatever order.
    pub fn like(mapping: &Mapping, points: usize) -> Option<&'static Layout> {
        let joints = |mapping: &Mapping| mapping.map(|point| point.is_some());
        LAYOUTS.iter().find(|layout| layout.points == points && joints(&layout.mapping()) == joints(mapping))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::Joint::*;

    #[test]
    fn every_layout_has_both_arms_and_fits_its_count() {
        for layout in &LAYOUTS {
            assert!(layout.names().len() <= layout.points, "{}", layout.name);
            for joint in [ShoulderLeft, ShoulderRight, ElbowLeft, ElbowRight, WristLeft, WristRight] {
                assert!(layout.mapping()[joint as usize].is_some(), "{} lacks {joint:?}", layout.name);
            }
        }
    }
}
