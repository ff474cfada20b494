import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { demoFiles, openPage, readRows, realData, scratchFolder, skelseg } from "./site.js";
import { assertAccessible, exportedLabels } from "./studio.js";

/** The page, a scratch folder, and the demo's first recording as a header and rows of numbers. */
async function setUp(t) {
  const folder = scratchFolder(t);
  const [demo] = demoFiles(join(folder, "demo"));
  const [header, ...lines] = readFileSync(demo.recording, "utf8").trim().split("\n");
  const site = await openPage(t, { query: "?steps=3" });
  site.page.setDefaultTimeout(30_000);
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), Array.isArray(text) ? text.join("\n") : text);
    return join(folder, path);
  };
  const settled = async (action) => {
    await action;
    await site.page.locator("main[aria-busy=false]").waitFor();
  };
  return {
    ...site,
    folder,
    demo,
    header,
    rows: lines.slice(0, 300).map((line) => line.split(",")),
    write,
    add: (...paths) => settled(site.choose(paths)),
    pick: (name, label) => settled(site.page.getByLabel(name, { exact: true }).selectOption({ label })),
    listed: () => site.recordings().allInnerTexts(),
  };
}

test("sixty dropped folders pair with their own labels, which export and come back", async (t) => {
  const site = await setUp(t);
  for (let number = 1; number <= 60; number++) {
    site.write(`study/P${number}/skeleton.csv`, [site.header, ...site.rows.slice(number, number + 90)]);
    site.write(`study/P${number}/labels.txt`, `0\t${(1 + number / 30).toFixed(6)}\t=squat\n`);
    site.write(`study/P${number}/video.mp4`, "\0".repeat(99));
  }
  await site.drop([join(site.folder, "study")]);
  await site.page.getByRole("heading", { name: "60 recordings" }).waitFor();
  await site.enabled("Train");
  assert.ok((await site.listed()).every((row) => /^P\d+\/skeleton\s+Labelled/.test(row)));
  assert.match((await site.listed())[1], /^P2\//);

  await site.tab("Report");
  await site.pick("Format", "ELAN");
  const zip = await site.download("Download labels", site.folder);
  const files = JSON.parse(skelseg("inspect", "--json", zip));
  assert.deepEqual([files.length, files[0].format, files[0].classes], [60, "ELAN", ["=squat"]]);
  await site.add(zip);
  await site.tab("Files");
  await site.page.getByText("from labels/P1/skeleton.eaf").waitFor();
  assert.equal(await site.page.getByRole("alert").count(), 0);
  site.assertClean();
});

test("one correction serves every file of a shape, and those added later", async (t) => {
  const site = await setUp(t);
  const untimed = (name, from) =>
    site.write(
      name,
      site.rows.slice(from, from + 120).map((row) => row.slice(1).join(" ")),
    );
  await site.add(
    untimed("a.txt", 0),
    untimed("b.txt", 50),
    site.write("a.labels.csv", "start_s,end_s,label\n0,1,x"),
  );
  await site.page.getByText("a.txt and 1 more: the file gives no time").waitFor();
  await site.tab("Files");
  await assertAccessible(site.page);
  assert.match(await site.page.getByLabel("Layout").innerText(), /kinect_v1_20 \(found\)/);
  await site.page.getByLabel("Frames per second").fill("10");
  await site.page.keyboard.press("Enter");
  await site.page.getByText("timed by rows at 10 fps").waitFor();
  await site.add(untimed("c.txt", 100));
  assert.deepEqual(
    (await site.listed()).map((row) => row.replace(/\s+/g, " ").trim()),
    ["a Partly labelled 0:12", "b No labels 0:12", "c No labels 0:12"],
  );
  await site.tab("Report");
  assert.match(readFileSync(await site.download("Download labels", site.folder), "utf8"), /\n0,10,x\n/);
  site.assertClean();
});

test("after a reload, adding a file again lets it be corrected, and its labels stay", async (t) => {
  const site = await setUp(t);
  await site.add(site.demo.recording, site.demo.labels);
  await site.saved();
  await site.page.reload();
  await site.tab("Files");
  await site.page.getByText("add its file again").waitFor();
  await site.add(site.demo.recording);
  await site.page.getByLabel("Frames per second").fill("15");
  await site.page.keyboard.press("Enter");
  await site.recordings().getByText("1:08").waitFor();
  assert.deepEqual(await exportedLabels(site, site.folder), readRows(site.demo.labels));
  await site.button("Undo").click();
  await site.recordings().getByText("0:34").waitFor();
  await site.add(site.write("later.csv", [site.header, ...site.rows]));
  assert.match((await site.listed())[1], /0:10/, "what was undone does not hold for later files");
  site.assertClean();
});

test("corrections add up, keep an action's new name, and outlast a reload", async (t) => {
  const site = await setUp(t);
  const recording = site.write("a.csv", [site.header, ...site.rows]);
  await site.add(recording, site.write("a.labels.csv", "start_s,end_s,label\n0,1,sq"));
  await site.button("Edit sq").click();
  await site.page.getByLabel("Name", { exact: true }).fill("Squat");
  await site.page.keyboard.press("Enter");
  await site.tab("Files");
  const both = (rate, mirrored) => {
    [rate.value, mirrored.selectedIndex] = [10, 1];
    for (const field of [rate, mirrored]) field.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const field = (name) => site.page.getByLabel(name, { exact: true });
  await field("Frames per second").evaluate(both, await field("Mirrored").elementHandle());
  await site.page.locator("main[aria-busy=false]").waitFor();
  await site.saved();

  await site.page.reload();
  await site.add(recording);
  await site.tab("Files");
  assert.equal((await site.listed()).length, 1);
  assert.equal(await field("Frames per second").inputValue(), "10");
  assert.equal(await field("Mirrored").locator(":checked").innerText(), "Yes");
  assert.deepEqual((await exportedLabels(site, site.folder))[0], {
    start_frame: "0",
    end_frame: "10",
    label: "Squat",
  });
  site.assertClean();
});

test("a file that is added again brings its changed label column", async (t) => {
  const site = await setUp(t);
  for (const name of ["old", "new"]) {
    await site.add(site.write("a.csv", [`${site.header},label`, ...site.rows.map((row) => [...row, name])]));
    assert.deepEqual(await exportedLabels(site, site.folder), [
      { start_frame: "0", end_frame: "300", label: name },
    ]);
  }
  await site.add(site.write("a.labels.csv", "start_frame,end_frame,label\n0,300,apart"));
  await site.add(join(site.folder, "a.csv"));
  assert.equal((await exportedLabels(site, site.folder))[0].label, "apart", "a label file still wins");
  site.assertClean();
});

test("points of no known layout open once they are named, and another body can be followed", async (t) => {
  const site = await setUp(t);
  const names = site.header.replace(
    /(\w+)_([XYZ])/g,
    (_, joint, axis) => `${[...joint].reverse().join("").toLowerCase()}q_${axis}`,
  );
  const beside = (row) => row.map((value, column) => (column % 3 === 1 ? Number(value) + 2 : value));
  const rows = site.rows.flatMap((row, frame) => [
    [...row, 1],
    ...(frame < 100 ? [[...beside(row), 2]] : []),
  ]);
  await site.add(site.write("odd.csv", [`${names},body_id`, ...rows]));
  assert.match(await site.page.getByRole("alert").innerText(), /odd\.csv: too few of the points/);
  await site.page.getByText("Say how to read it").click();
  await site.pick("Layout", "kinect_v1_20");
  await site.page.getByText("there are 2 bodies").waitFor();

  await site.tab("Files");
  await site.pick("Body", "Body 2, in 100 frames");
  await site.page.getByText("nobody was tracked for").waitFor();
  await site.page.getByText("Which point is which joint").click();
  await site.pick("Head", "None");
  assert.equal(await site.page.getByLabel("Head", { exact: true }).inputValue(), "0");
  site.assertClean();
});

test("labels that could mean two things, or belong to nothing, ask first", async (t) => {
  const site = await setUp(t);
  const numbered = site.rows.map((row, frame) => [10 + 2 * frame, ...row.slice(1)]);
  await site.add(site.write("notes.csv", "subject,action,start_frame,end_frame\nann,a,20,60\nbob,b,30,90"));
  await site.add(site.write("walk.csv", [site.header.replace("time", "frame"), ...numbered]));
  await site.pick("Assign to", "walk");
  await site.pick("Tier or subject", "bob");
  await site.pick("They count", "The recording's own frame numbers");
  await site.tab("Report");
  assert.match(readFileSync(await site.download("Download labels", site.folder), "utf8"), /\n10,40,b\n/);

  await site.tab("Label");
  await site.add(
    site.demo.recording,
    site.write("demo_1.segments.csv", readFileSync(site.demo.labels, "utf8")),
  );
  assert.match((await site.listed())[1], /No labels/);
  await site.button("Accept as labels").click();
  await site.recordings().filter({ hasText: "demo_1" }).getByText("Labelled").waitFor();
  site.assertClean();
});

test("clips take their class from their folder, or from one choice", async (t) => {
  const site = await setUp(t);
  ["Squat/1", "squat /2", "<b>/3"].forEach((name, at) => {
    site.write(`clips/${name}.csv`, [site.header, ...site.rows.slice(at * 60, at * 60 + 60)]);
  });
  await site.page.getByLabel("Add a folder").setInputFiles(join(site.folder, "clips"));
  await site.tab("Files");
  await site.button("Use folder names as actions").click();
  const classes = () => site.page.locator(".classes").innerText();
  await site.page.locator(".classes").getByText("<b>").waitFor();
  assert.equal((await classes()).match(/squat/gi).length, 1);
  await site.add(site.demo.recording);
  await site.page.getByRole("checkbox", { name: "demo_1", exact: true }).check();
  await site.page.getByLabel("Action of the ticked").fill("wave");
  await site.button("Label the ticked").click();
  await site.page.locator(".classes").getByText("wave").waitFor();
  await site.train();
  await site.enabled("Download weights");
  site.assertClean();
});

test("real exporters' files open as they do on the command line", async (t) => {
  const data = realData(t);
  if (!data) return;
  const site = await setUp(t);
  for (const entry of JSON.parse(readFileSync(join(data, "samples/manifest.json")))) {
    const path = join(data, "samples", entry.file);
    await site.add(path);
    const alert = site.page.getByRole("alert").filter({ hasText: entry.file });
    if (await alert.count()) {
      assert.match(entry.expect, /message/, await alert.innerText());
      assert.throws(() => skelseg("inspect", path));
    } else if (entry.kind === "recording") {
      const { joints, frames } = JSON.parse(skelseg("inspect", "--json", path));
      assert.deepEqual([joints, frames], [entry.joints, entry.frames], entry.file);
      await site.page.getByText(`${joints} joints · ${frames} frame`).waitFor();
      await site.button("Remove").click();
    }
  }
  site.assertClean();
});
