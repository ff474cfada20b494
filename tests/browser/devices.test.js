import assert from "node:assert/strict";
import test from "node:test";
import { demoFiles, openPage, readRows, SOFTWARE_WEBGPU, scratchFolder } from "./site.js";
import { exportedLabels } from "./studio.js";

const fetchedGpuEngine = (site) => site.requests.some((url) => url.includes("gpu_worker"));

const cpuEngines = (site) => [...new Set(site.requests.join().match(/(cpu|relaxed)_worker/g))];

const lackRelaxedSimd = (page) =>
  page.addInitScript(() => {
    const { validate } = WebAssembly;
    WebAssembly.validate = (bytes) => !bytes.join().includes("253,133,2") && validate(bytes);
  });

for (const [browser, prepare, engine] of [
  ["with", undefined, "relaxed_worker"],
  ["without", lackRelaxedSimd, "cpu_worker"],
]) {
  test(`a browser ${browser} relaxed SIMD fetches one CPU engine, and trains on it`, async (t) => {
    const [{ recording, labels }] = demoFiles(scratchFolder(t));
    const site = await openPage(t, { query: "?steps=20", prepare });
    await site.choose([recording, labels]);
    await site.train();
    await site.kept();
    assert.match(await site.status("Activity").innerText(), /^1 recording segmented/);
    assert.deepEqual(cpuEngines(site), [engine]);
    site.assertClean();
  });
}

test("a browser that gains relaxed SIMD while offline goes on with the engine that it has", async (t) => {
  const site = await openPage(t, { query: "?steps=20", prepare: lackRelaxedSimd });
  await site.kept();
  await site.page.close();
  site.host.goOffline();
  const updated = await site.anotherTab();
  await updated.button("Try the demo").click();
  await updated.enabled("Download weights");
  assert.deepEqual(cpuEngines(updated), ["relaxed_worker", "cpu_worker"]);
  assert.deepEqual(await updated.page.getByRole("alert").allInnerTexts(), []);
});

test("a software adapter is never chosen", async (t) => {
  const site = await openPage(t, { args: SOFTWARE_WEBGPU });
  await site.status("Device").getByText("CPU").waitFor();
  assert.ok(!fetchedGpuEngine(site));
});

test("a forced GPU trains and segments", async (t) => {
  const folder = scratchFolder(t);
  const [{ recording, labels }] = demoFiles(folder);
  const site = await openPage(t, { args: SOFTWARE_WEBGPU, query: "?device=gpu&steps=2" });
  await site.choose([recording, labels]);
  await site.train();
  assert.match(await site.status("Device").innerText(), /WebGPU/);
  assert.match(await site.status("Activity").innerText(), /^1 recording segmented/);
  assert.deepEqual(await site.page.getByRole("alert").allInnerTexts(), []);
  await site.download("Download weights", folder);
  site.assertClean();
});

test("a lost GPU is reported, and training goes on on the CPU with the labels intact", async (t) => {
  const folder = scratchFolder(t);
  const [{ recording, labels }] = demoFiles(folder);
  const site = await openPage(t, { args: SOFTWARE_WEBGPU, query: "?device=gpu&steps=20" });
  await site.choose([recording, labels]);
  await site.status("Device").getByText("WebGPU").waitFor();
  for (const worker of site.page.workers()) {
    await worker.evaluate(() => {
      const { createCommandEncoder } = GPUDevice.prototype;
      GPUDevice.prototype.createCommandEncoder = function (descriptor) {
        this.destroy();
        return createCommandEncoder.call(this, descriptor);
      };
    });
  }
  await site.train();
  assert.match(await site.page.getByRole("alert").innerText(), /GPU stopped working.*restarted on the CPU/);
  assert.match(await site.status("Device").innerText(), /CPU/);
  await site.enabled("Download weights");
  assert.deepEqual(await exportedLabels(site, `${folder}/out`), readRows(labels));
});

test("a GPU that loses the race to the CPU is not tried again", async (t) => {
  const poseAsHardware = () =>
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
  const prepare = (page) => page.addInitScript(poseAsHardware);
  const site = await openPage(t, { args: SOFTWARE_WEBGPU, prepare });
  await site.status("Device").getByText("CPU").waitFor();
  assert.ok(fetchedGpuEngine(site));

  site.requests.length = 0;
  await site.page.reload();
  await site.status("Device").getByText("CPU").waitFor();
  assert.ok(!fetchedGpuEngine(site));
  site.assertClean();
});

test("without WebGPU, a forced GPU says so and the CPU takes over", async (t) => {
  const prepare = (page) => page.addInitScript(() => delete Navigator.prototype.gpu);
  const site = await openPage(t, { query: "?device=gpu", prepare });
  assert.match(await site.page.getByRole("alert").innerText(), /CPU instead of the GPU.*no WebGPU/);
  await site.status("Device").getByText("CPU").waitFor();
});
