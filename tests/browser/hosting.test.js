import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { filesIn, listen, startHost } from "./host.js";
import { demoFiles, openBrowser, openPage, scratchFolder } from "./site.js";
import { assertAccessible } from "./studio.js";

const ENGINES = /_worker|base\.safetensors/;

test("all but the engines is at most 600 KB gzipped, and the page works before they arrive", async (t) => {
  const files = filesIn("dist").filter((path) => !ENGINES.test(path));
  const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  t.diagnostic(`${bytes} bytes in ${files.length} files`);
  assert.ok(bytes <= 600_000, `${bytes} bytes`);

  const host = await startHost(t);
  host.refused = ENGINES;
  const site = await openPage(t, { host });
  await site.button("Shortcuts").click();
  await site.page.getByRole("dialog").getByText("Play or pause").waitFor();
});

test("Chromium finds that it can be installed", async (t) => {
  const site = await openPage(t, { onDisk: true });
  await site.kept();
  const session = await site.page.context().newCDPSession(site.page);
  assert.deepEqual((await session.send("Page.getInstallabilityErrors")).installabilityErrors, []);
  const { errors, manifest } = await session.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl, manifest.scope], [[], site.host.address, site.host.address]);
  site.assertClean();
});

test("a whole job asks for the site's own files, and nothing else anywhere", async (t) => {
  const folder = scratchFolder(t);
  const [first, second] = demoFiles(folder);
  const site = await openPage(t, { query: "?steps=20" });
  await site.choose([first.recording, first.labels, second.recording]);
  await site.train();
  await site.button("Review next").click();
  await site.page.keyboard.press("a");
  await site.tab("Report");
  for (const name of ["Table as CSV", "PNG", "Clips as zip", "Download labels", "Download weights"]) {
    await site.download(name, join(folder, "out"));
  }
  await site.kept();

  // Whatever the policy blocks is an error in the console.
  site.assertClean();
  assert.ok(site.requests.some((url) => /_worker.*wasm/.test(url)));
  const own = ["?steps=20", ...filesIn("dist").map((path) => relative("dist", path))];
  assert.deepEqual(
    site.host.asked.filter((request) => !own.some((path) => request === `GET ${path}`)),
    [],
  );
});

test("the policy keeps the page and its workers from reaching another origin", async (t) => {
  const heard = [];
  const other = await listen(t, (request, response) => {
    heard.push(request.url);
    response.end();
  });
  const reach = async (origin) => {
    const attempts = [
      () => fetch(origin, { mode: "no-cors" }),
      () => import(`${origin}/script`),
      () =>
        new Promise((ended) =>
          Object.assign(new WebSocket(origin.replace("http", "ws")), { onerror: ended }),
        ),
      () => Object.assign(new Image(), { src: `${origin}/image` }).decode(),
    ];
    await Promise.allSettled(attempts.map(async (attempt) => attempt()));
  };
  const site = await openPage(t);
  await site.kept();
  assert.ok(site.page.workers().length > 0);
  for (const place of [site.page, ...site.page.workers()]) await place.evaluate(reach, other);
  assert.deepEqual(heard, []);

  // From a document without the policy, all four arrive.
  await site.page.goto(`${site.host.address}service-worker.js`);
  await site.page.evaluate(reach, other);
  assert.equal(heard.length, 4);
});

test("a browser that cannot run it says why", async (t) => {
  const [context, host] = [await openBrowser(t), await startHost(t)];
  const assertSays = async (cause, address, change = () => {}) => {
    const page = await context.newPage();
    await page.addInitScript(change);
    await page.goto(address);
    await page.getByRole("alert").waitFor();
    assert.match(await page.locator("body").innerText(), cause);
    return page;
  };
  await assertSays(/needs WebAssembly,/, host.address, () => delete globalThis.WebAssembly);
  await assertSays(/needs WebAssembly SIMD/, host.address, () =>
    Object.assign(WebAssembly, { validate: () => false }),
  );
  await assertSays(/needs popover/, host.address, () => delete HTMLElement.prototype.popover);
  await assertSays(/needs CSS light-dark/, host.address, () => Object.assign(CSS, { supports: () => false }));
  await assertAccessible(await assertSays(/needs Web Workers/, host.address, () => delete globalThis.Worker));
  await assertSays(/cannot run from a file.*web server/s, pathToFileURL(resolve("dist/index.html")).href);
  host.refused = /page_bg/;
  await assertSays(/could not be loaded.*reload/s, host.address);
});

test("it trains and saves over plain http, where there is no service worker", async (t) => {
  const host = await startHost(t);
  host.address = host.address.replace("127.0.0.1", "skelseg.test");
  const args = ["--no-proxy-server", "--host-resolver-rules=MAP skelseg.test 127.0.0.1"];
  const site = await openPage(t, { host, args, query: "?steps=3" });
  assert.equal(await site.page.evaluate(() => isSecureContext), false);
  await site.button("Try the demo").click();
  await site.enabled("Download weights");
  await site.saved();
  site.assertClean();
});

test("it trains where the user has blocked site data, and says that nothing is saved", async (t) => {
  const profile = scratchFolder({ after: (remove) => process.once("exit", remove) });
  mkdirSync(join(profile, "Default"));
  const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
  writeFileSync(join(profile, "Default/Preferences"), JSON.stringify(preferences));
  const site = await openPage(t, { onDisk: profile, query: "?steps=3" });
  assert.match(await site.page.getByRole("alert").innerText(), /storage is unavailable/);
  await site.button("Try the demo").click();
  await site.enabled("Download weights");
  site.assertClean();
});
