import assert from "node:assert/strict";
import test from "node:test";
import { addActions, click, drag, openStudio, playhead, pointAt, reach, timeline } from "./studio.js";

const steps = (seconds) => Array(3 * seconds).fill("Shift+ArrowRight");

test("I and O mark one segment after another, and leave the last as it is", async (t) => {
  const site = await openStudio(t);
  await site.press(...steps(1), "i", ...steps(1), "o", "1", ...steps(1), "i", ...steps(1), "o", "2");
  assert.equal(await site.outline(), "background 1, a 2, background 3, b 4, unlabelled 34");
});

test("a start that is marked with I holds while the recording plays", async (t) => {
  for (const ending of [
    ["o", "1", "Space"],
    ["1", "Space"],
    ["Space", "o", "1"],
  ]) {
    const site = await openStudio(t);
    await site.press(...steps(2), "i", "Space");
    await reach(site.page, 2.5);
    await site.press(...ending);
    const actions = (await site.rows()).filter((row) => row.label === "a");
    assert.deepEqual(
      actions.map((row) => [row.start_frame, row.end_frame >= 75]),
      [["60", true]],
    );
  }
});

test("a number relabels a segment that was clicked while playing", async (t) => {
  const site = await openStudio(t);
  await drag(site.page, "labels", 0, 20, "Alt");
  await site.press("Escape", "Home", "Space");
  await click(site.page, "labels", 5);
  await site.button("Play").waitFor({ timeout: 5000 });
  await site.press("1");
  assert.equal(await site.outline(), "a 20, unlabelled 34");
});

test("a number that is held down makes one segment", async (t) => {
  const site = await openStudio(t);
  await site.press("Space");
  for (const seconds of [0.5, 0.7, 0.9]) {
    await reach(site.page, Math.max(seconds, (await playhead(site.page)) + 0.1));
    await site.page.keyboard.down("1");
  }
  await site.page.keyboard.up("1");
  await site.press("Space");
  assert.deepEqual(
    (await site.rows()).map((row) => row.label),
    ["a", "unlabelled"],
  );
});

test("a list that the mouse opened gives the keys back, and one reached by Tab keeps them", async (t) => {
  const site = await openStudio(t);
  const { page } = site;
  await drag(page, "labels", 0, 5, "Alt");
  await page.getByLabel("Action", { exact: true }).click();
  await site.press("ArrowUp", "Enter", "ArrowRight");
  assert.equal(await site.outline(), "a 5, unlabelled 34");

  await click(page, "labels", 2);
  await timeline(page).press("Tab");
  await site.press("ArrowDown");
  assert.equal(await site.outline(), "b 5, unlabelled 34");
});

test("Space plays after choosing files, ticking a box, or leaving a name", async (t) => {
  const site = await openStudio(t);
  const { page } = site;
  const assertSpacePlays = async () => {
    await site.press("Space");
    assert.equal(await page.locator("button.play").getAttribute("aria-label"), "Pause");
    await site.press("Space");
  };
  const chooser = page.waitForEvent("filechooser");
  await page.getByText("Add recordings", { exact: true }).click();
  await (await chooser).setFiles(site.files[1].recording);
  await page.getByRole("heading", { name: "2 recordings" }).waitFor();
  await assertSpacePlays();
  await page.getByText("Learn from this").click();
  await assertSpacePlays();
  await page.getByLabel("New action").press("Escape");
  await assertSpacePlays();

  const figure = page.getByRole("img", { name: "skeleton" });
  const picture = () => figure.evaluate((canvas) => canvas.toDataURL());
  await page.getByLabel("New action").click();
  const before = await picture();
  await figure.dragTo(figure, { targetPosition: { x: 500, y: 200 } });
  assert.notEqual(await picture(), before);
  await assertSpacePlays();
});

test("opening another recording in mid-drag leaves both as they were", async (t) => {
  const site = await openStudio(t);
  const { page } = site;
  await site.choose([site.files[1].recording]);
  await site.enabled("Train");
  await drag(page, "labels", 0, 5, "Alt");
  await page.mouse.move(...(await pointAt(page, "labels", 5)));
  await page.mouse.down();
  await page.mouse.move(...(await pointAt(page, "labels", 8)), { steps: 3 });
  await site.press("PageDown");
  await page.mouse.up();
  await site.saved();
  await page.reload();
  await page.locator("[role=option], [role=alert]").first().waitFor();
  assert.deepEqual(await site.recordings().locator(".state").allInnerTexts(), [
    "Partly labelled",
    "No labels",
  ]);
  assert.equal(await site.outline(), "b 5, unlabelled 34");
});

test("Q and W choose among any number of actions, and E labels with the chosen one", async (t) => {
  const site = await openStudio(t);
  await addActions(site.page, [..."cdefghijklmnopqrst"]);
  await site.press(...Array(8).fill("q"), ...steps(1), "e", "w", ...steps(1), "e");
  await site.press(...Array(9).fill("w"), ...steps(1), "e");
  const list = await site.page.locator(".classes").boundingBox();
  assert.ok((await site.page.locator(".brush[aria-pressed=true]").boundingBox()).y >= list.y - 1);
  await site.press("q", "q");
  const last = await site.page.locator(".brush[aria-pressed=true]").boundingBox();
  assert.ok(last.y + last.height <= list.y + list.height + 1);
  assert.equal(await site.outline(), "l 1, m 2, a 3, unlabelled 34");
});
