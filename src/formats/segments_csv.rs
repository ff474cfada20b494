//! Results: `NAME.segments.csv` for one recording, and the page's download for all of them.

use super::sheet;
use crate::labels::{Prediction, Segment};
use crate::skeleton::Clock;

const COLUMNS: [&str; 6] = ["start_frame", "end_frame", "start_s", "end_s", "label", "confidence"];

/// What the page shows for one recording.
pub struct Shown<'a> {
    pub name: &'a str,
    pub clock: &'a Clock,
    pub labels: &'a [Segment],
    pub predictions: &'a [Prediction],
}

pub fn write(predictions: &[Prediction], clock: &Clock) -> Vec<u8> {
    let rows = predictions.iter().map(|found| cells(&found.segment, Some(found.confidence), clock));
    sheet::write(std::iter::once(COLUMNS.map(String::from).to_vec()).chain(rows))
}

/// Whether `file` has the very form that [`write()`] gives, and so shows no sign of a person's work.
pub fn is_as_written(file: &[u8]) -> bool {
    let Some(rows) = sheet::rows_as_written(file, &COLUMNS) else { return false };
    let is_ours = |number: &str| number.parse::<f64>().is_ok_and(|value| format!("{value:.3}") == number);
    let touch = |pair: &[Vec<String>]| pair[0][1] == pair[1][0] && pair[0][3] == pair[1][2];
    rows.first().is_some_and(|row| row[0] == "0")
        && rows.windows(2).all(touch)
        && rows.iter().all(|row| [2, 3, 5].iter().all(|column| is_ours(&row[*column])))
}

pub fn write_all<'a>(recordings: impl IntoIterator<Item = Shown<'a>>) -> Vec<u8> {
    let row = |name: &str, cells: Vec<String>, source: &str| {
        [vec![sheet::inert(name)], cells, vec![source.into()]].concat()
    };
    let header = row("recording", COLUMNS.map(String::from).to_vec(), "source");
    let rows = recordings.into_iter().flat_map(|Shown { name, clock, labels, predictions }| {
        let user = labels.iter().map(move |segment| row(name, cells(segment, None, clock), "user"));
        let model = predictions
            .iter()
            .map(move |found| row(name, cells(&found.segment, Some(found.confidence), clock), "model"));
        user.chain(model)
    });
    sheet::write(std::iter::once(header).chain(rows))
}

fn cells(segment: &Segment, confidence: Option<f32>, clock: &Clock) -> Vec<String> {
    vec![
        segment.start.to_string(),
        segment.end.to_string(),
        format!("{:.3}", clock.seconds(segment.start)),
        format!("{:.3}", clock.seconds(segment.end)),
        sheet::inert(&segment.label.to_string()),
        confidence.map_or(String::new(), |confidence| format!("{confidence:.3}")),
    ]
}
