// Runs in the browser, on one thread. Each race gives every runner's median milliseconds, and first checks that
// they agree.

import * as jax from "./jax.js";
import { matrices } from "./network.js";
import init, { frames_in, Network, Probe, peak_flops } from "./probe.js";
import * as tfjs from "./tfjs.js";

await init();
ort.env.wasm.numThreads = 1;
ort.env.wasm.wasmPaths = new URL("node_modules/onnxruntime-web/dist/", location).href;

const WINDOWS = 4;
/** The network reads 15 frames a second, whatever the recording's rate. */
const FRAMES_AN_HOUR = 3600 * 15;

/** The runners take turns, so that the machine's moods fall on all alike. */
async function race(runners, rounds, callsARound = 1) {
  const times = Object.keys(runners).map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, run] of Object.values(runners).entries()) {
      const start = performance.now();
      for (let call = 0; call < callsARound; call++) await run();
      // The first round warms the compilers up.
      if (round > 0) times[index].push((performance.now() - start) / callsARound);
    }
  }
  const median = (index) => times[index].sort((a, b) => a - b)[rounds >> 1];
  return Object.fromEntries(Object.keys(runners).map((name, index) => [name, median(index)]));
}

function assertClose(name, ours, theirs, tolerance) {
  const isClose =
    ours.length === theirs.length && ours.every((own, at) => Math.abs(own - theirs[at]) <= tolerance);
  if (!isClose) throw new Error(`${name} does not agree with skelseg`);
}

/** Multiplications and additions for one frame, were every layer a plain matrix product. */
function plainFlops(file) {
  const sizes = Object.entries(matrices(file, (values) => values.length));
  const uses = (name) => (name.endsWith("mix.weight") ? 20 : Number(name.endsWith(".weight")));
  return 2 * sizes.reduce((sum, [name, size]) => sum + size * uses(name), 0);
}

export const weights = () => Array.from(Probe.small(false).weights());

/** The best of many tries, in GFLOP/s. */
export function peak() {
  const rate = () => {
    const start = performance.now();
    return peak_flops() / (performance.now() - start) / 1e6;
  };
  return Math.max(...Array.from({ length: 100 }, rate));
}

/** Ours has CTC, which the peers lack. It is left out only to compare the losses of the first ten steps. */
export async function trainingStep() {
  const plain = Probe.small(false);
  const [file, shown] = [plain.weights(), plain.states()];
  const [rows, [states]] = [shown.length, matrices(file, (_, shape) => shape)["first.to_states.bias"]];
  const [truth, frames] = [new Float32Array(rows * states), rows / WINDOWS];
  for (const [at, state] of shown.entries()) {
    truth[((at % frames) * WINDOWS + Math.floor(at / frames)) * states + state] = 1;
  }
  const learningRate = (step) => plain.learning_rate(step);
  const task = { file, features: plain.features(), truth, windows: WINDOWS, rows, learningRate };
  const peers = { "jax-js": jax.trainer(task), "TensorFlow.js": tfjs.trainer(task) };
  const losses = (step) => Array.from({ length: 10 }, () => step());
  const ours = losses(() => plain.step());
  for (const [name, step] of Object.entries(peers)) assertClose(name, ours, losses(step), 1e-3);

  const [fixed, real] = [Probe.small(true), Probe.small(true)];
  const runners = {
    skelseg: () => fixed.step(),
    "skelseg with synthesis": () => real.step_with_synthesis(),
    ...peers,
  };
  return { times: await race(runners, 9, 20), flops: 3 * rows * plainFlops(file) };
}

/** `onnx` is the export of [`weights`]. Features are made beforehand. */
export async function hour(onnx) {
  const probe = Probe.small(false);
  const [file, batch] = [probe.weights(), probe.features()];
  const [network, width] = [Network.open(file), batch.length / probe.states().length];
  const features = new Float32Array(FRAMES_AN_HOUR * width).map((_, at) => batch[at % batch.length]);
  const blocks = network.blocks(FRAMES_AN_HOUR);
  const inBlocks = (read) => async () => {
    const kept = [];
    for (let at = 0; at < blocks.length; at += 4) {
      const [start, end, first, last] = blocks.subarray(at, at + 4);
      const logs = await read(features.subarray(first * width, last * width));
      const states = logs.length / (last - first);
      kept.push(logs.subarray((start - first) * states, (end - first) * states));
    }
    return kept;
  };
  const session = await ort.InferenceSession.create(Uint8Array.from(onnx));
  const runtime = async (values) =>
    (await session.run({ features: new ort.Tensor(values, [values.length / width, width]) })).scores.data;
  const runners = {
    skelseg: inBlocks((values) => network.logs(values)),
    "jax-js": inBlocks(jax.reader(file, width)),
    "onnxruntime-web": inBlocks(runtime),
    "onnxruntime-web in one piece": async () => [await runtime(features)],
  };
  const flat = async (run) => (await run()).flatMap((logs) => Array.from(logs));
  const ours = await flat(runners.skelseg);
  for (const [name, run] of Object.entries(runners)) assertClose(name, ours, await flat(run), 1e-4);
  return { times: await race(runners, 7), flops: FRAMES_AN_HOUR * plainFlops(file) };
}

/** Reads a file into numbers, by Papa Parse's fastest route: no quotes, no objects, no type guessing. */
async function papaParse(file) {
  const parts = [];
  const chunk = ({ data }) => {
    const rows = parts.length === 0 ? data.slice(1) : data;
    const [numbers, width] = [new Float32Array(rows.length * (rows[0]?.length ?? 0)), rows[0]?.length];
    for (let row = 0; row < rows.length; row++) {
      for (let column = 0; column < width; column++) numbers[row * width + column] = +rows[row][column];
    }
    parts.push({ numbers, rows: rows.length });
  };
  const options = {
    delimiter: ",",
    newline: "\n",
    fastMode: true,
    skipEmptyLines: true,
    chunkSize: 1 << 20,
    chunk,
  };
  await new Promise((complete) => Papa.parse(file, { ...options, complete }));
  return parts.reduce((sum, { rows }) => sum + rows, 0);
}

/** The page's file has this many `frames`. Ours also works out its layout, units and clock. */
export function csv(frames) {
  const [file] = document.querySelector("input").files;
  const check = (name, found) => assertClose(name, [frames], [found], 0);
  const runners = {
    skelseg: async () => check("the frame count", frames_in(new Uint8Array(await file.arrayBuffer()))),
    "Papa Parse": async () => check("Papa Parse", await papaParse(file)),
  };
  return race(runners, 7);
}
