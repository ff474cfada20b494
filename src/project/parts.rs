//! The named parts in which work is saved, alike in the browser's storage and in a project file.
//! `docs/project.md` is the reference.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Check, Class, Id, Labelling, Learned, Motion, Project, Suggestion, Take, Work};
use crate::formats::limits;
use crate::skeleton::Joint;

const FORMAT_VERSION: u32 = 1;

pub const INDEX: &str = "project.json";
pub const WEIGHTS: &str = "model.safetensors";

fn take_name(take: Id) -> String {
    format!("recordings/{take}.json")
}

pub fn motion_name(motion: Id) -> String {
    format!("motion/{motion}.bin")
}

fn found_name(motion: Id) -> String {
    format!("suggestions/{motion}.json")
}

#[derive(Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("this project is in format {0}, and this skelseg reads up to {FORMAT_VERSION}: update skelseg")]
    Newer(u32),
    #[error("this is not a skelseg project, or a damaged one ({0})")]
    Damaged(String),
}

impl ProjectError {
    pub fn damaged(part: &str, cause: impl std::fmt::Display) -> Self {
        Self::Damaged(format!("{part}: {cause}"))
    }
}

type Result<T> = std::result::Result<T, ProjectError>;

#[derive(Deserialize)]
struct Version {
    format_version: u32,
}

#[derive(Serialize, Deserialize)]
struct Index {
    format_version: u32,
    last_id: Id,
    classes: Vec<Class>,
    recordings: Vec<Id>,
    model: Option<Learned>,
    check: Option<Check>,
    is_demo: bool,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    Index(String),
    Take(Arc<Take>),
    Found(Arc<[Suggestion]>),
    Weights(Arc<Vec<u8>>),
    /// Its bytes are in a [`super::Motions`] store.
    Motion(Motion),
}

impl Part {
    /// Whether nothing changed, judged without reading much.
    pub fn is(&self, other: &Part) -> bool {
        match (self, other) {
            (Part::Take(a), Part::Take(b)) => Arc::ptr_eq(a, b),
            (Part::Found(a), Part::Found(b)) => Arc::ptr_eq(a, b),
            (Part::Weights(a), Part::Weights(b)) => Arc::ptr_eq(a, b),
            _ => self == other,
        }
    }

    /// None for a motion.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        match self {
            Part::Index(json) => Some(json.clone().into_bytes()),
            Part::Take(take) => Some(json(take).into_bytes()),
            Part::Found(found) => Some(json(found).into_bytes()),
            Part::Weights(file) => Some(file.to_vec()),
            Part::Motion(_) => None,
        }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a project is plain data")
}

fn parse<T: DeserializeOwned>(name: &str, bytes: Option<&[u8]>) -> Result<T> {
    let bytes = bytes.ok_or_else(|| ProjectError::damaged(name, "it is missing"))?;
    serde_json::from_slice(bytes).map_err(|error| ProjectError::damaged(name, error))
}

fn ensure(holds: bool, name: &str) -> Result<()> {
    holds.then_some(()).ok_or_else(|| ProjectError::damaged(name, "it does not fit the rest"))
}

impl Work {
    pub fn parts(&self) -> Vec<(String, Part)> {
        let Project { classes, takes, last_id } = &self.project;
        let index = Index {
            format_version: FORMAT_VERSION,
            last_id: *last_id,
            classes: classes.clone(),
            recordings: takes.iter().map(|take| take.id).collect(),
            model: self.model.clone(),
            check: self.check.clone(),
            is_demo: self.is_demo,
        };
        let mut parts = vec![(INDEX.to_owned(), Part::Index(json(&index)))];
        parts.extend(self.model.is_some().then(|| (WEIGHTS.to_owned(), Part::Weights(self.weights.clone()))));
        for take in takes {
            parts.push((take_name(take.id), Part::Take(take.clone())));
            parts.push((motion_name(take.motion.id), Part::Motion(take.motion.clone())));
            // A failure is not saved, so that it is tried again.
            let found = self.found.get(&take.motion.id).filter(|found| !found.is_empty());
            parts.extend(found.map(|found| (found_name(take.motion.id), Part::Found(found.clone()))));
        }
        parts
    }

    /// From all parts but the motion files. `part` gives the bytes under a name, if there are any.
    pub async fn from_parts(mut part: impl AsyncFnMut(&str) -> Result<Option<Vec<u8>>>) -> Result<Self> {
        let bytes = part(INDEX).await?;
        let Version { format_version } = parse(INDEX, bytes.as_deref())?;
        if format_version > FORMAT_VERSION {
            return Err(ProjectError::Newer(format_version));
        }
        let Index { last_id, classes, recordings, model, check, is_demo, .. } =
            parse(INDEX, bytes.as_deref())?;
        let mut ids = BTreeSet::new();
        let mut is_fresh = |id: Id| (1..=last_id).contains(&id) && ids.insert(id);
        ensure(last_id < Id::MAX / 2 && classes.iter().all(|class| is_fresh(class.id)), INDEX)?;
        let project = Project { classes, takes: Vec::new(), last_id };
        let mut work = Work { project, model, check, is_demo, ..Work::default() };
        if work.model.is_some() {
            work.weights = Arc::new(
                part(WEIGHTS).await?.ok_or_else(|| ProjectError::damaged(WEIGHTS, "it is missing"))?,
            );
        }
        for id in recordings {
            let name = take_name(id);
            let take: Take = parse(&name, part(&name).await?.as_deref())?;
            ensure(
                take.id == id && is_fresh(id) && is_fresh(take.motion.id) && take.fits(&work.project),
                &name,
            )?;
            let name = found_name(take.motion.id);
            if let Some(bytes) = part(&name).await? {
                let found: Vec<Suggestion> = parse(&name, Some(&bytes))?;
                ensure(are_in_order(&found, take.motion.frames), &name)?;
                work.found.insert(take.motion.id, found.into());
            }
            work.project.takes.push(Arc::new(take));
        }
        Ok(work)
    }
}

impl Take {
    fn fits(&self, project: &Project) -> bool {
        let Motion { joints, frames, period, body_size, .. } = &self.motion;
        (1..=Joint::ALL.len()).contains(&joints.len())
            && *frames > 0
            && limits::FRAMES.check(*frames).is_ok()
            && limits::POSITIONS.check(frames * joints.len()).is_ok()
            && *period > 0.0
            && *body_size > 0.0
            && self.labels == Labelling::of(self.labels.stretches().iter().copied(), *frames)
            && self.classes().all(|id| project.classes.iter().any(|class| class.id == id))
    }
}

fn are_in_order(found: &[Suggestion], frames: usize) -> bool {
    let follows = |end: usize, Suggestion { stretch, confidence }: &Suggestion| {
        (end <= stretch.start && stretch.start < stretch.end && confidence.is_finite()).then_some(stretch.end)
    };
    found.iter().try_fold(0, follows).is_some_and(|end| end <= frames)
}
