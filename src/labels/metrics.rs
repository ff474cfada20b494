//! Frame accuracy, edit score and segmental F1, as in the action segmentation literature.

use std::collections::HashMap;

use super::{Label, Segment, class_key};

/// The intersections over union at which F1 is reported.
pub const OVERLAPS: [f64; 3] = [0.10, 0.25, 0.50];

/// Percentages. Accuracy counts background frames; the others do not count background segments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    pub accuracy: f64,
    pub edit: f64,
    /// At each of [`OVERLAPS`].
    pub f1: [f64; 3],
}

/// Counts pooled over recordings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    frames: usize,
    right_frames: usize,
    segments: usize,
    hits: [usize; 3],
    recordings: usize,
    edit_sum: f64,
}

/// One repetition of `class`, over frames `start..end`.
pub struct Action<C = String> {
    pub start: usize,
    pub end: usize,
    pub class: C,
}

impl Tally {
    /// Both are in order, and `truth` covers the recording. What it leaves unlabelled is not scored.
    pub fn of<'a>(predicted: impl IntoIterator<Item = &'a Segment>, truth: &[Segment]) -> Self {
        // Counting only labelled frames closes up the unlabelled stretches.
        let mut labelled_before = vec![0];
        for segment in truth {
            let step = usize::from(segment.label != Label::Unlabelled);
            for _ in segment.start..segment.end {
                labelled_before.push(labelled_before[labelled_before.len() - 1] + step);
            }
        }
        let position = |frame: usize| labelled_before[frame.min(labelled_before.len() - 1)];
        let action = |segment: &Segment| {
            let (start, end) = (position(segment.start), position(segment.end));
            // A prediction that lies mostly where nobody looked cannot be judged.
            let judged = 2 * (end - start) >= segment.end - segment.start;
            Some(Action { start, end, class: class_key(segment.label.action().filter(|_| judged)?) })
        };
        let predicted: Vec<Action> = predicted.into_iter().filter_map(action).collect();
        let truth: Vec<Action> = truth.iter().filter_map(action).collect();
        let frames = position(usize::MAX);
        let (guessed, known) = (per_frame(&predicted, frames), per_frame(&truth, frames));
        Tally {
            frames,
            right_frames: guessed.iter().zip(&known).filter(|(a, b)| a == b).count(),
            segments: predicted.len() + truth.len(),
            hits: OVERLAPS.map(|threshold| {
                hits(&predicted, &truth, threshold).iter().filter(|is_hit| **is_hit).count()
            }),
            recordings: 1,
            edit_sum: edit_similarity(&predicted, &truth),
        }
    }

    /// None if no frame was labelled.
    pub fn scores(&self) -> Option<Scores> {
        let f1 =
            |hits: usize| if self.segments == 0 { 100.0 } else { 200.0 * hits as f64 / self.segments as f64 };
        (self.frames > 0).then(|| Scores {
            accuracy: 100.0 * self.right_frames as f64 / self.frames as f64,
            edit: 100.0 * self.edit_sum / self.recordings as f64,
            f1: self.hits.map(f1),
        })
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Tally::default(), |a, b| Tally {
            frames: a.frames + b.frames,
            right_frames: a.right_frames + b.right_frames,
            segments: a.segments + b.segments,
            hits: std::array::from_fn(|index| a.hits[index] + b.hits[index]),
            recordings: a.recordings + b.recordings,
            edit_sum: a.edit_sum + b.edit_sum,
        })
    }
}

fn per_frame(actions: &[Action], frames: usize) -> Vec<Option<&str>> {
    let mut classes = vec![None; frames];
    for action in actions {
        classes[action.start..action.end].fill(Some(action.class.as_str()));
    }
    classes
}

/// For each true segment, whether it is the one that some prediction overlaps best, and closely enough.
pub fn hits<C: PartialEq>(predicted: &[Action<C>], truth: &[Action<C>], threshold: f64) -> Vec<bool> {
    let mut claimed = vec![false; truth.len()];
    for guess in predicted {
        let first = truth.partition_point(|known| known.end <= guess.start);
        let touching = (first..truth.len()).take_while(|index| truth[*index].start < guess.end);
        let best = touching
            .filter(|index| truth[*index].class == guess.class)
            .map(|index| (index, overlap(guess, &truth[index])))
            .reduce(|best, next| if next.1 > best.1 { next } else { best });
        if let Some((index, _)) = best.filter(|(_, overlap)| *overlap >= threshold) {
            claimed[index] = true;
        }
    }
    claimed
}

fn overlap<C>(a: &Action<C>, b: &Action<C>) -> f64 {
    (a.end.min(b.end) - a.start.max(b.start)) as f64 / (a.end.max(b.end) - a.start.min(b.start)) as f64
}

/// One minus the Levenshtein distance between the two orders of actions, over the longer's length.
fn edit_similarity(predicted: &[Action], truth: &[Action]) -> f64 {
    // Every pair is compared, which is quicker with numbers than with names.
    let mut ids = HashMap::new();
    let [a, b] = [predicted, truth].map(|actions| {
        let numbered = actions.iter().map(|action| {
            let unused = ids.len();
            *ids.entry(&action.class).or_insert(unused)
        });
        numbered.collect::<Vec<_>>()
    });
    1.0 - strsim::generic_levenshtein(&a, &b) as f64 / a.len().max(b.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn segments(rows: &[(usize, usize, &str)]) -> Vec<Segment> {
        rows.iter().map(|&(start, end, label)| Segment { start, end, label: Label::parse(label) }).collect()
    }

    #[test]
    fn scores_match_a_worked_example() {
        let truth = segments(&[(0, 10, "a"), (10, 20, "background"), (20, 30, "b"), (30, 40, "a")]);
        // Overlaps: 8/10, a false alarm, 3/10, and 2/10 twice on one true segment.
        let predicted = segments(&[(0, 8, "A"), (12, 16, "b"), (20, 23, "b"), (30, 32, "a"), (38, 40, "a")]);
        let scores = Tally::of(&predicted, &truth).scores().unwrap();
        assert_eq!(scores, Scores { accuracy: 52.5, edit: 60.0, f1: [75.0, 50.0, 25.0] });
    }

    #[test]
    fn unlabelled_frames_are_left_out() {
        let truth = segments(&[(0, 10, "a"), (10, 50, "unlabelled")]);
        let predicted = segments(&[(0, 12, "a"), (20, 30, "b")]);
        let perfect = Scores { accuracy: 100.0, edit: 100.0, f1: [100.0; 3] };
        assert_eq!(Tally::of(&predicted, &truth).scores(), Some(perfect));
        assert_eq!(Tally::of(&predicted, &segments(&[(0, 50, "unlabelled")])).scores(), None);
    }

    #[test]
    fn counts_are_pooled_and_edit_scores_averaged() {
        let (long, short) =
            (segments(&[(0, 10, "a"), (10, 20, "a"), (20, 30, "a")]), segments(&[(0, 10, "b")]));
        let pooled: Tally = [Tally::of(&long, &long), Tally::of(&[], &short)].into_iter().sum();
        assert_eq!(pooled.scores(), Some(Scores { accuracy: 75.0, edit: 50.0, f1: [600.0 / 7.0; 3] }));
    }
}
