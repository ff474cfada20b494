//! Writes `NAME.labels.csv`.

use super::sheet;
use crate::labels::Segment;

pub fn write(segments: &[Segment]) -> Vec<u8> {
    let row = |segment: &Segment| (segment.start as f64, segment.end as f64, segment.label.to_string());
    write_rows("frame", segments.iter().map(row))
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
