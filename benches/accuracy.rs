//! What the suites' own scorer does not report: other speeds, confidence, untaught actions, and more or fewer labels.
//!
//! `cargo bench --bench accuracy [-- SUITE...]`. `docs/accuracy.md` has the method and the results.

mod suites;

use std::sync::Arc;

use anyhow::{Result, bail};
use futures::executor::block_on;
use skelseg::engine::Engine;
use skelseg::labels::{Label, Prediction, Segment, Tally, actions, class_names};
use skelseg::protocol::{DeviceKind, Event, Model, Request, TrainOptions};
use skelseg::skeleton::Clock;
use skelseg::synth::Example;
use suites::{Fold, Suite};

/// How many of a fold's test people lend a recording to training, and are then left out of the test.
const LENDERS: usize = 4;

fn answer(request: Request) -> Result<Option<Event>> {
    let mut last = None;
    block_on(async {
        Engine::start(DeviceKind::Cpu).await?.run(request, &mut |event| last = Some(event)).await
    })?;
    Ok(last)
}

fn train(examples: Vec<Example>) -> Result<Model> {
    let request = Request::Train { examples, options: TrainOptions::default(), from: None };
    let Some(Event::Model(model)) = answer(request)? else { bail!("training gave no model") };
    Ok(model)
}

/// For each example, the predictions and the truth, in which what the model was not taught is background.
fn tested(model: &Model, examples: &[Example]) -> Result<Vec<(Vec<Prediction>, Vec<Segment>)>> {
    let taught = |segment: &Segment| match &segment.label {
        Label::Action(name) if !model.classes.contains(name) => {
            Segment { label: Label::Background, ..*segment }
        }
        _ => segment.clone(),
    };
    let test = |Example { recording, segments, .. }: &Example| {
        let request = Request::Segment { weights: model.weights.clone(), recording: recording.clone() };
        let Some(Event::Segmented(found)) = answer(request)? else { bail!("segmenting gave nothing") };
        Ok((found, segments.iter().map(taught).collect()))
    };
    examples.iter().map(test).collect()
}

fn f1(model: &Model, examples: &[Example]) -> Result<f64> {
    let tally = |(found, truth): &(Vec<Prediction>, Vec<Segment>)| {
        Tally::of(found.iter().map(|found| &found.segment), truth)
    };
    Ok(tested(model, examples)?
        .iter()
        .map(tally)
        .sum::<Tally>()
        .scores()
        .map_or(f64::NAN, |scores| scores.f1[2]))
}

/// The chance, in percent, that a right action is surer than a wrong one. NaN if none is wrong.
fn ranking(model: &Model, examples: &[Example]) -> Result<f64> {
    let (mut right, mut wrong) = (Vec::new(), Vec::new());
    for (found, truth) in tested(model, examples)? {
        for Prediction { segment, confidence } in
            found.iter().filter(|found| found.segment.label.action().is_some())
        {
            let is_hit = Tally::of([segment], &truth).scores().is_some_and(|scores| scores.f1[2] > 0.0);
            if is_hit { &mut right } else { &mut wrong }.push(*confidence);
        }
    }
    let in_order: usize = right.iter().map(|right| wrong.iter().filter(|wrong| *wrong < right).count()).sum();
    Ok(100.0 * in_order as f64 / (right.len() * wrong.len()) as f64)
}

fn at_speed(examples: &[Example], speed: f64) -> Vec<Example> {
    let mut examples = examples.to_vec();
    for example in &mut examples {
        let clock = &mut Arc::make_mut(&mut example.recording).clock;
        *clock = Clock::new(clock.times().iter().map(|time| time / speed).collect());
    }
    examples
}

fn as_they_are(suite: &Suite, fold: &Fold) -> Result<Vec<f64>> {
    let model = train(fold.train.iter().map(|name| suite.taught(name)).collect::<Result<_>>()?)?;
    let test: Vec<Example> = fold.test.iter().map(|name| suite.truth(name)).collect::<Result<_>>()?;
    let [usual, half, double] = [1.0, 0.5, 2.0].map(|speed| f1(&model, &at_speed(&test, speed)));
    Ok(vec![usual?, half?, double?, ranking(&model, &test)?])
}

