//! Small services of the browser.

use std::cell::Cell;
use std::ops::Range;

use js_sys::{Date, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, Element, HtmlAnchorElement, UrlSearchParams, Worker};

/// A long job lets the browser in after this much work.
const BREATH_MS: f64 = 8.0;

#[wasm_bindgen(module = "/www/browser.js")]
extern "C" {
    async fn pause();
    #[wasm_bindgen(js_name = hasRelaxedSimd)]
    pub fn has_relaxed_simd() -> bool;
    #[wasm_bindgen(catch)]
    pub async fn rasterise(svg: &Blob) -> Result<JsValue, JsValue>;
    pub fn reveal(element: &Element);
    #[wasm_bindgen(catch, js_name = startWorker)]
    pub fn start_worker(name: &str) -> Result<Worker, JsValue>;
}

#[wasm_bindgen(module = "/www/offline.js")]
extern "C" {
    #[wasm_bindgen(js_name = keepOffline)]
    pub fn keep_offline(engine: &str, is_enough: bool);
}

pub fn query(name: &str) -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn prefers(feature: &str) -> Option<web_sys::MediaQueryList> {
    window().match_media(&format!("(prefers-{feature})")).ok()?
}

pub fn prefers_stillness() -> bool {
    prefers("reduced-motion").is_some_and(|query| query.matches())
}

pub fn download(name: &str, file: Blob) {
    let url = gloo_file::ObjectUrl::from(gloo_file::Blob::from(file));
    let link: HtmlAnchorElement = document().create_element("a").expect("a is an element").unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser reads from the address after the click has returned.
    set_timeout(move || drop(url), std::time::Duration::from_secs(60));
}

/// None unless the blob has all of them.
pub async fn read(blob: &Blob, bytes: Range<usize>) -> Option<Vec<u8>> {
    let piece = blob.slice_with_f64_and_f64(bytes.start as f64, bytes.end as f64).ok()?;
    let buffer = JsFuture::from(piece.array_buffer()).await.ok()?;
    Some(Uint8Array::new(&buffer).to_vec()).filter(|found| found.len() == bytes.len())
}

/// For each turn of a long loop, so that the page keeps answering.
pub async fn breathe() {
    thread_local!(static LAST: Cell<f64> = const { Cell::new(0.0) });
    if Date::now() - LAST.get() > BREATH_MS {
        pause().await;
        LAST.set(Date::now());
    }
}
