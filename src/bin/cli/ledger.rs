//! Checksums of the results written to a folder, which tell later runs whether someone has edited them.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::destination::Destination;

/// Has a line for each writing: the CRC-32 of the file's path within the folder, and that of its text.
const NAME: &str = ".skelseg-written";

pub struct Ledger {
    folder: PathBuf,
    texts_by_path: HashMap<String, Vec<String>>,
}

/// Git and other tools change line endings, which is no edit.
fn checksum(text: &[u8]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    text.split(|byte| *byte == b'\r').for_each(|part| hasher.update(part));
    format!("{:08x}", hasher.finalize())
}

impl Ledger {
    pub fn of(folder: &Path) -> Self {
        let (lines, mut texts_by_path) =
            (fs::read_to_string(folder.join(NAME)).unwrap_or_default(), HashMap::new());
        for (path, text) in lines.lines().filter_map(|line| line.split_once(' ')) {
            texts_by_path.entry(path.into()).or_insert_with(Vec::new).push(text.into());
        }
        Self { folder: folder.into(), texts_by_path }
    }

    /// See [`Destination::claim`]. A file of which nothing is recorded is judged by `looks_ours`.
    pub fn claim(
        &self,
        path: &Path,
        what: &str,
        looks_ours: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Destination> {
        let is_ours = |text: &[u8]| match self.texts_by_path.get(&self.key(path)) {
            Some(written) => written.contains(&checksum(text)),
            None => looks_ours(text),
        };
        Destination::claim(path, what, |path| fs::read(path).is_ok_and(|text| is_ours(&text)))
    }

    pub fn write(&self, destination: Destination, text: &[u8]) -> Result<()> {
        let (line, path) =
            (format!("{} {}\n", self.key(destination.path()), checksum(text)), self.folder.join(NAME));
        destination.write(text)?;
        let added = OpenOptions::new().create(true).append(true).open(&path);
        added
            .and_then(|mut file| file.write_all(line.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn key(&self, path: &Path) -> String {
        checksum(path.strip_prefix(&self.folder).unwrap_or(path).as_os_str().as_encoded_bytes())
    }
}
