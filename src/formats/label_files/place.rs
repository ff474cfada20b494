//! Puts a label file's marks on a recording's frames, or says what must be asked first.

use serde::{Deserialize, Serialize};

use super::{Counting, LabelFile, Mark};
use crate::formats::error::listed;
use crate::labels::{END_TOLERANCE_S, Label, LabelRow, Resolved, Span, class_key, resolve};
use crate::skeleton::Clock;

/// A label for each frame may be off by this many frames, as after a video's conversion.
pub(super) const FRAME_SLACK: usize = 2;

/// The user's answers about a label file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub tier: Option<String>,
    pub counting: Option<Counting>,
    /// Takes a model's results as labels.
    pub accept_predictions: bool,
    /// Classes that mean "none of my actions", such as 0 or SIL.
    pub background: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unplaced {
    #[error("it labels several recordings ({}); choose one (--recording)", listed(.0))]
    Recording(Vec<String>),
    #[error("it has several tiers or subjects ({}); choose one (--tier)", listed(.0))]
    Tier(Vec<String>),
    #[error("its numbers could count {}; say which (--counting)", either(.0))]
    Counting(Vec<Counting>),
    #[error(
        "it holds a model's predictions, which become labels only if you accept them (--accept-predictions)"
    )]
    Predictions,
    #[error("{0}")]
    Fault(String),
}

fn either(countings: &[Counting]) -> String {
    countings.iter().map(|counting| counting.name()).collect::<Vec<_>>().join(" or ")
}

impl LabelFile {
    /// The marks of the chosen tier that have a duration and may serve as labels, in order.
    pub(super) fn chosen(&self, choices: &Choices, notes: &mut Vec<String>) -> Result<Vec<Mark>, Unplaced> {
        let tiers = self.tiers();
        let tier = match &choices.tier {
            _ if tiers.len() == 1 => tiers.first(),
            Some(wanted) => tiers
                .iter()
                .find(|tier| *tier == wanted)
                .or(tiers.iter().find(|tier| class_key(tier) == class_key(wanted))),
            None => None,
        };
        let tier = tier.ok_or_else(|| Unplaced::Tier(tiers.clone()))?;
        let in_tier = self.marks.iter().filter(|mark| mark.tier == *tier).cloned();
        let (mut predicted, mut marks): (Vec<Mark>, Vec<Mark>) = in_tier.partition(|mark| mark.is_predicted);
        marks.sort_by(|a, b| a.start.total_cmp(&b.start));
        if choices.accept_predictions && !predicted.is_empty() {
            marks.retain(|mark| mark.label != Label::Unlabelled);
            predicted.retain(|found| {
                let before_end = marks.partition_point(|mark| mark.start < found.end);
                before_end == 0 || marks[before_end - 1].end <= found.start
            });
            marks.append(&mut predicted);
            marks.sort_by(|a, b| a.start.total_cmp(&b.start));
        } else if marks.is_empty() {
            return Err(Unplaced::Predictions);
        } else if !predicted.is_empty() {
            notes.push(format!(
                "{} rows are a model's predictions, and are not used as labels",
                predicted.len()
            ));
        }
        let is_timed = self.countings[0] != Counting::Rows;
        let points = marks.extract_if(.., |mark| is_timed && mark.start == mark.end).count();
        if marks.is_empty() {
            return Err(Unplaced::Fault(
                "its events are moments, and an action needs a start and an end".into(),
            ));
        }
        notes.extend((points > 0).then(|| format!("{points} events have no duration, and are left out")));
        let is_background =
            |name: &str| choices.background.iter().any(|other| class_key(other) == class_key(name));
        marks
            .iter_mut()
            .filter(|mark| mark.label.action().is_some_and(is_background))
            .for_each(|mark| mark.label = Label::Background);
        Ok(marks)
    }

    /// The user's answer, for files that left the question open.
    pub(super) fn counting_among(&self, choices: &Choices) -> Option<Counting> {
        choices.counting.filter(|counting| self.countings.contains(counting))
    }

