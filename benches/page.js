// How long does each part of the job take in the page, does the page keep answering, and does its memory grow?
//
// After scripts/build: node benches/page.js [STUDY...]. docs/performance.md has the method and the results.

import { join } from "node:path";
import { openPage } from "../tests/browser/site.js";
import { eachStudy, withScratch } from "./studies.js";

const RETRAININGS = 20;

/** Runs in the page. The browser reports each task over 50 ms as long. */
function observe() {
  globalThis.seen = { tasks: [], gaps: [] };
  const note = (list) => globalThis.seen.tasks.push(...list.getEntries().map(({ duration }) => duration));
  new PerformanceObserver(note).observe({ type: "longtask", buffered: true });
  const tick = (before) =>
    requestAnimationFrame((now) => {
      if (before) globalThis.seen.gaps.push(now - before);
      tick(now);
    });
  tick();
}

async function scrubAndZoom({ page }) {
  const { x, y, width } = await page.locator(".lane.motion").boundingBox();
  for (const turn of [120, -120]) {
    await page.mouse.move(x + width / 2, y + 30);
    for (let notch = 0; notch < 25; notch++) await page.mouse.wheel(0, turn);
    await page.mouse.down();
    for (const to of [1, width - 1]) await page.mouse.move(x + to, y + 30, { steps: 40 });
    await page.mouse.up();
  }
}

/** Of all the page's workers, in megabytes. WebAssembly never gives memory back, so this is also the peak. */
async function memory(page) {
  const ofWorker = (worker) => worker.evaluate(async () => (await wasm_bindgen()).memory.buffer.byteLength);
  const sizes = await Promise.all(page.workers().map(ofWorker));
  return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1e6);
}

async function measure({ t, folder, scratch }) {
  const site = await openPage(t, { onDisk: true, prepare: (page) => page.addInitScript(observe) });
  const { page } = site;
  const rows = {};
  const take = () => page.evaluate(() => ({ tasks: seen.tasks.splice(0), gaps: seen.gaps.splice(0) }));
  const phase = async (doing, work) => {
    const start = performance.now();
    await work();
    const seconds = (performance.now() - start) / 1000;
    await page.waitForTimeout(100);
    const { tasks, gaps } = await take();
    rows[doing] = {
      seconds: Number(seconds.toFixed(1)),
      "tasks over 50 ms": tasks.join(" ") || "none",
      "95% of frames within (ms)": Math.round(gaps.sort((a, b) => a - b)[Math.floor(0.95 * gaps.length)]),
      "workers (MB)": await memory(page),
    };
  };
  // Searching by role takes the test driver itself long enough to count as a task.
  const ready = () => page.locator("button:enabled:text-is('Train')").waitFor();
  const saved = () => page.locator("header p:text('Saved in this browser')").waitFor();
  const press = (text) => page.locator(`button:text-is('${text}')`).click();
  const download = (text) => Promise.all([page.waitForEvent("download"), press(text)]);

  await page.locator(".downloads p:text('CPU')").waitFor();
  await take();
  await phase("add and save", () => site.drop([folder]).then(ready).then(saved));
  await phase("scrub and zoom", () => scrubAndZoom(site));
  await page.keyboard.press("PageDown");
  await phase("first draft", () =>
    press("Train").then(() => page.locator(".lane-names b:text('Draft')").waitFor()),
  );
  await phase("scrub and zoom while training", () => scrubAndZoom(site));
  await phase("train, segment and save", () => ready().then(saved));
  await phase("scrub and zoom over suggestions", () => scrubAndZoom(site));
  await phase("review, accept and undo", async () => {
    for (const key of ["n", "a", "n", "Shift+A", "f", "Control+z", "Control+Shift+z", "Space"]) {
      await page.keyboard.press(key);
    }
    await saved();
  });
  await phase("overview and report", async () => {
    await press("Overview");
    await page.mouse.move(200, 300);
    for (let notch = 0; notch < 30; notch++) await page.mouse.wheel(0, 400);
    await press("Report");
  });
  await phase("download segments", () => download("Download segments"));
  await phase("download weights", () => download("Download weights"));
  const project = join(scratch, "study.skelseg");
  await phase("save the project file", async () => {
    await press("Project");
    const [file] = await download("Save the project file");
    await file.saveAs(project);
  });
  await phase("reload", () => page.reload().then(ready));
  site.assertClean();
  const other = await openPage(t, { onDisk: true });
  const start = performance.now();
  await other.drop([project]);
  await other.page.locator("button:enabled:text-is('Train')").waitFor();
  rows["open the project file"] = { seconds: Number(((performance.now() - start) / 1000).toFixed(1)) };
  return rows;
}

async function retrain(t) {
  const site = await openPage(t, { query: "?steps=100" });
  await site.button("Try the demo").click();
  const sizes = [];
  for (let round = 0; round < RETRAININGS; round++) {
    await site.enabled("Train");
    await site.train();
    sizes.push(await memory(site.page));
  }
  console.log("Workers' megabytes after each training:", sizes.join(" "));
}

await eachStudy(measure);
await withScratch(retrain);
