// Starts the page, or says plainly why it cannot. It is no module, since those do not load from a file.

const cover = /** @type {HTMLElement} */ (document.getElementById("start"));

/** A module whose one function returns a 128-bit vector. */
const SIMD_MODULE =
  "\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7b\x03\x02\x01\0\x0a\x08\x01\x06\0\x41\0\xfd\x0f\x0b";

function missingFeature() {
  if (typeof WebAssembly !== "object") return "WebAssembly";
  if (!WebAssembly.validate(Uint8Array.from(SIMD_MODULE, (letter) => letter.charCodeAt(0)))) {
    return "WebAssembly SIMD";
  }
  if (typeof Worker !== "function") return "Web Workers";
  if (!("popover" in document.body)) return "popover menus";
  if (!CSS.supports("color", "light-dark(red, red)")) return "CSS light-dark() colours";
}

/** @param {string} heading @param {string} advice */
function refuse(heading, advice) {
  const [, title, text] = cover.children;
  title.textContent = heading;
  text.textContent = advice;
  text.setAttribute("role", "alert");
}

async function start() {
  if (location.protocol === "file:") {
    return refuse(
      "skelseg cannot run from a file",
      "Put this folder on a web server, or run scripts/serve, and open the address that it gives.",
    );
  }
  const missing = missingFeature();
  if (missing) {
    return refuse(
      "skelseg cannot run in this browser",
      `It needs ${missing}, which this browser lacks or has switched off. Use a current Chrome or Firefox.`,
    );
  }
  const program = fetch("page_bg.wasm");
  const { default: run } = await import(new URL("page.js", document.baseURI).href);
  await run({ module_or_path: program });
  cover.remove();
}

start().catch((error) => {
  console.error(error);
  refuse(
    "skelseg could not be loaded",
    "Check the connection, and reload the page. If that does not help, update your browser. Your saved work is untouched.",
  );
});
