//! Bytes to and from recordings and labels. `docs/formats.md` is the reference.
//!
//! A reader turns a file into a `Capture`, its points as they stand. `opened` then finds the joints, the
//! person, the clock and the axes in the same way for every format.

mod archive;
mod batch;
mod bvh;
mod capture;
mod cell;
mod error;
mod frames;
mod identify;
mod json;
pub mod label_csv;
mod label_files;
pub mod limits;
mod lines;
pub mod names;
pub mod npy;
mod ntu;
mod numbered;
mod opened;
mod options;
mod pairing;
mod points;
pub mod recording_csv;
pub mod segments_csv;
mod series;
pub mod sheet;
mod table;
mod timing;

use std::io::{BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

pub use archive::{Zip, archive};
pub use batch::{Batch, Item, Refusal, Shape, Unread};
pub use error::FormatError;
use error::Result;
use label_files::Sorted;
pub use label_files::{Choices, ClassList, Counting, LabelFile, LabelFormat, Mark, Unplaced, class_list};
use lines::Lines;
pub use opened::{Opened, Report};
pub use options::{NAMED_LAYOUT, Options};
pub use pairing::Pairing;

/// How much of a file's start shows its format.
const START_BYTES: u64 = 8192;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Content<R = Opened> {
    Recording(Box<R>),
    Labels(LabelFile),
    Classes(ClassList),
}

enum Parsed {
    Points(Box<capture::Capture>),
    Other(Content),
}

/// Reads one file, whatever it holds. [`Batch`] also reads zips and folders.
pub fn read(mut file: impl Read, options: &Options) -> Result<Content> {
    match parse(&mut file, 0, options)? {
        Parsed::Points(capture) => Ok(Content::Recording(Box::new(opened::open(*capture, options)?))),
        Parsed::Other(content) => Ok(content),
    }
}

/// `size` is a guide to how much room to make, and 0 if it is not known.
fn parse(file: &mut dyn Read, size: u64, options: &Options) -> Result<Parsed> {
    let mut decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut bytes = Vec::new();
    decoded.by_ref().take(START_BYTES).read_to_end(&mut bytes)?;
    if bytes.iter().filter(|byte| matches!(byte, 0..=8)).count() > 2 + bytes.len() / 100 {
        return Err(FormatError::whole(
            "this is not a text file; export the recording or labels as CSV in UTF-8",
        ));
    }
    let start = String::from_utf8_lossy(bytes.trim_ascii_start());
    let text = &mut BufReader::with_capacity(1 << 16, bytes.as_slice().chain(decoded));
    let capture = match &*start {
        start if label_files::elan::recognises(start) => {
            return Ok(Parsed::Other(Content::Labels(label_files::elan::read(text)?)));
        }
        start if json::recognises(start) => json::read(text)?,
        start if bvh::recognises(start) => bvh::read(Lines::new(text))?,
        start if ntu::recognises(start) => ntu::read(Lines::new(text))?,
        _ => match label_files::read(table::Table::open(Lines::new(text), size)?)? {
            Sorted::Labels(file) => return Ok(Parsed::Other(Content::Labels(file))),
            Sorted::Classes(list) => return Ok(Parsed::Other(Content::Classes(list))),
            Sorted::Other(table) => points::read(table, options)?,
        },
    };
    Ok(Parsed::Points(Box::new(capture)))
}
