//! The page's workers. Files and drafts have their own, so that they never wait behind training.

use std::collections::HashMap;
use std::rc::Rc;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, Shared};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Blob;

use super::{Local, State};
use crate::project::Id;
use crate::protocol::{DeviceKind, Job, Reply, ToWorker};
use crate::ui::device::gpu_worker;
use crate::ui::worker::{Failure, Parcel, Worker};

/// Reading one takes about as much memory again.
const LARGE_FILE_BYTES: f64 = 200e6;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Reader,
    Trainer,
    /// One of those that share a long queue of recordings with the trainer.
    Extra(usize),
}

pub struct Engines {
    pub forced_device: RwSignal<Option<DeviceKind>>,
    /// None while it is being chosen.
    pub device: RwSignal<Option<DeviceKind>>,
    reader: Local<Rc<Worker>>,
    trainer: Local<Shared<LocalBoxFuture<'static, Rc<Worker>>>>,
    extras: Local<HashMap<usize, Rc<Worker>>>,
}

fn cpu_worker() -> Rc<Worker> {
    Rc::new(Worker::new(DeviceKind::Cpu))
}

impl Default for Engines {
    fn default() -> Self {
        Self {
            forced_device: RwSignal::default(),
            device: RwSignal::default(),
            reader: StoredValue::new_local(cpu_worker()),
            trainer: StoredValue::new_local(async { cpu_worker() }.boxed_local().shared()),
            extras: StoredValue::new_local(HashMap::new()),
        }
    }
}

impl State {
    /// The trainer waits for the choice of device.
    pub(super) async fn worker(&self, role: Role) -> Rc<Worker> {
        match role {
            Role::Reader => self.engines.reader.get_value(),
            Role::Trainer => self.engines.trainer.get_value().await,
            Role::Extra(number) => {
                self.engines.extras.write_value().entry(number).or_insert_with(cpu_worker).clone()
            }
        }
    }

    /// Gives their memory back.
    pub(super) fn dismiss_extra_workers(&self) {
        self.engines.extras.write_value().clear();
    }

    /// None leaves the choice to the page.
    pub fn choose_device(&'static self, forced: Option<DeviceKind>) {
        let Engines { forced_device, device, trainer, .. } = self.engines;
        forced_device.set(forced);
        device.set(None);
        let choice = async move {
            let gpu = gpu_worker(forced).await.unwrap_or_else(|cause| {
                self.complain(format!("Using the CPU instead of the GPU: {cause}."));
                None
            });
            gpu.map_or_else(cpu_worker, Rc::new)
        };
        trainer.set_value(choice.boxed_local().shared());
        spawn_local(async move {
            let trainer = self.worker(Role::Trainer).await;
            if forced_device.get_untracked() == forced {
                device.set(Some(trainer.device));
            }
            // A failure here shows with the first job.
            self.worker(Role::Reader).await.start().await.ok();
            trainer.start().await.ok();
        });
    }

    /// A job that reads these motions.
    pub(super) async fn run(
        &'static self,
        role: Role,
        job: Job,
        motions: Vec<Id>,
        on_the_way: &mut dyn FnMut(Reply),
    ) -> Result<Vec<Parcel>, String> {
        let blobs: Option<Vec<Blob>> = motions.iter().map(|id| Some(self.media(*id)?.blob)).collect();
        let message = ToWorker::Run { job: Box::new(job), motions };
        self.send(role, &message, &blobs.ok_or("the project has been closed")?, on_the_way).await
    }

    /// A job for the reader, on the user's own files.
    pub(super) async fn run_on_files(&'static self, job: Job, files: &[Blob]) -> Result<Vec<Parcel>, String> {
        let message = ToWorker::Run { job: Box::new(job), motions: Vec::new() };
        let results = self.send(Role::Reader, &message, files, &mut drop).await;
        if files.iter().any(|file| file.size() > LARGE_FILE_BYTES) {
            spawn_local(self.renew_reader());
        }
        results
    }

    /// WebAssembly gives memory back only when its worker ends, which the old one does after its last job.
    async fn renew_reader(&self) {
        let fresh = cpu_worker();
        if fresh.start().await.is_ok() {
            self.engines.reader.set_value(fresh);
        }
    }

    /// After a crash, the job is begun again in a new worker, and on the CPU.
    async fn send(
        &'static self,
        role: Role,
        message: &ToWorker,
        blobs: &[Blob],
        on_the_way: &mut dyn FnMut(Reply),
    ) -> Result<Vec<Parcel>, String> {
        for is_first_try in [true, false] {
            let worker = self.worker(role).await;
            match worker.run(message, blobs, on_the_way).await {
                Ok(results) => return Ok(results),
                Err(Failure::Refused(cause)) => return Err(cause),
                Err(Failure::Crashed) if worker.device == DeviceKind::Gpu => {
                    self.complain("The GPU stopped working, so the work was restarted on the CPU. Your labels are safe.".into());
                    self.choose_device(Some(DeviceKind::Cpu));
                }
                Err(Failure::Crashed) if is_first_try => {
                    self.complain("The engine crashed, and was restarted. Your labels are safe.".into());
                }
                Err(Failure::Crashed) => {}
            }
        }
        Err("the engine crashed twice, perhaps for lack of memory".into())
    }
}
