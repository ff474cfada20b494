//! Reads files that were given together: single ones, zips, and folders with a file per frame.

use std::io::{Read, Seek, SeekFrom};

use serde::{Deserialize, Serialize};

use super::capture::Capture;
use super::{Content, FormatError, Opened, Options, Parsed, Result, limits, names, opened, parse, series};

/// What files from one exporter have in common, so that one correction can serve them all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub key: String,
    /// The file's names for its points.
    pub points: Vec<String>,
}

/// One recording or label file of a batch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item<R = Opened> {
    /// Inside a zip, as if that were a folder.
    pub path: String,
    /// The paths that were added to give this.
    pub sources: Vec<String>,
    /// Known once points were found, even if they made no body.
    pub shape: Option<Shape>,
    pub content: std::result::Result<Content<R>, Refusal>,
}

impl Item {
    pub fn refused(path: &str, error: FormatError) -> Item {
        Item { path: path.into(), sources: vec![path.into()], shape: None, content: Err(error.into()) }
    }

    /// The same item, with its recording in another form.
    pub fn map<R>(self, change: impl FnOnce(Opened) -> R) -> Item<R> {
        let content = self.content.map(|content| match content {
            Content::Recording(opened) => Content::Recording(Box::new(change(*opened))),
            Content::Labels(file) => Content::Labels(file),
            Content::Classes(list) => Content::Classes(list),
        });
        Item { path: self.path, sources: self.sources, shape: self.shape, content }
    }

