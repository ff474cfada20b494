//! Tables with a row per labelled stretch, or per start and stop as BORIS also writes them.

use std::collections::HashMap;

use super::Counting::{self, *};
use super::{LabelFile, Mark, label_rank};
use crate::formats::table::{Row, Separator, Table, commonest};
use crate::formats::{FormatError, Result, cell, limits, sheet};
use crate::skeleton::is_joint_name;
use crate::skeleton::words::{among, words};

/// BORIS writes this many rows about the observation, at most, above its table.
const MOST_TITLE_ROWS: usize = 100;

const RECORDING_NAMES: &str =
    "recording file filename video videoid videoname observationid clip take sequence";
const TIER_NAMES: &str = "tier subject track";

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    At(usize),
    After(usize),
    /// A later row, as this column says: START, STOP or POINT.
    Status(usize),
    Missing,
}

pub struct Columns {
    /// How many rows come before the labels.
    pub top: usize,
    pub start: usize,
    pub end: End,
    pub label: Option<usize>,
    pub recording: Option<usize>,
    pub tier: Option<usize>,
    pub names: Vec<String>,
    /// What the column names allow.
    pub countings: &'static [Counting],
}

/// What the numbers under a column's name could count.
pub fn countings(name: &str) -> &'static [Counting] {
    let words = words(name);
    let says = |list: &str| words.iter().any(|word| among(word, list));
    match words.concat() {
        name if (name.contains("frame") && !name.contains("time")) || says("index idx row sample") => {
            &[Rows, FrameNumbers]
        }
        _ if says("s ss sec secs second seconds") => &[Seconds],
        _ if says("ms msec millis milliseconds") => &[Milliseconds],
        name if name.contains("time") || says("onset offset") => &[Seconds, Milliseconds],
        _ => &Counting::ALL,
    }
}

/// Whether a column's name is one of `edges`, with nothing else but a unit.
fn is_edge(name: &str, edges: &str) -> bool {
    let units = "t time timestamp frame frames index idx row sample number no s ss sec secs second seconds ms \
                 msec millis milliseconds hh mm in segment action event";
    let mut words = words(name);
    words.retain(|word| !among(word, units));
    let bare = words.concat();
    let unglued =
        ["time", "frame"].iter().find_map(|unit| bare.strip_suffix(unit).or(bare.strip_prefix(unit)));
    among(unglued.unwrap_or(&bare), edges)
}

impl Columns {
    pub fn find(table: &Table) -> Option<Columns> {
        let rows = table.head.iter().take(MOST_TITLE_ROWS).enumerate();
        // A recording's titles may give its start and end too, but its rows are far longer.
        let width = commonest(table.head.iter().map(Row::len)).unwrap_or(0);
        rows.filter(|(_, row)| row.len() <= 200 && width <= row.len() + 8)
            .find_map(|(at, row)| Columns::under(row, &table.head[at + 1..], at + 1))
    }

