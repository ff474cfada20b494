//! Labelled stretches with no header: Audacity's labels and their like, and lists under a recording's name.

use super::intervals::{Columns, End};
use super::{Counting, LabelFile, Mark};
use crate::formats::lines::{Line, Lines};
use crate::formats::table::{Kind, Profile, Row, Table, commonest};
use crate::formats::{FormatError, Result, cell, limits};
use crate::skeleton::is_joint_name;

/// ELAN's text export has the most: a tier, a participant, three times in three forms each, and the label.
const MOST_COLUMNS: usize = 12;

/// Looks for a column of starts and one of ends, mostly in order, and labels beside them.
pub fn interval_columns(table: &Table) -> Option<Columns> {
    let top = table.head.iter().take(10).position(Row::has_two_times)?;
    let rows = table.head[top..].iter().filter(|row| row.has_two_times() && row.cell(0) != b"\\").take(500);
    let width = commonest(rows.clone().map(Row::len)).filter(|width| *width <= MOST_COLUMNS)?;
    let rows: Vec<Row> = rows.cloned().collect();
    let profiles = Profile::all(&rows);
    let is_pair = |start: usize, end: usize| {
        let (starts, ends) = (&profiles[start], &profiles[end]);
        let spans = || starts.values.iter().zip(&ends.values);
        let follows = spans()
            .zip(starts.values.iter().skip(1))
            .filter(|((start, end), next)| **next >= (*start + *end) / 2.0 && next > start);
        (starts.kind == Kind::Clock) == (ends.kind == Kind::Clock)
            && spans().all(|(start, end)| *start >= 0.0 && end >= start)
            && spans().any(|(start, end)| end > start)
            && 10 * follows.count() >= 6 * (rows.len() - 1)
    };
    let mut pairs = (1..=3).flat_map(|apart| (apart..width).map(move |end| (end - apart, end)));
    let may_pair = |start: usize, end: usize| end == start + 1 || profiles[start].kind == Kind::Clock;
    let (start, end) = pairs.find(|(start, end)| may_pair(*start, *end) && is_pair(*start, *end))?;
    let texts: Vec<usize> = (0..width).filter(|column| profiles[*column].kind == Kind::Text).collect();
    let is_id = |column: &usize| {
        width <= 4 && profiles[*column].kind == Kind::Whole && ![start, end].contains(column)
    };
    let label =
        texts.iter().find(|column| **column > end).or(texts.last()).copied().or((0..width).find(is_id))?;
    let joints = rows.iter().filter(|row| is_joint_name(&row.text(label))).count();
    let numbers = profiles.iter().filter(|found| found.is_numeric()).count();
    let tier = texts.first().copied().filter(|column| *column < start && label > end);
    ((numbers <= 4 || end > start + 1) && (numbers < 3 || 2 * joints < rows.len())).then(|| Columns {
        top,
        start,
        end: End::At(end),
        label: Some(label),
        recording: None,
        tier,
        names: Vec::new(),
        countings: &Counting::ALL,
    })
}

/// A line such as `walk: 252 390` or `252-390 walk`.
fn entry(text: &str) -> Option<(&str, f64, f64)> {
    let range = || {
        let (range, label) = text.split_once([' ', '\t'])?;
        let (start, end) = range.split_once('-')?;
        let is_label = label.trim().starts_with(char::is_alphabetic) && !label.contains(['\t', ',', ';']);
        is_label.then_some((label, start.parse().ok()?, end.parse().ok()?))
    };
    range().or_else(|| captioned(text))
}

fn captioned(text: &str) -> Option<(&str, f64, f64)> {
    let (label, numbers) = text.rsplit_once(':')?;
    let numbers: Vec<_> = numbers.split_whitespace().map(|number| cell::number(number.as_bytes())).collect();
    let [Some(start), Some(end)] = numbers[..] else { return None };
    (label.starts_with(char::is_alphabetic) && !label.contains(['\t', ',', ';']))
        .then_some((label, start, end))
}

pub fn has_blocks(table: &Table) -> bool {
    let first = || table.head.iter().take(40).map(|row| row.line.text());
    let is_entry =
        |text: &str| entry(text).is_some_and(|(label, ..)| !is_joint_name(label) && !label.contains(':'));
    2 * first().filter(|text| is_entry(text)).count() >= first().count()
}

pub fn read_blocks(mut lines: Lines) -> Result<LabelFile> {
    let (mut line, mut recording, mut marks) = (Line::default(), String::new(), Vec::new());
    while lines.next(&mut line)? {
        match entry(&line.text()) {
            // An action that this recording lacks.
            Some((_, start, end)) if start.is_nan() && end.is_nan() => {}
            Some((label, start, end)) if start >= 0.0 && end >= 0.0 && (start + end).is_finite() => {
                marks
                    .push(Mark { recording: recording.clone(), ..Mark::new(line.number, start, end, label) });
                limits::LABEL_ROWS.check(marks.len())?;
            }
            None if !line.text().contains(':') && line.bytes.len() < 300 => {
                recording = line.text().into_owned()
            }
            _ => return Err(FormatError::at(line.number, "this is not \"label: start end\"")),
        }
    }
    let are_whole = marks.iter().all(|mark| mark.start.fract() == 0.0 && mark.end.fract() == 0.0);
    let countings = if are_whole { &Counting::ALL[..] } else { &[Counting::Seconds] };
    let mut file = LabelFile::new("lists of intervals", marks, countings)?;
    if are_whole {
        file.include_last_frames();
    }
    Ok(file)
}
