//! Everything that the page knows, and the jobs that change it.

mod corrections;
mod engines;
mod entry;
mod import;
mod labelling;
mod training;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use leptos::prelude::*;

use super::browser::query;
use super::dropped::Dropped;
use crate::formats::{ClassList, Options};
use crate::labels::{actions, class_names};
use crate::protocol::{DeviceKind, Model, Progress, TrainOptions};
use crate::synth::Example;
pub use corrections::{Origin, Refused};
use engines::Engines;
pub use entry::Entry;
pub use labelling::{Given, Waiting};

/// A model, and the recordings that its scores flatter.
#[derive(Clone)]
pub struct KnownModel {
    pub model: Model,
    /// The weights file that it is, or that it was fine-tuned from. What that was trained on is unknown.
    pub file: Option<String>,
    pub trained_on: BTreeSet<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Idle,
    Training,
    Stopping,
    Segmenting,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Message {
    pub is_error: bool,
    pub text: String,
}

#[derive(Clone, Copy)]
pub struct App {
    pub entries: RwSignal<Vec<Arc<Entry>>>,
    pub selected: RwSignal<Option<Arc<Entry>>>,
    /// Labels whose recording has not come yet, or that need an answer first.
    pub waiting_labels: RwSignal<Vec<Waiting>>,
    /// Files with points that made no body, which the user may be able to name.
    pub refused: RwSignal<Vec<Refused>>,
    /// What the user has corrected for each shape of file.
    corrections: StoredValue<HashMap<String, Options>>,
    class_lists: StoredValue<Vec<ClassList>>,
    /// The files behind each [`Origin`], to be read again after a correction.
    sources: StoredValue<Vec<Vec<Dropped>>, LocalStorage>,
    pub is_demo: RwSignal<bool>,
    /// The model whose results are shown.
    pub model: RwSignal<Option<KnownModel>>,
    /// Whether it was trained here and has not been downloaded.
    pub model_is_unsaved: RwSignal<bool>,
    /// The last weights file dropped, and whether Train starts from it.
    pub dropped_model: RwSignal<Option<KnownModel>>,
    pub fine_tune: RwSignal<bool>,
    pub options: RwSignal<TrainOptions>,
    pub forced_device: RwSignal<Option<DeviceKind>>,
    /// None while it is being chosen.
    pub device: RwSignal<Option<DeviceKind>>,
    pub files_loading: RwSignal<usize>,
    pub activity: RwSignal<Activity>,
    pub progress: RwSignal<Vec<Progress>>,
    pub messages: RwSignal<Vec<Message>>,
    /// Every action in any labels or in the model, which fixes their colours.
    pub classes: Memo<Vec<String>>,
    engines: StoredValue<Engines, LocalStorage>,
}

impl App {
    pub fn start() -> Self {
        let (entries, model) = (RwSignal::new(Vec::<Arc<Entry>>::new()), RwSignal::new(None::<KnownModel>));
        let classes = Memo::new(move |_| {
            let labels: Vec<_> = entries.read().iter().filter_map(|entry| entry.labels.get()).collect();
            let model = model.read();
            let known = model.iter().flat_map(|known| &known.model.classes).map(String::as_str);
            class_names(known.chain(labels.iter().flat_map(|labels| actions(labels))))
        });
        let steps = query("steps").and_then(|steps| steps.parse().ok()).filter(|steps| *steps > 0);
        let app = Self {
            entries,
            model,
            classes,
            selected: RwSignal::default(),
            waiting_labels: RwSignal::default(),
            refused: RwSignal::default(),
            corrections: StoredValue::default(),
            class_lists: StoredValue::default(),
            sources: StoredValue::new_local(Vec::new()),
            is_demo: RwSignal::default(),
            model_is_unsaved: RwSignal::default(),
            dropped_model: RwSignal::default(),
            fine_tune: RwSignal::default(),
            options: RwSignal::new(TrainOptions { steps, ..TrainOptions::default() }),
            forced_device: RwSignal::default(),
            device: RwSignal::default(),
            files_loading: RwSignal::default(),
            activity: RwSignal::new(Activity::Idle),
            progress: RwSignal::default(),
            messages: RwSignal::default(),
            engines: StoredValue::new_local(Engines::default()),
        };
        app.choose_device(query("device").and_then(|name| name.parse().ok()));
        app
    }

    pub fn is_busy(self) -> bool {
        self.files_loading.get() > 0 || self.activity.get() != Activity::Idle
    }

    pub fn leaving_loses_work(self) -> bool {
        !self.is_demo.get() && (self.model_is_unsaved.get() || self.activity.get() == Activity::Training)
    }

    /// The recordings that Train would learn from.
    pub fn teachers(self) -> Vec<Arc<Entry>> {
        self.entries
            .read()
            .iter()
            .filter(|entry| entry.teaches.get() && entry.labels.read().is_some())
            .cloned()
            .collect()
    }

    pub fn examples(self) -> Vec<Example> {
        let example =
            |entry: &Arc<Entry>| Some(Example::new(entry.recording.clone(), entry.labels.get()?.to_vec()));
        self.teachers().iter().filter_map(example).collect()
    }

    pub fn complain(self, text: String) {
        self.say(Message { is_error: true, text });
    }

    pub fn note(self, text: String) {
        self.say(Message { is_error: false, text });
    }

    fn say(self, message: Message) {
        self.messages.update(|messages| {
            messages.retain(|said| *said != message);
            messages.push(message);
        });
    }
}