fn by_labels_given(suite: &Suite, fold: &Fold) -> Result<Vec<f64>> {
    let people: Vec<&[String]> =
        fold.test.chunk_by(|a, b| a.split('_').next() == b.split('_').next()).collect();
    let read = |names: &[String]| names.iter().map(|name| suite.truth(name)).collect::<Result<Vec<_>>>();
    let (own, test) = (read(&fold.train)?, read(&people[LENDERS..].concat())?);
    // Each lends a different one of their recordings, which are different routines.
    let lent = people[..LENDERS].iter().zip(0..).map(|(names, turn)| suite.truth(&names[turn % names.len()]));
    let lent: Vec<Example> = lent.collect::<Result<_>>()?;
    let unlabelled = lent.iter().map(|lent| Example::new(lent.recording.clone(), Vec::new())).collect();
    let order = |lent: &Example| {
        Example::in_order(lent.recording.clone(), actions(&lent.segments).map(String::from).collect())
    };
    let additions = [vec![], lent[..2].to_vec(), unlabelled, lent.iter().map(order).collect()];
    let arms = [own[..1].to_vec()].into_iter().chain(additions.map(|more| [own.clone(), more].concat()));
    arms.map(|examples| f1(&train(examples)?, &test)).collect()
}

/// Every third class is left unlabelled, and each test action is cut out with the background beside it.
/// In percent: the taught and the untaught ones that are mostly given to a class.
fn cut_out(suite: &Suite, fold: &Fold) -> Result<Vec<f64>> {
    let mut examples: Vec<Example> =
        fold.train.iter().map(|name| suite.taught(name)).collect::<Result<_>>()?;
    let classes = class_names(examples.iter().flat_map(|example| actions(&example.segments)));
    let untaught: Vec<Label> = classes.into_iter().step_by(3).map(Label::Action).collect();
    for segment in examples.iter_mut().flat_map(|example| &mut example.segments) {
        if untaught.contains(&segment.label) {
            segment.label = Label::Unlabelled;
        }
    }
    let (model, mut taken) = (train(examples)?, [Vec::new(), Vec::new()]);
    for name in &fold.test {
        let Example { recording, segments, .. } = suite.truth(name)?;
        let all: Vec<&Segment> = segments.iter().filter(|segment| segment.label.action().is_some()).collect();
        for (index, Segment { start, end, label }) in all.iter().enumerate() {
            let from = all[..index].last().map_or(0, |before| before.end);
            let cut = Arc::new(
                recording.part(from..all.get(index + 1).map_or(recording.frames(), |next| next.start)),
            );
            let (found, _) = tested(&model, &[Example::new(cut, Vec::new())])?.remove(0);
            let found =
                found.iter().map(|found| &found.segment).filter(|found| found.label.action().is_some());
            let covered = found
                .map(|found| (found.end + from).min(*end).saturating_sub((found.start + from).max(*start)));
            taken[usize::from(untaught.contains(label))].push(2 * covered.sum::<usize>() > end - start);
        }
    }
    Ok(taken.map(|all| 100.0 * all.iter().filter(|is| **is).count() as f64 / all.len() as f64).to_vec())
}

/// Prints each figure's mean over the folds that have it.
fn report(name: &str, suite: &Suite, study: fn(&Suite, &Fold) -> Result<Vec<f64>>) -> Result<()> {
    let rows: Vec<Vec<f64>> = suite.folds.iter().map(|fold| study(suite, fold)).collect::<Result<_>>()?;
    let mean = |column: usize| {
        let known: Vec<f64> = rows.iter().map(|row| row[column]).filter(|value| value.is_finite()).collect();
        format!("{:8.1}", known.iter().sum::<f64>() / known.len() as f64)
    };
    println!("{name:16}{}", (0..rows[0].len()).map(mean).collect::<String>());
    Ok(())
}

fn main() -> Result<()> {
    let suites = suites::wanted()?;
    println!("F1@50 with 1, 2 and 4 labelled recordings; with 2 and 4 unlabelled; with 2 and 4 orders");
    // Only these have whole routines, with names that begin with the person.
    for (name, suite) in suites.iter().filter(|(name, _)| ["precog", "utkinect"].contains(&name.as_str())) {
        report(name, suite, by_labels_given)?;
    }
    println!("Taught and untaught actions, cut out, that are taken for a taught one");
    for (name, suite) in
        suites.iter().filter(|(name, _)| ["precog", "msrc", "utd-clips"].contains(&name.as_str()))
    {
        report(name, suite, cut_out)?;
    }
    println!("F1@50 at the recorded speed, at half and at double; ranking by confidence");
    suites.iter().try_for_each(|(name, suite)| report(name, suite, as_they_are))
}
