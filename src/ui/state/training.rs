//! Training a model, and checking how well the labels teach.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::State;
use super::engines::Role;
use crate::project::{Assessment, Check, Doubt, Fold, Id, Learned, Project, Renamed, Suggestion};
use crate::protocol::{Job, Model, Progress, Reply, TrainOptions, WeightsFile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Training,
    /// The first or second of a check's trainings, from 0.
    Checking(usize),
    Stopping,
    Segmenting,
}

pub(super) type Known = (Learned, WeightsFile);

pub struct Training {
    pub activity: RwSignal<Activity>,
    pub progress: RwSignal<Vec<Progress>>,
    pub options: RwSignal<TrainOptions>,
    /// Whether Train starts from the current model.
    pub continues: RwSignal<bool>,
    /// The model so far.
    pub(super) draft_model: RwSignal<Option<Known>>,
    /// Its suggestions for one motion.
    pub draft: RwSignal<Option<(Id, Arc<[Suggestion]>)>>,
    /// What Review next has already shown.
    pub(super) passed: StoredValue<Vec<Doubt>>,
    /// The model that a weights file replaced.
    pub(super) replaced: StoredValue<Option<Known>>,
}

impl Training {
    pub(super) fn new(options: TrainOptions) -> Self {
        Self {
            activity: RwSignal::new(Activity::Idle),
            progress: RwSignal::default(),
            options: RwSignal::new(options),
            continues: RwSignal::new(true),
            draft_model: RwSignal::default(),
            draft: RwSignal::default(),
            passed: StoredValue::default(),
            replaced: StoredValue::default(),
        }
    }

    pub(super) fn forget(&self) {
        self.progress.write().clear();
        self.draft_model.set(None);
        self.draft.set(None);
        self.passed.write_value().clear();
    }
}

impl State {
    pub fn can_train(&self) -> bool {
        !self.is_busy() && !self.names.read().is_empty()
    }

    pub fn train(&'static self) {
        let work = self.work.get_untracked();
        if work.project.teachers().next().is_none() {
            return self.complain(
                "There are no labels to learn from yet. Drag along the Labels lane to make some.".into(),
            );
        }
        let continues = self.training.continues.get_untracked();
        let origin = work.project.origin_of_model(work.model.as_ref().filter(|_| continues));
        self.occupy(Activity::Training, async move {
            // Classes are matched by the names that they had at the start, whatever the user does meanwhile.
            let known =
                |model: Model| (origin.knowing(&model.classes, &mut work.project.clone()), model.weights);
            let on_draft = |model| self.training.draft_model.set(Some(known(model)));
            let trained = self.learn(&work.project, work.model_file().filter(|_| continues), on_draft).await;
            self.training.draft_model.set(None);
            if let Some(model) = trained? {
                self.withdraw_previous_model();
                self.adopt(known(model));
            }
            Ok(())
        });
    }

    /// Trains twice, each time without half of the labels, and scores on that half.
    pub fn check(&'static self) {
        let (project, epoch) = (self.work.read_untracked().project.clone(), self.epoch.get_value());
        let Some(folds) = project.folds() else { return };
        self.occupy(Activity::Checking(0), async move {
            let mut assessment = Assessment::default();
            for (index, Fold { mut taught, hidden }) in folds.into_iter().enumerate() {
                self.training.activity.set(Activity::Checking(index));
                let Some(model) = self.learn(&taught, None, drop).await? else { return Ok(()) };
                let known = (Learned::default().knowing(&model.classes, &mut taught), model.weights);
                for (take, truth) in hidden {
                    let mut found = Vec::new();
                    for run in take.labelled_runs(&truth) {
                        found.extend(self.suggest(Role::Trainer, &known, &take, run).await?.iter());
                    }
                    assessment.add(take.id, &truth, &found, &known.0, &taught);
                    if self.training.activity.get_untracked() == Activity::Stopping
                        || epoch != self.epoch.get_value()
                    {
                        return Ok(());
                    }
                }
            }
            match assessment.score() {
                Some(_) => {
                    self.work.write().check = Some(Check { assessment, fingerprint: project.fingerprint() })
                }
                None => self.note(
                    "Nothing could be scored: label each action at least twice, best in two recordings."
                        .into(),
                ),
            }
            Ok(())
        });
    }

    fn occupy(&'static self, activity: Activity, job: impl Future<Output = Result<(), String>> + 'static) {
        self.training.activity.set(activity);
        self.training.progress.write().clear();
        spawn_local(async move {
            if let Err(cause) = job.await {
                self.complain(format!("Training failed: {cause}."));
            }
            // What is left of the progress tells of the project's model, which a check's is not.
            if activity != Activity::Training {
                self.training.progress.write().clear();
            }
            self.training.activity.set(Activity::Idle);
            self.segment_the_rest();
        });
    }

    /// None if the project was replaced meanwhile.
    async fn learn(
        &'static self,
        project: &Project,
        from: Option<Renamed>,
        on_draft: impl Fn(Model),
    ) -> Result<Option<Model>, String> {
        let (epoch, lessons, mut options) =
            (self.epoch.get_value(), project.lessons(), self.training.options.get_untracked());
        options.preset = options.preset.filter(|_| from.is_none());
        let stop = || spawn_local(async { self.worker(Role::Trainer).await.stop_training() });
        let mut on_the_way = |reply| match reply {
            _ if epoch != self.epoch.get_value() => stop(),
            Reply::Progress(progress) => {
                // A restart after a crash, or a check's second training, begins a new curve.
                self.training.progress.update(|all| {
                    all.truncate(all.partition_point(|earlier| earlier.step < progress.step));
                    all.push(progress);
                });
                if self.training.activity.get_untracked() == Activity::Stopping {
                    stop();
                }
            }
            Reply::Draft(model) => on_draft(model),
            Reply::Notice(notice) => self.note(notice),
            _ => {}
        };
        let motions = lessons.motions().collect();
        let mut replies =
            self.run(Role::Trainer, Job::Train { lessons, options, from }, motions, &mut on_the_way).await?;
        Ok(match replies.pop() {
            Some((Reply::Model(model), _)) if epoch == self.epoch.get_value() => Some(model),
            _ => None,
        })
    }

    /// The worker is told at its next report, by when it has surely begun.
    pub fn stop(&self) {
        self.training.activity.set(Activity::Stopping);
    }
}
