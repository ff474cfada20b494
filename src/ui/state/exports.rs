//! Downloads. A worker writes each, so that a large one does not hold up the page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::Blob;

use super::engines::Role;
use super::{Media, State};
use crate::project::{Id, Renamed};
use crate::protocol::{Generated, Job, Reply};
use crate::report::{Export, Scope};
use crate::synth::Order;
use crate::ui::browser::{download, rasterise};

type File = (String, Blob);

impl State {
    pub fn export(&'static self, export: Export) {
        self.hand_over(self.exported(export));
    }

    pub fn export_picture(&'static self, scope: Scope) {
        self.hand_over(async move {
            let (_, svg) = self.exported(Export::Figure(scope)).await?;
            let png = rasterise(&svg).await.map_err(|_| "the browser could not draw it")?;
            Ok(("timeline.png".into(), png.unchecked_into()))
        });
    }

    /// `job` is [`Job::ExportModel`] or [`Job::ExportOnnx`].
    pub fn export_model(&'static self, job: fn(Renamed) -> Job) {
        if let Some(model) = self.work.read_untracked().model_file() {
            self.hand_over(self.written(job(model), Vec::new()));
        }
    }

    pub fn export_synthetic(&'static self, order: Order, count: usize) {
        let lessons = self.work.read_untracked().project.labelled_lessons();
        let motions = lessons.motions().collect();
        self.hand_over(self.written(Job::ExportSynthetic { lessons, order, count }, motions));
    }

    /// One spliced sequence, to look at.
    pub async fn preview(&'static self, order: Order, seed: u64) -> Result<(Generated, Media), String> {
        let lessons = self.work.read_untracked().project.labelled_lessons();
        let motions = lessons.motions().collect();
        let mut replies =
            self.run(Role::Reader, Job::Preview { lessons, order, seed }, motions, &mut drop).await?;
        let Some((Reply::Generated(generated), mut blobs)) = replies.pop() else {
            return Err(NO_ANSWER.into());
        };
        let media = Media::load(&generated.motion, blobs.remove(0)).await?;
        Ok((generated, media))
    }

    async fn exported(&'static self, export: Export) -> Result<File, String> {
        let work = Box::new(self.work.get_untracked());
        let motions = work.project.takes.iter().map(|take| take.motion.id).collect();
        self.written(Job::Export { work, export }, motions).await
    }

    async fn written(&'static self, job: Job, motions: Vec<Id>) -> Result<File, String> {
        match self.run(Role::Reader, job, motions, &mut drop).await?.pop() {
            Some((Reply::File { name }, mut blobs)) => Ok((name, blobs.remove(0))),
            _ => Err(NO_ANSWER.into()),
        }
    }

    fn hand_over(&'static self, file: impl Future<Output = Result<File, String>> + 'static) {
        *self.downloads.write() += 1;
        spawn_local(async move {
            match file.await {
                Ok((name, file)) => download(&name, file),
                Err(cause) => self.complain(format!("Nothing was downloaded: {cause}.")),
            }
            *self.downloads.write() -= 1;
        });
    }
}

const NO_ANSWER: &str = "the engine gave no answer";
