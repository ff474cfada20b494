//! Checksums of the results written to a folder, which tell later runs whether someone has edited them.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use skelseg::skeleton::Recording;

use crate::destination::Destination;

/// Has a line of CRC-32s for each writing: of the file's path within the folder, of its text, and of any
/// [`Origin`].
const NAME: &str = ".skelseg-written";

/// Spread over a recording, they tell it from another even if much of both is untracked.
const SAMPLED_POINTS: usize = 500;

pub struct Ledger {
    folder: PathBuf,
    /// The rest of each line, by its path.
    writings: HashMap<String, Vec<Vec<String>>>,
}

/// The recording that a result is of. It is still the same one if it has been moved, or changed, but not both.
pub struct Origin([String; 2]);

impl Origin {
    pub fn new(path: &str, recording: &Recording) -> Self {
        let points = &recording.positions;
        let sample: Vec<_> = points.iter().step_by(points.len() / SAMPLED_POINTS + 1).collect();
        Self([path, &format!("{sample:?}")].map(|text| checksum(text.as_bytes())))
    }
}

/// Git and other tools change line endings, which is no edit.
fn checksum(text: &[u8]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    text.split(|byte| *byte == b'\r').for_each(|part| hasher.update(part));
    format!("{:08x}", hasher.finalize())
}

impl Ledger {
    pub fn of(folder: &Path) -> Self {
        let (lines, mut writings) =
            (fs::read_to_string(folder.join(NAME)).unwrap_or_default(), HashMap::new());
        for (path, rest) in lines.lines().filter_map(|line| line.split_once(' ')) {
            writings
                .entry(path.into())
                .or_insert_with(Vec::new)
                .push(rest.split(' ').map(String::from).collect());
        }
        Self { folder: folder.into(), writings }
    }

    /// See [`Destination::claim`]. A file of which nothing is recorded is judged by `looks_ours`.
    pub fn claim(
        &self,
        path: &Path,
        what: &str,
        looks_ours: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Destination> {
        let is_ours = |text: &[u8]| match self.writings.get(&self.key(path)) {
            Some(written) => {
                let found = checksum(text);
                written.iter().any(|sums| sums[0] == found)
            }
            None => looks_ours(text),
        };
        Destination::claim(path, what, |path| fs::read(path).is_ok_and(|text| is_ours(&text)))
    }

    pub fn write(&self, destination: Destination, text: &[u8]) -> Result<()> {
        self.record(destination, text, &[])
    }

    /// Refuses to put it in the place of another recording's, as a loop over people's folders would.
    pub fn write_result(&self, destination: Destination, text: &[u8], Origin(new): &Origin) -> Result<()> {
        let path = destination.path();
        let last = self.writings.get(&self.key(path)).and_then(|written| written.last());
        let is_anothers =
            last.is_some_and(|sums| matches!(&sums[1..], [a, b] if *a != new[0] && *b != new[1]));
        ensure!(
            !(is_anothers && path.exists()),
            "{} is the result of another recording with that name, so it is not overwritten; choose \
             another --out, or segment both recordings in one command",
            path.display()
        );
        self.record(destination, text, new)
    }

    fn record(&self, destination: Destination, text: &[u8], origin: &[String]) -> Result<()> {
        let sums = [&[self.key(destination.path()), checksum(text)], origin].concat();
        let (line, path) = (sums.join(" ") + "\n", self.folder.join(NAME));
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
