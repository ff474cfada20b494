import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { startHost } from "./host.js";
import { demoFiles, openPage, readRows, scratchFolder } from "./site.js";
import { exportedLabels } from "./studio.js";

const HEADER = "start_frame,end_frame,label\n";

test("bad files are named with their line and cause, and earlier work stays", async (t) => {
  const folder = scratchFolder(t);
  const [first, second] = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=3" });
  const refuses = async (name, text, cause) => {
    writeFileSync(join(folder, name), text);
    await site.choose([join(folder, name)]);
    assert.match(await site.page.getByRole("alert").innerText(), cause);
    await site.button("Dismiss").click();
  };

  await site.choose([first.recording, second.recording]);
  await site.button("Train").click();
  assert.match(await site.page.getByRole("alert").innerText(), /no labels/);
  await site.button("Dismiss").click();

  await site.choose([first.labels]);
  await site.train();
  const before = readRows(await site.download("Download segments", folder));
  await refuses("empty.csv", "", /empty\.csv: .*empty/);
  await refuses("prices.csv", "item,price\ntea,2\n", /prices\.csv: line 1: .*skeleton/);
  await refuses("demo_1.labels.csv", `${HEADER}0,9,a\n9,99999,b\n`, /labels\.csv: line 3: .*past the end/);
  await refuses("demo_1.labels.csv", `${HEADER}0,9,a\n5,20,b\n`, /labels\.csv: line 3: .*overlaps/);
  await refuses("cut.safetensors", "not weights at all", /cut\.safetensors: not a weights file/);
  assert.deepEqual(readRows(await site.download("Download segments", folder)), before);
  site.assertClean();
});

test("however many notices are open, the downloads stay in view", async (t) => {
  const folder = scratchFolder(t);
  const bad = ["a", "b", "c", "d"].map((name) => join(folder, `${name}.csv`));
  for (const path of bad) writeFileSync(path, "item,price\ntea,2\n");
  const [first, second] = demoFiles(folder);
  const site = await openPage(t);
  await site.choose([...bad, first.recording, first.labels, second.labels]);
  await site.page.getByText("is waiting for a recording").waitFor();
  assert.equal(await site.page.getByRole("alert").count(), 4);
  const { y, height } = await site.button("Download weights").boundingBox();
  assert.ok(y + height <= site.page.viewportSize().height);
});

test("labels stay text in the page and in the download", async (t) => {
  const folder = scratchFolder(t);
  const [{ recording, labels }] = demoFiles(folder);
  writeFileSync(labels, `${HEADER}0,60,<b>bold</b>\n60,120,=1+1\n`);
  const site = await openPage(t, { query: "?steps=3" });
  await site.choose([recording, labels]);
  await site.train();
  assert.ok((await site.page.getByRole("complementary").innerText()).includes("<b>bold</b>"));
  const given = readRows(await site.download("Download segments", folder)).filter(
    (row) => row.source === "user",
  );
  assert.deepEqual(
    given.map((row) => row.label),
    ["<b>bold</b>", "'=1+1", "unlabelled"],
  );
});

test("an engine that fails to load is reported, and loaded afresh on the next try", async (t) => {
  const host = await startHost(t);
  host.refused = /_worker.*wasm/;
  const site = await openPage(t, { query: "?steps=3", host });
  await site.button("Try the demo").click();
  assert.match(await site.page.getByRole("alert").innerText(), /could not be loaded/);
  host.refused = undefined;
  await site.button("Try the demo").click();
  await site.enabled("Download weights");
});

test("a base model that fails to load is reported, and nothing is trained without it", async (t) => {
  const host = await startHost(t);
  host.refused = /base\.safetensors/;
  const site = await openPage(t, { query: "?steps=3", host });
  await site.button("Try the demo").click();
  assert.match(await site.page.getByRole("alert").innerText(), /base model could not be loaded/);
  assert.ok(await site.button("Download weights").isDisabled());
  host.refused = undefined;
  await site.train();
  await site.enabled("Download weights");
});

test("a worker that crashes in training is reported and restarted, with the labels intact", async (t) => {
  const folder = scratchFolder(t);
  const [{ recording, labels }] = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=1000000" });
  await site.choose([recording, labels]);
  await site.button("Train").click();
  await site.status("State of the suggestions").getByText("Draft").waitFor();
  const restarted = site.page.waitForEvent("worker");
  await site.crashWorkers();
  assert.match(await site.page.getByRole("alert").innerText(), /crashed, and was restarted/);
  await restarted;
  await site.button("Stop").click();
  await site.enabled("Download weights");
  assert.deepEqual(await exportedLabels(site, join(folder, "out")), readRows(labels));
});

test("an accent typed either way names one action", async (t) => {
  const folder = scratchFolder(t);
  const [{ recording, labels }] = demoFiles(folder);
  writeFileSync(labels, `${HEADER}0,60,pli\u00e9\n60,120,plie\u0301\n120,180,plie\n`);
  const site = await openPage(t);
  await site.choose([recording, labels]);
  await site.enabled("Train");
  const names = await site.page.locator(".brush span").allInnerTexts();
  assert.deepEqual(names.sort(), ["Background", "plie", "pli\u00e9"]);
});
