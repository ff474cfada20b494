import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { readRows } from "./site.js";
import { assertAccessible, click, drag, openStudio, playhead, pointAt, reach, timeline } from "./studio.js";

test("segments are drawn, stretched, split, merged, relabelled and deleted, and all of it is undone", async (t) => {
  const site = await openStudio(t);
  const { page } = site;
  const states = [];
  const then = async (outline) => {
    states.push(await site.outline());
    assert.equal(states.at(-1), `${outline}, unlabelled 34`);
  };
  await drag(page, "labels", 2, 5, "Alt");
  await then("background 2, b 5");
  await site.press("1");
  await then("background 2, a 5");
  await drag(page, "labels", 8, 12, "Alt");
  await then("background 2, a 5, background 8, a 12");
  await drag(page, "labels", 8, 5.2);
  await then("background 2, a 5, a 12");
  await click(page, "labels", 9);
  await site.press("s");
  await then("background 2, a 5, a 9, a 12");
  await page.getByLabel("Action", { exact: true }).selectOption({ label: "b" });
  await then("background 2, a 5, a 9, b 12");
  await click(page, "labels", 3);
  await site.button("Merge").click();
  await then("background 2, a 9, b 12");
  await site.press("Delete");
  await then("background 9, b 12");
  await site.button("Edit b").click();
  await assertAccessible(page);
  await page.getByLabel("Name", { exact: true }).fill("<i>wave");
  await site.press("Enter");
  await then("background 9, <i>wave 12");
  await site.button("Edit <i>wave").click();
  await page.getByLabel("Merge into").selectOption({ label: "a" });
  await page.getByRole("dialog").getByRole("button", { name: "Merge" }).click();
  await then("background 9, a 12");

  const colour = () =>
    page
      .locator(".brush i")
      .first()
      .evaluate((key) => key.style.background);
  const before = await colour();
  await site.button("Edit a").click();
  await site.button("Wine").click();
  await site.press("Escape");
  assert.notEqual(await colour(), before);
  await site.button("Remove").click();
  await page.getByText("Label two recordings.").waitFor();
  await site.press("Control+z", "Control+z");
  assert.equal(await colour(), before);

  for (const state of states.toReversed().slice(1)) {
    await site.press("Control+z");
    assert.equal(await site.outline(), state);
  }
  for (const _ of states.slice(1)) await site.button("Redo").click();
  assert.equal(await site.outline(), states.at(-1));
  site.assertClean();
});

test("an edge is pulled to a pause in the motion, unless Alt is held", async (t) => {
  const site = await openStudio(t);
  const start = Number(readRows(site.files[0].labels).find((row) => row.label !== "background").start_frame);
  const startFrom = async (frame, key) => {
    await drag(site.page, "labels", frame / 30, 20, key);
    const drawn = (await site.rows()).find((row) => row.label === "b");
    await site.press("Control+z");
    return Number(drawn.start_frame);
  };
  const pause = await startFrom(start);
  assert.deepEqual([await startFrom(pause - 3), await startFrom(pause + 3)], [pause, pause]);
  assert.ok((await startFrom(pause - 3, "Alt")) < pause);
});

