use std::sync::{Arc, LazyLock};

use futures::executor::block_on;
use nalgebra::Rotation3;
use skelseg::engine::{Engine, EngineError};
use skelseg::labels::{Label, Scores, Segment, Tally};
use skelseg::protocol::{DeviceKind, Event, Model, Request, TrainOptions};
use skelseg::skeleton::{Clock, Dims, Joint, Pose, Recording, Vec3};
use skelseg::synth::{Example, demo};

pub static DEMO: LazyLock<Vec<Example>> =
    LazyLock::new(|| demo::recordings().into_iter().map(|(_, example)| example).collect());

/// Trained with the default settings on the demo's first two performers.
pub static MODEL: LazyLock<Model> = LazyLock::new(|| train(&DEMO[..2], TrainOptions::default(), None));

pub fn run(request: Request) -> Result<Vec<Event>, EngineError> {
    let mut events = Vec::new();
    block_on(async {
        Engine::start(DeviceKind::Cpu).await?.run(request, &mut |event| events.push(event)).await
    })?;
    Ok(events)
}

pub fn steps(steps: usize) -> TrainOptions {
    TrainOptions { steps: Some(steps), ..TrainOptions::default() }
}

/// Matching would hide how much the network knows.
pub fn network_alone(count: usize) -> TrainOptions {
    TrainOptions { matching: false, ..steps(count) }
}

pub fn train(examples: &[Example], options: TrainOptions, from: Option<&Model>) -> Model {
    let request =
        Request::Train { examples: examples.to_vec(), options, from: from.map(|from| from.weights.clone()) };
    let Some(Event::Model(model)) = run(request).unwrap().pop() else { panic!("no model") };
    model
}

pub fn segment(model: &Model, example: &Example) -> Vec<Segment> {
    let request = Request::Segment { weights: model.weights.clone(), recording: example.recording.clone() };
    let Some(Event::Segmented(found)) = run(request).unwrap().pop() else { panic!("no segments") };
    found.into_iter().map(|found| found.segment).collect()
}

pub fn scores(model: &Model, examples: &[Example]) -> Scores {
    let tally: Tally =
        examples.iter().map(|example| Tally::of(&segment(model, example), &example.segments)).sum();
    tally.scores().unwrap()
}

#[track_caller]
pub fn assert_f1_above(least: f64, model: &Model, examples: &[Example]) {
    let scores = scores(model, examples);
    assert!(scores.f1[2] > least, "{scores:?}, first {:?}", segment(model, &examples[0]));
}

pub fn changed(example: &Example, change: impl FnOnce(&mut Recording)) -> Example {
    let mut changed = example.clone();
    change(Arc::make_mut(&mut changed.recording));
    changed
}

pub fn moved(example: &Example, change: impl Fn(Vec3) -> Vec3) -> Example {
    changed(example, |recording| {
        recording.positions.iter_mut().for_each(|position| *position = change(*position))
    })
}

/// Only the frames that `keep` accepts, each at its own time.
pub fn with_frames(example: &Example, keep: impl Fn(usize) -> bool) -> Example {
    let old = &example.recording;
    let kept: Vec<usize> = (0..old.frames()).filter(|frame| keep(*frame)).collect();
    let mut example = changed(example, |recording| {
        recording.clock = Clock::new(
            kept.iter().map(|frame| old.clock.seconds(*frame) - old.clock.seconds(kept[0])).collect(),
        );
        recording.positions = kept.iter().flat_map(|frame| old.frame(*frame)).copied().collect();
    });
    for segment in &mut example.segments {
        [segment.start, segment.end] =
            [segment.start, segment.end].map(|frame| kept.partition_point(|kept| *kept < frame));
    }
    example.segments.retain(|segment| segment.start < segment.end);
    example
}

pub fn relabelled(example: &Example, rename: impl Fn(&str) -> String) -> Example {
    let segment =
        |segment: &Segment| Segment { label: Label::parse(&rename(&segment.label.to_string())), ..*segment };
    Example { segments: example.segments.iter().map(segment).collect(), ..example.clone() }
}

/// A move of a scripted performance: from rest, `bones` turn by `turn`, stay for `hold` seconds, and go back.
#[derive(Clone, Copy)]
pub struct Move {
    pub name: &'static str,
    pub bones: &'static [Joint],
    pub turn: Vec3,
    pub seconds: f32,
    pub hold: f32,
}

/// Each move after a two-second rest, at 30 fps. `size` scales every turn.
pub fn perform(rest: Pose, moves: &[Move], size: f32) -> Example {
    let (mut poses, mut segments) = (Vec::new(), Vec::new());
    let mut add = |name: &str, more: Vec<Pose>| {
        segments.push(Segment {
            start: poses.len(),
            end: poses.len() + more.len(),
            label: Label::parse(name),
        });
        poses.extend(more);
    };
    for step in moves {
        add("background", vec![rest; 60]);
        let (way, frames) = (step.seconds * 15.0, ((step.seconds + step.hold) * 30.0) as usize);
        let pose = |frame: usize| {
            let depth = (frame.min(frames - frame) as f32 / way).min(1.0);
            let turn = Rotation3::new(step.turn * size * depth * depth * (3.0 - 2.0 * depth));
            let mut pose = rest;
            step.bones.iter().for_each(|bone| pose.bones[*bone as usize] = turn * rest.bone(*bone));
            pose
        };
        add(step.name, (0..frames).map(pose).collect());
    }
    add("background", vec![rest; 60]);
    let mut recording = Recording::from_poses(&poses, Dims::Three, 30.0);
    for (index, position) in recording.positions.iter_mut().enumerate() {
        *position +=
            0.004 * Vec3::from_fn(|axis, _| (((index * 3 + axis) as f64).powi(2) * 0.7).sin() as f32);
    }
    Example::new(Arc::new(recording), segments)
}