    fn under(header: &Row, below: &[Row], top: usize) -> Option<Columns> {
        if (0..header.len()).any(|column| header.has_number(column)) {
            return None;
        }
        let names = header.texts();
        let mut points = names.iter().filter(|name| is_joint_name(name) || words(name).contains(&"x".into()));
        if points.nth(2).is_some() {
            return None;
        }
        let keys: Vec<String> = names.iter().map(|name| words(name).concat()).collect();
        let named = |list: &str| list.split(' ').find_map(|name| keys.iter().position(|key| key == name));
        let edges = |list: &'static str| {
            let names = &names;
            (0..names.len()).filter(move |column| is_edge(&names[*column], list))
        };
        let end_of = |start: usize| {
            let alike = |column: &usize| countings(&names[*column]) == countings(&names[start]);
            let ends = || edges("end stop offset to finish last tend tmax until");
            let lengths = || {
                edges("duration length dur")
                    .filter(|column| alike(column) || countings(&names[*column]).len() == 4)
            };
            ends()
                .find(alike)
                .map(End::At)
                .or(lengths().next().map(End::After))
                .or(ends().next().map(End::At))
        };
        let is_own = ["startframe", "endframe", "starts", "ends"].iter().all(|name| named(name).is_some());
        // Another program's frames may be a video's, so its seconds are safer.
        let is_second_best = |start: &usize| (countings(&names[*start]) == [Rows, FrameNumbers]) != is_own;
        let start = edges("start begin onset from first tstart tmin beginning").min_by_key(is_second_best);
        let label = (0..names.len())
            .filter_map(|column| Some((label_rank(&names[column])?, column)))
            .min()
            .map(|(_, column)| column);
        let is_status = |column: &usize| {
            below.iter().take(20).any(|row| row.cell(*column).eq_ignore_ascii_case(b"start"))
        };
        let (start, end) = match start {
            Some(start) => (start, end_of(start).or(label.map(|_| End::Missing))?),
            None => (
                named("time times")?,
                End::Status(label.and(named("status behaviortype")).filter(is_status)?),
            ),
        };
        let (recording, tier) = (named(RECORDING_NAMES), named(TIER_NAMES));
        let has_text = |column: &usize| below.iter().take(20).any(|row| row.time(*column).is_err());
        let texts: Vec<usize> = (0..names.len())
            .filter(|column| ![recording, tier, Some(start)].contains(&Some(*column)))
            .filter(has_text)
            .collect();
        let label = label
            .or(named("name text value type description tag code"))
            .or(texts.first().copied().filter(|_| texts.len() == 1));
        let countings = match end {
            End::Status(_) => &[Seconds],
            _ if is_own => &[Rows][..],
            _ => countings(&names[start]),
        };
        Some(Columns { top, start, end, label, recording, tier, names: keys, countings })
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|key| key == name)
    }

    pub fn read(&self, table: &mut Table) -> Result<LabelFile> {
        let header_line = table.take_top(self.top)?.last().map_or(1, |row| row.line.number);
        let Some(label) = self.label.filter(|_| self.end != End::Missing) else {
            let missing = if self.end == End::Missing { "end" } else { "label" };
            return Err(FormatError::at(
                header_line,
                format!("there is a start column, but no {missing} column"),
            ));
        };
        let are_results = self.countings == [Rows] && self.column("confidence").is_some();
        let (mut marks, mut unnamed) = (Vec::<Mark>::new(), Vec::new());
        let (mut row, mut open, mut are_seconds, mut has_clock) =
            (Row::default(), HashMap::new(), false, false);
        while table.next(&mut row)? {
            // Audacity's frequency ranges, units, comments and code fences.
            let is_aside = (0..row.len()).all(|column| !row.cell(column).iter().any(u8::is_ascii_digit))
                && (row.filled() < 2 || row.cell(label).is_empty());
            if is_aside || row.cell(0) == b"\\" {
                continue;
            }
            let mut mark = self.mark(&row, label, table.separator)?;
            has_clock |= cell::clock(row.cell(self.start)).is_some();
            // Audacity and its like write whole seconds with their decimals.
            let has_decimals = |cell: &[u8]| {
                cell.ends_with(b".000") || cell.ends_with(b".000000") || cell.ends_with(b",000000")
            };
            are_seconds |= has_decimals(row.cell(self.start)) || has_decimals(row.cell(self.start + 1));
            mark.is_predicted = self
                .column("source")
                .map_or(are_results, |source| row.cell(source).eq_ignore_ascii_case(b"model"));
            limits::LABEL_ROWS.check(marks.len() + unnamed.len())?;
            if row.cell(label).is_empty()
                || mark.label.action().is_some_and(|name| cell::label(name).is_empty())
            {
                unnamed.push(mark.line);
                continue;
            }
            if let End::Status(status) = self.end {
                let key = (mark.recording.clone(), mark.tier.clone(), mark.label.to_string());
                if row.cell(status).eq_ignore_ascii_case(b"stop") {
                    let started: usize =
                        open.remove(&key).ok_or_else(|| row.fault("a STOP with no START"))?;
                    marks[started].end = mark.start;
                    continue;
                } else if row.cell(status).eq_ignore_ascii_case(b"start")
                    && open.insert(key, marks.len()).is_some()
                {
                    return Err(row.fault("a second START before the first has its STOP"));
                }
            }
            marks.push(mark);
        }
        if let Some(started) = open.values().min().and_then(|at| marks.get(*at)) {
            return Err(FormatError::at(started.line, "a START with no STOP"));
        }
        let fraction = marks.iter().find(|mark| mark.start.fract() != 0.0 || mark.end.fract() != 0.0);
        let countings = match fraction {
            _ if has_clock => &[Seconds],
            Some(mark) if !self.countings.contains(&Seconds) && self.countings[0] == Rows => {
                return Err(FormatError::at(
                    mark.line,
                    "a frame must be a whole number; times belong under start_s and end_s",
                ));
            }
            _ if (are_seconds || fraction.is_some()) && self.countings.contains(&Seconds) => &[Seconds],
            _ => self.countings,
        };
        let format = if self.column("behavior").is_some() { "BORIS" } else { "table of intervals" };
        let mut file = LabelFile::new(format, marks, countings)?;
        if let Some(line) = unnamed.first() {
            file.warnings
                .push(format!("{} rows have no label, from line {line}, and are left out", unnamed.len()));
        }
        if countings[0] == Rows && self.column("startframe").is_none() {
            file.include_last_frames();
        } else if countings[0] == Rows && file.seems_to_include_ends() {
            let note = "a frame lies between one row and the next; if end_frame is meant to be included, name \
                        the columns first_frame and last_frame";
            file.warnings.push(note.into());
        }
        Ok(file)
    }

    fn mark(&self, row: &Row, label: usize, separator: Separator) -> Result<Mark> {
        let time = |column: usize| match row.time(column)? {
            time if time >= 0.0 && time.is_finite() => Ok(time),
            _ => Err(row.wrong(column, "a time or frame of 0 or more")),
        };
        if cell::is_timecode(row.cell(self.start)) {
            let cause =
                "a timecode counts frames of a video whose rate is not given; export times in seconds";
            return Err(row.fault(cause));
        }
        let start = time(self.start)?;
        let end = match self.end {
            End::At(end) => time(end)?,
            End::After(length) => start + time(length)?,
            End::Status(_) | End::Missing => start,
        };
        let is_last = label > self.start && label + 1 >= self.names.len();
        let last =
            if separator == Separator::Spaces && is_last { row.len().max(label + 1) } else { label + 1 };
        if !self.names.is_empty() && row.filled() > self.names.len().max(last) && row.has_number(label) {
            return Err(row.fault(format!(
                "{} cells, but the header has {}",
                row.filled(),
                self.names.len()
            )));
        }
        let name = (label..last).map(|column| row.name(column)).collect::<Result<Vec<_>>>()?.join(" ");
        let text = |column: Option<usize>| {
            column.map_or(String::new(), |column| sheet::original(&row.text(column)).into())
        };
        Ok(Mark {
            recording: text(self.recording),
            tier: text(self.tier),
            ..Mark::new(row.line.number, start, end, &name)
        })
    }
}

impl LabelFile {
    /// Rows that go 0 to 9, 10 to 19 count their last frame in.
    fn seems_to_include_ends(&self) -> bool {
        let gaps = || self.marks.windows(2).map(|pair| pair[1].start - pair[0].end);
        let adjoining = gaps().filter(|gap| *gap == 1.0).count();
        adjoining > 0 && 2 * adjoining >= gaps().count() && gaps().all(|gap| gap != 0.0)
    }

    pub(super) fn include_last_frames(&mut self) {
        if self.seems_to_include_ends() {
            self.marks.iter_mut().for_each(|mark| mark.end += 1.0);
            self.warnings.push(
                "each row starts one frame after the last one's end, so ends are taken as included".into(),
            );
        }
    }
}
