// Times skelseg and other libraries side by side. `scripts/bench [RACE...]` builds everything and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { demoFiles, openBrowser, openPage } from "../../tests/browser/site.js";
import { withScratch, writeRepeated } from "../studies.js";

const DATA = process.env.SKELSEG_DATA ?? "../shared";
/** Of the paper's method on `utd-routine`, as the suites give them. */
const PAPER = { accuracy: 82.5, f1: 78.3 };

/** Its allocator would otherwise hand large tensors back to the kernel after each step, and lose a sixth. */
const FOR_PYTORCH = { PYTHONPATH: "tests/python", MALLOC_MMAP_MAX_: 0, MALLOC_TRIM_THRESHOLD_: 8e9 };

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const output = (program, words, env) =>
  execFileSync(program, words.map(String), { encoding: "utf8", env: { ...process.env, ...env } });

function report(work, times) {
  const row = ([name, time]) => [
    name,
    { ms: Number(time.toPrecision(3)), ratio: Number((time / times.skelseg).toFixed(2)) },
  ];
  console.log(work);
  console.table(Object.fromEntries(Object.entries(times).map(row)));
}

/** A page that has the peers and the probe. Like a plain static host, its server does not isolate it. */
async function openRaces(t) {
  const [peers, probe] = ["benches/speed", "target/speed"].map((folder) => sirv(folder, { dev: true }));
  const server = createServer((asked, answer) => peers(asked, answer, () => probe(asked, answer)));
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  t.after(() => server.close());
  const page = await (await openBrowser(t)).newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const call = (...words) =>
    page.evaluate(async ([name, given]) => (await import("./races.js"))[name](given), words);
  return { page, call };
}

async function reportWithPeak(work, { call }, ...race) {
  const [{ times, flops }, peak] = [await call(...race), await call("peak")];
  report(work, times);
  const rate = flops / times.skelseg / 1e6;
  console.log(
    `As plain products that is ${rate.toFixed(0)} GFLOP/s, and SIMD128 peaks at ${peak.toFixed(0)}.\n`,
  );
}

/** Median milliseconds for a step, after those that warm up. */
function nativeSteps(scratch, preset, threads) {
  const [weights, steps] = [join(scratch, `${preset}.safetensors`), preset === "paper" ? 4 : 200];
  const pytorch = (mode) => () =>
    output(
      process.env.python,
      ["benches/speed/pytorch.py", weights, "cpu", threads, steps, mode],
      FOR_PYTORCH,
    );
  const runners = Object.entries({
    skelseg: () =>
      output("target/speed/probe", [preset, "cpu", steps, weights], { RAYON_NUM_THREADS: threads }),
    PyTorch: pytorch("eager"),
    "PyTorch, compiled": pytorch("compiled"),
  });
  const rounds = [1, 2].map(() => runners.map(([, run]) => JSON.parse(run()).slice(steps / 4)));
  return Object.fromEntries(
    runners.map(([name], at) => [name, 1000 * median(rounds.flatMap((round) => round[at]))]),
  );
}

/** The first of some numbers of steps after which training with `options` has the paper's score. */
function stepsToScore(...options) {
  const reaches = (steps) => {
    const words = [join(DATA, "bench/run.py"), "--suite", "utd-routine", "--", "--steps", steps, ...options];
    const row = output(process.env.python, words).trim().split("\n").at(-1);
    const [, accuracy, , , f1] = row.split(/\s+/).map(Number);
    console.log(`${options.join(" ")}, ${steps} steps: accuracy ${accuracy}, F1@50 ${f1}`);
    return accuracy >= PAPER.accuracy && f1 >= PAPER.f1;
  };
  return [16, 32, 48, 64, 96, 128, 192, 256].find(reaches) ?? assert.fail("the score was never reached");
}

