// Serves the built site, and opens it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"];
export const SOFTWARE_WEBGPU = JSON.parse(readFileSync("tests/webdriver.json"))["goog:chromeOptions"].args;

/**
 * The page, with every error in its console and every address it asks for. Closed when `t` ends.
 * With `onDisk`, the browser keeps its storage in a profile, as a user's does, and not in memory.
 */
export async function openPage(t, { query = "", args = QUIET, prepare, onDisk = false } = {}) {
  const server = createServer(sirv("dist", { dev: true }));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const [launch, viewport] = [
    { executablePath, args },
    { width: 1280, height: 720 },
  ];
  const context = onDisk
    ? await chromium.launchPersistentContext("", { ...launch, viewport })
    : await (await chromium.launch(launch)).newContext({ viewport });
  t.after(async () => {
    await context.browser().close();
    server.close();
  });
  return openTab(context, `${origin}/${query}`, prepare);
}

async function openTab(context, address, prepare) {
  const [page, { origin }] = [await context.newPage(), new URL(address)];
  page.setDefaultTimeout(Number(process.env.SKELSEG_PATIENCE_MS ?? 600_000));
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
        requests.filter((url) => !url.replace(/^blob:/, "").startsWith(origin)),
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
