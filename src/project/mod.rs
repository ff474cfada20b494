//! A user's work: recordings, classes, labels and a model's suggestions, with every edit and its undoing.
//!
//! Nothing here holds joint positions. They stay in a [`Motions`] store, and are read a range at a time.

mod advice;
pub mod archive;
mod assessment;
mod classes;
mod editing;
mod history;
mod labelling;
mod lessons;
mod motion;
pub mod parts;
mod results;
mod review;
mod trace;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::formats::names::unique_names;
use crate::formats::{Options, Report};
pub use advice::advice;
pub use assessment::{Assessment, ClassScore};
pub use classes::{Class, Colour, NameError, PALETTE};
pub use history::History;
pub use labelling::{Labelling, Stretch, Tag};
pub use lessons::{Fold, Lesson, Lessons};
pub use motion::{Motion, Motions, Outline};
pub use results::{Check, Exposure, Learned, Renamed, Work};
pub use review::{Doubt, Suggestion};
pub use trace::Trace;

/// Names a class, a take or a motion for good. Never 0.
pub type Id = u32;

/// All that undo brings back. A copy shares its takes, and so costs little.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub classes: Vec<Class>,
    pub takes: Vec<Arc<Take>>,
    last_id: Id,
}

/// One recording in a project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Take {
    pub id: Id,
    pub path: String,
    pub motion: Motion,
    /// None for generated motion.
    pub report: Option<Report>,
    /// What its file was read with.
    #[serde(default)]
    pub corrections: Options,
    pub labels: Labelling,
    /// Its actions from first to last, where the user gave those without their times.
    pub order: Vec<Id>,
    /// Whether its labels are for training. If not, they only score the model.
    pub teaches: bool,
    /// Whether any label began as a suggestion. Such labels would flatter the model, and never score it.
    pub is_assisted: bool,
    pub video: Option<Video>,
}

/// A film of a take. Only its name is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Video {
    pub name: String,
    /// How many seconds into the film the recording starts.
    pub offset: f64,
}

impl Take {
    /// The class of each action in its labels, then in its order.
    pub fn classes(&self) -> impl Iterator<Item = Id> {
        self.labels.actions().filter_map(|action| action.tag.class()).chain(self.order.iter().copied())
    }

    /// Whether there is anything to learn from it.
    pub fn is_labelled(&self) -> bool {
        self.labels.labelled_frames() > 0 || !self.order.is_empty()
    }
}

impl Project {
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    pub fn add_take(&mut self, path: String, motion: Motion, report: Option<Report>) -> Id {
        let (id, labels) = (self.new_id(), Labelling::blank(motion.frames));
        self.takes.push(Arc::new(Take {
            id,
            path,
            motion,
            report,
            corrections: Options::default(),
            labels,
            order: Vec::new(),
            teaches: true,
            is_assisted: false,
            video: None,
        }));
        id
    }

    pub fn take(&self, id: Id) -> Option<&Arc<Take>> {
        self.takes.iter().find(|take| take.id == id)
    }

    pub fn change_take(&mut self, id: Id, change: impl FnOnce(&mut Take)) {
        if let Some(take) = self.takes.iter_mut().find(|take| take.id == id) {
            change(Arc::make_mut(take));
        }
    }

    /// The NAME of each take.
    pub fn names(&self) -> Vec<String> {
        unique_names(&self.takes.iter().map(|take| take.path.as_str()).collect::<Vec<_>>())
    }

    /// The takes that training learns from.
    pub fn teachers(&self) -> impl Iterator<Item = &Arc<Take>> {
        self.takes.iter().filter(|take| take.teaches && take.is_labelled())
    }
}
