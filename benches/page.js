// Does the page keep answering with 500 recordings, and with one of ten hours?
//
// After scripts/build: node benches/page.js. docs/performance.md has the method and the results.

import { appendFileSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { demoFiles, openPage, scratchFolder } from "../tests/browser/site.js";

const LONG_FRAMES = 10 * 3600 * 30;
const MANY = 500;

function writeLong(folder, [demo]) {
  const [header, ...lines] = readFileSync(demo.recording, "utf8").trim().split("\n");
  const [path, poses] = [join(folder, "long.csv"), lines.map((line) => line.slice(line.indexOf(",")))];
  writeFileSync(path, `${header}\n`);
  for (let start = 0; start < LONG_FRAMES; start += poses.length) {
    const rows = poses
      .slice(0, LONG_FRAMES - start)
      .map((pose, row) => `${((start + row) / 30).toFixed(4)}${pose}\n`);
    appendFileSync(path, rows.join(""));
  }
  copyFileSync(demo.labels, join(folder, "long.labels.csv"));
}

function writeMany(folder, demos) {
  for (let number = 0; number < MANY; number++) {
    const { recording, labels } = demos[number % demos.length];
    copyFileSync(recording, join(folder, `take_${number}.csv`));
    if (number < 2) copyFileSync(labels, join(folder, `take_${number}.labels.csv`));
  }
}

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

async function measure(name, write) {
  const endings = [];
  const t = { after: (ending) => endings.unshift(ending) };
  const scratch = scratchFolder(t);
  const folder = join(scratch, "study");
  mkdirSync(folder);
  write(folder, demoFiles(scratch));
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
  await phase("save the project file", () => press("Project").then(() => download("Save the project file")));
  await phase("reload", () => page.reload().then(ready));
  console.log(name);
  console.table(rows);
  site.assertClean();
  for (const ending of endings) await ending();
}

await measure(`${MANY} recordings`, writeMany);
await measure("One recording of ten hours", writeLong);
