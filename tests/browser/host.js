// A plain static host for the built site, under a sub-path and with no special headers.

import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";

const SUB_PATH = "/lab/skel%20seg/";

/** Returns the origin. Closed when `t` ends. */
export async function listen(t, answer) {
  const server = createServer(answer);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A test may change its `folder`, have it cut off whatever matches `refused`, and set `cacheControl`.
 * `asked` lists every request, as "GET path".
 */
export async function startHost(t) {
  const host = { folder: "dist", asked: [], goOffline: () => Object.assign(host, { refused: /^/ }) };
  const origin = await listen(t, (request, response) => {
    if (host.refused?.test(request.url)) return request.socket.destroy();
    const path = request.url.replace(SUB_PATH, "");
    host.asked.push(`${request.method} ${path}`);
    if (path === request.url) return response.writeHead(404).end();
    if (host.cacheControl) response.setHeader("Cache-Control", host.cacheControl);
    sirv(host.folder, { dev: true })(Object.assign(request, { url: `/${path}` }), response);
  });
  return Object.assign(host, { address: origin + SUB_PATH });
}

export const releaseIn = (folder) => readdirSync(folder).find((name) => name.startsWith("release-"));

export function filesIn(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

/** Writes a site to `folder` as a build would, with `code` added to the workers. Returns its release. */
export function writeNextRelease(folder, code = "self.isNext = true;") {
  const release = releaseIn("dist");
  cpSync(join("dist", release), folder, { recursive: true });
  cpSync("dist/service-worker.js", join(folder, "service-worker.js"));
  rmSync(join(folder, "checksums.txt"));
  for (const path of ["index.html", "manifest.json"].map((name) => join(folder, name))) {
    renameSync(`${path}.txt`, path);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(release, "@RELEASE@"));
  }
  appendFileSync(join(folder, "worker.js"), code);
  execFileSync("scripts/arrange-site", { env: { ...process.env, TRUNK_STAGING_DIR: folder } });
  return releaseIn(folder);
}
