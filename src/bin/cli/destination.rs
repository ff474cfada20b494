//! Every file that the command line writes goes through here.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use crate::inputs;

/// A place where a file can be written without costing the user anything.
pub struct Destination(PathBuf);

impl Destination {
    /// A file that is there already may be replaced only if it is no input, and if it is empty or `is_ours`
    /// finds it to be `what` this command writes.
    pub fn claim(path: &Path, what: &str, is_ours: impl FnOnce(&Path) -> bool) -> Result<Self> {
        let shown = path.display();
        if let Ok(old) = path.metadata() {
            ensure!(old.is_file(), "{shown} exists and is not a file, so it is not overwritten");
            ensure!(!old.permissions().readonly(), "{shown} is read-only, so it is not overwritten");
            ensure!(!inputs::was_read(path), "{shown} is an input, so it is not overwritten");
            ensure!(
                old.len() == 0 || is_ours(path),
                "{shown} exists and is not {what}, so it is not overwritten; move it, or choose another --out"
            );
        }
        let destination = Self(path.to_owned());
        // Tried now, so that a place that cannot be written shows before any long work.
        destination.draft().with_context(|| destination.failure())?;
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file appears whole or not at all.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let write = |mut draft: NamedTempFile| {
            draft.write_all(bytes)?;
            if let Ok(old) = self.0.metadata() {
                draft.as_file().set_permissions(old.permissions())?;
                // Or a power cut could take the old file along with the new.
                draft.as_file().sync_data()?;
            }
            Ok(draft.persist(self.target()).map(drop)?)
        };
        self.draft().and_then(write).with_context(|| self.failure())
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        draft_in(self.target().parent().unwrap_or(&self.0))
    }

    /// A link stays a link, and what it leads to is replaced.
    fn target(&self) -> PathBuf {
        self.0.canonicalize().unwrap_or_else(|_| self.0.clone())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.0.display())
    }
}

fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))
}

/// For files whose names are known only after long work.
pub fn try_folder(folder: &Path) -> Result<()> {
    draft_in(folder).map(drop).with_context(|| format!("cannot write in {}", folder.display()))
}

/// For [`Destination::claim`].
pub fn starts_with(start: &[u8]) -> impl FnOnce(&Path) -> bool {
    move |path| {
        let mut found = vec![0; start.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok() && found == start
    }
}
