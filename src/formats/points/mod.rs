//! Reads the points in a table: a row per frame (wide) or per joint (long), with or without a header.

mod blocks;
mod header;
mod long;
mod named;
mod stamps;
mod top;
mod wide;

use super::capture::{self, Capture};
use super::table::{self, Kind, Profile, Row, Separator, Table};
use super::{FormatError, Options, Result};
use crate::skeleton::{Dims, Vec3, is_joint_name};
use header::Header;

/// The columns that hold one point.
#[derive(Clone, Debug, PartialEq)]
struct Point {
    name: String,
    x: usize,
    y: usize,
    z: Option<usize>,
    confidence: Option<usize>,
}

impl Point {
    fn columns(&self) -> impl Iterator<Item = usize> {
        [Some(self.x), Some(self.y), self.z, self.confidence].into_iter().flatten()
    }

    fn dims(&self) -> Dims {
        if self.z.is_some() { Dims::Three } else { Dims::Two }
    }

    #[inline]
    fn read(&self, row: &Row) -> Result<Vec3> {
        let z = self.z.map_or(Ok(0.0), |z| row.number(z))?;
        let at = [row.number(self.x)?, row.number(self.y)?, z].map(|value| value as f32);
        Ok(capture::position(at, self.confidence.map_or(1.0, |column| confidence(row.cell(column)))))
    }
}

/// A state may have its type's name before it, as in `JointTrackingState.NotTracked`.
fn confidence(cell: &[u8]) -> f32 {
    const LOST: [&str; 7] =
        ["nottracked", "not_tracked", "not tracked", "untracked", "none", "false", "lost"];
    let ends_with =
        |state: &&str| cell[cell.len().saturating_sub(state.len())..].eq_ignore_ascii_case(state.as_bytes());
    match cell.first() {
        Some(b'A'..) => f32::from(!LOST.iter().any(ends_with)),
        _ => super::cell::number(cell).map_or(1.0, |value| value as f32),
    }
}

/// What the top of a table shows.
struct Survey {
    header: Header,
    rows: Vec<Row>,
    profiles: Vec<Profile>,
    /// Where decimal commas have cut numbers in two: the columns that this can happen to.
    cut: Option<Vec<bool>>,
}

impl Survey {
    fn of(table: &mut Table) -> Result<Survey> {
        let mut header = Header::take(table)?;
        header.spread(&table.spread_vectors()?);
        let mut rows = table::telling(&table.head);
        let Some(first) = rows.first().map(|row| row.line.number) else {
            let is_named = header.rows.iter().flatten().any(|name| header::axis(name).is_some());
            return Err(if is_named {
                FormatError::at(header.line, "a header, but no frames")
            } else {
                not_a_skeleton(&header)
            });
        };
        let mut cut = None;
        if table.separator == Separator::Byte(b',') && has_cut_decimals(&rows, header.width()) {
            let (columns, count) = (header.fractional_columns(), rows.len());
            rows.retain_mut(|row| row.rejoin_decimals(&columns));
            if 10 * rows.len() < 9 * count {
                let cause = "commas both separate the cells and mark the decimals, so the numbers cannot be \
                             told apart; export again with decimal points, or with semicolons between cells";
                return Err(FormatError::at(first, cause));
            }
            cut = Some(columns);
        }
        let profiles = Profile::all(&rows);
        header.align(&profiles);
        Ok(Survey { header, rows, profiles, cut })
    }

    fn kind(&self, column: usize) -> Kind {
        self.profiles.get(column).map_or(Kind::Empty, |profile| profile.kind)
    }

    /// Exporters that have no confidence to give write 0 throughout.
    fn drop_unused_confidence(&self, points: &mut [Point]) {
        let is_used = |column: usize| {
            self.kind(column) == Kind::Text || self.profiles.get(column).is_some_and(|found| found.most > 0.0)
        };
        if !points.iter().filter_map(|point| point.confidence).any(is_used) {
            points.iter_mut().for_each(|point| point.confidence = None);
        }
    }
}

/// Only such a cut gives "-0" or "0123" beside no decimal point at all.
fn has_cut_decimals(rows: &[Row], header_width: usize) -> bool {
    let is_cut = |row: &&Row| {
        let is_piece =
            |cell: &[u8]| cell == b"-0" || (cell.len() > 2 && cell[0] == b'0' && cell[1].is_ascii_digit());
        let has_fraction =
            |column| row.has_number(column) && row.cell(column).iter().any(|byte| b".,".contains(byte));
        row.filled() > header_width
            && !(0..row.len()).any(has_fraction)
            && (header_width > 2 && 4 * row.filled() > 5 * header_width
                || (0..row.len()).filter(|column| is_piece(row.cell(*column))).count() > 1)
    };
    2 * rows.iter().filter(is_cut).count() > rows.len()
}

pub fn read(mut table: Table, options: &Options) -> Result<Capture> {
    let survey = Survey::of(&mut table)?;
    let mut notes = Vec::new();
    let mut points = named::points(&survey, &mut notes);
    let named_width = points.iter().flat_map(Point::columns).max().map_or(0, |last| last + 1);
    if named_width > survey.profiles.len() + 1 && survey.profiles.len() > long::MOST_NUMBERS {
        notes = vec![format!(
            "the header has {} names for {} columns, and is not used",
            survey.header.width(),
            survey.profiles.len()
        )];
        points.clear();
    }
    survey.drop_unused_confidence(&mut points);
    let numeric = survey.profiles.iter().filter(|profile| profile.is_numeric()).count();
    let mut capture = match points.len() {
        0 if numeric > long::MOST_NUMBERS => {
            let points = blocks::points(&survey, options, &mut notes)?;
            wide::read(table, &survey, &points)?
        }
        count if count <= 2 || (count <= 5 && !points.iter().any(|point| is_joint_name(&point.name))) => {
            long::read(
                table,
                &survey,
                points.into_iter().max_by_key(|point| (point.z.is_some(), usize::MAX - point.x)),
            )?
        }
        _ => wide::read(table, &survey, &points)?,
    };
    (capture.fps, capture.unit) = (survey.header.fps().or(capture.fps), survey.header.unit());
    capture.columns = survey.profiles.len();
    capture.notes.append(&mut notes);
    Ok(capture)
}

fn not_a_skeleton(header: &Header) -> FormatError {
    let cause = "not a skeleton or label file: there are no columns of joint positions (Head_X, Head_Y, …), \
                 and none of start, end and label";
    FormatError::Foreign(format!("line {}: {cause}", header.line))
}
