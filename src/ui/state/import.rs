//! Adding files.

use std::collections::HashMap;

use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;

use super::label_files::Given;
use super::messages::Notes;
use super::placing::Filed;
use super::{Local, Media, Origin, Refused, State, Waiting};
use crate::formats::names::{is_project, passed_over};
use crate::formats::{ClassList, Content, Item, Options};
use crate::project::{Id, Project, Work};
use crate::protocol::{Job, Packed, Reply};
use crate::ui::browser::breathe;
use crate::ui::dropped::Dropped;

/// What the page knows of the files added in this visit. None of it is saved.
#[derive(Default)]
pub struct Files {
    pub loading: RwSignal<usize>,
    /// Labels whose recording has not come yet, or that need an answer first.
    pub waiting_labels: RwSignal<Vec<Waiting>>,
    /// Files with points that made no body, which the user may be able to name.
    pub refused: RwSignal<Vec<Refused>>,
    /// By motion id.
    pub origins: RwSignal<HashMap<Id, Origin>>,
    /// By take id.
    pub filed: RwSignal<HashMap<Id, Filed>>,
    /// Ends with the latest intake. Each builds on the one before, and a mutex would not keep their order.
    latest: Local<Option<oneshot::Receiver<()>>>,
    pub(super) class_lists: StoredValue<Vec<ClassList>>,
    /// The files behind each [`Origin`], to be read again after a correction.
    pub(super) sources: Local<Vec<Vec<Dropped>>>,
    /// A project file that was read, until the user says whether to open it.
    pub offered_project: Local<Option<(Work, HashMap<Id, Media>)>>,
}

impl Files {
    pub(super) fn forget(&self) {
        self.waiting_labels.write().clear();
        self.refused.write().clear();
        self.origins.write().clear();
        self.filed.write().clear();
        self.class_lists.write_value().clear();
    }
}

/// One drop, correction or answer, with all that follows from it. Undo takes it back as one step.
pub(super) struct Intake {
    what: &'static str,
    has_begun: bool,
    pub notes: Notes,
    /// Labels that are to be placed on the takes with these ids.
    pub labels: Vec<(Id, Given)>,
}

impl Intake {
    pub fn edit(&mut self, app: &State, change: impl FnOnce(&mut Project)) {
        match self.has_begun {
            true => change(&mut app.work.write().project),
            false => self.has_begun = app.try_edit(self.what, change),
        }
    }
}

/// Something that was read, and its motion file if it is a recording.
pub(super) type Arrival = (Item<Packed>, Option<Blob>);

fn is_weights((path, _): &Dropped) -> bool {
    path.to_lowercase().ends_with(".safetensors")
}

impl State {
    pub fn add_files(&'static self, files: impl Future<Output = Vec<Dropped>> + 'static) {
        self.take_in("adding files", async move |intake| {
            let mut files = files.await;
            if files.is_empty() {
                return self.note("There were no recordings or labels to add.".into());
            }
            let mut those =
                |is: fn(&Dropped) -> bool| files.extract_if(.., |file| is(file)).collect::<Vec<_>>();
            let (projects, weights) = (those(|(path, _)| is_project(path)), those(is_weights));
            let videos = those(|(_, file)| file.type_().starts_with("video/"));
            let report = |(path, _): &Dropped, outcome: Result<(), String>| {
                outcome.unwrap_or_else(|cause| self.complain(format!("{path}: {cause}")));
            };
            for file in &projects {
                report(file, self.add_project(file).await);
            }
            if let Some(first) = files.first() {
                report(first, self.add_data(&files, intake).await);
            }
            for file in &weights {
                report(file, self.add_weights(file).await);
            }
            match &videos[..] {
                [] => {}
                [(_, video)] if files.is_empty() && self.take.read().is_some() => {
                    self.add_video(video.clone())
                }
                _ => self.note(
                    "To play a video beside a recording, open that recording and add the video by itself."
                        .into(),
                ),
            }
        });
    }

    /// Keeps Train disabled until `job` is done and all that follows from new files is in place.
    pub(super) fn take_in(&'static self, what: &'static str, job: impl AsyncFnOnce(&mut Intake) + 'static) {
        *self.files.loading.write() += 1;
        let (turn, ended) = oneshot::channel();
        let before = self.files.latest.write_value().replace(ended);
        spawn_local(async move {
            if let Some(before) = before {
                before.await.ok();
            }
            self.opened().await;
            let mut intake = Intake { what, has_begun: false, notes: Notes::default(), labels: Vec::new() };
            job(&mut intake).await;
            self.place_labels(&mut intake).await;
            intake.notes.tell(self);
            self.segment_the_rest();
            *self.files.loading.write() -= 1;
            turn.send(()).ok();
        });
    }

    pub(super) async fn read_files(
        &'static self,
        files: &[Dropped],
        options: Options,
        only: Option<String>,
    ) -> Result<Vec<Arrival>, String> {
        let (paths, blobs): (Vec<String>, Vec<Blob>) =
            files.iter().map(|(path, file)| (path.clone(), file.clone().into())).unzip();
        let replies = self.run_on_files(Job::Import { paths, options, only }, &blobs).await?;
        let arrival = |(reply, mut blobs): (Reply, Vec<Blob>)| match reply {
            Reply::Imported(item) => Some((*item, blobs.pop())),
            _ => None,
        };
        Ok(replies.into_iter().filter_map(arrival).collect())
    }

    async fn add_data(&'static self, files: &[Dropped], intake: &mut Intake) -> Result<(), String> {
        let by_path: HashMap<&str, &Dropped> = files.iter().map(|file| (file.0.as_str(), file)).collect();
        let arrivals = self.read_files(files, Options::default(), None).await?;
        if arrivals.iter().any(|(item, _)| item.content.is_ok() || item.shape.is_some()) {
            self.leave_demo();
        }
        let (mut points, standing) = (Vec::new(), self.standing_corrections());
        for (item, blob) in arrivals {
            breathe().await;
            let Some(shape) = item.shape.clone() else {
                self.add_other(item, intake);
                continue;
            };
            let sources = item.sources.iter().filter_map(|path| Some((*by_path.get(path.as_str())?).clone()));
            self.files.sources.write_value().push(sources.collect());
            let options = standing.get(&shape.key).cloned().unwrap_or_default();
            let origin = Origin {
                id: self.files.sources.read_value().len() - 1,
                path: item.path.clone(),
                shape,
                for_all: options.clone(),
                options,
            };
            points.push(self.corrected(origin, (item, blob)).await?);
        }
        self.add_points(points, intake).await;
        Ok(())
    }

    fn add_other(&self, Item { path, content, .. }: Item<Packed>, intake: &mut Intake) {
        match content {
            Ok(Content::Labels(file)) => self.add_labels(&path, &file),
            Ok(Content::Classes(list)) => self.add_class_list(list, intake),
            Ok(Content::Recording(_)) => {}
            Err(refusal) if refusal.is_foreign && path.contains('/') => {
                intake.notes.add(&path, &[passed_over(&path).into()]);
            }
            Err(refusal) => self.complain(format!("{path}: {refusal}")),
        }
    }
}
