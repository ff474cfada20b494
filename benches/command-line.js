// How long does each command take, and how much memory?
//
// After scripts/build: node benches/command-line.js [STUDY...]. Memory is read from Linux's /proc.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { eachStudy } from "./studies.js";

async function timed(...words) {
  const start = performance.now();
  const program = spawn("target/release/skelseg", words, { stdio: "ignore" });
  let kilobytes = 0;
  const watch = setInterval(async () => {
    const status = await readFile(`/proc/${program.pid}/status`, "utf8").catch(() => "");
    kilobytes = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? kilobytes);
  }, 10);
  const [code] = await once(program, "exit");
  clearInterval(watch);
  assert.equal(code, 0, words.join(" "));
  return {
    seconds: Number(((performance.now() - start) / 1000).toFixed(2)),
    MB: Math.round(kilobytes / 1000),
  };
}

await eachStudy(async ({ folder, scratch }) => {
  const [model, out, first] = [
    join(scratch, "model.safetensors"),
    join(scratch, "out"),
    join(folder, "take_0.csv"),
  ];
  return {
    inspect: await timed("inspect", first),
    convert: await timed("convert", first),
    "synth 100": await timed("synth", "--count", "100", "--out", join(scratch, "synthetic"), folder),
    train: await timed("train", "--out", model, folder),
    segment: await timed("segment", "--model", model, "--out", out, folder),
    score: await timed("score", "--truth", folder, "--predicted", out),
    export: await timed("export", "--model", model, "--out", join(scratch, "network.onnx")),
  };
});
