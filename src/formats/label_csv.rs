//! Writes `NAME.labels.csv`.

use super::sheet;
use crate::labels::Segment;

pub fn write(segments: &[Segment]) -> Vec<u8> {
    let row = |segment: &Segment| (segment.start as f64, segment.end as f64, segment.label.to_string());
    write_rows("frame", segments.iter().map(row))
}

/// Whether `file` is what [`write()`] gives for segments that cover exactly this many frames.
pub fn is_as_written(file: &[u8], frames: usize) -> bool {
    let follows = |end: String, row: Vec<String>| (row[0] == end).then(|| row[1].clone());
    let rows = sheet::rows_as_written(file, &["start_frame", "end_frame", "label"]);
    rows.and_then(|rows| rows.into_iter().try_fold("0".into(), follows)) == Some(frames.to_string())
}

/// For a recording of which only the order of actions is known.
pub fn write_order(order: &[String]) -> Vec<u8> {
    let rows = order.iter().map(|name| vec![sheet::inert(name)]);
    sheet::write(std::iter::once(vec!["label".into()]).chain(rows))
}

/// `unit` ends the names of the first two columns: `frame` or `s`.
pub(super) fn write_rows(unit: &str, rows: impl Iterator<Item = (f64, f64, String)>) -> Vec<u8> {
    let header = vec![format!("start_{unit}"), format!("end_{unit}"), "label".into()];
    let rows = rows.map(|(start, end, label)| vec![start.to_string(), end.to_string(), sheet::inert(&label)]);
    sheet::write(std::iter::once(header).chain(rows))
}
