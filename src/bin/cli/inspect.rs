//! `inspect`: what was understood of a file.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use skelseg::formats::{Choices, Content, Item, LabelFile, Opened, Shape};
use skelseg::labels::class_key;
use skelseg::skeleton::Joint;

use crate::flags::ReadFlags;
use crate::project::{ProjectFile, is_project};
use crate::{inputs, output, reading};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[arg(long)]
    json: bool,
    /// Count only this ELAN tier or BORIS subject
    #[arg(long, value_name = "NAME")]
    tier: Option<String>,
    #[command(flatten)]
    read: ReadFlags,
}

/// In the order in which they are printed.
type Facts = Vec<(&'static str, Value)>;

pub fn run(args: &Args) -> Result<()> {
    let print = |facts: &Facts| {
        output::print(if args.json { format!("{:#}\n", object(facts)) } else { lines(facts) })
    };
    if is_project(&args.file) {
        return print(
            &[vec![("file", json!(args.file.to_string_lossy()))], ProjectFile::open(&args.file)?.facts()]
                .concat(),
        );
    }
    let files = inputs::expand(std::slice::from_ref(&args.file))?;
    let options = args.read.options();
    let describe = |Item { path, shape, content, .. }| {
        let facts = match content.context(path.clone())? {
            Content::Recording(opened) => recording(&opened, shape),
            Content::Labels(file) => labels(file, args.tier.as_deref()).context(path.clone())?,
            Content::Classes(list) => {
                let names: Vec<_> = list.into_iter().map(|(_, name)| name).collect();
                vec![
                    ("kind", json!("labels")),
                    ("format", json!("list of classes")),
                    ("segments", json!(0)),
                    ("classes", json!(names)),
                    ("warnings", json!([])),
                ]
            }
        };
        Ok([vec![("file", json!(path))], facts].concat())
    };
    let mut results: Vec<Result<Facts>> = reading::items(&files, &options).map(describe).collect();
    ensure!(!results.is_empty(), "{}: no recording or labels are there", args.file.display());
    if results.len() == 1 {
        return print(&results.remove(0)?);
    }
    let read: Vec<&Facts> = results
        .iter()
        .filter_map(|result| result.as_ref().inspect_err(|error| output::report(error)).ok())
        .collect();
    output::print(match args.json {
        true => format!("{:#}\n", read.iter().map(|facts| object(facts)).collect::<Value>()),
        false => read.iter().map(|facts| lines(facts)).collect::<Vec<_>>().join("\n"),
    })?;
    ensure!(
        read.len() == results.len(),
        "{} of {} files could not be read",
        results.len() - read.len(),
        results.len()
    );
    Ok(())
}

fn object(facts: &Facts) -> Value {
    facts.iter().cloned().collect()
}

fn lines(facts: &Facts) -> String {
    fn plain(value: &Value, between: &str) -> String {
        match value {
            Value::String(text) => text.replace(char::is_control, " "),
            Value::Array(items) => {
                items.iter().map(|item| plain(item, between)).collect::<Vec<_>>().join(between)
            }
            Value::Object(fields) => fields
                .iter()
                .map(|(name, value)| format!("{name}={}", plain(value, between)))
                .collect::<Vec<_>>()
                .join(between),
            other => other.to_string(),
        }
    }
    let line = |(name, value): &(&str, Value)| {
        let text = plain(value, if *name == "warnings" { "\n  " } else { ", " });
        format!("{name}: {}\n", if text.is_empty() { "none" } else { &text })
    };
    facts.iter().map(line).collect()
}

fn recording(opened: &Opened, shape: Option<Shape>) -> Facts {
    let (Opened { recording, report, labels, .. }, points) =
        (opened, shape.map(|shape| shape.points).unwrap_or_default());
    let pair = |(joint, point): (Joint, Option<usize>)| Some((joint.name(), json!(points.get(point?)?)));
    let mapping: Map<String, Value> = Joint::ALL.into_iter().zip(report.mapping).filter_map(pair).collect();
    vec![
        ("kind", json!("recording")),
        ("format", json!(report.format)),
        ("frames", json!(recording.frames())),
        ("joints", json!(report.joints)),
        ("dims", json!(recording.dims.count())),
        ("fps", json!((100.0 / recording.clock.period()).round() / 100.0)),
        ("fps_assumed", json!(report.is_rate_assumed)),
        ("time", json!(report.time)),
        ("layout", json!(report.layout)),
        ("units", json!(report.unit.name())),
        ("up", json!(report.up.name())),
        ("mirrored", json!(report.mirrored)),
        ("bodies", json!(report.bodies.len())),
        ("body", json!(report.body)),
        ("body_frames", json!(report.bodies)),
        ("points", json!(points)),
        ("mapping", mapping.into()),
        ("segments", json!(labels.as_ref().map_or(0, |file| file.marks.len()))),
        ("classes", json!(labels.as_ref().map(LabelFile::classes).unwrap_or_default())),
        ("warnings", json!(report.warnings)),
    ]
}

fn labels(mut file: LabelFile, tier: Option<&str>) -> Result<Facts> {
    if let Ok(Some(order)) = file.order(None, &Choices::default()) {
        return Ok(vec![
            ("kind", json!("labels")),
            ("format", json!("order of actions")),
            ("segments", json!(order.len())),
            ("classes", json!(file.classes())),
            ("order", json!(order)),
            ("warnings", json!(file.warnings)),
        ]);
    }
    let count =
        |tier: String| (tier.clone(), json!(file.marks.iter().filter(|mark| mark.tier == tier).count()));
    let tiers: Map<String, Value> =
        file.tiers().into_iter().filter(|tier| !tier.is_empty()).map(count).collect();
    if let Some(tier) = tier {
        file.marks.retain(|mark| class_key(&mark.tier) == class_key(tier));
        ensure!(!file.marks.is_empty(), "it has no tier {tier}");
    } else if tiers.len() > 1 {
        file.warnings
            .push("there are several tiers or subjects, all counted here; --tier chooses one".into());
    }
    let recordings: Vec<String> =
        file.by_recording().into_iter().map(|(name, _)| name).filter(|name| !name.is_empty()).collect();
    let mut facts = vec![
        ("kind", json!("labels")),
        ("format", json!(file.format)),
        ("segments", json!(file.marks.len())),
        ("classes", json!(file.classes())),
        ("counting", file.countings.iter().map(|counting| counting.name()).collect()),
        ("tiers", tiers.into()),
        ("recordings", json!(recordings)),
        ("predicted", json!(file.marks.iter().filter(|mark| mark.is_predicted).count())),
        ("warnings", json!(file.warnings)),
    ];
    facts.extend(file.frames.map(|frames| ("frames", json!(frames))));
    Ok(facts)
}