    /// `numbers` are the recording's own frame numbers, if it has any.
    pub fn place(
        &self,
        clock: &Clock,
        numbers: Option<&[f64]>,
        choices: &Choices,
    ) -> Result<Resolved, Unplaced> {
        if self.order(Some(clock), choices)?.is_some() {
            return Err(Unplaced::Fault("it gives only the order of actions, and not their times".into()));
        }
        let mut notes = self.warnings.clone();
        let mut marks = self.chosen(choices, &mut notes)?;
        if let Some(frames) = self.frames {
            if frames.abs_diff(clock.frames()) > FRAME_SLACK {
                let cause =
                    format!("it labels {frames} frames one by one, but the recording has {}", clock.frames());
                return Err(Unplaced::Fault(cause));
            }
            marks.retain(|mark| mark.start < clock.frames() as f64);
            marks.iter_mut().for_each(|mark| mark.end = mark.end.min(clock.frames() as f64));
        }
        let target = Target { clock, numbers: numbers.filter(|numbers| !numbers.is_empty()) };
        let counting = match self.counting_among(choices) {
            Some(counting) => counting,
            None => target.counting(&self.countings, &marks, &mut notes)?,
        };
        let edges = marks.first().zip(marks.last()).map(|(first, last)| (first.start, last.end));
        if counting == Counting::Rows && edges == Some((1.0, clock.frames() as f64 + 1.0)) {
            marks.iter_mut().for_each(|mark| (mark.start, mark.end) = (mark.start - 1.0, mark.end - 1.0));
            notes.push("its frames are taken to count from 1, which alone fits the recording".into());
        }
        let row = |mark: &Mark| LabelRow {
            line: mark.line,
            span: target.span(mark, counting),
            label: mark.label.clone(),
        };
        let rows: Vec<LabelRow> = marks.iter().map(row).collect();
        let mut resolved = resolve(&rows, clock).map_err(|error| Unplaced::Fault(error.to_string()))?;
        resolved.notes.splice(..0, notes);
        Ok(resolved)
    }
}

struct Target<'a> {
    clock: &'a Clock,
    numbers: Option<&'a [f64]>,
}

impl Target<'_> {
    fn span(&self, mark: &Mark, counting: Counting) -> Span {
        match (counting, self.numbers) {
            (Counting::Seconds, _) => Span::Seconds(mark.start, mark.end),
            (Counting::Milliseconds, _) => Span::Seconds(mark.start / 1000.0, mark.end / 1000.0),
            (Counting::FrameNumbers, Some(numbers)) => {
                let row = |number: f64| numbers.partition_point(|found| *found < number);
                let beyond = (mark.end - numbers[numbers.len() - 1] - 1.0).max(0.0) as usize;
                Span::Frames(row(mark.start), row(mark.end).saturating_add(beyond))
            }
            _ => Span::Frames(mark.start as usize, mark.end as usize),
        }
    }

    /// The one way of counting that the file allows and the recording can hold.
    fn counting(
        &self,
        allowed: &[Counting],
        marks: &[Mark],
        notes: &mut Vec<String>,
    ) -> Result<Counting, Unplaced> {
        let (first, last) = marks
            .iter()
            .fold((f64::INFINITY, 0.0), |(first, last), mark| (mark.start.min(first), mark.end.max(last)));
        let (rows, seconds) = (self.clock.frames() as f64, self.clock.duration() + END_TOLERANCE_S);
        // Numbers that merely count the rows are not worth a question.
        let differs = |numbers: &&[f64]| {
            last > rows || numbers.iter().zip(0..).any(|(number, row)| (number - f64::from(row)).abs() > 1.0)
        };
        let numbers = self.numbers.filter(differs).filter(|_| last != rows || first != 0.0);
        let fits = |counting: &Counting| match counting {
            Counting::Rows => last <= rows,
            Counting::FrameNumbers => {
                numbers.is_some_and(|numbers| first >= numbers[0] && last <= numbers[numbers.len() - 1] + 1.0)
            }
            Counting::Seconds => last <= seconds,
            // Nobody labels only the first thirtieth of a recording, in stretches of a frame or two.
            Counting::Milliseconds => {
                last <= 1000.0 * seconds
                    && last > if allowed.contains(&Counting::Rows) { 5.0 * rows } else { 20.0 * seconds }
            }
        };
        let fitting: Vec<Counting> = allowed.iter().copied().filter(fits).collect();
        match (&fitting[..], numbers) {
            _ if allowed.len() == 1 => Ok(allowed[0]),
            ([], Some(numbers)) if allowed.contains(&Counting::FrameNumbers) => {
                Err(Unplaced::Fault(format!(
                    "its labels run from {first} to {last}, but the recording has {rows} rows, numbered {} to {}",
                    numbers[0],
                    numbers[numbers.len() - 1]
                )))
            }
            ([], _) => Ok(allowed[0]),
            ([only], _) => {
                let is_plain = *only == allowed[0] && allowed.len() == 2;
                notes.extend((!is_plain).then(|| {
                    format!("its numbers are taken as {}, which alone fit the recording", only.name())
                }));
                Ok(*only)
            }
            _ => Err(Unplaced::Counting(fitting)),
        }
    }
}
