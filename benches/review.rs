//! Does correcting what "Review next" shows gain more than correcting segments at random?
//!
//! `cargo bench --bench review [-- SUITE...]` reads the suites in `SKELSEG_DATA` (default `../shared`). Their true
//! labels stand in for the user. `docs/performance.md` has the method and the results.

mod suites;

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail};
use futures::executor::block_on;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use skelseg::engine::Engine;
use skelseg::labels::Tally;
use skelseg::project::{Doubt, Id, Labelling, Motion, Motions, Suggestion, Tag, Work};
use skelseg::protocol::{DeviceKind, Event, Request, TrainOptions};
use skelseg::synth::{Example, Random};
use suites::{Fold, Suite};

const CORRECTIONS: usize = 10;

#[derive(Clone, Default)]
struct Study {
    work: Work,
    motions: HashMap<Id, Vec<u8>>,
    /// Of the takes that start without labels.
    truth: BTreeMap<Id, Labelling>,
}

impl Study {
    fn open(suite: &Suite, fold: &Fold) -> Result<Self> {
        let mut study = Study::default();
        for (index, name) in fold.train.iter().chain(&fold.test).enumerate() {
            let Example { recording, segments, .. } =
                if index < fold.train.len() { suite.taught(name) } else { suite.truth(name) }?;
            let (project, mut bytes) = (&mut study.work.project, Vec::new());
            let motion = Motion {
                id: project.new_id(),
                ..Motion::write(&recording, None, |piece| bytes.extend(piece))
            };
            study.motions.insert(motion.id, bytes);
            let (taught, labels) = (project.classes.len(), project.labelling_for(&segments, motion.frames));
            let id = project.add_take(name.clone(), motion, None);
            if index < fold.train.len() {
                project.change_take(id, |take| take.labels = labels);
            } else {
                // An action that the fold never taught is background.
                project.classes.truncate(taught);
                study.truth.insert(id, labels.retagged(|tag| project.current(tag)));
            }
        }
        Ok(study)
    }

    /// As pressing Train does.
    fn train(&mut self, engine: &Engine) -> Result<()> {
        let (work, mut events) = (&mut self.work, Vec::new());
        let (examples, from) = (work.project.lessons().examples(&mut self.motions)?, work.model_file());
        let request = Request::Train {
            examples,
            options: TrainOptions::default(),
            from: from.map(|from| from.weights),
        };
        block_on(engine.run(request, &mut |event| events.push(event)))?;
        let Some(Event::Model(model)) = events.pop() else { bail!("training gave no model") };
        let learned =
            work.project.origin_of_model(work.model.as_ref()).knowing(&model.classes, &mut work.project);
        for motion in work
            .project
            .takes
            .iter()
            .filter(|take| self.truth.contains_key(&take.id))
            .map(|take| &take.motion)
        {
            let recording = Arc::new(self.motions.recording(motion, 0..motion.frames)?);
            block_on(
                engine.run(Request::Segment { weights: model.weights.clone(), recording }, &mut |event| {
                    events.push(event)
                }),
            )?;
            let Some(Event::Segmented(found)) = events.pop() else { bail!("segmenting gave nothing") };
            work.found.insert(motion.id, learned.suggestions(&found, 0));
        }
        (work.model, work.weights) = (Some(learned), model.weights);
        Ok(())
    }

    /// Gives the frames their true labels, and labels whole any action that they touch.
    fn correct(&mut self, Doubt { take, frames, .. }: &Doubt) {
        let truth = &self.truth[take];
        self.work.project.change_take(*take, |take| {
            for part in truth.within(frames.clone()) {
                let whole = truth.at(part.start).filter(|whole| whole.is_action()).unwrap_or(part);
                take.labels.paint(whole.frames(), whole.tag);
            }
        });
    }

    /// Accuracy and F1@50 of what the report would hold, and the seconds that the user labelled.
    fn measure(&self) -> [f64; 3] {
        let project = &self.work.project;
        let takes = || project.takes.iter().filter_map(|take| Some((take, self.truth.get(&take.id)?)));
        let tally: Tally = takes()
            .map(|(take, truth)| {
                Tally::of(&project.segments(&self.work.combined(take)), &project.segments(truth))
            })
            .sum();
        let scores = tally.scores().expect("the suites are labelled");
        let seconds =
            takes().map(|(take, _)| take.labels.labelled_frames() as f64 * take.motion.period).sum();
        [scores.accuracy, scores.f1[2], seconds]
    }

    /// Leaves to review only what has true labels to be corrected with.
    fn hide_unjudged(&mut self) {
        for take in &self.work.project.takes {
            if let Some((truth, found)) =
                self.truth.get(&take.id).zip(self.work.found.get_mut(&take.motion.id))
            {
                let is_judged = |found: &&Suggestion| {
                    truth.within(found.stretch.frames()).any(|part| part.tag != Tag::Unlabelled)
                };
                *found = found.iter().filter(is_judged).copied().collect();
            }
        }
    }
}

fn main() -> Result<()> {
    let engine = block_on(Engine::start(DeviceKind::Cpu))?;
    println!(
        "Accuracy / F1@50 / seconds labelled: at first; Review next, then trained again; at random, then trained again"
    );
    let mut rows = Vec::new();
    for (name, suite) in &suites::wanted()? {
        for (fold, seed) in suite.folds.iter().zip(0..) {
            let mut first = Study::open(suite, fold)?;
            first.train(&engine)?;
            first.hide_unjudged();
            let (mut row, mut random) = (vec![first.measure()], Random::seed_from_u64(seed));
            for is_ranked in [true, false] {
                let (mut study, mut passed) = (first.clone(), Vec::new());
                for _ in 0..CORRECTIONS {
                    let next = match is_ranked {
                        true => study.work.most_doubtful(&passed),
                        false => {
                            study.work.doubts().filter(|doubt| !passed.contains(doubt)).choose(&mut random)
                        }
                    };
                    next.iter().for_each(|doubt| study.correct(doubt));
                    passed.extend(next);
                }
                row.push(study.measure());
                study.train(&engine)?;
                row.push(study.measure());
            }
            print_mean(&format!("{name} {seed}"), std::slice::from_ref(&row));
            rows.push(row);
        }
        print_mean(name, &rows[rows.len() - suite.folds.len()..]);
    }
    print_mean("all", &rows);
    for (when, arm) in [("Corrected", 1), ("Trained again", 2)] {
        let [accuracy, f1] = [0, 1].map(|score| {
            let count = |order| {
                rows.iter().filter(|row| row[arm][score].total_cmp(&row[arm + 2][score]) == order).count()
            };
            format!("{} to {}", count(Ordering::Greater), count(Ordering::Less))
        });
        println!("{when}, Review next wins folds by {accuracy} in accuracy, and {f1} in F1@50");
    }
    Ok(())
}

fn print_mean(name: &str, rows: &[Vec<[f64; 3]>]) {
    let mean =
        |arm: usize, score: usize| rows.iter().map(|row| row[arm][score]).sum::<f64>() / rows.len() as f64;
    let cells = [0, 1, 2, 3, 4]
        .map(|arm| format!("{:8.1} /{:5.1} /{:5.1}", mean(arm, 0), mean(arm, 1), mean(arm, 2).abs()));
    println!("{name:16}{}", cells.concat());
}
