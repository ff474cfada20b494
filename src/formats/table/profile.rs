//! What a column's first values say about it.

use std::collections::HashSet;

use super::Row;
use crate::formats::cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Empty,
    Text,
    Clock,
    Whole,
    Fraction,
}

#[derive(Clone, Debug)]
pub struct Profile {
    pub kind: Kind,
    /// One for each row, NaN where it has none.
    pub values: Vec<f64>,
    pub least: f64,
    pub most: f64,
    /// How many different cells there are.
    pub distinct: usize,
}

impl Profile {
    pub fn all(rows: &[Row]) -> Vec<Profile> {
        let width = super::commonest(rows.iter().map(Row::len)).unwrap_or(0);
        (0..width).map(|column| Profile::of(rows, column)).collect()
    }

    fn of(rows: &[Row], column: usize) -> Profile {
        let (mut texts, mut clocks) = (0, 0);
        let mut read = |text: &[u8]| {
            cell::number(text).or_else(|| cell::clock(text).inspect(|_| clocks += 1)).unwrap_or_else(|| {
                texts += 1;
                f64::NAN
            })
        };
        let values: Vec<f64> = rows.iter().map(|row| read(row.cell(column))).collect();
        let known = || values.iter().copied().filter(|value| value.is_finite());
        let kind = match known().count() {
            count if texts > count => Kind::Text,
            0 => Kind::Empty,
            count if 2 * clocks > count => Kind::Clock,
            _ if known().all(|value| value.fract() == 0.0) => Kind::Whole,
            _ => Kind::Fraction,
        };
        let (least, most) =
            (known().fold(f64::INFINITY, f64::min), known().fold(f64::NEG_INFINITY, f64::max));
        let mut cells = HashSet::with_capacity(rows.len());
        cells.extend(rows.iter().map(|row| row.cell(column)));
        Profile { kind, values, least, most, distinct: cells.len() }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Kind::Whole | Kind::Fraction)
    }

    /// From each value to the next, where they differ.
    pub fn steps(&self) -> impl Iterator<Item = f64> {
        self.values.windows(2).map(|pair| pair[1] - pair[0]).filter(|step| step.is_finite() && *step != 0.0)
    }

    /// Whether it rises as time does, give or take a rare slip.
    pub fn counts_up(&self) -> bool {
        let falls = self.steps().filter(|step| *step < 0.0).count();
        self.kind != Kind::Text && self.steps().count() > 50 * falls
    }

    /// Whether it could be a confidence or a tracking state.
    pub fn is_rating(&self) -> bool {
        let top = if self.kind == Kind::Whole { 3.0 } else { 1.1 };
        self.is_numeric() && self.least >= 0.0 && self.most > 0.0 && self.most <= top
    }
}
