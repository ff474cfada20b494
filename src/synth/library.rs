//! Cuts labelled recordings into primitives, grouped by class.

use std::collections::HashMap;
use std::ops::Range;

use rand::seq::IndexedRandom;

use super::{Example, Mark, Random, Sequence};
use crate::labels::{Label, Segment, actions, class_key, class_names};
use crate::skeleton::{Clock, Dims, Limb, Pose, Track};

pub const MOST_CLASSES: usize = 250;

/// An example shorter than this share of its class's median is a slip of the mouse.
const SLIP_SHARE: f32 = 0.2;

/// How many of a class's examples are compared when its likeness to others is judged.
const MOST_TYPICAL: usize = 4;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum LibraryError {
    #[error("there are no labelled actions to learn from")]
    NoActions,
    #[error("the labels name {0} different actions, and the limit is {MOST_CLASSES}")]
    TooManyClasses(usize),
    #[error("nobody was tracked during the examples of \"{0}\"")]
    Untracked(String),
    #[error("the labelled recordings mix 2D and 3D, and one model cannot learn from both")]
    MixedDims,
}

/// One labelled segment: an action of `class`, or background.
#[derive(Clone, Debug)]
pub(super) struct Primitive {
    pub class: Option<usize>,
    pub stretch: usize,
    pub frames: Range<usize>,
}

pub struct Library {
    pub classes: Vec<String>,
    pub dims: Dims,
    /// Those that were tracked in any example.
    pub limbs: Vec<Limb>,
    pub rate: f64,
    /// The examples as they are: each unbroken run of tracked, labelled frames.
    pub stretches: Vec<Sequence>,
    /// For each stretch, which example it is from.
    sources: Vec<usize>,
    /// In the order they were performed.
    pub(super) primitives: Vec<Primitive>,
    /// For each class, indices into `primitives`, shortest first.
    pub(super) by_class: Vec<Vec<usize>>,
}

impl Library {
    pub fn cut(examples: &[Example], rate: f64) -> Result<Self, LibraryError> {
        let examples: Vec<&Example> =
            examples.iter().filter(|example| !example.segments.is_empty()).collect();
        let classes = class_names(examples.iter().flat_map(|example| actions(&example.segments)));
        match classes.len() {
            0 => return Err(LibraryError::NoActions),
            count if count > MOST_CLASSES => return Err(LibraryError::TooManyClasses(count)),
            _ => {}
        }
        let dims = examples[0].recording.dims;
        if examples.iter().any(|example| example.recording.dims != dims) {
            return Err(LibraryError::MixedDims);
        }
        let indices: HashMap<String, usize> = classes.iter().map(|name| class_key(name)).zip(0..).collect();
        let tracked: Vec<Limb> = examples.iter().flat_map(|example| example.recording.limbs()).collect();
        let limbs = Limb::ALL.into_iter().filter(|limb| tracked.contains(limb)).collect();
        let mut library = Self {
            limbs,
            classes,
            dims,
            rate,
            stretches: vec![],
            sources: vec![],
            primitives: vec![],
            by_class: vec![],
        };
        for (source, Example { recording, segments, .. }) in examples.iter().enumerate() {
            for track in Track::all_in(recording, rate) {
                let first = segments.partition_point(|segment| segment.end <= track.frames.start);
                let end = segments.partition_point(|segment| segment.start < track.frames.end);
                for labelled in segments[first..end].split(|segment| segment.label == Label::Unlabelled) {
                    library.add_stretch(labelled, &track, &recording.clock, &indices);
                }
            }
            library.sources.resize(library.stretches.len(), source);
        }
        library.by_class =
            (0..library.classes.len()).map(|class| library.usable(class)).collect::<Result<_, _>>()?;
        Ok(library)
    }

    fn add_stretch(
        &mut self,
        segments: &[Segment],
        track: &Track,
        clock: &Clock,
        indices: &HashMap<String, usize>,
    ) {
        let mut stretch = Sequence::default();
        for segment in segments {
            let class = segment.label.action().map(|name| indices[&class_key(name)]);
            let [start, end] = [segment.start, segment.end].map(|frame| track.pose_at(frame, clock));
            // An action too brief for the rate still gets a frame, or its class could not be learned.
            let start = if class.is_some() { start.min(end.saturating_sub(1)) } else { start };
            let poses = &track.poses[start..end.max(usize::from(class.is_some()))];
            let frames = stretch.poses.len()..stretch.poses.len() + poses.len();
            stretch.poses.extend_from_slice(poses);
            stretch
                .marks
                .extend((0..poses.len()).map(|i| Mark::new(class, (i as f32 + 0.5) / poses.len() as f32)));
            if !frames.is_empty() {
                self.primitives.push(Primitive { class, stretch: self.stretches.len(), frames });
            }
        }
        if !stretch.poses.is_empty() {
            self.stretches.push(stretch);
        }
    }

    fn usable(&self, class: usize) -> Result<Vec<usize>, LibraryError> {
        let length = |index: &usize| self.primitives[*index].frames.len();
        let mut found: Vec<usize> =
            (0..self.primitives.len()).filter(|index| self.primitives[*index].class == Some(class)).collect();
        found.sort_by_key(length);
        let median = found.get(found.len() / 2).map(length);
        let median = median.ok_or_else(|| LibraryError::Untracked(self.classes[class].clone()))?;
        found.retain(|index| length(index) as f32 >= SLIP_SHARE * median as f32);
        Ok(found)
    }

    pub(super) fn poses(&self, primitive: usize) -> &[Pose] {
        let Primitive { stretch, frames, .. } = &self.primitives[primitive];
        &self.stretches[*stretch].poses[frames.clone()]
    }

    /// A few examples of `class`, from its shortest to its longest.
    pub(super) fn typical(&self, class: usize) -> impl Iterator<Item = &[Pose]> {
        let examples = &self.by_class[class];
        examples.iter().step_by(examples.len().div_ceil(MOST_TYPICAL)).map(|index| self.poses(*index))
    }

    pub(super) fn all_typical(&self) -> impl Iterator<Item = &[Pose]> {
        (0..self.classes.len()).flat_map(|class| self.typical(class))
    }

    pub(super) fn draw(&self, class: usize, random: &mut Random) -> usize {
        *self.by_class[class].choose(random).expect("no class is empty")
    }

    /// How long the shortest and the longest example of `class` last, in seconds to three decimals.
    pub fn duration_range(&self, class: usize) -> [f64; 2] {
        let examples = &self.by_class[class];
        [examples[0], examples[examples.len() - 1]]
            .map(|index| (1000.0 * self.poses(index).len() as f64 / self.rate).round() / 1000.0)
    }

    /// The classes of each two actions that were performed one after the other.
    pub fn successions(&self) -> impl Iterator<Item = [usize; 2]> {
        let actions = self
            .primitives
            .iter()
            .filter_map(|primitive| Some((primitive.class?, self.sources[primitive.stretch])));
        actions.clone().zip(actions.skip(1)).filter(|(a, b)| a.1 == b.1).map(|(a, b)| [a.0, b.0])
    }
}
