//! Keeps the browser's storage equal to the work, by writing the parts that changed.

use std::collections::HashMap;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use super::{Activity, Media, State};
use crate::project::parts::{INDEX, Part, ProjectError, motion_name};
use crate::project::{Id, Work};
use crate::ui::browser::breathe;
use crate::ui::storage::{self, Fault};

#[derive(Clone, PartialEq, Default)]
pub enum Saving {
    #[default]
    Opening,
    Saved,
    Writing,
    /// The next change tries again.
    Failed(&'static str),
    /// What is stored cannot be opened, for this reason, and is left as it is.
    Refused(String),
    /// Another tab has the project.
    Elsewhere,
}

#[derive(Default)]
pub struct Store {
    pub saving: RwSignal<Saving>,
    /// What storage holds. None if the next write replaces all of it.
    pub(super) stored: StoredValue<Option<HashMap<String, Part>>>,
    pub has_unsaved_changes: RwSignal<bool>,
    /// Held while writing or erasing.
    pub(super) turn: futures::lock::Mutex<()>,
}

const FULL: &str = "This browser's storage is full";
const UNAVAILABLE: &str = "This browser's storage is unavailable";

impl From<Fault> for Saving {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Full => Saving::Failed(FULL),
            Fault::Unavailable | Fault::Emptied => Saving::Failed(UNAVAILABLE),
            Fault::Newer => Saving::Refused("it was saved by a newer skelseg".into()),
            Fault::Overtaken => Saving::Elsewhere,
        }
    }
}

impl State {
    pub(super) fn keep_saving(&'static self) {
        self.claim_storage(false);
        Effect::watch(|| self.work.track(), |_, _, _| self.save_soon(), false);
    }

    /// Opens the stored project once this tab has the lock. `steal` takes that from another.
    pub fn claim_storage(&'static self, steal: bool) {
        self.store.saving.set(Saving::Opening);
        let on_change = move |state: String| match state.as_str() {
            "held" => spawn_local(self.restore()),
            _ => self.give_way(),
        };
        storage::claim(steal, &Closure::<dyn Fn(String)>::new(on_change).into_js_value());
    }

    fn give_way(&self) {
        *self.epoch.write_value() += 1;
        self.cursor.playback.is_playing.set(false);
        self.dialog.set(None);
        self.store.saving.set(Saving::Elsewhere);
    }

    async fn restore(&'static self) {
        self.store.saving.set(Saving::Opening);
        let found = read_stored().await;
        if self.store.saving.get_untracked() != Saving::Opening {
            return;
        }
        match found {
            Ok(found) => {
                let (work, media) = found.unwrap_or_default();
                let parts = work.parts().into_iter().collect();
                self.replace_work(work, media);
                self.store.stored.set_value(Some(parts));
                self.store.saving.set(Saving::Saved);
            }
            Err(saving) => self.store.saving.set(saving),
        }
    }

    /// Waits for the stored project, which new files must join and not replace.
    pub(super) async fn opened(&self) {
        while matches!(self.store.saving.get_untracked(), Saving::Opening | Saving::Elsewhere) {
            let (done, wait) = futures::channel::oneshot::channel();
            set_timeout(move || _ = done.send(()), std::time::Duration::from_millis(30));
            wait.await.ok();
        }
    }

    pub fn leaving_loses_work(&self) -> bool {
        let is_training = self.training.activity.get_untracked() == Activity::Training;
        let is_unsaved = self.store.has_unsaved_changes.get_untracked()
            || self.store.saving.get_untracked() == Saving::Writing;
        !self.work.read_untracked().is_demo && self.has_work() && (is_unsaved || is_training)
    }

    fn save_soon(&'static self) {
        let Store { saving, has_unsaved_changes, turn, .. } = &self.store;
        has_unsaved_changes.set(true);
        if saving.get_untracked() == Saving::Saved {
            saving.set(Saving::Writing);
        }
        spawn_local(async move {
            // Whoever has the turn also writes what changes meanwhile.
            let Some(_turn) = turn.try_lock() else { return };
            while has_unsaved_changes.get_untracked()
                && matches!(saving.get_untracked(), Saving::Writing | Saving::Failed(_))
            {
                has_unsaved_changes.set(false);
                let outcome = self.write_changes().await;
                has_unsaved_changes.update(|has| *has |= outcome.is_err());
                match outcome {
                    _ if matches!(saving.get_untracked(), Saving::Elsewhere | Saving::Opening) => {}
                    Ok(()) => saving.set(if has_unsaved_changes.get_untracked() {
                        Saving::Writing
                    } else {
                        Saving::Saved
                    }),
                    Err(Fault::Emptied) => self.store.stored.set_value(None),
                    Err(Fault::Overtaken) => self.give_way(),
                    Err(fault) => return saving.set(fault.into()),
                }
            }
        });
    }

    async fn write_changes(&self) -> Result<(), Fault> {
        // What the user just did is drawn first.
        breathe().await;
        let (epoch, parts) = (self.epoch.get_value(), self.work.read_untracked().parts());
        let (is_whole, mut gone) =
            self.store.stored.with_value(|stored| (stored.is_none(), stored.clone().unwrap_or_default()));
        let (changes, media) = (Array::new(), self.media.get_value());
        for (name, part) in
            parts.iter().filter(|(name, part)| gone.remove(name).is_none_or(|old| !old.is(part)))
        {
            breathe().await;
            let value: JsValue = match part {
                Part::Motion(motion) => media[&motion.id].blob.clone().into(),
                _ => Uint8Array::from(part.bytes().unwrap_or_default().as_slice()).into(),
            };
            changes.push(&Array::of2(&name.into(), &value));
        }
        gone.keys().for_each(|name| _ = changes.push(&Array::of1(&name.into())));
        if changes.length() > 0 {
            storage::write(&changes, is_whole).await?;
        }
        if is_whole && self.has_work() {
            storage::persist();
        }
        if epoch == self.epoch.get_value() {
            self.store.stored.set_value(Some(parts.into_iter().collect()));
        }
        Ok(())
    }
}

/// None if nothing is stored.
async fn read_stored() -> Result<Option<(Work, HashMap<Id, Media>)>, Saving> {
    storage::begin().await.map_err(Fault::from)?;
    if storage::read(INDEX).await.map_err(Fault::from)?.is_undefined() {
        return Ok(None);
    }
    let refused = |error: ProjectError| Saving::Refused(error.to_string());
    let value = async |name: &str| {
        storage::read(name).await.map_err(|_| ProjectError::damaged(name, "it cannot be read"))
    };
    let part = async |name: &str| Ok(value(name).await?.dyn_ref().map(Uint8Array::to_vec));
    let (work, mut media) = (Work::from_parts(part).await.map_err(refused)?, HashMap::new());
    for motion in work.project.takes.iter().map(|take| &take.motion) {
        let name = motion_name(motion.id);
        let missing = || refused(ProjectError::damaged(&name, "it is missing or cut short"));
        let blob = value(&name).await.map_err(refused)?.dyn_into().map_err(|_| missing())?;
        media.insert(motion.id, Media::load(motion, blob).await.map_err(|_| missing())?);
    }
    Ok(Some((work, media)))
}
