//! A label for each frame, as MS-TCN's `groundTruth` has them, and the `mapping.txt` that names its ids.

use std::collections::HashSet;

use super::{ClassList, Counting, LabelFile, Mark, intervals, is_label_name};
use crate::formats::lines::Line;
use crate::formats::table::{Kind, Profile, Row, Separator, Table, commonest};
use crate::formats::{FormatError, Result, cell, limits, sheet};
use crate::labels::class_key;
use crate::skeleton::words::words;

/// Joins neighbouring frames that have one label.
#[derive(Default)]
struct Runs {
    marks: Vec<Mark>,
    last: String,
    frames: usize,
}

impl Runs {
    fn add(&mut self, line: usize, start: f64, end: f64, label: &str) -> Result<()> {
        let label = cell::label(label);
        self.frames += 1;
        match self.marks.last_mut() {
            _ if label.is_empty() => {}
            Some(mark) if label == self.last => mark.end = end,
            before => {
                let mark = Mark::new(line, start, end, label);
                let key = |mark: &Mark| class_key(&mark.label.to_string());
                match before.filter(|before| !self.last.is_empty() && key(before) == key(&mark)) {
                    Some(before) => before.end = end,
                    None => self.marks.push(mark),
                }
            }
        }
        label.clone_into(&mut self.last);
        limits::FRAMES.check(self.frames).and(limits::LABEL_ROWS.check(self.marks.len()))
    }

    fn add_row(&mut self, line: usize, label: &str) -> Result<()> {
        self.add(line, self.frames as f64, self.frames as f64 + 1.0, label)
    }

    fn into_rows(self, format: &str) -> Result<LabelFile> {
        Ok(LabelFile { frames: Some(self.frames), ..LabelFile::new(format, self.marks, &[Counting::Rows])? })
    }
}

/// From a recording's own label column: each frame's line and label.
pub fn column<'a>(labels: impl Iterator<Item = (usize, &'a str)>) -> Result<LabelFile> {
    let mut runs = Runs::default();
    labels.into_iter().try_for_each(|(line, label)| runs.add_row(line, label))?;
    runs.into_rows("label column")
}

/// Lines of an id and a name, each once, with the ids counting up.
pub fn class_list(table: &Table) -> Option<ClassList> {
    let entry = |row: &Row| {
        let text = row.line.text();
        let (id, name) = text.split_once([' ', '\t', ',', ';'])?;
        // After a space, a comma is part of the name and starts no further column.
        let separators: &[char] = if text[id.len()..].starts_with(' ') { &['\t'] } else { &['\t', ',', ';'] };
        let is_name =
            !name.trim().contains(separators) && (0..row.len()).filter(|at| row.has_number(*at)).count() <= 2;
        let starts_with_number = row.len() > 2 && row.has_number(1);
        (is_name && !starts_with_number)
            .then_some((id.parse::<u16>().ok()?, sheet::original(name.trim()).to_owned()))
    };
    let list: Vec<(u16, String)> = table.head.iter().map(entry).collect::<Option<_>>()?;
    let names: HashSet<&String> = list.iter().map(|(_, name)| name).collect();
    let counts_up = list[0].0 <= 1 && list.windows(2).all(|pair| pair[1].0.checked_sub(pair[0].0) == Some(1));
    (counts_up && names.len() == list.len() && limits::CLASSES.check(list.len()).is_ok())
        .then(|| list.iter().map(|(id, name)| (id.to_string(), name.clone())).collect())
}

