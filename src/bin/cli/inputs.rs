//! Reads the files, folders and zips named on the command line.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use skelseg::formats::names::{could_hold_data, stem};
use skelseg::formats::{Choices, Content, Item, LabelFile, Opened, Options};
use skelseg::labels::Segment;
use skelseg::skeleton::Clock;

use crate::output;
use crate::reading::items;

pub struct Input {
    pub path: PathBuf,
    /// False for what was merely in a folder.
    pub is_named: bool,
}

/// Where each input so far really is, whatever link or spelling led there.
static READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Opens an input, and keeps it from being overwritten.
pub fn open(path: &Path) -> std::io::Result<File> {
    READ.lock().expect("nothing panics with the lock").extend(path.canonicalize());
    File::open(path)
}

pub fn was_read(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| READ.lock().expect("nothing panics with the lock").contains(&path))
}

pub fn note(path: &str, notes: &[String]) {
    notes.iter().for_each(|note| output::note(format!("{path}: {note}")));
}

/// The file beside `path` with the same stem and another ending.
pub fn sibling(path: &Path, ending: &str) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!("{}{ending}", stem(&name)))
}

/// The whole path with `/` and without `..`, so that a NAME cannot lead out of the output folder.
pub fn plain(path: impl AsRef<Path>) -> String {
    let mut parts = Vec::new();
    for part in std::path::absolute(&path).unwrap_or_default().components() {
        match part {
            Component::Normal(name) => parts.push(name.to_string_lossy().into_owned()),
            _ => drop(parts.pop()),
        }
    }
    parts.join("/")
}

/// Each file once, with folders replaced by the files in them.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(Input { path: path.clone(), is_named: true });
            continue;
        }
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let found = match entry {
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                // A broken link or a closed folder is kept, to be reported when it fails to open.
                Err(error) if error.loop_ancestor().is_none() => error.path().unwrap_or(path).to_owned(),
                _ => continue,
            };
            if found.is_dir()
                || could_hold_data(&found.strip_prefix(path)?.to_string_lossy().replace('\\', "/"))
            {
                files.push(Input { path: found, is_named: false });
            }
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(plain(&file.path)));
    Ok(files)
}

pub fn read<'a>(
    files: &'a [Input],
    options: &'a Options,
) -> impl Iterator<Item = (String, Result<Content>)> + 'a {
    items(files, options).map(|Item { path, content, .. }| (path.clone(), content.context(path)))
}

/// The one recording or label file at `path`.
pub fn content(path: &Path, options: &Options) -> Result<Content> {
    let files = expand(&[path.to_owned()])?;
    let mut all = read(&files, options);
    let (_, first) =
        all.next().with_context(|| format!("{}: no recording or labels are there", path.display()))?;
    ensure!(all.next().is_none(), "{}: several files are there; name one", path.display());
    first
}

pub fn recording(path: &Path, options: &Options) -> Result<Opened> {
    let Content::Recording(opened) = content(path, options)? else {
        bail!("{}: this holds labels, not a recording", path.display());
    };
    note(&path.display().to_string(), &opened.report.warnings);
    Ok(*opened)
}

pub fn label_file(path: &Path) -> Result<LabelFile> {
    let Content::Labels(file) = content(path, &Options::default())? else {
        bail!("{}: this holds no labels", path.display())
    };
    Ok(file)
}

/// What the label file at `path` says about one recording.
pub fn labels_of(recording: &Path, path: &Path) -> Result<LabelFile> {
    label_file(path)?.about(&plain(path), &plain(recording)).with_context(|| path.display().to_string())
}

pub fn segments(
    path: &str,
    file: &LabelFile,
    clock: &Clock,
    numbers: Option<&[f64]>,
    choices: &Choices,
) -> Result<Vec<Segment>> {
    let resolved = file.place(clock, numbers, choices).with_context(|| path.to_owned())?;
    note(path, &resolved.notes);
    Ok(resolved.segments)
}
