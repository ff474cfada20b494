//! Writes zips that unpack inside their own folder, whatever their files are called.

use std::io::{Result, Write};

use zip::write::{SimpleFileOptions, StreamWriter, ZipWriter};

use super::names;

pub struct Zip<W: Write>(ZipWriter<StreamWriter<W>>);

impl<W: Write> Zip<W> {
    pub fn new(out: W) -> Self {
        Self(ZipWriter::new_stream(out))
    }

    /// Begins a file, and returns where its bytes go.
    pub fn start(&mut self, path: &str) -> Result<&mut impl Write> {
        // More effort gains little on coordinates, and at level 1 some grow.
        self.0.start_file(names::contained(path), SimpleFileOptions::default().compression_level(Some(2)))?;
        Ok(&mut self.0)
    }

    pub fn add(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        self.start(path)?.write_all(bytes)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.finish().map(drop)?)
    }
}

/// A zip of these files, in memory.
pub fn archive(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut zip = Zip::new(&mut bytes);
    files.into_iter().try_for_each(|(path, bytes)| zip.add(&path, &bytes))?;
    zip.finish()?;
    Ok(bytes)
}
