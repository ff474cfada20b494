//! The page's end of a worker.

use std::cell::RefCell;

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, unbounded};
use futures::lock::Mutex;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ErrorEvent, MessageEvent};

use super::browser::{has_relaxed_simd, keep_offline, start_worker};
use crate::protocol::{DeviceKind, Reply, ToWorker, wire};

/// A reply, and the blobs that came with it.
pub type Parcel = (Reply, Vec<Blob>);

type Replies = Option<UnboundedReceiver<Parcel>>;

pub enum Failure {
    /// The job cannot be done, for this reason.
    Refused(String),
    /// The worker died on the way. A new one might succeed.
    Crashed,
}

/// Runs jobs one after another. It starts its worker when needed, and again after a crash.
pub struct Worker {
    pub device: DeviceKind,
    /// Held for the length of each job.
    replies: Mutex<Replies>,
    running: RefCell<Option<web_sys::Worker>>,
}

impl Worker {
    pub fn new(device: DeviceKind) -> Self {
        Self { device, replies: Mutex::new(None), running: RefCell::new(None) }
    }

    pub async fn start(&self) -> Result<(), String> {
        self.ensure_running(&mut *self.replies.lock().await).await
    }

    /// Returns the job's results. Progress, drafts and notices go to `on_the_way` as they come.
    pub async fn run(
        &self,
        message: &ToWorker,
        blobs: &[Blob],
        on_the_way: &mut dyn FnMut(Reply),
    ) -> Result<Vec<Parcel>, Failure> {
        let mut replies = self.replies.lock().await;
        self.ensure_running(&mut replies).await.map_err(Failure::Refused)?;
        self.post(message, blobs);
        self.answer(&mut replies, on_the_way).await
    }

    pub fn stop_training(&self) {
        self.post(&ToWorker::Stop, &[]);
    }

    async fn ensure_running(&self, replies: &mut Replies) -> Result<(), String> {
        if replies.is_some() {
            return Ok(());
        }
        if self.device == DeviceKind::Gpu {
            return self.launch("gpu_worker", replies).await;
        }
        // A browser that has just gained relaxed SIMD may have only the other engine to work offline with.
        if has_relaxed_simd() && self.launch("relaxed_worker", replies).await.is_ok() {
            return Ok(());
        }
        self.launch("cpu_worker", replies).await
    }

    async fn launch(&self, name: &str, replies: &mut Replies) -> Result<(), String> {
        let worker = start_worker(name).map_err(|_| "this browser would not start the engine".to_owned())?;
        let (sender, receiver) = unbounded();
        let failures = sender.clone();
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event| {
            let parcel =
                wire::unpack(&event).unwrap_or_else(|error| (Reply::Crashed(error.to_string()), Vec::new()));
            sender.unbounded_send(parcel).ok();
        });
        let on_error = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
            event.prevent_default();
            let cause = event.dyn_ref().map_or("it could not be loaded".to_owned(), ErrorEvent::message);
            failures.unbounded_send((Reply::Crashed(cause), Vec::new())).ok();
        });
        worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
        self.running.replace(Some(worker));
        *replies = Some(receiver);
        self.answer(replies, &mut drop).await.map_err(|failure| {
            self.discard(replies);
            match failure {
                Failure::Refused(cause) => cause,
                Failure::Crashed => {
                    "the engine could not be loaded; check the connection and try again, or reload the page"
                        .into()
                }
            }
        })?;
        keep_offline(name, self.device == DeviceKind::Cpu);
        Ok(())
    }

    async fn answer(
        &self,
        replies: &mut Replies,
        on_the_way: &mut dyn FnMut(Reply),
    ) -> Result<Vec<Parcel>, Failure> {
        let mut results = Vec::new();
        while let Some(receiver) = replies {
            match receiver.next().await {
                Some((Reply::Finished(outcome), _)) => {
                    return outcome.map(|()| results).map_err(Failure::Refused);
                }
                Some((Reply::Crashed(cause), _)) => {
                    leptos::logging::error!("the engine stopped: {cause}");
                    self.discard(replies);
                }
                Some((reply @ (Reply::Progress(_) | Reply::Draft(_) | Reply::Notice(_)), _)) => {
                    on_the_way(reply)
                }
                Some(parcel) => results.push(parcel),
                None => self.discard(replies),
            }
        }
        Err(Failure::Crashed)
    }

    fn post(&self, message: &ToWorker, blobs: &[Blob]) {
        if let Some(worker) = &*self.running.borrow() {
            let (message, transfer) = wire::pack(message, blobs);
            worker
                .post_message_with_transfer(&message, &transfer)
                .expect_throw("a buffer can always be posted");
        }
    }

    fn discard(&self, replies: &mut Replies) {
        *replies = None;
        self.running.take().inspect(web_sys::Worker::terminate);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.discard(&mut None);
    }
}
