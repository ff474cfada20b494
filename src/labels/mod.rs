//! What happens when in a recording: segments, label files resolved to frames, and scores.

mod metrics;
mod rows;
mod segment;

pub use metrics::{Action, OVERLAPS, Scores, Tally, hits};
pub(crate) use rows::END_TOLERANCE_S;
pub use rows::{LabelError, LabelRow, Resolved, Span, UNLABELLED_ELSEWHERE, UNLABELLED_TAIL, resolve};
pub use segment::{Label, Prediction, Segment, actions, class_key, class_names};
