// Starts the engine that the worker is named after. Trunk's own loader would swallow a failed
// download, and leave the page waiting for ever.
importScripts(`./${self.name}.js`);
wasm_bindgen({ module_or_path: `./${self.name}_bg.wasm` }).catch((error) => reportError(error));

// Work on a lost device fails silently or never ends, so the loss is reported as a crash.
if ("GPUAdapter" in self) {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.lost.then(({ message }) => reportError(new Error(`the GPU device was lost: ${message}`)));
    return device;
  };
}
