//! Writes the files that a user takes away.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::{Row, statistics, statistics_csv, timeline_svg};
use crate::formats::names::{LABELS_ENDING, PROJECT_ENDING, contained};
use crate::formats::segments_csv::{self, Shown};
use crate::formats::{LabelFormat, Zip, archive, class_list, label_csv, recording_csv};
use crate::labels::{Prediction, Segment};
use crate::project::{self, Id, Labelling, Motions, Tag, Take, Work};
use crate::skeleton::Recording;
use crate::synth::Example;

/// Which segments a report is of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// None for all.
    pub take: Option<Id>,
    /// Whether suggestions count where there are no labels.
    pub with_suggestions: bool,
}

impl Scope {
    pub fn includes(self, take: &Take) -> bool {
        self.take.is_none_or(|id| id == take.id)
    }

    pub fn labels(self, work: &Work, take: &Take) -> Labelling {
        if self.with_suggestions { work.combined(take) } else { take.labels.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    Project,
    /// Both lanes of every recording.
    Segments,
    Statistics(Scope),
    Figure(Scope),
    Clips(Scope),
    Labels(Scope, LabelFormat),
}

impl Export {
    /// Returns the file's name.
    pub fn write(self, work: &Work, motions: &mut impl Motions, mut out: impl Write) -> io::Result<String> {
        let names = work.project.names();
        let mut rows = |scope: Scope| -> io::Result<Vec<(&Take, Row)>> {
            let takes = work.project.takes.iter().zip(&names).filter(|(take, _)| scope.includes(take));
            takes
                .map(|(take, name)| {
                    Ok((
                        &**take,
                        Row {
                            name,
                            labels: scope.labels(work, take),
                            own: &take.labels,
                            clock: motions.clock(&take.motion)?,
                        },
                    ))
                })
                .collect()
        };
        let (name, bytes) = match self {
            Export::Project => {
                return project::archive::write(work, motions, out)
                    .map(|()| format!("project{PROJECT_ENDING}"));
            }
            Export::Clips(scope) => {
                return clips(work, &rows(scope)?, motions, out).map(|()| "clips.zip".into());
            }
            Export::Segments => {
                ("segments.csv".into(), segments(work, &rows(Scope { take: None, with_suggestions: false })?))
            }
            Export::Statistics(scope) => ("report.csv".into(), table(work, &rows(scope)?)),
            Export::Figure(scope) => {
                let rows: Vec<Row> = rows(scope)?.into_iter().map(|(_, row)| row).collect();
                ("timeline.svg".into(), timeline_svg(&work.project, &rows).into_bytes())
            }
            Export::Labels(scope, format) => labels(work, &rows(scope)?, format)?,
        };
        out.write_all(&bytes).map(|()| name)
    }
}

fn segments(work: &Work, rows: &[(&Take, Row)]) -> Vec<u8> {
    let lanes = |(take, row): &(&Take, Row)| {
        let found = work.suggestions(take).into_iter();
        let found = found.map(|found| Prediction {
            segment: work.project.segment(&found.stretch),
            confidence: found.confidence,
        });
        let labels = (row.labels.labelled_frames() > 0).then(|| work.project.segments(&row.labels));
        (labels.unwrap_or_default(), found.collect::<Vec<_>>())
    };
    let lanes: Vec<_> = rows.iter().map(lanes).collect();
    let shown = rows.iter().zip(&lanes);
    segments_csv::write_all(shown.map(|((_, row), (labels, predictions))| Shown {
        name: row.name,
        clock: &row.clock,
        labels,
        predictions,
    }))
}

fn table(work: &Work, rows: &[(&Take, Row)]) -> Vec<u8> {
    let recordings = rows.iter().map(|(_, Row { name, labels, own, clock })| {
        let known = labels.stretches().iter().filter(|stretch| stretch.tag != Tag::Unlabelled);
        let covered = known.map(|stretch| stretch.seconds(clock)).sum();
        (*name, covered, statistics(&work.project, labels, own, clock))
    });
    statistics_csv(&work.project, &recordings.collect::<Vec<_>>())
}

/// One file as it is, and several as a zip. A recording with only an order gives that.
fn labels(work: &Work, rows: &[(&Take, Row)], format: LabelFormat) -> io::Result<(String, Vec<u8>)> {
    let (mut files, mut all) = (Vec::new(), Vec::new());
    for (take, Row { name, labels, clock, .. }) in rows {
        if labels.labelled_frames() > 0 {
            let segments = work.project.segments(labels);
            files.push((format!("{name}{}", format.ending()), format.write(name, &segments, clock)));
            all.extend(segments);
        } else if !take.order.is_empty() {
            let order = work.project.order_names(take);
            files.push((format!("{name}{LABELS_ENDING}"), label_csv::write_order(&order)));
        }
    }
    if files.is_empty() {
        return Err(io::Error::other("there are no labels yet"));
    }
    files.extend((format == LabelFormat::PerFrame).then(|| ("mapping.txt".into(), class_list(&all))));
    match &files[..] {
        [(name, bytes)] if !contained(name).contains('/') => Ok((contained(name), bytes.clone())),
        _ => Ok(("labels.zip".into(), archive(files)?)),
    }
}

/// A folder for each class. The numbers run through the whole zip, so that no two clips share a name.
fn clips(work: &Work, rows: &[(&Take, Row)], motions: &mut impl Motions, out: impl Write) -> io::Result<()> {
    let mut zip = Zip::new(out);
    let actions =
        rows.iter().flat_map(|(take, row)| row.labels.actions().map(move |action| (take, row.name, action)));
    for ((take, name, action), number) in actions.zip(1..) {
        let whole = Segment { start: 0, end: action.frames().len(), label: work.project.label(action.tag) };
        let path = format!("{}/{}_{number:04}", file_name(&whole.label.to_string()), file_name(name));
        add_labelled(&mut zip, &path, &motions.recording(&take.motion, action.frames())?, &[whole])?;
    }
    zip.finish()
}

/// One part of a path, which Windows allows too.
fn file_name(name: &str) -> String {
    let allowed =
        |letter: char| if letter.is_control() || r#"/\:"<>?*|"#.contains(letter) { '_' } else { letter };
    let short: String = name.chars().take(60).map(allowed).collect();
    match short.trim_matches(['.', ' ']) {
        "" => "_".into(),
        name => name.into(),
    }
}

pub fn write_synthetic(zip: &mut Zip<impl Write>, number: usize, example: &Example) -> io::Result<()> {
    add_labelled(zip, &crate::formats::names::synthetic(number), &example.recording, &example.segments)
}

fn add_labelled(
    zip: &mut Zip<impl Write>,
    path: &str,
    recording: &Recording,
    segments: &[Segment],
) -> io::Result<()> {
    recording_csv::write_to(recording, zip.start(&format!("{path}.csv"))?)?;
    zip.add(&format!("{path}{LABELS_ENDING}"), &label_csv::write(segments))
}
