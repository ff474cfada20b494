//! The project file: a zip of the work's parts.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use zip::ZipArchive;
use zip::result::ZipError;

use super::parts::{Part, ProjectError, motion_name};
use super::{Id, Motions, Work};
use crate::formats::{Zip, limits};

const PIECE_BYTES: usize = 4 << 20;

/// Deflate cannot shrink anything by more.
const BEST_COMPRESSION: u64 = 1032;

/// Motion files in memory.
impl Motions for HashMap<Id, Vec<u8>> {
    fn read(&mut self, motion: Id, bytes: Range<usize>) -> io::Result<Vec<u8>> {
        Ok(self.get(&motion).and_then(|file| file.get(bytes)).ok_or(io::ErrorKind::UnexpectedEof)?.to_vec())
    }
}

pub fn write(work: &Work, motions: &mut impl Motions, out: impl Write) -> io::Result<()> {
    let mut zip = Zip::new(out);
    for (name, part) in work.parts() {
        let file = zip.start(&name)?;
        file.write_all(&part.bytes().unwrap_or_default())?;
        if let Part::Motion(motion) = part {
            let length = motion.file_length();
            for start in (0..length).step_by(PIECE_BYTES) {
                file.write_all(&motions.read(motion.id, start..length.min(start + PIECE_BYTES))?)?;
            }
        }
    }
    zip.finish()
}

/// Checks the whole file. `keep` is given each motion file, before it is known that the rest is sound.
pub fn read(mut file: impl Read + Seek, mut keep: impl FnMut(Id, Vec<u8>)) -> Result<Work, ProjectError> {
    let unreadable = |error: ZipError| ProjectError::Damaged(error.to_string());
    let length = file.seek(SeekFrom::End(0)).map_err(|error| unreadable(error.into()))?;
    let mut zip = ZipArchive::new(file).map_err(unreadable)?;
    let mut room = length.saturating_mul(BEST_COMPRESSION).min(limits::UNZIPPED_BYTES.most);
    let mut part = |name: &str, most: u64| {
        let entry = match zip.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(|error| ProjectError::damaged(name, error))?,
        };
        let size = entry.size();
        if size > most.min(room) {
            return Err(ProjectError::damaged(name, format!("it claims {size} bytes, which is too many")));
        }
        room -= size;
        let mut bytes = Vec::with_capacity(size as usize);
        // One byte more than the zip owned up to lets its checksum be tested.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| ProjectError::damaged(name, error))?;
        Ok(Some(bytes))
    };
    let Poll::Ready(work) = pin!(Work::from_parts(async |name| part(name, limits::PROJECT_PART_BYTES.most)))
        .poll(&mut Context::from_waker(Waker::noop()))
    else {
        unreachable!("reading a zip never waits")
    };
    let work = work?;
    for motion in work.project.takes.iter().map(|take| &take.motion) {
        let name = motion_name(motion.id);
        let file = part(&name, motion.file_length() as u64)?.filter(|file| motion.matches(file));
        keep(motion.id, file.ok_or_else(|| ProjectError::damaged(&name, "it is missing or altered"))?);
    }
    Ok(work)
}
