// Keeps this release in the browser's cache, for service-worker.js to answer from. docs/site.md has the rules.

const RELEASE = document.baseURI;
const SITE = new URL("..", RELEASE).href;
const CACHE = `skelseg ${SITE}`;

/** The files of one engine, which is kept only once it has been used. */
const ENGINE_FILE = /^(\w+_worker\w*?)(\.js|_bg\.wasm)$/;

let isPublished = false;

// Held for as long as the tab is open, so that a newer release in another tab leaves these files alone.
navigator.locks?.request(RELEASE, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});

/**
 * Keeps the engine `name`. If that `isEnough` to work with, this becomes the release that opens offline.
 * @param {string} name
 * @param {boolean} isEnough
 */
export async function keepOffline(name, isEnough) {
  try {
    await navigator.locks.request(CACHE, async () => {
      const cache = await caches.open(CACHE);
      await keepFiles(cache, name);
      // Only once: by the time a worker is restarted, another tab may have kept a newer release.
      if (!isEnough || isPublished) return;
      await publish(cache, "manifest.json.txt", `${SITE}manifest.json`, "application/manifest+json");
      await publish(cache, "index.html.txt", SITE, "text/html");
      await navigator.serviceWorker.register(`${SITE}service-worker.js`);
      isPublished = true;
      await dropUnusedReleases(cache);
    });
  } catch (error) {
    // Plain http, or storage that is blocked or full. The page works without, and the next visit tries again.
    console.info(`skelseg is not kept for use offline: ${error}`);
  }
}

/** @param {Cache} cache @param {string} engine */
async function keepFiles(cache, engine) {
  const listing = await (await kept(cache, "checksums.txt")).text();
  const files = [...listing.matchAll(/^(\w{64}) .\.\/(.+)$/gm)];
  if (files.length === 0) {
    await cache.delete(`${RELEASE}checksums.txt`);
    throw new Error("the host sent no list of files");
  }
  const wanted = files.filter(([, , path]) => (ENGINE_FILE.exec(path)?.[1] ?? engine) === engine);
  await Promise.all(wanted.map(([, checksum, path]) => keep(cache, path, integrity(checksum))));
}

/** A file that fails its `integrity` is not kept. @param {Cache} cache @param {string} path */
async function keep(cache, path, integrity = "") {
  const request = new Request(RELEASE + path, { integrity });
  if (!(await cache.match(request, { ignoreVary: true }))) await cache.add(request);
}

/** @param {Cache} cache @param {string} path */
async function kept(cache, path) {
  await keep(cache, path);
  return /** @type {Response} */ (await cache.match(RELEASE + path, { ignoreVary: true }));
}

/** @param {string} checksum SHA-256 in hexadecimal */
function integrity(checksum) {
  return `sha256-${btoa(checksum.replace(/../g, (byte) => String.fromCharCode(Number.parseInt(byte, 16))))}`;
}

/** @param {Cache} cache @param {string} path @param {string} address @param {string} type */
async function publish(cache, path, address, type) {
  const { body } = await kept(cache, path);
  await cache.put(address, new Response(body, { headers: { "Content-Type": type } }));
}

/** @param {Cache} cache */
async function dropUnusedReleases(cache) {
  const { held = [] } = await navigator.locks.query();
  for (const request of await cache.keys()) {
    const release = new URL(".", request.url).href !== SITE && request.url.slice(0, RELEASE.length);
    if (release && release !== RELEASE && !held.some(({ name }) => name === release))
      await cache.delete(request);
  }
}
