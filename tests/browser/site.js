// Opens the built site in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { startHost } from "./host.js";

export const PATIENCE_MS = Number(process.env.SKELSEG_PATIENCE_MS ?? 600_000);
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
export const SOFTWARE_WEBGPU = JSON.parse(readFileSync("tests/webdriver.json"))["goog:chromeOptions"].args;

export const program = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

/**
 * Closed when `t` ends. With `onDisk`, the browser keeps its storage in a profile, as a user's does, and not in
 * memory. That may name the profile's folder.
 */
export async function openBrowser(t, { args = QUIET, onDisk = false } = {}) {
  const [launch, viewport] = [
    { executablePath: program("chromium"), args },
    { width: 1280, height: 720 },
  ];
  const context = onDisk
    ? await chromium.launchPersistentContext(onDisk === true ? "" : onDisk, { ...launch, viewport })
    : await (await chromium.launch(launch)).newContext({ viewport });
  context.setDefaultTimeout(PATIENCE_MS);
  t.after(() => context.browser().close());
  return context;
}

/** The page, with every error in its console and every address it asks for. */
export async function openPage(t, { query = "", prepare, host, ...browser } = {}) {
  const context = await openBrowser(t, browser);
  host ??= await startHost(t);
  return { ...(await openTab(context, host.address + query, prepare)), host };
}

async function openTab(context, address, prepare) {
  const [page, { origin }] = [await context.newPage(), new URL(address)];
  const [errors, requests] = [[], []];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  context.on("request", (request) => requests.push(request.url()));
  await prepare?.(page);
  await page.goto(address);
  await page.locator("h1").waitFor();

  const button = (name) => page.getByRole("button", { name, exact: true });
  const enabled = (name) => page.getByRole("button", { name, exact: true, disabled: false }).waitFor();
  return {
    page,
    errors,
    requests,
    button,
    enabled,
    origin,
    anotherTab: () => openTab(context, address),
    status: (name) => page.getByRole("status", { name }),
    saved: () => page.getByRole("status", { name: "Storage" }).getByText("Saved in this browser").waitFor(),
    /** Waits until the release that the page runs is the one that opens offline. */
    async kept() {
      const isKept = async () => {
        const page = await (await caches.match(new URL("..", document.baseURI)))?.text();
        return !!navigator.serviceWorker.controller && page?.includes(document.baseURI.split("/").at(-2));
      };
      await until(() => page.evaluate(isKept));
    },
    /** As running out of memory would. */
    crashWorkers() {
      const crash = () => setTimeout(() => reportError(new WebAssembly.RuntimeError("unreachable")));
      return Promise.all(page.workers().map((worker) => worker.evaluate(crash)));
    },
    tab: (name) => page.getByRole("tab", { name }).click(),
    recordings: () => page.getByRole("listbox", { name: "Recordings" }).getByRole("option"),
    async menu(name) {
      await button("Project").click();
      await button(name).click();
    },
    choose: (paths) => page.getByLabel("Add recordings").setInputFiles(paths),
    drop: (paths) => drop(page, paths),
    async train() {
      await button("Train").click();
      await enabled("Train");
    },
    async download(name, folder) {
      const press = typeof name === "string" ? () => button(name).click() : name;
      const [download] = await Promise.all([page.waitForEvent("download"), press()]);
      const path = join(folder, download.suggestedFilename());
      await download.saveAs(path);
      return path;
    },
    assertClean() {
      assert.deepEqual(errors, []);
      assert.deepEqual(
        requests.filter((url) => new URL(url).origin !== origin),
        [],
      );
    },
  };
}

/** Drops files on the page, as the operating system would. */
async function drop(page, paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 500, y: 300, data });
  }
}

export async function until(holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "skelseg-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export function skelseg(...args) {
  return execFileSync("target/release/skelseg", args, { encoding: "utf8", stdio: "pipe" });
}

/** The demo's recordings as files: `[{ recording, labels, name }]`. */
export function demoFiles(folder) {
  skelseg("demo", "--out", folder);
  return [1, 2, 3, 4, 5, 6].map((number) => ({
    name: `demo_${number}`,
    recording: join(folder, `demo_${number}.csv`),
    labels: join(folder, `demo_${number}.labels.csv`),
  }));
}

/** For files with no quoted cells. */
export function readRows(path) {
  const [header, ...rows] = readFileSync(path, "utf8").trim().split("\n");
  return rows.map((row) => Object.fromEntries(row.split(",").map((cell, i) => [header.split(",")[i], cell])));
}

/** The command line must find, from the same weights, the segments that the page downloaded. */
export function assertSameAsCommandLine(segments, weights, recordings, folder) {
  skelseg("segment", "--model", weights, "--out", folder, ...recordings);
  const shown = readRows(segments).filter((row) => row.source === "model");
  const outline = (row) => `${row.start_frame}-${row.end_frame} ${row.start_s}-${row.end_s} ${row.label}`;
  for (const name of recordings.map((path) => basename(path, ".csv"))) {
    const expected = readRows(join(folder, `${name}.segments.csv`));
    assert.deepEqual(shown.filter((row) => row.recording === name).map(outline), expected.map(outline));
  }
}

/** The folder of real recordings, or undefined once the test has been marked as skipped. */
export function realData(t) {
  const folder = process.env.SKELSEG_DATA ?? "../shared";
  if (existsSync(join(folder, "bench"))) return folder;
  t.skip("SKIPPED: no SKELSEG_DATA");
}
