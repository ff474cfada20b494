//! Chooses between WebGPU and the CPU, without fetching the large GPU engine where it cannot help.

use js_sys::Promise;
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::worker::Worker;
use crate::protocol::{DeviceKind, Job, Reply, ToWorker};

/// Followed by the adapter's name; holds "gpu" or "cpu". The number is the format's version.
const VERDICT_KEY: &str = "skelseg.faster-device.1:";

/// Ends the adapter's name. It goes up when either engine's speed changes much, so that they race again.
const RACE: u32 = 2;

// web-sys has these only behind an unstable flag.
#[wasm_bindgen]
extern "C" {
    type Gpu;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = gpu)]
    static GPU: Option<Gpu>;
    #[wasm_bindgen(method, js_name = requestAdapter)]
    fn request_adapter(this: &Gpu, options: &JsValue) -> Promise;

    type Adapter;
    #[wasm_bindgen(method, getter)]
    fn info(this: &Adapter) -> Option<AdapterInfo>;
    #[wasm_bindgen(method, getter)]
    fn features(this: &Adapter) -> Features;

    type Features;
    #[wasm_bindgen(method)]
    fn has(this: &Features, name: &str) -> bool;

    type AdapterInfo;
    #[wasm_bindgen(method, getter, js_name = isFallbackAdapter)]
    fn is_software(this: &AdapterInfo) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    fn vendor(this: &AdapterInfo) -> String;
    #[wasm_bindgen(method, getter)]
    fn architecture(this: &AdapterInfo) -> String;
}

/// A started GPU worker if that is wanted, or best; None for the CPU. The error says why a wanted GPU cannot be had.
pub async fn gpu_worker(forced: Option<DeviceKind>) -> Result<Option<Worker>, String> {
    match forced {
        Some(DeviceKind::Cpu) => Ok(None),
        Some(DeviceKind::Gpu) => {
            adapter().await.ok_or("this browser has no WebGPU that skelseg can use")?;
            started().await.map(Some)
        }
        None => Ok(gpu_if_faster().await),
    }
}

async fn gpu_if_faster() -> Option<Worker> {
    let info = adapter().await?.info().filter(|info| info.is_software() != Some(true))?;
    let key = format!("{VERDICT_KEY}{} {} {RACE}", info.vendor(), info.architecture());
    let storage = window().local_storage().ok().flatten();
    let verdict = storage.as_ref().and_then(|storage| storage.get_item(&key).ok()?);
    if verdict.as_deref() == Some("cpu") {
        return None;
    }
    let worker = started().await.ok()?;
    if verdict.is_some() {
        return Some(worker);
    }
    let race = ToWorker::Run { job: Box::new(Job::RaceGpu), motions: Vec::new() };
    let (Reply::GpuRace { gpu_is_faster }, _) = worker.run(&race, &[], &mut drop).await.ok()?.pop()? else {
        return None;
    };
    if let Some(storage) = storage {
        // Without storage, the race is simply run on every visit.
        storage.set_item(&key, if gpu_is_faster { "gpu" } else { "cpu" }).ok();
    }
    gpu_is_faster.then_some(worker)
}

async fn started() -> Result<Worker, String> {
    let worker = Worker::new(DeviceKind::Gpu);
    worker.start().await.map(|()| worker)
}

/// The adapter that Burn will ask for.
async fn adapter() -> Option<Adapter> {
    let options = js_sys::JSON::parse(r#"{"powerPreference": "high-performance"}"#).ok()?;
    let found = JsFuture::from(GPU.with(|gpu| Some(gpu.as_ref()?.request_adapter(&options)))?).await.ok()?;
    let adapter: Adapter = found.is_object().then(|| found.unchecked_into())?;
    // Burn panics on an adapter that cannot time its work.
    adapter.features().has("timestamp-query").then_some(adapter)
}