/** Milliseconds from `begin` until the page would train again. */
async function untilReady({ page }, begin) {
  await page.locator(".downloads p:text('CPU')").waitFor();
  await page.waitForLoadState("networkidle");
  const noteTimes = () => {
    globalThis.busy = new Promise((resolve) => {
      let start;
      for (const kind of ["change", "click"])
        addEventListener(kind, () => (start ??= performance.now()), true);
      new MutationObserver(() => {
        const isReady = [...document.querySelectorAll("button:enabled")].some(
          (it) => it.textContent === "Train",
        );
        if (start && isReady) resolve(performance.now() - start);
      }).observe(document.body, { subtree: true, attributeFilter: ["disabled"] });
    });
  };
  await page.evaluate(noteTimes);
  await begin();
  return page.evaluate(() => busy);
}

const RACES = {
  async step(t) {
    await reportWithPeak("Training step, in the browser", await openRaces(t), "trainingStep");
  },

  async hour(t, scratch) {
    const [races, weights, onnx] = [
      await openRaces(t),
      join(scratch, "w.safetensors"),
      join(scratch, "w.onnx"),
    ];
    writeFileSync(weights, Uint8Array.from(await races.call("weights")));
    output("target/release/skelseg", ["export", "--model", weights, "--out", onnx]);
    await reportWithPeak("An hour through the network, in the browser", races, "hour", [
      ...readFileSync(onnx),
    ]);
  },

  /** The whole import is the real page in a new browser, from choosing the file until it could be trained on. */
  async csv(t, scratch) {
    const [races, [demo], path] = [await openRaces(t), demoFiles(scratch), join(scratch, "long.csv")];
    const [frames, labels] = [writeRepeated(path, demo, Infinity, 100e6), join(scratch, "long.labels.csv")];
    writeFileSync(labels, readFileSync(demo.labels));
    await races.page.setInputFiles("input", path);
    // Or the disk would still be busy writing it.
    output("sync", []);
    const [times, imports] = [await races.call("csv", frames), []];
    for (let round = 0; round < 5; round++) {
      await withScratch(async (t) => {
        const site = await openPage(t, { onDisk: true });
        imports.push(await untilReady(site, () => site.choose([path, labels])));
        const seconds = await site.page
          .getByRole("slider", { name: "Timeline" })
          .getAttribute("aria-valuemax");
        assert.equal(Math.round(seconds), Math.round(frames / 30));
      });
    }
    report("Reading 100 MB of CSV, in the browser", { ...times, "skelseg's whole import": median(imports) });
  },

  native(_, scratch) {
    for (const preset of ["small", "paper"]) {
      for (const threads of new Set([1, availableParallelism()])) {
        report(
          `Training step of ${preset}, native, threads: ${threads}`,
          nativeSteps(scratch, preset, threads),
        );
      }
    }
  },

  /**
   * The page also matches and segments, which the score is without. The steps that `paper` needs are found with
   * ours, which the tests hold equal to PyTorch's, and each is charged PyTorch's time.
   */
  async score(t, scratch) {
    if (!existsSync(join(DATA, "bench"))) return console.log("The race to a score needs SKELSEG_DATA.");
    const steps = stepsToScore("--no-matching");
    const { folder, folds } = JSON.parse(readFileSync(join(DATA, "bench/suites.json")))["utd-routine"];
    const times = [];
    for (const { train } of folds) {
      const site = await openPage(t, { query: `?steps=${steps}` });
      await site.choose(
        train.flatMap((name) =>
          [".csv", ".labels.csv"].map((end) => join(DATA, "bench", folder, name + end)),
        ),
      );
      await site.saved();
      times.push(await untilReady(site, () => site.button("Train").click()));
    }
    const { skelseg, ...peers } = nativeSteps(scratch, "paper", availableParallelism());
    const paper = stepsToScore("--preset", "paper") * Math.min(...Object.values(peers));
    report("Reaching the paper's score", {
      skelseg: median(times),
      "paper in PyTorch": paper,
    });
  },
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}\n`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RACES)) {
  assert.ok(name in RACES, `the races are ${Object.keys(RACES).join(", ")}`);
  await withScratch(RACES[name]);
}
