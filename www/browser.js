// Services of the browser that take many lines to reach from Rust.

/** Chromium's canvases end at 32,767 pixels a side, and others' sooner. */
const MOST_PIXELS = 16_000;

/** A module whose one function has a fused multiply-add. */
const RELAXED_SIMD_MODULE = `\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7b\x03\x02\x01\0\x0a\x13\x01\x11\0${"\x41\0\xfd\x0f".repeat(3)}\xfd\x85\x02\x0b`;

export function hasRelaxedSimd() {
  return WebAssembly.validate(Uint8Array.from(RELAXED_SIMD_MODULE, (letter) => letter.charCodeAt(0)));
}

/** Lets the browser draw and take input. Unlike a timer, it is not slowed in a hidden tab. */
export function pause() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

/** @param {Blob} svg @returns {Promise<Blob>} a PNG at twice its size, or as near as fits */
export async function rasterise(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(2, MOST_PIXELS / image.height);
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Scrolls its list. `scrollIntoView` would move a narrow page too. @param {Element} element */
export function reveal(element) {
  const list = element.closest("ul");
  if (!list) return;
  const [item, shown] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollTop += Math.min(0, item.top - shown.top) + Math.max(0, item.bottom - shown.bottom);
}

/** Only a worker made from a blob comes under the page's content security policy. @param {string} name */
export function startWorker(name) {
  const code = `const RELEASE_FOLDER = ${JSON.stringify(document.baseURI)}; importScripts(RELEASE_FOLDER + "worker.js");`;
  return new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })), { name });
}
