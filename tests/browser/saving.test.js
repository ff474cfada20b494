import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { demoFiles, openPage, readRows, scratchFolder, skelseg } from "./site.js";
import { addActions, assertAccessible, drag, exportedLabels } from "./studio.js";

/** The page with one labelled recording and one that is not, saved. */
async function setUp(t, options) {
  const folder = scratchFolder(t);
  const files = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=3", ...options });
  await site.choose([files[1].recording, files[0].recording, files[0].labels]);
  await site.enabled("Train");
  const saveProject = (from = site) => from.download(() => from.menu("Save the project file"), folder);
  return { ...site, folder, files, saveProject };
}

const classes = (site) => site.page.locator(".classes").innerText();
const isAsking = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** Runs `change` on the stored parts, and gives the text of the index afterwards. */
function onStore(page, change = "") {
  return page.evaluate(`new Promise((resolve) => {
    indexedDB.open("skelseg").onsuccess = ({ target: { result: database } }) => {
      const store = database.transaction("parts", "readwrite").objectStore("parts");
      ${change};
      const index = store.get("project.json");
      store.transaction.oncomplete = () => resolve(new TextDecoder().decode(index.result), database.close());
    };
  })`);
}

test("recordings, labels and the model come back after the tab is killed", async (t) => {
  const site = await setUp(t, { onDisk: true });
  await site.train();
  await drag(site.page, "labels", 2, 5);
  const before = readFileSync(await site.download("Download segments", site.folder), "utf8");
  await site.saved();
  assert.ok(!(await isAsking(site.page)));
  (await site.page.context().newCDPSession(site.page)).send("Page.crash").catch(() => {});
  await site.page.waitForEvent("crash");

  const again = await site.anotherTab();
  assert.equal(readFileSync(await again.download("Download segments", site.folder), "utf8"), before);
  await again.status("State of the suggestions").getByText("Out of date").waitFor();

  // Undo must bring back motion whose stored copy was deleted meanwhile.
  await again.button("Remove").click();
  await again.saved();
  await again.button("Undo").click();
  await again.saved();
  await again.page.reload();
  await again.train();
  await again.status("Activity").getByText("2 recordings segmented").waitFor();
  again.assertClean();
});

test("a project file reopens everything, and one that is cut short changes nothing", async (t) => {
  const site = await setUp(t);
  await site.train();
  const [project, segments] = [
    await site.saveProject(),
    await site.download("Download segments", site.folder),
  ];
  const before = readFileSync(segments, "utf8");
  const { recordings, model } = JSON.parse(skelseg("inspect", "--json", project));
  assert.deepEqual([recordings, model], [["demo_2", "demo_1"], true]);

  writeFileSync(join(site.folder, "cut.skelseg"), readFileSync(project).subarray(0, 300_000));
  await site.drop([join(site.folder, "cut.skelseg")]);
  assert.match(await site.page.getByRole("alert").innerText(), /cut\.skelseg: .*damaged/);
  await site.drop(["tests/fixtures/version-1.skelseg"]);
  await site.button("Cancel").click();
  assert.equal(readFileSync(await site.download("Download segments", site.folder), "utf8"), before);

  await site.menu("New project");
  await assertAccessible(site.page);
  await site.button("Start afresh").click();
  await site.status("Storage").getByText("Nothing is uploaded").waitFor();
  await site.page.reload();
  await site.page.getByText("Label two recordings.").waitFor();
  await site.page.getByLabel("Open a project file").setInputFiles(project);
  assert.equal(readFileSync(await site.download("Download segments", site.folder), "utf8"), before);

  await site.drop(["tests/fixtures/version-1.skelseg"]);
  await site.button("Open it").click();
  await site.saved();
  await site.page.reload();
  await site.enabled("Download weights");
  assert.match(await classes(site), /wave.*bow/s);
  site.assertClean();
});

test("what version 1 stored in a browser keeps opening", async (t) => {
  const folder = scratchFolder(t);
  const site = await openPage(t);
  await site.page.evaluate(
    async ({ name, version, store, entries }) => {
      // Queued together, so that the page cannot make a database of its own in between.
      indexedDB.deleteDatabase(name);
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        const parts = request.result.createObjectStore(store);
        for (const [key, kind, value] of entries) {
          const bytes =
            kind === "Number" ? value : Uint8Array.from(atob(value), (byte) => byte.charCodeAt(0));
          parts.put(kind === "Blob" ? new Blob([bytes]) : bytes, key);
        }
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
      request.result.close();
    },
    JSON.parse(readFileSync("tests/fixtures/version-1.storage.json")),
  );
  await site.page.reload();
  await site.enabled("Download segments");
  assert.equal(await site.recordings().count(), 2);
  const fromStorage = readFileSync(await site.download("Download segments", folder), "utf8");
  assert.match(fromStorage, /wave/);
  const other = await openPage(t);
  await other.choose(["tests/fixtures/version-1.skelseg"]);
  await other.enabled("Download segments");
  assert.equal(readFileSync(await other.download("Download segments", folder), "utf8"), fromStorage);
});