    pub fn is_foreign(&self) -> bool {
        self.content.as_ref().is_err_and(|refusal| refusal.is_foreign)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{cause}")]
pub struct Refusal {
    pub cause: String,
    /// Whether it is some other kind of file, and not a faulty one of ours.
    pub is_foreign: bool,
    /// Whether other [`Options`] could open it.
    pub can_be_corrected: bool,
}

impl From<FormatError> for Refusal {
    fn from(error: FormatError) -> Self {
        let (is_foreign, can_be_corrected) =
            (matches!(error, FormatError::Foreign(_)), !matches!(error, FormatError::Nobody));
        Self { cause: error.to_string(), is_foreign, can_be_corrected }
    }
}

pub struct Batch<'a> {
    options: &'a Options,
    only: Option<String>,
    /// Files of one frame, which wait for the others.
    frames: Vec<(String, Capture)>,
    /// The zip that each of those came in, if any.
    zips: std::collections::HashMap<String, String>,
}

/// The files of a zip that are still to be read.
pub struct Unread<R> {
    path: String,
    zip: zip::ZipArchive<R>,
    /// Each one's path, index and size.
    entries: std::vec::IntoIter<(String, usize, u64)>,
}

fn unreadable(error: zip::result::ZipError) -> FormatError {
    FormatError::whole(format!("the zip cannot be read: {error}"))
}

impl<'a> Batch<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, only: None, frames: Vec::new(), zips: Default::default() }
    }

    /// Where only the item at `path` is wanted, the rest of its zip is not unpacked.
    pub fn only(self, path: Option<String>) -> Self {
        Self { only: path, ..self }
    }

    /// Gives `found` what the file holds, unless that is one frame of several.
    pub fn add(&mut self, path: &str, file: impl Read + Seek, found: &mut impl FnMut(Item)) {
        if let Some(mut unread) = self.begin(path, file, found) {
            while self.add_next(&mut unread, found) {}
        }
    }

    /// As [`Batch::add`], but leaves a zip's files to [`Batch::add_next`], so that not all are in memory at once.
    pub fn begin<R: Read + Seek>(
        &mut self,
        path: &str,
        mut file: R,
        found: &mut impl FnMut(Item),
    ) -> Option<Unread<R>> {
        let read = || {
            let size = file.seek(SeekFrom::End(0))?;
            limits::FILE_BYTES.check(size)?;
            let mut start = Vec::new();
            file.rewind()?;
            file.by_ref().take(4).read_to_end(&mut start)?;
            file.rewind()?;
            if start == b"PK\x03\x04" {
                return self.open_zip(path, file).map(Some);
            }
            self.add_plain(path, path, &mut file, size, found);
            Ok(None)
        };
        read().unwrap_or_else(|error| {
            found(Item::refused(path, error));
            None
        })
    }

    /// Adds one file of a zip. False if none was left.
    pub fn add_next(&mut self, unread: &mut Unread<impl Read + Seek>, found: &mut impl FnMut(Item)) -> bool {
        let Unread { path, zip, entries } = unread;
        let Some((inner, index, size)) = entries.next() else { return false };
        match zip.by_index(index) {
            _ if names::is_zip(&inner) => {
                let cause = FormatError::Foreign("a zip inside a zip is not read".into());
                found(self.item(inner, vec![path.clone()], Err(cause)));
            }
            // No more is read than the zip owned up to; one byte more lets its checksum be tested.
            Ok(entry) => self.add_plain(&inner, path, &mut entry.take(size + 1), size, found),
            Err(error) => found(self.item(inner, vec![path.clone()], Err(unreadable(error)))),
        }
        true
    }

    /// Takes over what `other` has read and not yet given.
    pub fn absorb(&mut self, other: Self) {
        self.frames.extend(other.frames);
        self.zips.extend(other.zips);
    }

    /// Gives `found` the recordings that were a file per frame.
    pub fn finish(mut self, found: &mut impl FnMut(Item)) {
        for (path, files, capture) in series::join(std::mem::take(&mut self.frames)) {
            let mut sources: Vec<String> =
                files.into_iter().map(|file| self.zips.remove(&file).unwrap_or(file)).collect();
            sources.dedup();
            found(self.item(path, sources, capture.map(|capture| Parsed::Points(Box::new(capture)))));
        }
    }

    fn add_plain(
        &mut self,
        path: &str,
        source: &str,
        file: &mut dyn Read,
        size: u64,
        found: &mut impl FnMut(Item),
    ) {
        match parse(file, size, self.options) {
            Ok(Parsed::Points(capture)) if series::is_one_frame(path, &capture) => {
                self.frames.push((path.into(), *capture));
                self.zips.extend((source != path).then(|| (path.into(), source.into())));
            }
            parsed => found(self.item(path.into(), vec![source.into()], parsed)),
        }
    }

    fn open_zip<R: Read + Seek>(&self, path: &str, file: R) -> Result<Unread<R>> {
        let mut zip = zip::ZipArchive::new(file).map_err(unreadable)?;
        if ["[Content_Types].xml", "mimetype"].iter().any(|name| zip.index_for_name(name).is_some()) {
            return Err(FormatError::whole("this is a spreadsheet or document; save it as CSV"));
        }
        limits::ZIPPED_FILES.check(zip.len())?;
        let (mut entries, mut total) = (Vec::new(), 0u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(unreadable)?;
            let inner = names::contained(&entry.name().map_err(unreadable)?);
            if entry.is_file() && names::could_hold_data(&inner) {
                total = total.saturating_add(entry.size());
                limits::FILE_BYTES.check(entry.size()).and(limits::UNZIPPED_BYTES.check(total))?;
                entries.push((format!("{}/{inner}", names::stem(path)), index, entry.size()));
            }
        }
        if entries.is_empty() {
            return Err(FormatError::whole("the zip holds no recordings or labels"));
        }
        if entries.iter().any(|(inner, ..)| Some(inner) == self.only.as_ref()) {
            entries.retain(|(inner, ..)| Some(inner) == self.only.as_ref());
        }
        entries.sort();
        Ok(Unread { path: path.into(), zip, entries: entries.into_iter() })
    }

    fn item(&self, path: String, sources: Vec<String>, parsed: Result<Parsed>) -> Item {
        let mut shape = None;
        let content = parsed.and_then(|parsed| match parsed {
            Parsed::Points(capture) => {
                shape = Some(Shape { key: capture.shape(), points: capture.names.clone() });
                opened::open(*capture, self.options).map(|opened| Content::Recording(Box::new(opened)))
            }
            Parsed::Other(Content::Labels(mut file))
                if path.to_lowercase().ends_with(names::SEGMENTS_ENDING) =>
            {
                // Only the page's download says of any row that it is the user's.
                file.marks.iter_mut().for_each(|mark| mark.is_predicted |= mark.recording.is_empty());
                Ok(Content::Labels(file))
            }
            Parsed::Other(content) => Ok(content),
        });
        Item { path, sources, shape, content: content.map_err(Refusal::from) }
    }
}
