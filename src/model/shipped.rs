//! Where the base model's file comes from.

#[cfg(not(all(target_arch = "wasm32", feature = "worker")))]
pub async fn base_model() -> Option<Vec<u8>> {
    Some(include_bytes!("../../models/base.safetensors").to_vec())
}

/// It lies beside the worker, so that the two engines share it and only training needs it.
#[cfg(all(target_arch = "wasm32", feature = "worker"))]
pub async fn base_model() -> Option<Vec<u8>> {
    use wasm_bindgen::JsCast;
    use wasm_bindgen_futures::JsFuture;

    let worker: web_sys::WorkerGlobalScope = js_sys::global().unchecked_into();
    let response = JsFuture::from(worker.fetch_with_str("./base.safetensors")).await.ok()?;
    let bytes =
        JsFuture::from(response.unchecked_into::<web_sys::Response>().array_buffer().ok()?).await.ok()?;
    Some(js_sys::Uint8Array::new(&bytes).to_vec())
}
