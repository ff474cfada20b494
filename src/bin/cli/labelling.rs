//! Gives each recording on the command line its labels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use skelseg::formats::names::{LABELS_ENDING, folder_name};
use skelseg::formats::{ClassList, Content, LabelFile, Opened, Pairing};
use skelseg::synth::Example;

use crate::flags::{LabelFlags, ReadFlags};
use crate::inputs::{self, plain, sibling};
use crate::output;
use crate::project::{ProjectFile, is_project};

#[derive(clap::Args)]
pub struct Sources {
    #[command(flatten)]
    pub read: ReadFlags,
    #[command(flatten)]
    pub answers: LabelFlags,
    /// Labels whose name does not say which recording they are for; may be repeated
    #[arg(long, value_name = "[RECORDING=]FILE")]
    labels: Vec<String>,
    /// Make each recording without labels one example of the class that its folder is named after
    #[arg(long, conflicts_with = "class")]
    class_from_folder: bool,
    /// Make each recording without labels one example of this class
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
}

/// A label file, or the part of one that is about a single recording.
type Given = (String, LabelFile);

#[derive(Default)]
struct Found {
    recordings: Vec<(String, Opened)>,
    labels: Vec<Given>,
    classes: Vec<ClassList>,
}

impl Sources {
    /// The recordings among `files` that have labels, then a sample of the others.
    pub fn examples(&self, files: &[PathBuf]) -> Result<Vec<Example>> {
        let (projects, files): (Vec<PathBuf>, Vec<PathBuf>) =
            files.iter().cloned().partition(|path| is_project(path));
        let mut examples = Vec::new();
        for path in &projects {
            examples.extend(ProjectFile::open(path)?.examples()?);
        }
        if !files.is_empty() {
            examples.extend(self.loose_examples(&files, projects.is_empty())?);
        }
        Ok(examples)
    }

    fn loose_examples(&self, files: &[PathBuf], needs_labels: bool) -> Result<Vec<Example>> {
        let mut found = Found::default();
        for (path, content) in inputs::read(&inputs::expand(files)?, &self.read.options()) {
            match content? {
                Content::Recording(opened) => found.recordings.push((path, *opened)),
                Content::Labels(file) => found.labels.push((path, file)),
                Content::Classes(list) => found.classes.push(list),
            }
        }
        let (first, _) = found.recordings.first().context("none of the files is a recording")?;
        let missing = format!(
            "{first}: no labels; they belong in {}",
            sibling(Path::new(first), LABELS_ENDING).display()
        );
        let (mut examples, mut unlabelled) = (Vec::new(), Vec::new());
        let given = self.pair(&found)?;
        for ((path, mut opened), given) in found.recordings.into_iter().zip(given) {
            inputs::note(&path, &opened.report.warnings);
            let Some((source, mut file)) =
                given.map_or_else(|| self.own_labels(&path, &mut opened), |given| Ok(Some(given)))?
            else {
                unlabelled.push(Arc::new(opened.recording));
                continue;
            };
            found.classes.iter().for_each(|list| file.name_classes(list));
            let (clock, numbers) = (&opened.recording.clock, opened.numbers.as_deref());
            let choices = self.answers.choices();
            if let Some(order) = file.order(Some(clock), &choices).with_context(|| source.clone())? {
                output::note(format!("{source} is read as the order of {} actions", order.len()));
                examples.push(Example::in_order(Arc::new(opened.recording), order));
                continue;
            }
            let segments = inputs::segments(&source, &file, clock, numbers, &choices)?;
            examples.push(Example::new(Arc::new(opened.recording), segments));
        }
        ensure!(!needs_labels || !examples.is_empty(), missing);
        if !unlabelled.is_empty() {
            output::note(format!("{} of the recordings have no labels", unlabelled.len()));
        }
        examples.extend(Example::unlabelled(&unlabelled));
        Ok(examples)
    }

    /// For each recording, the labels that were given for it.
    fn pair(&self, found: &Found) -> Result<Vec<Option<Given>>> {
        let paths: Vec<String> = found.recordings.iter().map(|(path, _)| plain(path)).collect();
        let pairing = Pairing::new(paths.iter().map(String::as_str));
        let mut given: Vec<Option<Given>> = vec![None; paths.len()];
        let accepts = self.answers.choices().accept_predictions;
        let is_usable = |(_, file): &&Given| accepts || file.marks.iter().any(|mark| !mark.is_predicted);
        for (path, file) in found.labels.iter().filter(is_usable) {
            let parts = file.by_recording();
            let owner = |(name, _): &Given| pairing.find(&plain(path), name, parts.len() == 1);
            let paired: Vec<(usize, &Given)> =
                parts.iter().filter_map(|part| Some((owner(part)?, part))).collect();
            if paired.is_empty() {
                output::note(format!("{path} pairs with no recording, and is not used; --labels assigns it"));
            }
            for (at, (_, part)) in paired.into_iter().filter(|(_, part)| is_usable(part)) {
                if let Some((other, _)) = given[at].replace((path.clone(), part.clone())) {
                    bail!("{other} and {path} both label {}; give only one", found.recordings[at].0);
                }
            }
        }
        for assignment in &self.labels {
            let split = assignment.split_once('=').filter(|_| !Path::new(assignment).exists());
            let (name, path) = split.unwrap_or(("", assignment));
            let at = match name {
                "" => (paths.len() == 1).then_some(0),
                name => pairing.find(&plain(name), "", true),
            };
            let at =
                at.with_context(|| format!("--labels {assignment}: say which recording, as RECORDING=FILE"))?;
            let mut parts = inputs::label_file(Path::new(path))?.by_recording();
            let is_whole = parts.len() == 1;
            parts.retain(|(name, _)| is_whole || pairing.find("", name, false) == Some(at));
            let (_, part) = parts.pop().with_context(|| {
                format!("{path} labels several recordings, and none is {}", found.recordings[at].0)
            })?;
            given[at] = Some((path.into(), part));
        }
        Ok(given)
    }

    /// For a recording that was given none: the labels beside it or in it, or else its class as a clip.
    fn own_labels(&self, path: &str, opened: &mut Opened) -> Result<Option<Given>> {
        let beside = [LABELS_ENDING, ".eaf"].map(|ending| sibling(Path::new(path), ending));
        if let Some(beside) = beside.iter().find(|beside| beside.is_file()) {
            return Ok(Some((beside.display().to_string(), inputs::labels_of(Path::new(path), beside)?)));
        }
        let whole = plain(path);
        let class = self.class.as_deref().or(folder_name(&whole).filter(|_| self.class_from_folder));
        let clip = class
            .filter(|class| !class.trim().is_empty())
            .map(|class| LabelFile::clip(class, opened.recording.frames()));
        Ok(opened.labels.take().or(clip).map(|file| (path.to_owned(), file)))
    }
}
