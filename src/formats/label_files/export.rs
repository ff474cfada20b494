//! Writes a recording's labels for other programs.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Choices, Counting, LabelFile, Unplaced, distinct, elan};
use crate::formats::{label_csv, sheet};
use crate::labels::{Label, LabelRow, Segment, Span, class_key, resolve};
use crate::skeleton::Clock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LabelFormat {
    Frames,
    Seconds,
    PerFrame,
    Elan,
    Boris,
    Audacity,
}

use LabelFormat::*;

const BORIS_COLUMNS: [&str; 7] =
    ["Observation id", "Subject", "Behavior", "Behavior type", "Start (s)", "Stop (s)", "Duration (s)"];

impl LabelFormat {
    pub const ALL: [LabelFormat; 6] = [Frames, Seconds, PerFrame, Elan, Boris, Audacity];

    pub fn name(self) -> &'static str {
        ["frames", "seconds", "per-frame", "elan", "boris", "audacity"][self as usize]
    }

    /// What follows the recording's name in the file's.
    pub fn ending(self) -> &'static str {
        [".labels.csv", ".labels.csv", ".groundtruth.txt", ".eaf", ".boris.tsv", ".audacity.txt"]
            [self as usize]
    }

    /// `segments` cover the recording called `name`.
    pub fn write(self, name: &str, segments: &[Segment], clock: &Clock) -> Vec<u8> {
        let seconds = |frame: usize| (clock.seconds(frame) * 1e6).round() / 1e6;
        let timed =
            |segment: &Segment| (seconds(segment.start), seconds(segment.end), segment.label.to_string());
        let sparse: Vec<_> = without_plain_background(segments, clock).into_iter().map(timed).collect();
        match self {
            Frames => label_csv::write(segments),
            Seconds => label_csv::write_rows("s", segments.iter().map(timed)),
            PerFrame => {
                let lines = |segment: &Segment| {
                    (one_line(&segment.label.to_string()) + "\n").repeat(segment.end - segment.start)
                };
                segments.iter().map(lines).collect::<String>().into_bytes()
            }
            Elan => elan::write(&sparse),
            Boris => {
                let row = |(start, end, label): &(f64, f64, String)| {
                    let about =
                        [sheet::inert(name), "No focal subject".into(), sheet::inert(label), "STATE".into()];
                    about
                        .into_iter()
                        .chain([*start, *end, end - start].map(|time| format!("{time:.3}")))
                        .collect()
                };
                sheet::write_with(
                    b'\t',
                    [BORIS_COLUMNS.map(String::from).to_vec()].into_iter().chain(sparse.iter().map(row)),
                )
            }
            Audacity => {
                let row = |(start, end, label): &(f64, f64, String)| {
                    vec![format!("{start:.6}"), format!("{end:.6}"), one_line(label)]
                };
                sheet::write_with(b'\t', sparse.iter().map(row))
            }
        }
    }
}

impl LabelFile {
    /// `NAME.labels.csv`, in frames or seconds as the file is, and what was assumed.
    pub fn to_clean_csv(&self, choices: &Choices) -> Result<(Vec<u8>, Vec<String>), Unplaced> {
        if let Some(order) = self.order(None, choices)? {
            return Ok((label_csv::write_order(&order), self.warnings.clone()));
        }
        let recordings = distinct(self.marks.iter().map(|mark| mark.recording.as_str()));
        if recordings.len() > 1 {
            return Err(Unplaced::Recording(recordings));
        }
        let counting = self.counting_among(choices).unwrap_or(self.countings[0]);
        let (unit, per_unit) = match counting {
            Counting::Rows | Counting::FrameNumbers => ("frame", 1.0),
            Counting::Seconds => ("s", 1.0),
            Counting::Milliseconds => ("s", 1000.0),
        };
        let classes: HashMap<String, String> =
            self.classes().into_iter().map(|name| (class_key(&name), name)).collect();
        let spelled = |label: &Label| {
            label
                .action()
                .and_then(|name| classes.get(&class_key(name)).cloned())
                .unwrap_or(label.to_string())
        };
        let mut notes = self.warnings.clone();
        let marks = self.chosen(choices, &mut notes)?;
        // Rows and frame numbers are written alike, so doubt between those two needs no note.
        let is_doubtful = self.countings.len() > 1 && self.countings.contains(&Counting::Seconds);
        if is_doubtful && self.counting_among(choices).is_none() {
            let assumed = if counting == Counting::Rows { "frames" } else { counting.name() };
            notes.push(format!(
                "the file does not say what its numbers count, so {assumed} are assumed (--counting)"
            ));
        }
        let rows =
            marks.iter().map(|mark| (mark.start / per_unit, mark.end / per_unit, spelled(&mark.label)));
        Ok((label_csv::write_rows(unit, rows), notes))
    }
}

fn one_line(label: &str) -> String {
    sheet::inert(&label.replace(['\t', '\n', '\r'], " "))
}

/// Annotation tools show background as nothing, so it is left out wherever the gaps say the same.
fn without_plain_background<'a>(segments: &'a [Segment], clock: &Clock) -> Vec<&'a Segment> {
    let marked: Vec<&Segment> =
        segments.iter().filter(|segment| segment.label != Label::Background).collect();
    let row = |segment: &&Segment| LabelRow {
        line: 0,
        span: Span::Frames(segment.start, segment.end),
        label: segment.label.clone(),
    };
    let again = resolve(&marked.iter().map(row).collect::<Vec<_>>(), clock);
    if !marked.is_empty() && again.is_ok_and(|again| again.segments == segments) {
        marked
    } else {
        segments.iter().collect()
    }
}

/// The `mapping.txt` that goes with per-frame files of these segments.
pub fn class_list<'a>(segments: impl IntoIterator<Item = &'a Segment>) -> Vec<u8> {
    let names: Vec<String> =
        segments.into_iter().map(|segment| one_line(&segment.label.to_string())).collect();
    let names = distinct(["background"].into_iter().chain(names.iter().map(String::as_str)));
    names.iter().enumerate().map(|(id, name)| format!("{id} {name}\n")).collect::<String>().into_bytes()
}
