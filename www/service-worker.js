// Answers from what offline.js has kept. It knows no release, so an old one serves a new page just as well.

const SITE = new URL(".", location.href).href;

/** A host that takes longer than this over the page counts as offline. */
const PATIENCE_MS = 4000;

/** @param {string} address */
function kept(address) {
  return caches.match(address, { cacheName: `skelseg ${SITE}`, ignoreVary: true }).catch(() => undefined);
}

/** The host's latest, whatever the HTTP cache holds; or else what is kept. @param {Request} request @param {string} address */
async function latest(request, address) {
  const fallback = await kept(address);
  const online = fetch(request, { cache: "no-cache" });
  if (!fallback) return online;
  return Promise.race([
    online.then((response) => (response.status < 400 ? response : fallback)).catch(() => fallback),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, fallback)),
  ]);
}

/** @param {Request} request */
function answer(request) {
  const address = request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (address === SITE || address === `${SITE}manifest.json`) return latest(request, address);
  if (address.startsWith(`${SITE}release-`))
    return kept(request.url).then((found) => found ?? fetch(request));
}

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
worker.oninstall = () => worker.skipWaiting();
worker.onactivate = (event) => event.waitUntil(worker.clients.claim());
worker.onfetch = (event) => {
  const response = answer(event.request);
  if (response) event.respondWith(response);
};
