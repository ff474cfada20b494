//! Everything that the page knows, and the jobs that change it.

mod autosave;
mod corrections;
mod cursor;
mod editing;
mod engines;
mod exports;
mod import;
mod label_files;
mod media;
mod messages;
mod models;
mod placing;
mod projects;
mod report_options;
mod reviewing;
mod suggesting;
mod training;

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;

use super::browser::query;
use crate::project::{Class, History, Id, Project, Suggestion, Take, Work};
use crate::protocol::TrainOptions;
pub use autosave::Saving;
pub use corrections::{Origin, Refused};
pub use cursor::{Cursor, Picked, Playback, SPEEDS, Selection, Span};
pub use label_files::{Question, Waiting};
pub use media::Media;
pub use messages::Message;
pub use report_options::ReportOptions;
pub use training::Activity;

/// The one [`State`] lives as long as the page.
pub type App = &'static State;

type Local<T> = StoredValue<T, LocalStorage>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Label,
    Overview,
    Report,
    Files,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialog {
    Shortcuts,
    Class(Id),
    Order,
    Advanced,
    Synthetic,
    NewProject,
    OpenProject,
    Erase,
}

pub struct State {
    pub work: RwSignal<Work>,
    pub history: RwSignal<History>,
    /// Counts the projects of this visit, so that a job's results never land in the next.
    epoch: StoredValue<u32>,
    /// By motion id. That of removed takes stays, for undo.
    media: Local<HashMap<Id, Media>>,
    /// By take id.
    pub videos: RwSignal<HashMap<Id, gloo_file::ObjectUrl>, LocalStorage>,
    pub classes: Memo<Vec<Class>>,
    /// Each take's id and NAME.
    pub names: Memo<Vec<(Id, String)>>,
    pub is_outdated: Memo<bool>,
    chosen_take: RwSignal<Option<Id>>,
    /// The one that is open.
    pub take: Memo<Option<Arc<Take>>>,
    /// For the open take: the latest draft, or else the model's.
    pub suggestions: Memo<Arc<[Suggestion]>>,
    pub cursor: Cursor,
    pub tab: RwSignal<Tab>,
    pub dialog: RwSignal<Option<Dialog>>,
    /// Fires when the theme or the window's size changes.
    pub look: Trigger,
    pub messages: RwSignal<Vec<Message>>,
    /// How many are being written.
    pub downloads: RwSignal<usize>,
    pub report: ReportOptions,
    pub files: import::Files,
    pub training: training::Training,
    pub engines: engines::Engines,
    pub store: autosave::Store,
}

impl State {
    pub fn start() -> App {
        let (work, chosen_take) = (RwSignal::new(Work::default()), RwSignal::new(None));
        let steps = query("steps").and_then(|steps| steps.parse().ok()).filter(|steps| *steps > 0);
        let training = training::Training::new(TrainOptions { steps, ..TrainOptions::default() });
        let take = Memo::new(move |_| {
            let project = &work.read().project;
            chosen_take.get().and_then(|id| project.take(id)).or(project.takes.first()).cloned()
        });
        let draft = training.draft;
        let suggestions = Memo::new(move |_| match (take.get(), draft.get()) {
            (Some(take), Some((motion, draft))) if motion == take.motion.id => {
                work.read().project.up_to_date(&draft).into()
            }
            (Some(take), _) => work.read().suggestions(&take).into(),
            (None, _) => Arc::default(),
        });
        // Names are slow to work out, and change only with the list of takes.
        let ids = Memo::new(move |_| {
            work.read().project.takes.iter().map(|take| (take.id, take.path.clone())).collect::<Vec<_>>()
        });
        let names = Memo::new(move |_| {
            ids.get().into_iter().map(|(id, _)| id).zip(work.read_untracked().project.names()).collect()
        });
        let app: App = Box::leak(Box::new(Self {
            work,
            history: RwSignal::default(),
            epoch: StoredValue::default(),
            media: StoredValue::new_local(HashMap::new()),
            videos: RwSignal::new_local(HashMap::new()),
            classes: Memo::new(move |_| work.read().project.classes.clone()),
            names,
            is_outdated: Memo::new(move |_| work.read().is_outdated()),
            chosen_take,
            take,
            suggestions,
            cursor: Cursor::default(),
            tab: RwSignal::new(Tab::Label),
            dialog: RwSignal::default(),
            look: Trigger::new(),
            messages: RwSignal::default(),
            downloads: RwSignal::default(),
            report: ReportOptions::default(),
            files: import::Files::default(),
            training,
            engines: engines::Engines::default(),
            store: autosave::Store::default(),
        }));
        app.choose_device(query("device").and_then(|name| name.parse().ok()));
        app.follow_open_take();
        app.follow_suggestions();
        app.keep_drafting();
        app.keep_saving();
        app
    }

    pub fn is_busy(&self) -> bool {
        self.is_loading() || self.training.activity.get() != Activity::Idle
    }

    pub fn is_loading(&self) -> bool {
        self.files.loading.get() > 0 || self.store.saving.get() == Saving::Opening
    }

    pub fn name(&self, take: Id) -> String {
        self.names.read().iter().find(|(id, _)| *id == take).map(|(_, name)| name.clone()).unwrap_or_default()
    }

    /// Changes the project as one step, which undo calls `what`.
    pub fn edit(&self, what: &'static str, change: impl FnOnce(&mut Project)) {
        self.try_edit(what, change);
    }

    /// False if nothing changed, and so there is no step.
    fn try_edit(&self, what: &'static str, change: impl FnOnce(&mut Project)) -> bool {
        let before = self.work.read_untracked().project.clone();
        change(&mut self.work.write().project);
        self.history.write().record(what, before, &self.work.read_untracked().project)
    }

    /// Changes the open take as one step.
    pub fn edit_take(&self, what: &'static str, change: impl FnOnce(&mut Take)) {
        if let Some(id) = self.take.get_untracked().map(|take| take.id) {
            self.edit(what, |project| project.change_take(id, change));
        }
    }

    /// `step` is undo or redo. The take that it changes is opened, so that the user sees it happen.
    pub fn travel(&'static self, step: fn(&mut History, &mut Project)) {
        let before = self.work.read_untracked().project.takes.clone();
        step(&mut self.history.write(), &mut self.work.write().project);
        let after = self.work.read_untracked().project.takes.clone();
        let changed: Vec<_> =
            after.iter().filter(|take| !before.iter().any(|old| Arc::ptr_eq(old, take))).collect();
        if let [take] = changed[..] {
            self.open_take(take.id);
        }
        self.cursor.selection.set(None);
        self.segment_the_rest();
    }
}
