//! Reads and writes the browser's blobs, a piece at a time.

use std::collections::HashMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync};

use crate::project::{Id, Motion, Motions};
use crate::skeleton::Recording;

/// Each piece costs a round trip to the browser's own process.
const PIECE_BYTES: usize = 4 << 20;

/// One read that is awaited is about three times as fast as pieces that block, but is held all at once.
const MOST_READ_AHEAD: f64 = 256e6;

fn piece(blob: &Blob, start: f64, end: f64) -> io::Result<Uint8Array> {
    let read = || FileReaderSync::new()?.read_as_array_buffer(&blob.slice_with_f64_and_f64(start, end)?);
    Ok(Uint8Array::new(&*read().map_err(|_| io::Error::other("the file has changed or gone; add it again"))?))
}

pub fn whole(blob: &Blob) -> io::Result<Vec<u8>> {
    Ok(piece(blob, 0.0, blob.size())?.to_vec())
}

/// Unless it `is_read_whole`, only what is asked for is fetched.
pub async fn stream(blob: &Blob, is_zip: bool, is_read_whole: bool) -> impl Read + Seek {
    let read = async {
        let start = blob.slice_with_f64_and_f64(0.0, if is_read_whole { MOST_READ_AHEAD } else { 0.0 })?;
        JsFuture::from(start.array_buffer()).await
    };
    // A failure is met again, and reported, at the first piece.
    let ahead = read.await.map(|bytes| Uint8Array::new(&bytes)).unwrap_or_default();
    // A zip is read in short runs from all over.
    let most = if is_zip { PIECE_BYTES / 32 } else { PIECE_BYTES };
    BufReader::with_capacity(most.min(blob.size() as usize), Stream { blob, is_zip, ahead, position: 0 })
}

struct Stream<'a> {
    blob: &'a Blob,
    is_zip: bool,
    /// The blob's first bytes.
    ahead: Uint8Array,
    position: u64,
}

impl Read for Stream<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let (start, end) = (self.position as f64, self.position as f64 + into.len() as f64);
        let bytes = match start.min(self.blob.size() - 1.0) < f64::from(self.ahead.length()) {
            true => self.ahead.subarray(start as u32, end as u32),
            false => piece(self.blob, start, end)?,
        };
        if !self.is_zip && start >= f64::from(self.ahead.length()) {
            // The browser may now free it.
            self.ahead = Uint8Array::default();
        }
        let length = bytes.length() as usize;
        bytes.copy_to(&mut into[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Stream<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
            SeekFrom::End(by) => (self.blob.size() as u64).checked_add_signed(by),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// The motion files that came with a job.
pub struct MotionBlobs(pub HashMap<Id, Blob>);

impl Motions for MotionBlobs {
    fn read(&mut self, motion: Id, bytes: Range<usize>) -> io::Result<Vec<u8>> {
        let found =
            piece(self.0.get(&motion).ok_or(io::ErrorKind::NotFound)?, bytes.start as f64, bytes.end as f64)?;
        (found.length() as usize == bytes.len())
            .then(|| found.to_vec())
            .ok_or(io::ErrorKind::UnexpectedEof.into())
    }
}

/// Hands what is written to the browser as it goes, so that a file may be larger than the worker's memory.
pub struct BlobWriter {
    pieces: Array,
    /// Used again for each piece: a blob takes a copy.
    buffer: Uint8Array,
    filled: u32,
}

impl Default for BlobWriter {
    fn default() -> Self {
        Self { pieces: Array::new(), buffer: Uint8Array::new_with_length(PIECE_BYTES as u32), filled: 0 }
    }
}

fn joined(pieces: &Array) -> Blob {
    Blob::new_with_blob_sequence(pieces).expect_throw("bytes and blobs make a blob")
}

impl BlobWriter {
    pub fn of(bytes: &[u8]) -> Blob {
        let mut writer = Self::default();
        writer.add(bytes);
        writer.finish()
    }

    pub fn motion(recording: &Recording, numbers: Option<&[f64]>) -> (Motion, Blob) {
        let mut writer = Self::default();
        (Motion::write(recording, numbers, |bytes| writer.add(bytes)), writer.finish())
    }

    fn add(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let room = self.buffer.subarray(self.filled, self.filled.saturating_add(bytes.len() as u32));
            let (now, later) = bytes.split_at(room.length() as usize);
            room.copy_from(now);
            (self.filled, bytes) = (self.filled + room.length(), later);
            if self.filled == self.buffer.length() {
                self.pieces.push(&joined(&Array::of1(&self.buffer)));
                self.filled = 0;
            }
        }
    }

    pub fn finish(self) -> Blob {
        self.pieces.push(&self.buffer.subarray(0, self.filled));
        joined(&self.pieces)
    }
}

impl Write for BlobWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
