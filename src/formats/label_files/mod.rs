//! Label files of every kind, read into marks that are then placed on a recording.

mod bare;
pub(super) mod elan;
mod export;
mod intervals;
mod order;
pub(super) mod per_frame;
mod place;

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::error::listed;
use super::table::Table;
use super::{FormatError, Pairing, Result, cell, limits, sheet};
use crate::labels::{Label, class_names};
use crate::skeleton::words::{is_numeral, words};
pub use export::{LabelFormat, class_list};
pub use place::{Choices, Unplaced};

/// What the numbers in a label file count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counting {
    /// The recording's rows, from 0.
    Rows,
    /// The numbers in the recording's own frame column.
    FrameNumbers,
    Seconds,
    Milliseconds,
}

impl Counting {
    pub const ALL: [Counting; 4] = [Self::Rows, Self::FrameNumbers, Self::Seconds, Self::Milliseconds];

    pub fn name(self) -> &'static str {
        ["rows", "frame-numbers", "seconds", "milliseconds"][self as usize]
    }
}

/// One labelled stretch, as its file has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub line: usize,
    pub start: f64,
    /// Exclusive; the same as `start` for an event with no duration.
    pub end: f64,
    pub label: Label,
    /// Empty unless the file names the recording.
    pub recording: String,
    /// ELAN's tier or BORIS's subject, or empty.
    pub tier: String,
    pub is_predicted: bool,
}

impl Mark {
    fn new(line: usize, start: f64, end: f64, label: &str) -> Mark {
        let label = Label::parse(&cell::class_name(sheet::original(label.trim())));
        Mark { line, start, end, label, recording: String::new(), tier: String::new(), is_predicted: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelFile {
    pub format: String,
    pub marks: Vec<Mark>,
    /// What the numbers could count, likeliest first.
    pub countings: Vec<Counting>,
    /// The number of frames, where there is a label for each.
    pub frames: Option<usize>,
    /// Whether it is one named column, which may give only the order of actions.
    pub is_lone_column: bool,
    pub warnings: Vec<String>,
}

/// MS-TCN's `mapping.txt`: the name of each class id.
pub type ClassList = Vec<(String, String)>;

/// Columns that hold labels, the likeliest first.
const LABEL_NAMES: &str = "label labels behavior behaviour action activity class annotation gesture \
                           exercise movement event phase posename poseclass groundtruth gt target category";

fn label_rank(name: &str) -> Option<usize> {
    let name = words(name).concat();
    let rank = |name: &str| LABEL_NAMES.split(' ').position(|known| known == name);
    let mut endings = ["", "name", "label", "class", "id"].into_iter().enumerate();
    endings.find_map(|(at, ending)| Some(100 * at + rank(name.strip_suffix(ending)?)?))
}

pub fn is_label_name(name: &str) -> bool {
    label_rank(name).is_some()
}

fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.filter(|text| seen.insert(*text)).map(str::to_owned).collect()
}

impl LabelFile {
    fn new(format: &str, marks: Vec<Mark>, countings: &[Counting]) -> Result<LabelFile> {
        let file = LabelFile {
            format: format.into(),
            marks,
            countings: countings.to_vec(),
            frames: None,
            is_lone_column: false,
            warnings: Vec::new(),
        };
        limits::LABEL_ROWS.check(file.marks.len())?;
        limits::CLASSES.check(file.classes().len())?;
        if file.marks.is_empty() {
            return Err(FormatError::whole("this is a label file, but it holds no labels"));
        }
        Ok(file)
    }

    /// Makes the whole of a recording of this many frames one example of `class`.
    pub fn clip(class: &str, frames: usize) -> LabelFile {
        let marks = vec![Mark::new(1, 0.0, frames as f64, class)];
        LabelFile {
            format: "clip".into(),
            marks,
            countings: vec![Counting::Rows],
            frames: None,
            is_lone_column: false,
            warnings: Vec::new(),
        }
    }

    /// Each class once, as first spelled, in alphabetical order.
    pub fn classes(&self) -> Vec<String> {
        class_names(self.marks.iter().filter_map(|mark| mark.label.action()))
    }

    pub fn tiers(&self) -> Vec<String> {
        distinct(self.marks.iter().map(|mark| mark.tier.as_str()))
    }

    /// The part of the file about each recording that it names; one with an empty name if it names none.
    pub fn by_recording(&self) -> Vec<(String, LabelFile)> {
        let mut marks = self.marks.clone();
        marks.sort_by(|a, b| a.recording.cmp(&b.recording));
        let rest = LabelFile { marks: Vec::new(), ..self.clone() };
        let parts = marks.chunk_by(|a, b| a.recording == b.recording);
        parts
            .map(|marks| (marks[0].recording.clone(), LabelFile { marks: marks.to_vec(), ..rest.clone() }))
            .collect()
    }

    /// What this file, which is at `path`, says about the recording at `recording`.
    pub fn about(self, path: &str, recording: &str) -> std::result::Result<LabelFile, Unplaced> {
        let (pairing, mut parts) = (Pairing::new([recording]), self.by_recording());
        let names: Vec<String> = parts.iter().map(|(name, _)| name.clone()).collect();
        // In a file that is named after its recording, a `take` or `clip` column may only count repetitions.
        let is_own = pairing.find(path, "", true).is_some();
        if names.len() == 1 || (is_own && names.iter().all(|name| name.is_empty() || is_numeral(name))) {
            return Ok(self);
        }
        parts.retain(|(name, _)| pairing.find(path, name, false).is_some());
        let closest = match parts.len() {
            0 if is_own => return Ok(self),
            1 => Some(0),
            _ => Pairing::new(parts.iter().map(|(name, _)| name.as_str())).find(recording, "", true),
        };
        closest.map(|at| parts.swap_remove(at).1).ok_or_else(|| {
            Unplaced::Fault(format!(
                "it labels several recordings ({}), and none is clearly this one",
                listed(&names)
            ))
        })
    }

    /// Gives names to classes that are ids in `list`.
    pub fn name_classes(&mut self, list: &ClassList) {
        let name =
            |id: &str| list.iter().find(|(known, _)| known == id).map(|(_, name)| cell::class_name(name));
        let classes = self.classes();
        let are_names =
            classes.iter().all(|class| list.iter().any(|(_, name)| cell::class_name(name) == *class));
        if !are_names && classes.iter().all(|class| name(class).is_some()) {
            for mark in &mut self.marks {
                mark.label =
                    mark.label.action().and_then(name).map_or(mark.label.clone(), |name| Label::parse(&name));
            }
        }
    }
}

/// What a table turned out to hold.
pub(super) enum Sorted<'a> {
    Labels(LabelFile),
    Classes(ClassList),
    Other(Table<'a>),
}

pub(super) fn read(mut table: Table) -> Result<Sorted> {
    Ok(if let Some(columns) = intervals::Columns::find(&table) {
        Sorted::Labels(columns.read(&mut table)?)
    } else if let Some(shape) = per_frame::Shape::find(&table) {
        Sorted::Labels(shape.read(table)?)
    } else if bare::has_blocks(&table) {
        Sorted::Labels(bare::read_blocks(table.into_lines())?)
    } else if let Some(list) = per_frame::class_list(&table) {
        Sorted::Classes(list)
    } else if let Some(columns) = bare::interval_columns(&table) {
        Sorted::Labels(columns.read(&mut table)?)
    } else {
        Sorted::Other(table)
    })
}
