//! Bodies and their motion: recordings as sensors give them, and the one canonical body they map to.

mod body;
mod canonical;
mod figure;
pub mod follow;
mod joint;
mod layout;
mod naming;
mod pose;
mod ranks;
mod recording;
mod space;
mod track;
pub mod words;

pub use body::{BODY_JOINTS, PARENTS, bones, rest_bone};
pub use figure::{Figure, HUMAN_MISFIT, ROUGH_MISFIT, is_tracked, mean};
pub use joint::{Joint, Limb, Side};
pub use layout::{LAYOUTS, Layout, Sensor};
pub use naming::{Mapping, is_joint_name, map_names};
pub use pose::Pose;
pub use ranks::{median, quantile};
pub use recording::{Clock, DEFAULT_FPS, Dims, MISSING, Recording};
pub use space::{Axis, Unit};
pub use track::{LONGEST_FILLED_GAP_S, Track};

/// Metres where the scale is known; right-handed, y up.
pub type Vec3 = nalgebra::Vector3<f32>;

/// A vector for each joint of the canonical body, as columns.
pub type Joints = nalgebra::SMatrix<f32, 3, BODY_JOINTS>;
