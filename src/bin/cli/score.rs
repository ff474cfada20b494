use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use skelseg::formats::names::{LABELS_ENDING, SEGMENTS_ENDING};
use skelseg::formats::{Choices, Counting, LabelFile, limits};
use skelseg::labels::{OVERLAPS, Tally};
use skelseg::skeleton::{Clock, DEFAULT_FPS};

use crate::flags::{LabelFlags, ReadFlags};
use crate::{inputs, output};

#[derive(clap::Args)]
pub struct Args {
    /// Holds NAME.labels.csv, and NAME.csv where the labels are in seconds
    #[arg(long, value_name = "DIR")]
    truth: PathBuf,
    /// Holds NAME.segments.csv
    #[arg(long, value_name = "DIR")]
    predicted: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    labels: LabelFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let (mut rows, mut failures) = (Vec::new(), 0);
    let results = |name: &str| args.predicted.join(format!("{name}{SEGMENTS_ENDING}"));
    for name in names_in(&args.predicted, SEGMENTS_ENDING)? {
        let truth = args.truth.join(format!("{name}{LABELS_ENDING}"));
        if !truth.exists() {
            output::note(format!("{name} is not scored: there is no {}", truth.display()));
            continue;
        }
        match tally(&truth, &results(&name), args).inspect_err(output::report) {
            Ok(tally) => rows.push((name, tally)),
            Err(_) => failures += 1,
        }
    }
    let tried = rows.len() + failures;
    ensure!(
        tried > 0,
        "no NAME{SEGMENTS_ENDING} in {} has its NAME{LABELS_ENDING} in {}",
        args.predicted.display(),
        args.truth.display()
    );
    let labelled = names_in(&args.truth, LABELS_ENDING).unwrap_or_default();
    if let all @ [first, ..] = &labelled.iter().filter(|name| !results(name).exists()).collect::<Vec<_>>()[..]
    {
        output::note(format!("labelled recordings with no result to score: {}, such as {first}", all.len()));
    }
    rows.push(("all".into(), rows.iter().map(|(_, tally)| *tally).sum()));

    let width = rows.iter().fold("recording".len(), |width, (name, _)| width.max(name.chars().count()));
    let line = |name: &str, cells: [String; 5]| {
        format!("{name:width$}{}\n", cells.map(|cell| format!("{cell:>10}")).concat())
    };
    let [f10, f25, f50] = OVERLAPS.map(|overlap| format!("F1@{:.0}", 100.0 * overlap));
    let mut table = line("recording", ["accuracy".into(), "edit".into(), f10, f25, f50]);
    for (name, scores) in rows.iter().filter_map(|(name, tally)| Some((name, tally.scores()?))) {
        let [f10, f25, f50] = scores.f1;
        table +=
            &line(name, [scores.accuracy, scores.edit, f10, f25, f50].map(|score| format!("{score:.2}")));
    }
    output::print(table)?;
    ensure!(failures == 0, "{failures} of {tried} recordings could not be scored, and are not in \"all\"");
    Ok(())
}

/// The NAME of each file with that `ending`.
fn names_in(folder: &Path, ending: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        names.extend(
            entry?.path().strip_prefix(folder)?.to_string_lossy().strip_suffix(ending).map(String::from),
        );
    }
    Ok(names)
}

fn tally(truth: &Path, predicted: &Path, args: &Args) -> Result<Tally> {
    let recording = inputs::sibling(truth, ".csv");
    let (given, found) = (inputs::labels_of(&recording, truth)?, inputs::label_file(predicted)?);
    // Without the recording's clock, only frames can be compared.
    let (clock, numbers) = if recording.exists() {
        let opened = inputs::recording(&recording, &args.read.options())?;
        (opened.recording.clock, opened.numbers)
    } else {
        let in_frames = |file: &LabelFile| file.countings[0] == Counting::Rows;
        let is_said_to_be_timed = args.labels.choices().counting.is_some_and(|counting| {
            matches!(counting, Counting::Seconds | Counting::Milliseconds)
                && given.countings.contains(&counting)
        });
        ensure!(
            in_frames(&given) && in_frames(&found) && !is_said_to_be_timed,
            "{}: labels in seconds need {}",
            truth.display(),
            recording.display()
        );
        let frames =
            given.marks.iter().chain(&found.marks).fold(0, |frames, mark| frames.max(mark.end as u64));
        limits::FRAMES.check(frames).with_context(|| truth.display().to_string())?;
        (Clock::steady(frames as usize, DEFAULT_FPS), None)
    };
    let place = |path: &Path, file: &LabelFile, choices: &Choices| {
        inputs::segments(&path.display().to_string(), file, &clock, numbers.as_deref(), choices)
    };
    let as_found =
        Choices { accept_predictions: true, counting: Some(Counting::Rows), ..args.labels.choices() };
    Ok(Tally::of(&place(predicted, &found, &as_found)?, &place(truth, &given, &args.labels.choices())?))
}
