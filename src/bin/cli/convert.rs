//! `convert`: a file as clean CSV, or a recording's labels in another program's format.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use skelseg::formats::names::{stem, unique_names};
use skelseg::formats::{Content, LabelFormat, class_list, recording_csv};

use crate::flags::one_of;
use crate::labelling::Sources;
use crate::project::is_project;
use crate::{inputs, output};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Print the labels of the recording FILE instead, in this format
    #[arg(long, value_name = "FORMAT", value_parser = one_of(&LabelFormat::ALL, LabelFormat::name))]
    to: Option<LabelFormat>,
    /// Print the mapping.txt that goes with `--to per-frame`
    #[arg(long, conflicts_with = "to")]
    mapping: bool,
    /// Which recording's labels, from a file that has several
    #[arg(long, value_name = "NAME")]
    recording: Option<String>,
    #[command(flatten)]
    sources: Sources,
}

pub fn run(args: &Args) -> Result<()> {
    let path = args.file.display().to_string();
    ensure!(!is_project(&args.file), "{path}: a project holds many files; the page exports them");
    if args.to.is_some() || args.mapping {
        let examples = args.sources.examples(std::slice::from_ref(&args.file))?;
        ensure!(examples.len() == 1 || args.mapping, "{path}: several recordings are there; name one");
        let (name, example) = (unique_names(&[&inputs::plain(&path)]).concat(), &examples[0]);
        ensure!(
            example.order.is_empty() || args.mapping,
            "{path}: only its order of actions is known, and this format needs their times"
        );
        return output::print(match args.to {
            Some(format) => format.write(&name, &example.segments, &example.recording.clock),
            None => class_list(examples.iter().flat_map(|example| &example.segments)),
        });
    }
    match inputs::content(&args.file, &args.sources.read.options())? {
        Content::Recording(opened) => {
            inputs::note(&path, &opened.report.warnings);
            output::print_with(|out| recording_csv::write_to(&opened.recording, out))
        }
        Content::Labels(mut file) => {
            if let Some(wanted) = &args.recording {
                file.marks.retain(|mark| [&mark.recording, stem(&mark.recording)].contains(&wanted.as_str()));
                ensure!(!file.marks.is_empty(), "{path}: it has no labels for {wanted}");
            }
            let choices = args.sources.answers.choices();
            let (csv, notes) = file.to_clean_csv(&choices).with_context(|| path.clone())?;
            inputs::note(&path, &notes);
            output::print(csv)
        }
        Content::Classes(_) => bail!("{path}: this only names classes; give it along with per-frame labels"),
    }
}