pub enum Shape {
    /// Each line is a label.
    Lines { top: usize, is_lone_column: bool },
    /// A frame number or a time, then a label.
    Counted { top: usize, label: usize, countings: &'static [Counting] },
}

impl Shape {
    pub fn find(table: &Table) -> Option<Shape> {
        let head = &table.head[..table.head.len().min(5_000)];
        let first = head.iter().position(|row| row.filled() > 0)?;
        let names = head[first].texts();
        let named = names.iter().position(|name| is_label_name(name));
        let is_header = |label: usize| {
            head.get(first + 1).is_some_and(|next| next.cell(label) != head[first].cell(label))
        };
        // Beside a start and an end, a word such as "gesture" is a class and heads no column.
        let has_header = named.is_some_and(is_header) && !head[first].has_two_times();
        // Without a header, a blank row may be a frame that has no label.
        let top = if has_header { first + 1 } else { 0 };
        let rows = &head[top..];
        let is_narrow = commonest(rows.iter().map(Row::len)).is_some_and(|width| width <= 3);
        let profiles = if is_narrow { Profile::all(rows) } else { Vec::new() };
        let lasts =
            |same: &dyn Fn(&Row, &Row) -> bool| 2 * rows.chunk_by(|a, b| same(a, b)).count() <= rows.len();
        let label = named.unwrap_or(1);
        if let ([counter, _] | [counter, _, _], true) = (&profiles[..], profiles.len() == 2 || has_header)
            && counter.counts_up()
            && counter.distinct == rows.len()
            && profiles.get(label).is_some_and(|found| found.kind != Kind::Fraction)
            && lasts(&|a, b| a.cell(label) == b.cell(label))
        {
            let is_timed = counter.kind != Kind::Whole;
            let name = words(&names[0]).concat();
            let countings: &[Counting] = match intervals::countings(&names[0]) {
                stated @ [_] => stated,
                _ if name.ends_with("ms") => &[Counting::Milliseconds],
                _ if is_timed => &[Counting::Seconds],
                // Frames are seldom whole seconds apart.
                _ if name.contains("time") => &[Counting::Milliseconds, Counting::Seconds],
                _ => &[Counting::Rows, Counting::FrameNumbers],
            };
            return Some(Shape::Counted { top, label, countings });
        }
        let is_label = |row: &Row| {
            let pieces = Row::of(&row.line, Separator::Loose);
            let numbers = (0..pieces.len()).filter(|column| pieces.has_number(*column)).count();
            let is_fraction = cell::number(&row.line.bytes).is_some_and(|value| value.fract().abs() > 0.0);
            row.line.bytes.len() < 200 && numbers <= 2 && !is_fraction
        };
        let is_lone_column = has_header && is_label_name(&head[first].line.text());
        (rows.iter().all(is_label) && (is_lone_column || lasts(&|a, b| a.line.bytes == b.line.bytes)))
            .then_some(Shape::Lines { top, is_lone_column })
    }

    pub fn read(self, mut table: Table) -> Result<LabelFile> {
        const FORMAT: &str = "a label per frame";
        let mut runs = Runs::default();
        let (Shape::Lines { top, .. } | Shape::Counted { top, .. }) = self;
        table.take_top(top)?;
        let Shape::Counted { label, countings, .. } = self else {
            let (mut lines, mut line) = (table.into_lines(), Line::default());
            while lines.next(&mut line)? {
                let text = str::from_utf8(line.bytes.trim_ascii());
                let text = text.map_err(|_| {
                    FormatError::at(line.number, "this is not UTF-8 text; save the file as UTF-8")
                })?;
                runs.add_row(
                    line.number,
                    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text),
                )?;
            }
            let is_lone_column = matches!(self, Shape::Lines { is_lone_column: true, .. });
            return Ok(LabelFile { is_lone_column, ..runs.into_rows(FORMAT)? });
        };
        let (mut row, mut before) = (Row::default(), f64::NAN);
        while table.next(&mut row)? {
            let at = row.time(0)?;
            if row.filled() == 0 {
                continue;
            } else if !(at >= 0.0 && at.is_finite()) || at <= before {
                return Err(row.wrong(0, "a frame or time after the one above"));
            }
            if let Some(mark) = runs.marks.last_mut().filter(|_| !runs.last.is_empty()) {
                mark.end = at;
            }
            let step = if countings[0] == Counting::Rows { 1.0 } else { (at - before).max(0.0) };
            runs.add(row.line.number, at, at + step, row.name(label)?)?;
            before = at;
        }
        LabelFile::new(FORMAT, runs.marks, countings)
    }
}
