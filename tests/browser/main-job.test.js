import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import {
  assertSameAsCommandLine,
  demoFiles,
  openPage,
  readRows,
  realData,
  scratchFolder,
  skelseg,
  until,
} from "./site.js";

/** From the Overview tab, once it is of this many recordings. */
async function heldOutScore(site, count) {
  await site.tab("Overview");
  const score = site.status("Score").filter({ hasText: `on ${count} recording` });
  return Number.parseInt(await score.innerText(), 10);
}

test("dropped files are learned from and segmented, and the weights work again elsewhere", async (t) => {
  const folder = scratchFolder(t);
  const [first, second, third, fourth] = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=300" });
  assert.ok(await site.button("Train").isDisabled());

  // Labels may come before their recording.
  await site.drop([first.labels]);
  await site.page.getByText("demo_1.labels.csv is waiting").waitFor();
  await site.drop([first.recording, second.recording, second.labels, third.recording]);
  await site.enabled("Train");
  assert.ok(await site.button("Download weights").isDisabled());
  assert.ok(await site.button("Download segments").isDisabled());
  assert.match(await site.status("Device").innerText(), /CPU/);
  await site.train();

  await site.tab("Overview");
  await site.page.getByText("There is no score yet").waitFor();
  assert.equal(await site.status("Score").count(), 0);
  const weights = await site.download("Download weights", folder);
  const segments = await site.download("Download segments", folder);
  assertSameAsCommandLine(segments, weights, [first.recording, third.recording], folder);
  const given = readRows(segments).filter((row) => row.source === "user" && row.recording === first.name);
  assert.deepEqual(
    given.map(({ start_frame, end_frame, label }) => ({ start_frame, end_frame, label })),
    readRows(first.labels),
  );
  assert.ok(!site.requests.some((url) => url.includes("gpu_worker")));

  await site.tab("Report");
  const [onnx, exported] = [await site.download("ONNX", folder), join(folder, "exported.onnx")];
  skelseg("export", "--model", weights, "--out", exported);
  assert.deepEqual(readFileSync(onnx), readFileSync(exported));
  await site.tab("Overview");

  await site.choose([weights]);
  await site.button("Put it back").click();
  await site.choose([third.labels]);
  assert.ok((await heldOutScore(site, 1)) > 70);

  await site.menu("New project");
  await site.button("Start afresh").click();
  await site.choose([weights, fourth.recording]);
  await site.enabled("Download segments");
  assertSameAsCommandLine(
    await site.download("Download segments", folder),
    weights,
    [fourth.recording],
    folder,
  );

  // One step from nothing would score near 0.
  await site.choose([fourth.labels]);
  await site.tab("Overview");
  await site.page.getByText("perhaps trained on").waitFor();
  await site.button("Advanced").click();
  await site.page.getByLabel("Steps").fill("1");
  await site.button("Close").click();
  await site.train();
  await site.download("Download segments", folder);
  const found = readRows(segments).filter((row) => row.source === "model");
  const truth = readRows(fourth.labels).filter((row) => row.label !== "background");
  const isFound = ({ start_frame, label }) =>
    found.some((row) => row.label === label && Math.abs(row.start_frame - start_frame) < 15);
  assert.ok(truth.filter(isFound).length > truth.length / 2);
  site.assertClean();
});

test("the demo really trains, previews its synthesis, and gives way to the user's files", async (t) => {
  const site = await openPage(t);
  await site.button("Try the demo").click();
  await site.page.getByText("Synthetic demo").waitFor();
  await site.status("Activity").getByText(/left$/).waitFor();
  await site.button("Advanced").click();
  await site.page.getByRole("img", { name: "Loss curve" }).waitFor();
  await site.button("Close").click();

  // The other worker answers while training goes on.
  await site.tab("Report");
  await site.button("Preview").click();
  await site.page.getByText(/\d+ joins/).waitFor();
  await site.button("Close").click();
  assert.ok(await site.button("Stop").isEnabled());

  await site.enabled("Train");
  assert.ok((await heldOutScore(site, 2)) > 90);

  await site.choose([demoFiles(scratchFolder(t))[0].recording]);
  await site.page.getByRole("heading", { name: "1 recording" }).waitFor();
  assert.ok(await site.button("Download weights").isDisabled());
  site.assertClean();
});

test("Stop keeps the model so far", async (t) => {
  const site = await openPage(t, { query: "?steps=1000000" });
  await site.button("Try the demo").click();
  await site.status("Activity").getByText(/left$/).waitFor();
  await site.button("Stop").click();
  await site.status("Activity").getByText("Stopped early. 6 recordings segmented.").waitFor();
  const weights = readFileSync(await site.download("Download weights", scratchFolder(t)));
  const header = JSON.parse(weights.subarray(8, 8 + weights.readUInt32LE(0)));
  const { steps } = JSON.parse(header.__metadata__.skelseg).training;
  assert.ok(steps > 1 && steps < 1000000);
  site.assertClean();
});

test("real recordings: the page and the command line agree on 48 recordings of punches and kicks", async (t) => {
  const data = realData(t);
  if (!data) return;
  const { train, test: others } = JSON.parse(readFileSync(join(data, "bench/suites.json"))).precog.folds[0];
  const paths = (names, ending) => names.map((name) => join(data, "bench/precog", name + ending));
  const [site, folder] = [await openPage(t), scratchFolder(t)];
  await site.drop([...paths([...train, ...others], ".csv"), ...paths(train, ".labels.csv")]);
  await site.train();
  const weights = await site.download("Download weights", folder);
  assertSameAsCommandLine(
    await site.download("Download segments", folder),
    weights,
    paths(others, ".csv"),
    folder,
  );

  await site.drop(paths(others, ".labels.csv"));
  assert.ok((await heldOutScore(site, 48)) > 50);
  site.assertClean();
});

test("many recordings are shared among workers, which then leave", async (t) => {
  const folder = scratchFolder(t);
  const files = demoFiles(folder);
  const copies = Array.from({ length: 30 }, (_, number) => join(folder, `copy_${number}.csv`));
  for (const [number, copy] of copies.entries()) copyFileSync(files[number % 6].recording, copy);
  const manyCores = () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 8 });
  const site = await openPage(t, { query: "?steps=100", prepare: (page) => page.addInitScript(manyCores) });
  let started = 0;
  await site.choose([files[0].recording, files[0].labels, ...copies]);
  await site.enabled("Train");
  await until(() => site.page.workers().length === 2);
  site.page.on("worker", () => started++);
  await site.train();
  assert.equal(started, 2);
  await until(() => site.page.workers().length === 2);
  const weights = await site.download("Download weights", folder);
  assertSameAsCommandLine(await site.download("Download segments", folder), weights, copies, folder);
  site.assertClean();
});
