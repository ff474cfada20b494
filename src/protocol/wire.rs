//! Messages between the page and its workers travel as bytes, which browsers move without copying.

use std::error::Error;

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, MessageEvent};

/// The two arguments of `postMessage`: the message, and what to transfer. `blobs` go as handles, unread.
pub fn pack(message: &impl Serialize, blobs: &[Blob]) -> (JsValue, Array) {
    let bytes = postcard::to_vec(message).expect("messages are plain data");
    let buffer = Uint8Array::from(bytes.as_slice()).buffer();
    (Array::of2(&buffer, &blobs.iter().collect::<Array>()).into(), Array::of1(&buffer))
}

pub fn unpack<T: DeserializeOwned>(event: &MessageEvent) -> Result<(T, Vec<Blob>), Box<dyn Error>> {
    let message = Array::from(&event.data());
    let blobs = Array::from(&message.get(1)).iter().map(JsCast::unchecked_into).collect();
    Ok((postcard::from_bytes(&Uint8Array::new(&message.get(0)).to_vec())?, blobs))
}