test("all stored data can be deleted", async (t) => {
  const site = await setUp(t);
  await site.page.evaluate(() => localStorage.setItem("skelseg.faster-device.1:some adapter", "cpu"));
  await site.menu("Delete all stored data");
  await site.button("Delete everything").click();
  await site.page.getByText("All stored data has been deleted").waitFor();
  assert.deepEqual(await site.page.evaluate(async () => [await indexedDB.databases(), localStorage.length]), [
    [],
    0,
  ]);
  await site.choose([site.files[2].recording]);
  await site.saved();
  await site.page.reload();
  await site.page.getByRole("heading", { name: "1 recording" }).waitFor();
  site.assertClean();
});

test("full storage is reported at once with the project file, and saving resumes when there is room", async (t) => {
  const folder = scratchFolder(t);
  const [{ recording, labels }] = demoFiles(folder);
  const site = await openPage(t, { onDisk: true });
  const session = await site.page.context().newCDPSession(site.page);
  const allow = (quotaSize) =>
    session.send("Storage.overrideQuotaForOrigin", { origin: site.origin, quotaSize });
  await allow(50_000);
  await site.choose([recording, labels]);
  assert.match(await site.page.getByRole("alert").innerText(), /storage is full/);
  assert.ok(await isAsking(site.page));
  await assertAccessible(site.page);
  const project = await site.download("Save the project file", folder);
  assert.deepEqual(JSON.parse(skelseg("inspect", "--json", project)).labelled, ["demo_1"]);

  await allow(undefined);
  await addActions(site.page, ["later"]);
  await site.saved();
  await site.page.reload();
  await site.button("later").waitFor();
  assert.deepEqual(await exportedLabels(site, join(folder, "out")), readRows(labels));
});

test("unavailable storage is reported before any work is done, and the work can still be kept", async (t) => {
  const forbid = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  };
  const site = await openPage(t, { prepare: (page) => page.addInitScript(forbid) });
  assert.match(await site.page.getByRole("alert").innerText(), /storage is unavailable/);
  const folder = scratchFolder(t);
  await site.choose([demoFiles(folder)[0].recording]);
  const project = await site.download("Save the project file", folder);
  assert.deepEqual(JSON.parse(skelseg("inspect", "--json", project)).recordings, ["demo_1"]);
  site.assertClean();
});

test("stored data that is damaged or newer is refused and left as it is", async (t) => {
  const site = await setUp(t);
  await site.saved();
  const newer = 'store.put(new TextEncoder().encode(\'{"format_version":2}\'), "project.json")';
  for (const [change, cause] of [
    ['store.delete(IDBKeyRange.bound("motion/", "motion0"))', /damaged.*motion/],
    [newer, /format 2/],
  ]) {
    const index = await onStore(site.page, change);
    await site.page.reload();
    assert.match(await site.page.getByRole("alert").innerText(), cause);
    await site.choose([site.files[2].recording]);
    await site.enabled("Train");
    assert.equal(await site.status("Storage").innerText(), "Not saved");
    assert.equal(await onStore(site.page), index);
    site.page.once("dialog", (dialog) => dialog.accept());
  }
});

test("storage that is cleared while the page is open is written again in full", async (t) => {
  const site = await setUp(t);
  await site.saved();
  await onStore(site.page, "store.clear()");
  await addActions(site.page, ["later"]);
  await site.saved();
  await site.page.reload();
  await site.button("later").waitFor();
  assert.equal(await site.recordings().count(), 2);
});

test("a second tab waits, and takes over with all the work of the first", async (t) => {
  const first = await setUp(t);
  const second = await first.anotherTab();
  await second.page.getByRole("heading", { name: "open in another tab" }).waitFor();
  await assertAccessible(second.page);
  await addActions(first.page, ["first"]);
  await first.saved();
  await second.button("Use it here").click();
  await first.page.getByRole("heading", { name: "open in another tab" }).waitFor();
  await addActions(second.page, ["second"]);
  await second.saved();
  await first.button("Use it here").click();
  await first.button("second").waitFor();
  assert.match(await classes(first), /first.*second/s);
  first.assertClean();
  second.assertClean();
});

test("without Web Locks, a tab that has fallen behind still cannot overwrite", async (t) => {
  const prepare = (page) => page.context().addInitScript(() => delete Navigator.prototype.locks);
  const first = await setUp(t, { prepare });
  await first.saved();
  const second = await first.anotherTab();
  await addActions(second.page, ["second"]);
  await second.saved();
  await first.page.getByLabel("New action").fill("stale");
  await first.page.keyboard.press("Enter");
  await first.page.getByText("This tab has changes that were not saved").waitFor();
  const project = await first.download("Save the project file", first.folder);
  assert.ok(JSON.parse(skelseg("inspect", "--json", project)).classes.includes("stale"));
  const index = await onStore(second.page);
  assert.ok(index.includes('"second"') && !index.includes('"stale"'));
});
