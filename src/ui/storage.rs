//! The Rust side of `www/storage.js`.

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/www/storage.js")]
extern "C" {
    pub fn claim(steal: bool, on_change: &JsValue);
    #[wasm_bindgen(catch)]
    pub async fn begin() -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn read(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn write(changes: &Array, is_whole: bool) -> Result<(), JsValue>;
    pub fn persist();
    #[wasm_bindgen(catch)]
    pub async fn erase() -> Result<(), JsValue>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Full,
    /// The database is from a later release.
    Newer,
    /// Another tab has saved since this one read.
    Overtaken,
    /// The site's data was cleared while the page was open.
    Emptied,
    Unavailable,
}

impl From<JsValue> for Fault {
    fn from(error: JsValue) -> Self {
        match Reflect::get(&error, &"name".into()).ok().and_then(|name| name.as_string()).as_deref() {
            Some("QuotaExceededError") => Fault::Full,
            Some("VersionError") => Fault::Newer,
            Some("Overtaken") => Fault::Overtaken,
            Some("Emptied") => Fault::Emptied,
            _ => Fault::Unavailable,
        }
    }
}
