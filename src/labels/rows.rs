//! Turns the rows of a label file into segments that cover a recording.

use serde::{Deserialize, Serialize};

use super::{Label, Segment};
use crate::skeleton::Clock;

/// An uncovered stretch is unlabelled, not background, past this many times the file's usual gap and
/// this many seconds. People mostly stop labelling early, so the tail needs less.
pub const UNLABELLED_TAIL: (f64, f64) = (3.0, 3.0);
pub const UNLABELLED_ELSEWHERE: (f64, f64) = (6.0, 10.0);

/// Times read off a video player overshoot the end a little.
pub(crate) const END_TOLERANCE_S: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Span {
    /// Row indices from 0, end exclusive.
    Frames(usize, usize),
    Seconds(f64, f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelRow {
    /// Where in its file the row stands, from 1.
    pub line: usize,
    pub span: Span,
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LabelError {
    #[error("line {line}: \"{label}\" must end after it starts")]
    Backwards { line: usize, label: Label },
    #[error("line {line}: \"{label}\" ends at {end}, past the end of the recording ({length})")]
    PastEnd { line: usize, label: Label, end: String, length: String },
    #[error("line {line}: \"{label}\" overlaps \"{other_label}\" on line {other_line}")]
    Overlap { line: usize, label: Label, other_line: usize, other_label: Label },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// In order, and covering every frame.
    pub segments: Vec<Segment>,
    /// What was assumed, for the user to read.
    pub notes: Vec<String>,
}

pub fn resolve(rows: &[LabelRow], clock: &Clock) -> Result<Resolved, LabelError> {
    let mut placed =
        rows.iter().map(|row| Ok((place(row, clock)?, row.line))).collect::<Result<Vec<_>, _>>()?;
    let mut notes = Vec::new();
    for (segment, line) in placed.extract_if(.., |(segment, _)| segment.start == segment.end) {
        notes.push(format!("line {line}: \"{}\" is shorter than a frame, and is left out", segment.label));
    }
    placed.sort_by_key(|(segment, _)| segment.start);
    for ((before, other_line), (after, line)) in placed.iter().zip(placed.iter().skip(1)) {
        if after.start < before.end {
            let (label, other_label) = (after.label.clone(), before.label.clone());
            return Err(LabelError::Overlap { line: *line, label, other_line: *other_line, other_label });
        }
    }
    let given = placed.into_iter().map(|(segment, _)| segment).collect();
    let segments = cover(given, clock, &mut notes);
    Ok(Resolved { segments, notes })
}

fn place(row: &LabelRow, clock: &Clock) -> Result<Segment, LabelError> {
    let (line, label) = (row.line, row.label.clone());
    let (start, end) = match row.span {
        Span::Frames(start, end) if end <= start => return Err(LabelError::Backwards { line, label }),
        Span::Seconds(start, end) if end <= start => return Err(LabelError::Backwards { line, label }),
        Span::Frames(_, end) if end > clock.frames() => {
            let length = format!("{} frames", clock.frames());
            return Err(LabelError::PastEnd { line, label, end: format!("frame {end}"), length });
        }
        Span::Seconds(_, end) if end > clock.duration() + END_TOLERANCE_S => {
            let length = format!("{:.2} s", clock.duration());
            return Err(LabelError::PastEnd { line, label, end: format!("{end} s"), length });
        }
        Span::Frames(start, end) => (start, end),
        Span::Seconds(start, end) => (clock.frame_at(start), clock.frame_at(end)),
    };
    Ok(Segment { start, end, label })
}

/// Fills what the rows leave uncovered with background, or as unlabelled where it is too long for that.
fn cover(given: Vec<Segment>, clock: &Clock, notes: &mut Vec<String>) -> Vec<Segment> {
    let seconds = |start: usize, end: usize| clock.seconds(end) - clock.seconds(start);
    let between = given.windows(2).map(|pair| (pair[0].end, pair[1].start));
    let marked = given.iter().filter(|row| row.label == Label::Background).map(|row| (row.start, row.end));
    let mut gaps: Vec<f64> = between.chain(marked).map(|(start, end)| seconds(start, end)).collect();
    gaps.retain(|gap| *gap > 0.0);
    gaps.sort_by(f64::total_cmp);

    let mut uncovered = |start: usize, end: usize| {
        let length = seconds(start, end);
        // The median of the other gaps: a gap must not vouch for itself.
        let is_between = start > 0 && end < clock.frames();
        let others = gaps.len().saturating_sub(usize::from(is_between));
        let usual = others.checked_sub(1).map_or(0.0, |last| gaps[last / 2]);
        let (times, least) = if end == clock.frames() { UNLABELLED_TAIL } else { UNLABELLED_ELSEWHERE };
        if length <= (times * usual).max(least) {
            return Segment { start, end, label: Label::Background };
        }
        notes.push(format!(
            "{:.1} s to {:.1} s has no labels, so it is taken as unlabelled; a \"background\" row there \
             would say that it holds none of your actions",
            clock.seconds(start),
            clock.seconds(end)
        ));
        Segment { start, end, label: Label::Unlabelled }
    };
    let mut segments = Vec::new();
    let mut covered = 0;
    for segment in given {
        if covered < segment.start {
            segments.push(uncovered(covered, segment.start));
        }
        covered = segment.end;
        segments.push(segment);
    }
    if covered < clock.frames() {
        segments.push(uncovered(covered, clock.frames()));
    }
    segments
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(spans: &[Span], frames: usize) -> Result<String, String> {
        let row = |(index, span): (usize, &Span)| LabelRow {
            line: index + 2,
            span: *span,
            label: Label::parse("a"),
        };
        let rows: Vec<LabelRow> = spans.iter().enumerate().map(row).collect();
        let resolved = resolve(&rows, &Clock::steady(frames, 10.0)).map_err(|error| error.to_string())?;
        let unlabelled = resolved.segments.iter().filter(|segment| segment.label == Label::Unlabelled);
        assert_eq!(resolved.notes.len(), unlabelled.count());
        Ok(resolved.segments.iter().map(|segment| format!("{} {}, ", segment.label, segment.end)).collect())
    }

    #[test]
    fn gaps_are_background_and_touching_rows_stay_apart() {
        let spans = [Span::Seconds(3.0, 4.0), Span::Frames(5, 20), Span::Frames(20, 25)];
        assert_eq!(
            outline(&spans, 50).unwrap(),
            "background 5, a 20, a 25, background 30, a 40, background 50, "
        );
    }

    #[test]
    fn a_stretch_much_longer_than_the_other_gaps_is_unlabelled() {
        let spans = [Span::Frames(0, 20), Span::Frames(30, 50), Span::Frames(500, 520)];
        assert_eq!(
            outline(&spans, 600).unwrap(),
            "a 20, background 30, a 50, unlabelled 500, a 520, unlabelled 600, "
        );
        assert_eq!(outline(&spans[..2], 100).unwrap(), "a 20, background 30, a 50, unlabelled 100, ");
    }

    #[test]
    fn faults_name_their_line() {
        let fault = |spans: &[Span]| outline(spans, 50).unwrap_err();
        assert_eq!(fault(&[Span::Frames(9, 9)]), "line 2: \"a\" must end after it starts");
        assert_eq!(
            fault(&[Span::Frames(0, 9), Span::Frames(8, 12)]),
            "line 3: \"a\" overlaps \"a\" on line 2"
        );
        assert_eq!(
            fault(&[Span::Frames(0, 51)]),
            "line 2: \"a\" ends at frame 51, past the end of the recording (50 frames)"
        );
    }
}
