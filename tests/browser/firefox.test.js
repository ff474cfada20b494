// The main job in stock Firefox, which Playwright cannot drive and Puppeteer can, over WebDriver BiDi.

import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import puppeteer from "puppeteer-core";
import { listen, startHost, writeNextRelease } from "./host.js";
import {
  assertSameAsCommandLine,
  demoFiles,
  PATIENCE_MS,
  program,
  readRows,
  scratchFolder,
  until,
} from "./site.js";

async function openFirefox(t, address) {
  const downloads = scratchFolder(t);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: program("firefox-esr"),
    defaultViewport: { width: 1280, height: 720 },
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      // Offline, only what the page itself has kept may answer.
      "browser.cache.disk.enable": false,
      "browser.cache.memory.enable": false,
    },
  });
  t.after(() => browser.close());
  const [page, errors] = [await browser.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(address);
  const find = (path) => page.waitForSelector(`xpath/${path}`, { visible: true });
  const button = (name) => find(`//button[normalize-space()="${name}" and not(@disabled)]`);
  const press = async (name) => (await button(name)).click();
  return {
    page,
    errors,
    button,
    press,
    shows: (text) => find(`//*[contains(text(), "${text}")]`),
    async download(name, file) {
      const path = join(downloads, file);
      await press(name);
      await until(() => existsSync(path) && statSync(path).size > 0 && !existsSync(`${path}.part`));
      return path;
    },
  };
}

test("Firefox: files are labelled, learned from offline, reviewed, reported, and kept by a new release", async (t) => {
  const [folder, host] = [scratchFolder(t), await startHost(t)];
  const [first, second, third] = demoFiles(folder);
  const { page, errors, button, press, shows, download } = await openFirefox(t, `${host.address}?steps=150`);
  const input = await page.waitForSelector('xpath///label[contains(., "Add recordings")]//input');
  await input.uploadFile(first.recording, first.labels, second.recording, second.labels, third.recording);
  await button("Train");
  await shows("Saved in this browser");
  await until(() => page.evaluate(() => !!navigator.serviceWorker.controller));

  host.goOffline();
  await page.reload();
  await press("Train");
  await shows("3 recordings segmented");
  const weights = await download("Download weights", "skelseg-model.safetensors");
  const segments = await download("Download segments", "segments.csv");
  assertSameAsCommandLine(segments, weights, [third.recording], folder);
  const found = readRows(segments).filter((row) => row.recording === third.name);
  const truth = readRows(third.labels).filter((row) => row.label !== "background");
  const isFound = ({ start_frame, label }) =>
    found.some((row) => row.label === label && Math.abs(row.start_frame - start_frame) < 15);
  assert.ok(truth.filter(isFound).length > truth.length / 2);

  await page.keyboard.press("PageDown");
  await page.keyboard.press("PageDown");
  const lane = await (await page.waitForSelector(".lane.labels")).boundingBox();
  await page.mouse.move(lane.x + 0.3 * lane.width, lane.y + lane.height / 2);
  await page.mouse.down();
  await page.mouse.move(lane.x + 0.4 * lane.width, lane.y + lane.height / 2, { steps: 3 });
  await page.mouse.up();
  await shows("Out of date");
  await page.keyboard.press("n");
  await shows("Suggested, confidence");
  await page.keyboard.press("a");
  await press("Report");
  const report = readRows(await download("Table as CSV", "report.csv"));
  assert.ok(report.some((row) => row.recording === third.name && row.labelled_by_user > 0));
  assert.equal(readFileSync(await download("PNG", "timeline.png")).toString("latin1", 1, 4), "PNG");
  assert.deepEqual(errors, []);

  // Firefox runs no test code in a worker, so the next release's workers try to reach another origin.
  const heard = [];
  const other = await listen(t, (request, response) => response.end(`${heard.push(request.url)}`));
  const reach = `fetch("${other}", { mode: "no-cors" }).catch(() => "blocked").then((end) => fetch("ended?" + end));`;
  Object.assign(host, { folder: scratchFolder(t), refused: undefined });
  writeNextRelease(host.folder, reach);
  await shows("Saved in this browser");
  await page.reload();
  await button("Download weights");
  await until(() => host.asked.some((request) => request.includes("ended?")));
  assert.ok(host.asked.some((request) => request.endsWith("ended?blocked")));
  assert.deepEqual(heard, []);
});