test("the keyboard alone labels while playing, marks a range, steps, loops and zooms", async (t) => {
  const site = await openStudio(t);
  const { page } = site;
  await site.press(".", "Space");
  assert.equal(await page.getByLabel("Speed").locator(":checked").innerText(), "2×");
  for (const [index, key] of ["1", "1", "0", "2"].entries()) {
    await reach(page, (await playhead(page)) + 0.3 + index / 10);
    await site.press(key);
  }
  await site.press("Space");
  const rows = await site.rows();
  assert.deepEqual(
    rows.map((row) => row.label),
    ["a", "a", "background", "b", "unlabelled"],
  );

  await site.press(
    "End",
    "ArrowLeft",
    "Shift+ArrowLeft",
    "i",
    "Shift+ArrowRight",
    "o",
    "1",
    "ArrowLeft",
    "o",
  );
  const frames = Number(rows.at(-1).end_frame);
  const last = (await site.rows()).findLast((row) => row.label === "a");
  assert.deepEqual([last.start_frame, last.end_frame].map(Number), [frames - 11, frames - 2]);

  await site.press("Escape", "Home", "ArrowDown", "l");
  const end = rows[0].end_frame / 30;
  for (let turn = 0; turn < 2; turn++) {
    await reach(page, end / 2);
    await page.waitForFunction(
      (at) => Number(document.querySelector("[role=slider]").ariaValueNow) < at,
      end / 2,
    );
  }
  await site.press("Space", "+", "+");
  await click(page, "motion", 34);
  assert.ok(Math.abs((await playhead(page)) - 34 / 4) < 0.3);
  await page.mouse.move(...(await pointAt(page, "motion", 0)));
  await page.mouse.wheel(0, 2000);
  await page.getByRole("button", { name: "Zoom out", disabled: true }).waitFor();

  const figure = page.getByRole("img", { name: "skeleton" });
  const picture = () => figure.evaluate((canvas) => canvas.toDataURL());
  const before = await picture();
  await figure.press("ArrowLeft");
  assert.notEqual(await picture(), before);
  await timeline(page).press("?");
  await page.getByRole("dialog", { name: "Shortcuts" }).getByText("Loop the selection").waitFor();
  await assertAccessible(page);
  site.assertClean();
});

test("a video plays in step with the skeleton, at its offset", async (t) => {
  const site = await openStudio(t);
  const { page } = site;
  const bytes = await page.evaluate(async () => {
    const canvas = document.createElement("canvas");
    const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm;codecs=vp8" });
    const recorded = new Promise((resolve) => recorder.addEventListener("dataavailable", resolve));
    recorder.start();
    for (let frame = 0; frame < 40; frame++) {
      canvas.getContext("2d").fillRect(7 * frame, 0, 3, 150);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    recorder.stop();
    return [...new Uint8Array(await (await recorded).data.arrayBuffer())];
  });
  writeFileSync(join(site.folder, "film.webm"), Buffer.from(bytes));
  await page.getByLabel("Add video").setInputFiles(join(site.folder, "film.webm"));
  await page.getByLabel("Offset (s)").fill("0.5");
  await click(page, "motion", 1);
  await timeline(page).focus();
  const isInStep = ([slack, after]) => {
    const [film, at] = [
      document.querySelector("video"),
      Number(document.querySelector("[role=slider]").ariaValueNow),
    ];
    return at > after && film.paused === slack < 0.1 && Math.abs(film.currentTime - at - 0.5) < slack;
  };
  await page.waitForFunction(isInStep, [0.01, 0.9]);
  await site.press("Space");
  await page.waitForFunction(isInStep, [0.15, 1.5]);
  await site.press("Space");
  await page.waitForFunction(isInStep, [0.01, 1.5]);

  await site.saved();
  await page.reload();
  await page.getByText("Add film.webm again").waitFor();
  await site.drop([join(site.folder, "film.webm")]);
  await page.waitForFunction(() => document.querySelector("video")?.currentTime === 0.5);
  site.assertClean();
});

test("the report's options hold while another tab is shown", async (t) => {
  const { page, tab } = await openStudio(t);
  await tab("Report");
  await page.getByLabel("Count suggestions").uncheck();
  await page.getByLabel("Format").selectOption({ label: "ELAN" });
  await page.getByLabel("How many").fill("7");
  await tab("Label");
  await tab("Report");
  assert.ok(!(await page.getByLabel("Count suggestions").isChecked()));
  assert.equal(await page.getByLabel("Format").locator(":checked").innerText(), "ELAN");
  assert.equal(await page.getByLabel("How many").inputValue(), "7");
});
