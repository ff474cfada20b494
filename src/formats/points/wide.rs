//! A row per frame.

use super::stamps::Columns;
use super::{Point, Survey};
use crate::formats::Result;
use crate::formats::capture::{Capture, Stamp};
use crate::formats::table::{Profile, Row, Table};
use crate::skeleton::Vec3;

/// A row this short has a time, a frame number and a remark at most.
pub const MOST_CELLS_OF_AN_EMPTY_FRAME: usize = 4;

pub fn read(mut table: Table, survey: &Survey, points: &[Point]) -> Result<Capture> {
    let taken: Vec<usize> = points.iter().flat_map(Point::columns).collect();
    let columns = Columns::find(survey, &taken);
    let names = points.iter().map(|point| point.name.clone()).collect();
    let mut capture = Capture::new("table, a row per frame", names, points[0].dims());
    columns.describe(&mut capture);
    let row_bytes = survey.rows.iter().map(|row| row.line.bytes.len()).sum::<usize>() / survey.rows.len();
    capture.make_room(table.size / row_bytes.max(1) as u64);
    let stamped = columns.time.or(columns.number);
    let least = survey.profiles.iter().rposition(Profile::is_numeric).map_or(0, |last| last + 1);
    let most = survey.profiles.len().max(survey.header.width());
    let named = taken.iter().max().map_or(0, |last| last + 1);
    let is_misnamed = survey.profiles.len() + 1 < named
        || (named <= survey.header.width() && least > survey.header.width() + points.len() / 2);
    if is_misnamed {
        let cause = format!("{} cells, but the header has {}", survey.profiles.len(), survey.header.width());
        return Err(survey.rows[0].fault(cause));
    }

    let (mut row, mut blank_rows, mut cut_short, mut unclear) = (Row::default(), 0, None, Vec::new());
    while table.next(&mut row)? {
        let is_clear = survey.cut.as_ref().is_none_or(|cut| row.rejoin_decimals(cut));
        let filled = row.filled();
        let is_stub = row.len() < least && filled <= MOST_CELLS_OF_AN_EMPTY_FRAME;
        if filled == 0 {
            // Where rows are all that counts time, an empty one between others is a frame.
            blank_rows += usize::from(stamped.is_none() && row.len() >= least);
            continue;
        } else if is_aside(&row, survey, &taken)
            || (is_stub && (stamped.is_none() || survey.header.rows.is_empty()))
        {
            continue;
        } else if let Some((_, fault)) = cut_short {
            return Err(fault);
        }
        if (row.len() < least && !is_stub) || (filled > most && is_clear) {
            let fault =
                row.fault(format!("{filled} cells, but the other rows have {}", survey.profiles.len()));
            if filled > most {
                return Err(fault);
            }
            cut_short = Some((row.line.number, fault));
            continue;
        }
        for _ in 0..std::mem::take(&mut blank_rows) {
            capture.push(Stamp::at(row.line.number))?;
        }
        let stamp = columns.read(&row, &mut capture)?;
        let positions = capture.push(stamp)?;
        if !is_clear {
            unclear.push(row.line.number);
            continue;
        } else if is_stub && row.number(taken[0]).is_err() {
            // A remark such as "no body detected".
            continue;
        }
        read_points(&row, points, positions)?;
    }
    if let Some((line, _)) = cut_short {
        capture.notes.push(format!("line {line}, the last, is cut short and is left out"));
    }
    if let Some(line) = unclear.first() {
        let count = unclear.len();
        capture.notes.push(format!(
            "decimal commas make {count} rows unreadable, from line {line}: they count as untracked"
        ));
    }
    Ok(capture)
}

/// A browser optimises a function only for its next call, so the work is kept out of the one long loop.
#[inline(never)]
fn read_points(row: &Row, points: &[Point], positions: &mut [Vec3]) -> Result<()> {
    for (position, point) in positions.iter_mut().zip(points) {
        *position = point.read(row)?;
    }
    Ok(())
}

/// A footer, a comment, or the header again where two exports were joined.
fn is_aside(row: &Row, survey: &Survey, taken: &[usize]) -> bool {
    if row.has_number(taken[0]) {
        return false;
    }
    let is_wording =
        row.filled() <= MOST_CELLS_OF_AN_EMPTY_FRAME && !row.cell(0).is_empty() && row.time(0).is_err();
    (is_wording && (0..row.filled()).all(|column| !row.has_number(column)))
        || (row.number(taken[0]).is_err() && survey.header.is_repeated_by(row))
}
