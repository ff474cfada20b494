//! The engine as a Web Worker.

mod blobs;
mod jobs;

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use futures::StreamExt;
use gloo_timers::future::TimeoutFuture;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageEvent};

use super::{Engine, EngineError, Host};
use crate::protocol::{DeviceKind, Event, Generated, Reply, Synthetic, ToWorker, wire};
use crate::synth::Example;
use blobs::BlobWriter;

struct Page {
    stop: Rc<Cell<bool>>,
}

impl Host for Page {
    const WANTS_DRAFTS: bool = true;

    fn emit(&mut self, event: Event) {
        match event {
            Event::Demo(all) => {
                all.into_iter().for_each(|(name, example)| generated(name, example, Vec::new()))
            }
            Event::Synthesised(Synthetic { example, joins }) => generated(String::new(), example, joins),
            Event::Progress(progress) => post(&Reply::Progress(progress), &[]),
            Event::Notice(notice) => post(&Reply::Notice(notice), &[]),
            Event::Draft(model) => post(&Reply::Draft(model), &[]),
            Event::Model(model) => post(&Reply::Model(model), &[]),
            Event::Segmented(predictions) => post(&Reply::Segmented(predictions), &[]),
            Event::GpuRace { gpu_is_faster } => post(&Reply::GpuRace { gpu_is_faster }, &[]),
        }
    }

    async fn stop_requested(&mut self) -> bool {
        // Messages are delivered only while the event loop runs.
        TimeoutFuture::new(0).await;
        self.stop.get()
    }
}

fn generated(name: String, Example { recording, segments, .. }: Example, joins: Vec<Range<usize>>) {
    let (motion, blob) = BlobWriter::motion(&recording, None);
    post(&Reply::Generated(Generated { name, motion, segments, joins }), &[blob]);
}

/// Does the page's jobs, one at a time, for as long as the worker lives.
pub fn serve(device: DeviceKind) {
    std::panic::set_hook(Box::new(|panic| post(&Reply::Crashed(panic.to_string()), &[])));
    let (queue, mut waiting) = futures::channel::mpsc::unbounded();
    let stop = Rc::new(Cell::new(false));
    let mut page = Page { stop: stop.clone() };
    let receive = move |event: MessageEvent| match wire::unpack(&event) {
        Ok((ToWorker::Stop, _)) => stop.set(true),
        Ok((ToWorker::Run { job, motions }, blobs)) => {
            stop.set(false);
            queue.unbounded_send((job, motions, blobs)).ok();
        }
        Err(error) => post(&Reply::Crashed(error.to_string()), &[]),
    };
    scope()
        .set_onmessage(Some(Closure::<dyn Fn(MessageEvent)>::new(receive).into_js_value().unchecked_ref()));
    wasm_bindgen_futures::spawn_local(async move {
        let engine = match Engine::start(device).await {
            Ok(engine) => engine,
            Err(error) => return post(&Reply::Finished(Err(error.to_string())), &[]),
        };
        post(&Reply::Finished(Ok(())), &[]);
        while let Some((job, motions, blobs)) = waiting.next().await {
            let reply = match jobs::run(*job, motions, blobs, &engine, &mut page).await {
                Err(error)
                    if matches!(error.downcast_ref(), Some(EngineError::Gpu(_) | EngineError::Device(_))) =>
                {
                    Reply::Crashed(error.to_string())
                }
                outcome => Reply::Finished(outcome.map_err(|error| error.to_string())),
            };
            post(&reply, &[]);
        }
    });
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &Reply, blobs: &[Blob]) {
    let (message, transfer) = wire::pack(reply, blobs);
    scope().post_message_with_transfer(&message, &transfer).expect_throw("a buffer can always be posted");
}
