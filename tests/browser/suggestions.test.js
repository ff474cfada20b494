import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { readRows } from "./site.js";
import { assertAccessible, click, drag, openStudio } from "./studio.js";

/** The first recording's segments from "user" or "model", each as its start, end and label. */
async function lane(site, source) {
  return readRows(await site.download("Download segments", site.folder))
    .filter((row) => row.recording === "demo_1" && row.source === source)
    .map(({ start_s, end_s, label }) => [Number(start_s), Number(end_s), label]);
}

test("suggestions are accepted one by one, by range or all at once, and never over a label", async (t) => {
  const site = await openStudio(t);
  const { page, files } = site;
  await site.choose([files[1].recording, files[1].labels]);
  await site.enabled("Train");
  await drag(page, "labels", 0, 4, "Alt");
  await site.train();
  const shown = async (source) => (await lane(site, source)).filter(([, , label]) => label !== "background");
  const [own, open] = await shown("user");
  const found = (await shown("model")).filter(([start]) => start >= open[0]);
  const accepted = async () => (await shown("user")).filter(([, , label]) => label !== "unlabelled");
  assert.ok(found.length > 5);

  await click(page, "suggested", (found[0][0] + found[0][1]) / 2);
  await site.button("Accept").click();
  assert.deepEqual(await accepted(), [own, found[0]]);
  await drag(page, "suggested", found[2][0], found[3][1], "Alt");
  await site.press("a");
  assert.deepEqual(await accepted(), [own, found[0], found[2], found[3]]);
  await site.button("Accept all").click();
  const all = await accepted();
  assert.deepEqual([all[0], ...all.slice(-found.length)], [own, ...found]);
  await site.status("State of the suggestions").getByText("Out of date").waitFor();
  await site.press("Control+z", "Control+z", "Control+z");
  assert.equal(await site.status("State of the suggestions").innerText(), "");

  await site.choose([files[0].labels]);
  await page.getByText("would replace labels that are already here").waitFor();
  assert.deepEqual(await accepted(), [own]);
  await site.button("Replace them").click();
  await site.recordings().first().getByText("Labelled", { exact: true }).waitFor();
  site.assertClean();
});

test("a suggestion is rejected, and a stray or late key changes nothing", async (t) => {
  const site = await openStudio(t);
  const { page, files } = site;
  await site.choose([files[1].recording, files[1].labels]);
  await site.train();
  const shown = async (source) => (await lane(site, source)).filter(([, , label]) => label !== "unlabelled");
  const found = (await shown("model")).filter(([, , label]) => label !== "background");
  const select = ([start, end]) => click(page, "suggested", (start + end) / 2);

  await select(found[0]);
  await site.button("Reject").click();
  await select(found[2]);
  await site.press("Delete");
  const rejected = [found[0], found[2]].map(([start, end]) => [start, end, "background"]);
  assert.deepEqual(await shown("user"), rejected);
  await select(found[4]);
  await site.press("b");
  await select((await shown("model")).findLast(([, , label]) => label === "background"));
  await page.getByRole("button", { name: "Reject", disabled: true }).waitFor();
  await site.press("Delete");
  assert.deepEqual(await shown("user"), rejected);

  // The label file takes the place of the selected suggestion.
  await site.choose([files[0].labels]);
  await site.button("Replace them").click();
  await site.recordings().first().getByText("Labelled", { exact: true }).waitFor();
  const filed = await shown("user");
  await site.press("a");
  assert.deepEqual(await shown("user"), filed);

  await site.press("Control+z");
  await site.button("The rest is background").click();
  assert.deepEqual(await shown("user"), [[0, 34.1, "background"]]);
  site.assertClean();
});

test("a recording is given only its order, by hand or from a file", async (t) => {
  const site = await openStudio(t);
  await site.button("Order only").click();
  for (const name of ["b", "a", "a", "b"]) {
    await site.page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  }
  await site.button("Remove step 4").click();
  await assertAccessible(site.page);
  await site.press("Escape");
  assert.deepEqual(await site.rows(), [{ label: "b" }, { label: "a" }, { label: "a" }]);

  const order = readRows(site.files[1].labels).filter((row) => row.label !== "background");
  writeFileSync(site.files[1].labels, ["label", ...order.map((row) => row.label)].join("\n"));
  await site.button("Remove").click();
  await site.choose(site.files.slice(1, 3).flatMap(({ recording, labels }) => [recording, labels]));
  await site.page.getByText(`${order[0].label} → ${order[1].label}`).waitFor();
  await site.train();
  await site.enabled("Download segments");
  site.assertClean();
});

test("labels for the first minute of an hour are enough, and the rest is segmented", async (t) => {
  const site = await openStudio(t);
  const [header, ...lines] = readFileSync(site.files[0].recording, "utf8").trim().split("\n");
  const row = (_, frame) => lines[frame % lines.length].replace(/^[^,]*/, (frame / 30).toFixed(4));
  const [recording, labels] = [join(site.folder, "hour.csv"), join(site.folder, "hour.labels.csv")];
  writeFileSync(recording, [header, ...Array.from({ length: 100 * lines.length }, row)].join("\n"));
  writeFileSync(labels, readFileSync(site.files[0].labels));
  await site.button("Remove").click();
  await site.choose([recording, labels]);
  await site.recordings().getByText("Partly labelled").waitFor();
  await site.button("Advanced").click();
  await site.page.getByLabel("Steps").fill("300");
  await site.button("Close").click();
  await site.train();
  await site.tab("Report");
  for (const row of readRows(await site.download("Table as CSV", site.folder))) {
    assert.ok(Math.abs(row.repetitions - 100 * row.labelled_by_user) <= 20 * row.labelled_by_user, row.label);
  }
});
