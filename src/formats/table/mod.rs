//! Any table of text as a stream of rows, with its first rows on view to work out what it holds.

mod profile;
mod row;
mod separator;

pub use profile::{Kind, Profile};
pub use row::{Row, Separator};

use super::lines::{Line, Lines};
use super::{FormatError, Result, limits};

/// The head ends after this many bytes of lines with values in them, or this many of any lines.
const HEAD_BYTES: (usize, usize) = (300_000, 16_000_000);
const HEAD_LINES: usize = 100_000;

/// A quote left open for more lines than this was never meant as one.
const LINES_IN_A_CELL: usize = 20;

pub struct Table<'a> {
    lines: Lines<'a>,
    /// The file's bytes, or 0 if they are not known.
    pub size: u64,
    pub separator: Separator,
    pub head: Vec<Row>,
    /// How many values each column's cells hold, where any holds several.
    widths: Option<Vec<usize>>,
}

/// Whether a line has measurements, and not just a time and zeros.
fn is_lively(line: &Line) -> bool {
    // Counts that fit in a byte are made many at a time.
    let digits = |part: &[u8]| part.iter().map(|byte| u8::from((b'1'..=b'9').contains(byte))).sum::<u8>();
    6 * line.bytes.chunks(128).map(digits).map(usize::from).sum::<usize>() >= line.bytes.len()
}

/// The value that most of `values` have; the largest of several.
pub fn commonest(values: impl IntoIterator<Item = usize>) -> Option<usize> {
    let mut values: Vec<usize> = values.into_iter().collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

/// Those of `rows` that show best what the columns hold.
pub fn telling(rows: &[Row]) -> Vec<Row> {
    let lively: Vec<&Row> = rows.iter().filter(|row| is_lively(&row.line)).collect();
    let longest = rows.iter().map(Row::len).max().unwrap_or(0);
    let is_enough = lively.len() >= 10 && lively.iter().any(|row| 2 * row.len() > longest);
    let rows = if is_enough { lively } else { rows.iter().take(8_000).collect() };
    // By cells, not rows: the short lines between frames must not outvote the frames.
    let usual = commonest(rows.iter().flat_map(|row| std::iter::repeat_n(row.len(), row.len().isqrt())));
    let is_usual = |row: &&Row| usual.is_some_and(|usual| 5 * row.len() >= 4 * usual && row.filled() > 0);
    rows.into_iter().filter(is_usual).cloned().collect()
}

impl<'a> Table<'a> {
    pub fn open(mut lines: Lines<'a>, size: u64) -> Result<Self> {
        let (mut lively, mut all, mut count) = (0, 0, 0);
        let head = lines.peek(|line| {
            lively += if is_lively(line) { line.bytes.len() } else { 0 };
            (all, count) = (all + line.bytes.len(), count + 1);
            (lively < HEAD_BYTES.0 || count < 30) && all < HEAD_BYTES.1 && count < HEAD_LINES
        })?;
        let separator = separator::find(head);
        let split =
            |line| Some(Row::of(line, separator)).map(|row| limits::COLUMNS.check(row.len()).map(|()| row));
        let head: Vec<Row> = head.iter().filter_map(split).collect::<Result<_>>()?;
        if head.iter().all(|row| row.line.text().is_empty()) {
            return Err(FormatError::Empty);
        }
        Ok(Self { lines, size, separator, head, widths: None })
    }

    /// Passes over the first `rows` of the head, and returns them.
    pub fn take_top(&mut self, rows: usize) -> Result<Vec<Row>> {
        for _ in 0..rows {
            self.lines.next(&mut Line::default())?;
        }
        Ok(self.head.drain(..rows).collect())
    }

    /// From now on, gives each number of an "x y z" cell a column of its own. Returns how many columns
    /// each of the file's became.
    pub fn spread_vectors(&mut self) -> Result<Vec<usize>> {
        let rows = telling(&self.head);
        let width = |column: usize| {
            let filled = rows.iter().filter(|row| !row.cell(column).is_empty()).take(50);
            commonest(filled.map(|row| row.vector_width(column).unwrap_or(1))).unwrap_or(0)
        };
        let mut widths: Vec<usize> =
            (0..commonest(rows.iter().map(Row::len)).unwrap_or(0)).map(width).collect();
        // A joint that is not seen at first leaves its column empty between the others.
        let vectors = || widths.iter().enumerate().filter(|(_, width)| **width > 1);
        let usual = commonest(vectors().map(|(_, width)| *width));
        let first = vectors().next().map_or(0, |(column, _)| column);
        for (column, width) in widths.iter_mut().enumerate().filter(|(_, width)| **width == 0) {
            *width = usual.filter(|_| column > first).unwrap_or(1);
        }
        limits::COLUMNS.check(widths.iter().sum::<usize>())?;
        if usual.is_some() {
            self.head.iter_mut().for_each(|row| row.spread(&widths));
            self.widths = Some(widths.clone());
        }
        Ok(widths)
    }

    pub fn into_lines(self) -> Lines<'a> {
        self.lines
    }

    /// False at the end.
    pub fn next(&mut self, row: &mut Row) -> Result<bool> {
        if !self.lines.next(&mut row.line)? {
            return Ok(false);
        }
        let mut more = Line::default();
        while !row.split(self.separator) {
            if !self.lines.next(&mut more)? || more.number > row.line.number + LINES_IN_A_CELL {
                return Err(row.fault("a quotation mark is opened and never closed"));
            }
            row.line.bytes.push(b'\n');
            row.line.bytes.append(&mut more.bytes);
        }
        if let Some(widths) = &self.widths {
            row.spread(widths);
        }
        Ok(true)
    }
}
