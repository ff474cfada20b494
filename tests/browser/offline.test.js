import assert from "node:assert/strict";
import { statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { releaseIn, startHost, writeNextRelease } from "./host.js";
import { demoFiles, openPage, readRows, SOFTWARE_WEBGPU, scratchFolder, until } from "./site.js";
import { exportedLabels } from "./studio.js";

const running = (site) => site.page.evaluate(() => document.baseURI.split("/").at(-2));

/** The page with a labelled recording, from a host whose files a browser may keep for a day. */
async function atWork(t, options) {
  const [folder, host] = [scratchFolder(t), await startHost(t)];
  host.cacheControl = "max-age=86400";
  const [{ recording, labels }] = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=3", host, ...options });
  await site.choose([recording, labels]);
  await site.enabled("Train");
  await site.saved();
  const assertWorkIn = async (tab) =>
    assert.deepEqual(await exportedLabels(tab, join(folder, "out")), readRows(labels));
  return { ...site, assertWorkIn };
}

/** Leaves only what the page itself has kept. */
async function goOffline({ host }, page) {
  host.goOffline();
  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
}

async function assertTrains(site) {
  await site.train();
  assert.match(await site.status("Activity").innerText(), /^1 recording segmented/);
}

/** The size of the base model as each worker gets it, and whether the worker is of the next release. */
function askWorkers({ page }) {
  const ask = async () => [(await (await fetch("./base.safetensors")).blob()).size, !!self.isNext];
  return Promise.all(page.workers().map((worker) => worker.evaluate(ask)));
}

async function assertWorkers(site, areNext) {
  const answers = await askWorkers(site);
  const { size } = statSync("models/base.safetensors");
  assert.ok(answers.length > 0);
  for (const answer of answers) assert.deepEqual(answer, [size, areNext]);
}

test("after one visit it trains offline: in that tab, after a crash, and after a reload", async (t) => {
  const site = await atWork(t);
  await site.kept();
  assert.ok(!site.host.asked.some((request) => request.includes("gpu_worker")));
  await goOffline(site, site.page);
  await assertWorkers(site, false);
  await site.crashWorkers();
  await assertTrains(site);

  await site.saved();
  site.errors.length = 0;
  await site.page.goto(`${site.host.address}index.html?steps=2`);
  await assertTrains(site);
  await site.assertWorkIn(site);
  site.assertClean();
});

test("the GPU engine is kept once it has been used, and until then the CPU stands in", async (t) => {
  const site = await atWork(t, { args: SOFTWARE_WEBGPU });
  await site.kept();
  await goOffline(site, site.page);
  const poseAsHardware = () =>
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false });
  await site.page.addInitScript(poseAsHardware);
  site.requests.length = 0;
  await site.page.reload();
  await assertTrains(site);
  assert.ok(site.requests.some((url) => url.includes("gpu_worker")));
  assert.match(await site.status("Device").innerText(), /CPU/);
  assert.deepEqual(await site.page.getByRole("alert").allInnerTexts(), []);

  site.host.refused = undefined;
  await site.saved();
  await site.page.goto(`${site.host.address}?device=gpu`);
  const isKept = async (name) => !!(await caches.match(name));
  for (const name of ["gpu_worker.js", "gpu_worker_bg.wasm"])
    await until(() => site.page.evaluate(isKept, name));
  await goOffline(site, site.page);
  const size = async (name) => (await (await fetch(name)).blob()).size;
  const engine = join("dist", releaseIn("dist"), "gpu_worker_bg.wasm");
  assert.equal(await site.page.evaluate(size, "gpu_worker_bg.wasm"), statSync(engine).size);
});

test("a new release takes over at the next visit, while an open tab goes on with its own", async (t) => {
  const old = await atWork(t);
  await old.kept();
  old.host.folder = scratchFolder(t);
  const release = writeNextRelease(old.host.folder);
  const next = await old.anotherTab();
  assert.equal(await running(next), release);
  await next.kept();

  await goOffline(old, old.page);
  await old.crashWorkers();
  await assertTrains(old);
  await assertWorkers(old, false);
  await old.saved();
  await old.page.close();

  await next.page.reload();
  assert.equal(await running(next), release);
  await next.enabled("Download weights");
  await old.assertWorkIn(next);
  await assertTrains(next);
  await assertWorkers(next, true);
  const isKept = async (path) => !!(await caches.match(path));
  await until(async () => !(await next.page.evaluate(isKept, `../${releaseIn("dist")}/page_bg.wasm`)));
  next.assertClean();
});

test("a release that is only partly uploaded does not replace the one that is kept", async (t) => {
  const site = await atWork(t);
  await site.kept();
  site.host.folder = scratchFolder(t);
  truncateSync(join(site.host.folder, writeNextRelease(site.host.folder), "base.safetensors"), 1000);
  const refusal = site.page.waitForEvent("console", (message) => message.text().includes("not kept"));
  await site.page.reload();
  await refusal;
  await goOffline(site, site.page);
  await site.page.reload();
  assert.equal(await running(site), releaseIn("dist"));
  await assertTrains(site);
});

test("with nothing kept, an old tab never gets a new release's engine, and a reload has its work", async (t) => {
  const prepare = (page) => page.addInitScript(() => delete Navigator.prototype.locks);
  const site = await atWork(t, { prepare });
  site.host.folder = scratchFolder(t);
  const release = writeNextRelease(site.host.folder);
  await (await site.page.context().newCDPSession(site.page)).send("Network.clearBrowserCache");
  await site.crashWorkers();
  await site.button("Train").click();
  await site.page.getByRole("alert").getByText("or reload the page").waitFor();
  await site.page.reload();
  assert.equal(await running(site), release);
  await assertTrains(site);
  await site.assertWorkIn(site);
});
