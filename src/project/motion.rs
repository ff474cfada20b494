//! A recording as flat bytes, of which any range of frames can be read alone. See `docs/project.md`.

use std::io;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Id, Trace};
use crate::skeleton::{Clock, Dims, Joint, Recording, Vec3};

const PIECE_FRAMES: usize = 16_384;
/// Few enough to stay in the cache.
const WRITTEN_POINTS: usize = 8192;
const OUTLINE_PIECE_BYTES: usize = 1 << 19;

/// Describes a motion file: each frame's time, number and speed, and then the positions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub id: Id,
    pub joints: Vec<Joint>,
    pub dims: Dims,
    pub frames: usize,
    pub period: f64,
    pub body_size: f32,
    /// Whether the source numbered its frames.
    pub has_numbers: bool,
    /// The CRC-32 of the positions, by which the same motion is known again.
    pub checksum: u32,
}

/// All of a motion but its positions: small enough for the page to hold.
#[derive(Debug, PartialEq)]
pub struct Outline {
    pub clock: Clock,
    pub numbers: Option<Vec<f64>>,
    pub trace: Trace,
}

/// Where motion files are kept.
pub trait Motions {
    /// Exactly these bytes of the file.
    fn read(&mut self, motion: Id, bytes: Range<usize>) -> io::Result<Vec<u8>>;

    /// Its clock starts at 0.
    fn recording(&mut self, motion: &Motion, frames: Range<usize>) -> io::Result<Recording> {
        let mut positions = Vec::with_capacity(frames.len() * motion.joints.len());
        let times = doubles(&self.read(motion.id, 8 * frames.start..8 * frames.end)?);
        for start in frames.clone().step_by(PIECE_FRAMES) {
            let piece = start..frames.end.min(start + PIECE_FRAMES);
            positions.extend(points(&self.read(motion.id, motion.position_bytes(piece))?));
        }
        let clock = Clock::with_period(times.iter().map(|time| time - times[0]).collect(), motion.period);
        Ok(Recording { joints: motion.joints.clone(), dims: motion.dims, clock, positions })
    }

    fn clock(&mut self, motion: &Motion) -> io::Result<Clock> {
        Ok(Clock::with_period(doubles(&self.read(motion.id, 0..8 * motion.frames)?), motion.period))
    }
}

fn doubles(bytes: &[u8]) -> Vec<f64> {
    bytes.as_chunks().0.iter().map(|value| f64::from_le_bytes(*value)).collect()
}

fn points(bytes: &[u8]) -> impl Iterator<Item = Vec3> {
    let points = bytes.as_chunks::<4>().0.as_chunks::<3>().0;
    points.iter().map(|point| Vec3::from(point.map(f32::from_le_bytes)))
}

/// Not inlined, so that a browser optimises it during the first file.
#[inline(never)]
fn point_bytes(points: &[Vec3]) -> Vec<u8> {
    let points: Vec<_> = points.iter().map(|at| [at.x, at.y, at.z].map(f32::to_le_bytes)).collect();
    points.into_flattened().into_flattened()
}

impl Motion {
    /// Gives `write` the file in pieces. The id is left 0, for a project to fill in.
    pub fn write(recording: &Recording, numbers: Option<&[f64]>, mut write: impl FnMut(&[u8])) -> Self {
        for values in [recording.clock.times(), numbers.unwrap_or_default()] {
            write(values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened());
        }
        write(&Trace::measure(recording));
        let mut checksum = crc32fast::Hasher::new();
        for piece in recording.positions.chunks(WRITTEN_POINTS).map(point_bytes) {
            checksum.update(&piece);
            write(&piece);
        }
        Self {
            id: 0,
            joints: recording.joints.clone(),
            dims: recording.dims,
            frames: recording.frames(),
            period: recording.clock.period(),
            body_size: recording.body_size(),
            has_numbers: numbers.is_some(),
            checksum: checksum.finalize(),
        }
    }

    /// Whether it has the same positions at the same rate. Saving may change the period's last digit.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.checksum, self.frames) == (other.checksum, other.frames)
            && (self.period / other.period - 1.0).abs() < 1e-9
    }

    fn outline_bytes(&self) -> Range<usize> {
        0..self.frames * if self.has_numbers { 17 } else { 9 }
    }

    pub fn position_bytes(&self, frames: Range<usize>) -> Range<usize> {
        let at = |frame: usize| self.outline_bytes().end + 12 * self.joints.len() * frame;
        at(frames.start)..at(frames.end)
    }

    pub fn file_length(&self) -> usize {
        self.position_bytes(0..self.frames).end
    }

    /// `read` gives some bytes of the file. It is asked for a little at a time, so that a page can go on drawing.
    pub async fn outline(
        &self,
        mut read: impl AsyncFnMut(Range<usize>) -> Option<Vec<u8>>,
    ) -> Option<Outline> {
        let (times, speeds) = (8 * self.frames, self.outline_bytes().end - self.frames);
        let mut arrays = [Vec::new(), Vec::new()];
        for (values, bytes) in arrays.iter_mut().zip([0..times, times..speeds]) {
            values.reserve_exact(bytes.len() / 8);
            for start in bytes.clone().step_by(OUTLINE_PIECE_BYTES) {
                values.extend(doubles(&read(start..bytes.end.min(start + OUTLINE_PIECE_BYTES)).await?));
            }
        }
        let [times, numbers] = arrays;
        Some(Outline {
            clock: Clock::with_period(times, self.period),
            numbers: self.has_numbers.then_some(numbers),
            trace: Trace::new(read(speeds..speeds + self.frames).await?, self.period),
        })
    }

    /// From some of the file's [`Motion::position_bytes`], at a steady rate.
    pub fn excerpt(&self, bytes: &[u8]) -> Recording {
        let positions: Vec<Vec3> = points(bytes).collect();
        let clock = Clock::steady(positions.len() / self.joints.len(), 1.0 / self.period);
        Recording { joints: self.joints.clone(), dims: self.dims, clock, positions }
    }

    /// Whether `file` is what this describes.
    pub(super) fn matches(&self, file: &[u8]) -> bool {
        let is_timed =
            |times: Vec<f64>| times[0] >= 0.0 && times.is_sorted() && times[self.frames - 1].is_finite();
        file.len() == self.file_length()
            && crc32fast::hash(&file[self.outline_bytes().end..]) == self.checksum
            && is_timed(doubles(&file[..8 * self.frames]))
    }
}
