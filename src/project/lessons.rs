//! What training is given of a project: no more frames than it has use for.

use std::collections::HashSet;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Id, Labelling, Motion, Motions, Project, Stretch, Tag, Take};
use crate::labels::Segment;
use crate::synth::Example;

/// Unlabelled frames this near to labels are read with them, so that the body is measured well.
const MARGIN_S: f64 = 120.0;

/// Some frames of a motion, and what is known of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub motion: Motion,
    pub frames: Range<usize>,
    /// Counted from the first of `frames`.
    pub segments: Vec<Segment>,
    pub order: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lessons(pub Vec<Lesson>);

/// A project with some labels hidden, and those labels by take.
pub struct Fold {
    pub taught: Project,
    pub hidden: Vec<(Arc<Take>, Labelling)>,
}

impl Lessons {
    /// Those with labels or an order come first.
    pub fn examples(&self, motions: &mut impl Motions) -> io::Result<Vec<Example>> {
        let (mut examples, mut others) = (Vec::new(), Vec::new());
        for Lesson { motion, frames, segments, order } in &self.0 {
            let recording = Arc::new(motions.recording(motion, frames.clone())?);
            match (&segments[..], &order[..]) {
                ([], []) => others.push(recording),
                ([], _) => examples.push(Example::in_order(recording, order.clone())),
                _ => examples.push(Example::new(recording, segments.clone())),
            }
        }
        Ok(examples.into_iter().chain(Example::unlabelled(&others)).collect())
    }

    pub fn motions(&self) -> impl Iterator<Item = Id> {
        self.0.iter().map(|lesson| lesson.motion.id)
    }
}

impl Take {
    fn frames_in(&self, seconds: f64) -> usize {
        ((seconds / self.motion.period) as usize).clamp(1, self.motion.frames)
    }

    /// The runs of frames that hold labels, with their margins.
    pub fn labelled_runs(&self, labels: &Labelling) -> Vec<Range<usize>> {
        let (margin, mut runs) = (self.frames_in(MARGIN_S), Vec::<Range<usize>>::new());
        for stretch in labels.stretches().iter().filter(|stretch| stretch.tag != Tag::Unlabelled) {
            let run = stretch.start.saturating_sub(margin)..self.motion.frames.min(stretch.end + margin);
            match runs.last_mut() {
                Some(last) if last.end >= run.start => last.end = run.end,
                _ => runs.push(run),
            }
        }
        runs
    }

    fn lesson(&self, frames: Range<usize>) -> Lesson {
        Lesson { motion: self.motion.clone(), frames, segments: Vec::new(), order: Vec::new() }
    }
}

impl Project {
    /// The labelled frames alone.
    pub fn labelled_lessons(&self) -> Lessons {
        let lesson = |take: &Take, run: Range<usize>| {
            let shifted =
                |part: Stretch| Stretch::new(part.start - run.start..part.end - run.start, part.tag);
            let segments = take.labels.within(run.clone()).map(|part| self.segment(&shifted(part))).collect();
            Lesson { segments, ..take.lesson(run) }
        };
        let runs = self
            .teachers()
            .flat_map(|take| take.labelled_runs(&take.labels).into_iter().map(move |run| (take, run)));
        Lessons(runs.map(|(take, run)| lesson(take, run)).collect())
    }

    /// Takes that are kept for checking stay out altogether, so that their scores speak for new ones.
    pub fn lessons(&self) -> Lessons {
        let Lessons(mut lessons) = self.labelled_lessons();
        let is_mostly_open =
            |take: &&Arc<Take>| take.teaches && 2 * take.labels.labelled_frames() < take.motion.frames;
        let (others, ordered): (Vec<_>, Vec<_>) =
            self.takes.iter().filter(is_mostly_open).partition(|take| take.order.is_empty());
        lessons.extend(
            ordered
                .iter()
                .map(|take| Lesson { order: self.order_names(take), ..take.lesson(0..take.motion.frames) }),
        );
        // Twice as many frames as at the usual rate, because only the worker has their times.
        lessons.extend(
            Example::worth_reading(&others)
                .map(|(take, seconds)| take.lesson(0..take.frames_in(2.0 * seconds))),
        );
        Lessons(lessons)
    }

    /// Two ways to hide half of the labels that the user made unaided: by recording, or else by time.
    pub fn folds(&self) -> Option<[Fold; 2]> {
        let first_class = |take: &Take| take.labels.actions().next().and_then(|action| action.tag.class());
        let mut motions = HashSet::new();
        let mut unaided: Vec<_> = self
            .teachers()
            .filter(|take| {
                !take.is_assisted && first_class(take).is_some() && motions.insert(take.motion.checksum)
            })
            .collect();
        // Clips of one class then fall on both sides.
        unaided.sort_by_key(|take| first_class(take));
        let halves: [Vec<(&Arc<Take>, Range<usize>)>; 2] = match unaided[..] {
            [] => return None,
            [take] => {
                let count = take.labels.actions().count();
                let middle = take.labels.actions().nth(count / 2).filter(|_| count > 1)?.start;
                [vec![(take, 0..middle)], vec![(take, middle..take.motion.frames)]]
            }
            _ => [0, 1].map(|skip| {
                unaided.iter().skip(skip).step_by(2).map(|take| (*take, 0..take.motion.frames)).collect()
            }),
        };
        Some(halves.map(|half| {
            let mut fold = Fold { taught: self.clone(), hidden: Vec::new() };
            for (take, frames) in half {
                fold.hidden.push((
                    take.clone(),
                    Labelling::of(take.labels.within(frames.clone()), take.motion.frames),
                ));
                // A file that was added twice would otherwise be scored by its own copy.
                for copy in self.takes.iter().filter(|other| other.motion.checksum == take.motion.checksum) {
                    fold.taught.change_take(copy.id, |copy| {
                        copy.labels.paint(frames.clone(), Tag::Unlabelled);
                        copy.order.clear();
                        copy.teaches &= copy.is_labelled();
                    });
                }
            }
            fold
        }))
    }
}
