//! A line cut into cells.

use std::borrow::Cow;
use std::ops::Range;

use crate::formats::error::quoted;
use crate::formats::lines::Line;
use crate::formats::{FormatError, Result, cell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Separator {
    Byte(u8),
    Spaces,
    /// Any punctuation, as in a program's log: `Joint 0: Position(1.5, 2, 3)`.
    Loose,
}

#[derive(Clone, Default)]
pub struct Row {
    pub line: Line,
    pub(super) cells: Vec<Range<usize>>,
}

impl Row {
    pub fn of(line: &Line, separator: Separator) -> Row {
        let mut row = Row { line: line.clone(), cells: Vec::new() };
        row.split(separator);
        row
    }

    /// False, with no cells, if a quote is still open at the end of the line.
    pub(super) fn split(&mut self, separator: Separator) -> bool {
        self.cells.clear();
        let bytes = &self.line.bytes;
        let has_quotes = memchr::memchr(b'"', bytes).is_some();
        match separator {
            Separator::Byte(byte) if has_quotes => return self.split_quoted(byte),
            Separator::Spaces if has_quotes => {
                let is_closed = self.split_quoted(b' ');
                self.cells.retain(|cell| !cell.is_empty());
                return is_closed;
            }
            Separator::Byte(byte) => {
                let mut start = 0;
                for end in memchr::memchr_iter(byte, bytes).chain([bytes.len()]) {
                    self.cells.push(start..end);
                    start = end + 1;
                }
            }
            Separator::Spaces => runs(0..bytes.len(), |at| bytes[at].is_ascii_whitespace(), &mut self.cells),
            Separator::Loose => {
                let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
                let in_clock =
                    |at: usize| bytes[at] == b':' && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
                let is_gap = |at: usize| b" \t,;:=()[]{}<>\"'".contains(&bytes[at]) && !in_clock(at);
                runs(0..bytes.len(), is_gap, &mut self.cells);
            }
        }
        true
    }

    fn split_quoted(&mut self, separator: u8) -> bool {
        let bytes = &self.line.bytes;
        let mut plain = Vec::with_capacity(bytes.len());
        let (mut start, mut at, mut is_open, mut is_blank) = (0, 0, false, true);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' if is_open && bytes.get(at + 1) == Some(&b'"') => {
                    plain.push(byte);
                    at += 1;
                }
                b'"' if is_open || is_blank => is_open = !is_open,
                _ if byte == separator && !is_open => {
                    self.cells.push(std::mem::replace(&mut start, plain.len())..start)
                }
                _ => plain.push(byte),
            }
            is_blank = !is_open && (byte == separator || (is_blank && byte == b' '));
            at += 1;
        }
        self.cells.push(start..plain.len());
        if is_open {
            self.cells.clear();
        } else {
            self.line.bytes = plain;
        }
        !is_open
    }

    /// Where the numbers in a cell such as `1 2 3`, `(1.5, 2, 3)` or `x=1 y=2 z=3` are.
    fn parts(&self, column: usize, into: &mut Vec<Range<usize>>) {
        let (range, bytes) = (self.cells[column].clone(), &self.line.bytes);
        if matches!(
            self.cell(column),
            [b'{', ..] | [b'x' | b'X', b':' | b'=', ..] | [b'(' | b'[', b'n', b'p', b'.', ..]
        ) {
            let before = into.len();
            runs(range, |at| b" ,;:={}()[]'".contains(&bytes[at]), into);
            into.extract_if(before.., |part| cell::number(&bytes[part.clone()]).is_none()).for_each(drop);
            return;
        }
        let is_spaced = self.cell(column).iter().any(|byte| b" ;".contains(byte));
        let is_gap = |at: usize| match bytes[at] {
            b',' => !is_spaced || bytes.get(at + 1).is_none_or(|after| *after == b' '),
            byte => b" \t;()[]<>".contains(&byte),
        };
        runs(range, is_gap, into);
    }

    /// How many numbers the cell holds, if it holds several and nothing else.
    pub fn vector_width(&self, column: usize) -> Option<usize> {
        if cell::number(self.cell(column)).is_some() {
            return None;
        }
        let mut parts = Vec::new();
        self.parts(column, &mut parts);
        let is_number = |part: &Range<usize>| cell::number(&self.line.bytes[part.clone()]).is_some();
        (parts.len() > 1 && parts.iter().all(is_number)).then_some(parts.len())
    }

    /// Makes `widths[column]` cells of each column.
    pub(super) fn spread(&mut self, widths: &[usize]) {
        let mut cells = Vec::with_capacity(widths.iter().sum());
        for (column, range) in self.cells.iter().enumerate() {
            let (before, width) = (cells.len(), widths.get(column).copied().unwrap_or(1));
            if width > 1 {
                self.parts(column, &mut cells);
            }
            if cells.len() != before + width {
                cells.truncate(before);
                cells.resize(before + width, range.clone());
            }
        }
        self.cells = cells;
    }

    /// Rejoins numbers that were cut at their decimal commas, in the columns that `may_be_cut`. False, with
    /// the row as it was, unless that gives exactly one cell for each column.
    pub fn rejoin_decimals(&mut self, may_be_cut: &[bool]) -> bool {
        let (mut cells, mut at) = (Vec::with_capacity(may_be_cut.len()), 0);
        for may_be_cut in may_be_cut {
            let Some(whole) = self.cells.get(at) else { return false };
            // Programs print no trailing zeros, and "0,1" is likelier two values than one.
            let fraction = self.cell(at + 1);
            let is_cut = *may_be_cut
                && fraction.first().is_some_and(u8::is_ascii_digit)
                && (fraction.len() > 1 || self.cell(at) == b"-0" || fraction > &b"1"[..]);
            at += usize::from(is_cut);
            cells.push(whole.start..self.cells[at].end);
            at += 1;
        }
        let fits = at >= self.filled();
        if fits {
            self.cells = cells;
        }
        fits
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The length without empty cells at the end.
    pub fn filled(&self) -> usize {
        (0..self.len()).rfind(|column| !self.cell(*column).is_empty()).map_or(0, |last| last + 1)
    }

    /// Empty past the end of the row.
    #[inline]
    pub fn cell(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |range| self.line.bytes[range.clone()].trim_ascii())
    }

    pub fn text(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.cell(column))
    }

    pub fn texts(&self) -> Vec<String> {
        (0..self.filled()).map(|column| self.text(column).into_owned()).collect()
    }

    pub fn has_number(&self, column: usize) -> bool {
        cell::number(self.cell(column)).is_some_and(f64::is_finite)
    }

    /// NaN for a cell with no value.
    #[inline(always)]
    pub fn number(&self, column: usize) -> Result<f64> {
        cell::number(self.cell(column)).ok_or_else(|| self.wrong(column, "a number"))
    }

    /// A number, or the seconds on a clock.
    pub fn time(&self, column: usize) -> Result<f64> {
        let text = self.cell(column);
        cell::number(text).or_else(|| cell::clock(text)).ok_or_else(|| self.wrong(column, "a time"))
    }

    /// Whether two of its cells could be a start and an end.
    pub fn has_two_times(&self) -> bool {
        (0..self.len()).filter(|column| self.time(*column).is_ok_and(f64::is_finite)).nth(1).is_some()
    }

    /// Text that the user will see again, and so must not be garbled.
    pub fn name(&self, column: usize) -> Result<&str> {
        str::from_utf8(self.cell(column))
            .map_err(|_| self.wrong(column, "UTF-8 text; save the file as UTF-8"))
    }

    #[cold]
    pub fn wrong(&self, column: usize, wanted: &str) -> FormatError {
        self.fault(format!("{} in column {} is not {wanted}", quoted(&self.text(column)), column + 1))
    }

    pub fn fault(&self, cause: impl Into<String>) -> FormatError {
        FormatError::at(self.line.number, cause)
    }
}

/// Adds the stretches of `range` between gaps.
fn runs(range: Range<usize>, is_gap: impl Fn(usize) -> bool, into: &mut Vec<Range<usize>>) {
    let mut start = range.start;
    for end in range.clone().filter(|at| is_gap(*at)).chain([range.end]) {
        if end > start {
            into.push(start..end);
        }
        start = end + 1;
    }
}
