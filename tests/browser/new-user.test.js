import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import test from "node:test";
import { openPage, readRows, realData, scratchFolder, skelseg } from "./site.js";
import { addActions, assertAccessible, drag } from "./studio.js";

/** What a person who watched the recording would label: `[{ label, from, to }]`, in seconds. */
function actionsIn(recording) {
  const times = readRows(recording).map((row) => Number(row.time));
  const seconds = (frame) => times[Math.min(frame, times.length - 1)] - times[0];
  return readRows(recording.replace(/csv$/, "labels.csv"))
    .filter(({ label }) => label !== "background")
    .map((row) => ({ label: row.label, from: seconds(row.start_frame), to: seconds(row.end_frame) }));
}

test("a new user labels two of twenty recordings, trains, reviews, reloads and exports", async (t) => {
  const data = realData(t);
  if (!data) return;
  const source = join(data, "bench/utkinect");
  const recordings = readdirSync(source)
    .filter((name) => !name.includes("labels") && name.endsWith(".csv"))
    .map((name) => join(source, name));
  const [site, folder] = [await openPage(t, { query: "?steps=500", onDisk: true }), scratchFolder(t)];
  const { page } = site;
  await assertAccessible(page);
  await site.drop(recordings);
  await page.getByRole("heading", { name: "20 recordings" }).waitFor();
  await site.enabled("Train");

  const labelled = [recordings[0], recordings[2]];
  const names = actionsIn(labelled[0]).map(({ label }) => label);
  await addActions(page, names);
  for (const recording of labelled) {
    await site
      .recordings()
      .filter({ hasText: basename(recording, ".csv") })
      .click();
    for (const { label, from, to } of actionsIn(recording)) {
      await site.button(label).click();
      await drag(page, "labels", to, from);
    }
  }
  await assertAccessible(page);

  await site.recordings().nth(4).click();
  await site.button("Train").click();
  await site.status("State of the suggestions").getByText("Draft").waitFor();
  await site.enabled("Train");
  const first = readRows(await site.download("Download segments", folder));
  const actionsOf = (rows, source) =>
    rows.filter((row) => row.source === source && names.includes(row.label));
  for (const recording of labelled) {
    const drawn = actionsOf(first, "user").filter((row) => row.recording === basename(recording, ".csv"));
    // Edges snap, by up to seven pixels.
    assert.equal(drawn.length, names.length);
    actionsIn(recording).forEach(({ label, from, to }, index) => {
      const { start_s, end_s } = drawn[index];
      assert.ok(drawn[index].label === label && Math.abs(start_s - from) < 0.7 && Math.abs(end_s - to) < 0.7);
    });
  }
  assert.ok(actionsOf(first, "model").length > 100);

  await site.button("Review next").click();
  await site
    .status("Selection")
    .getByText(/Suggested, confidence 0\.\d\d/)
    .waitFor();
  await assertAccessible(page);
  const suggested = Number(await page.getByLabel("Action", { exact: true }).inputValue());
  const correction = suggested === 0 ? 1 : 0;
  await page.keyboard.press(`${correction + 1}`);
  await site.status("State of the suggestions").getByText("Out of date").waitFor();
  await site.train();
  assert.equal(await site.status("State of the suggestions").innerText(), "");
  const segments = readFileSync(await site.download("Download segments", folder), "utf8");
  const weights = readFileSync(await site.download("Download weights", folder));
  const second = readRows(join(folder, "segments.csv"));
  const corrected = actionsOf(second, "user").filter(
    (row) => !labelled.some((path) => path.includes(row.recording)),
  );
  assert.deepEqual(
    corrected.map((row) => row.label),
    [names[correction]],
  );
  assert.notDeepEqual(actionsOf(second, "model"), actionsOf(first, "model"));

  await site.saved();
  await page.reload();
  assert.equal(readFileSync(await site.download("Download segments", folder), "utf8"), segments);
  assert.deepEqual(readFileSync(await site.download("Download weights", folder)), weights);

  await site.tab("Overview");
  assert.match(await page.getByRole("list", { name: "Advice" }).innerText(), /no score yet/);
  await site.button("Check my labels").click();
  assert.match(await site.status("Score").innerText(), /out of 100, on 2 recordings/);
  await page.getByRole("table", { name: "Confusion matrix" }).waitFor();
  await assertAccessible(page);

  await site.tab("Report");
  await assertAccessible(page);
  const report = readRows(await site.download("Table as CSV", folder));
  assert.equal(report.length, 20 * names.length);
  const cells = page.getByRole("table", { name: "Repetitions and durations" }).getByRole("cell");
  assert.deepEqual((await cells.allInnerTexts()).slice(0, 3).map(Number), [
    1,
    1,
    Number(Number(report[0].total_s).toFixed(2)),
  ]);
  assert.match(readFileSync(await site.download("SVG", folder), "utf8"), /^<svg.*>s10_e02<.*>clapHands</s);
  assert.equal(readFileSync(await site.download("PNG", folder)).readUInt32BE(16), 2400);
  const kinds = async (name) =>
    JSON.parse(skelseg("inspect", "--json", await site.download(name, folder))).map(({ kind }) => kind);
  const repetitions = report.reduce((sum, row) => sum + Number(row.repetitions), 0);
  await page.getByLabel("Count suggestions").uncheck();
  assert.equal((await kinds("Clips as zip")).filter((kind) => kind === "recording").length, 21);
  assert.ok(repetitions > 100);
  assert.equal((await kinds("As zip")).length, 40);
  assert.deepEqual(await kinds("Download labels"), ["labels", "labels", "labels"]);
  site.assertClean();
});
