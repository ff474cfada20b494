// Starts the engine that the worker is named after. Trunk's own loader would swallow a failed
// download, and leave the page waiting for ever.

// A worker made from a blob has no folder of its own, and one that began before the service worker bypasses it.
const fetchOnline = self.fetch;
self.fetch = async (path, options) => {
  const address = new URL(String(path), RELEASE_FOLDER);
  const kept = await (async () => caches.match(address, { ignoreVary: true }))().catch(() => undefined);
  return kept ?? fetchOnline(address, options);
};

importScripts(`${RELEASE_FOLDER}${self.name}.js`);
wasm_bindgen({ module_or_path: `${self.name}_bg.wasm` }).catch((error) => reportError(error));

// Work on a lost device fails silently or never ends, so the loss is reported as a crash.
if ("GPUAdapter" in self) {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.lost.then(({ message }) => reportError(new Error(`the GPU device was lost: ${message}`)));
    return device;
  };
}
