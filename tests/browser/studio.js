// Works the timeline with the mouse and the keyboard, as a user does.

import assert from "node:assert/strict";
import axe from "axe-core";
import { demoFiles, openPage, readRows, scratchFolder } from "./site.js";

export const timeline = (page) => page.getByRole("slider", { name: "Timeline" });
export const playhead = async (page) => Number(await timeline(page).getAttribute("aria-valuenow"));

/** Waits until the playhead is past `seconds`. */
export const reach = (page, seconds) =>
  page.waitForFunction((at) => Number(document.querySelector("[role=slider]").ariaValueNow) > at, seconds);

/** The point at `seconds` in the lane "motion", "labels" or "suggested", while the whole recording is shown. */
export async function pointAt(page, lane, seconds) {
  const duration = Number(await timeline(page).getAttribute("aria-valuemax"));
  const { x, y, width, height } = await page.locator(`.lane.${lane}`).boundingBox();
  return [x + Math.min((width * seconds) / duration, width - 1), y + height / 2];
}

export async function click(page, lane, seconds) {
  await page.mouse.click(...(await pointAt(page, lane, seconds)));
}

/** `key` is held meanwhile. */
export async function drag(page, lane, from, to, key) {
  if (key) await page.keyboard.down(key);
  await page.mouse.move(...(await pointAt(page, lane, from)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, lane, to)), { steps: 3 });
  await page.mouse.up();
  if (key) await page.keyboard.up(key);
}

export async function addActions(page, names) {
  for (const name of names) {
    await page.getByLabel("New action").click();
    await page.keyboard.type(name);
    await page.keyboard.press("Enter");
  }
  await page.getByRole("heading", { name: "Actions" }).click();
}

/** The labels of the only labelled recording, as the Report tab exports them. */
export async function exportedLabels(site, folder) {
  await site.tab("Report");
  const rows = readRows(await site.download("Download labels", folder));
  await site.tab("Label");
  return rows;
}

/** Fails on anything that axe-core finds serious, in either theme. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.ok(passes.length > 5);
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`)),
      [],
    );
  }
}

/** The page with one unlabelled recording of 34 s, and the actions a and b. */
export async function openStudio(t) {
  const folder = scratchFolder(t);
  const files = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=60" });
  await site.choose([files[0].recording]);
  await site.enabled("Train");
  await addActions(site.page, ["a", "b"]);
  const rows = () => exportedLabels(site, folder);
  return {
    ...site,
    folder,
    files,
    rows,
    /** Each label and the second at which it ends. */
    outline: async () =>
      (await rows()).map((row) => `${row.label} ${Math.round(row.end_frame / 30)}`).join(", "),
    async press(...keys) {
      for (const key of keys) await site.page.keyboard.press(key);
    },
  };
}
