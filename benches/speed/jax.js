// The `small` network in jax-js, on its wasm device, under jit. Of the ways to write its convolutions (`lax.conv`,
// one product over joined taps, a product for each tap) and its graph layer, these are the fastest.

import { adjacency, isHidden, JOINTS, LAYERS, MUON, matrices, SMOOTHING, WEIGHT_DECAY } from "./network.js";
import {
  defaultDevice,
  init,
  jit,
  lax,
  nn,
  numpy as np,
  tree,
  valueAndGrad,
} from "./node_modules/@jax-js/jax/dist/index.js";

await init("wasm");
defaultDevice("wasm");
const array = (values, shape) => np.array(values, { shape });

/** `x` is `[frames * windows, features]`, time-major. Gives each stage's log-probabilities. */
function forward(weights, x, windows) {
  const rows = x.shape[0];
  const dense = (name, x) => np.matmul(x, weights[`${name}.weight`]).add(weights[`${name}.bias`]);
  const dilated = (name, x, shift) => {
    const taps = np.split(weights[`${name}.weight`], 3);
    const [before, now, after] = taps.map((tap) => np.matmul(x.ref, tap));
    x.dispose();
    const later = np.pad(before.slice([0, rows - shift]), { 0: [shift, 0] });
    const earlier = np.pad(after.slice([shift, rows]), { 0: [0, shift] });
    return now.add(later).add(earlier).add(weights[`${name}.bias`]);
  };
  const stage = (name, x) => {
    for (const layer of LAYERS) {
      const hidden = nn.relu(dilated(`${name}.layers.${layer}.dilated`, x.ref, windows << layer));
      x = x.add(dense(`${name}.layers.${layer}.pointwise`, hidden));
    }
    return nn.logSoftmax(dense(`${name}.to_states`, x), -1);
  };
  const edges = array(adjacency(), [3 * JOINTS, JOINTS]).mul(weights["encoder.graph.importance"]);
  const [mix, bias] = ["weight", "bias"].map((part) => weights[`encoder.graph.mix.${part}`]);
  const folded = np.einsum("lps,pio->silo", edges.reshape([JOINTS, 3, -1]), mix.reshape([3, -1, bias.size]));
  const mixed = nn.relu(
    np
      .matmul(x, folded.reshape([x.shape[1], -1]))
      .reshape([-1, bias.size])
      .add(bias),
  );
  const first = stage("first", dense("encoder.flatten", mixed.reshape([rows, -1])));
  return [first, stage("refinements.0.stage", dense("refinements.0.from_states", np.exp(first.ref)))];
}

function loss(weights, x, truth, windows) {
  const rows = x.shape[0];
  const [first, second] = forward(weights, x, windows).map((logs) => {
    const jump = logs.ref.slice([windows, rows]).sub(lax.stopGradient(logs.ref.slice([0, rows - windows])));
    const smoothing = np.minimum(np.square(jump), 16).mean().mul(SMOOTHING);
    return smoothing.sub(logs.mul(truth.ref).sum().div(rows));
  });
  truth.dispose();
  return first.add(second);
}

// The optimiser is compiled in pieces: as one function, its products are fused into loops that are far slower.
const nesterov = jit((gradient, velocity) => {
  velocity = velocity.mul(MUON.momentum).add(gradient.ref);
  const ahead = velocity.ref.mul(MUON.momentum).add(gradient);
  return [ahead.ref.div(np.sqrt(np.square(ahead).sum())), velocity];
});
const gramOf = jit((x) => np.matmul(x.ref.transpose(), x));
const factorOf = jit((gram) => np.matmul(gram.ref, gram.ref).mul(MUON.c).add(gram.mul(MUON.b)));
const turned = jit((x, factor) => np.matmul(x.ref, factor).add(x.mul(MUON.a)));
const moved = jit((weight, change, rate, scale) =>
  weight.ref.sub(change.mul(scale).add(weight.mul(WEIGHT_DECAY)).mul(rate)),
);

function muon(weight, gradient, [before, unused], [rate, ...corrections]) {
  tree.dispose(corrections);
  let [x, velocity] = nesterov(gradient, before);
  for (let step = 0; step < MUON.steps; step++) x = turned(x.ref, factorOf(gramOf(x)));
  return [moved(weight, x, rate, 0.2 * Math.sqrt(x.shape[0])), [velocity, unused]];
}

const adam = jit((weight, gradient, [mean, square], [rate, first, second]) => {
  mean = mean.mul(0.9).add(gradient.ref.mul(0.1));
  square = square.mul(0.999).add(np.square(gradient).mul(0.001));
  const change = mean.ref.div(first).div(np.sqrt(square.ref.div(second)).add(1e-8));
  return [moved(weight, change, rate, 1), [mean, square]];
});

export function trainer({ file, features, truth, windows, rows, learningRate }) {
  const weights = matrices(file, array);
  const state = matrices(file, (_, shape) => [np.zeros(shape), np.zeros(shape)]);
  const [x, y] = [features, truth].map((values) => array(values, [rows, values.length / rows]));
  const gradient = jit((weights, x, y) => valueAndGrad((weights) => loss(weights, x, y, windows))(weights));
  let done = 0;
  return () => {
    const [value, gradients] = gradient(tree.ref(weights), x.ref, y.ref);
    const scalars = [learningRate(done++), 1 - 0.9 ** done, 1 - 0.999 ** done].map((value) =>
      np.array(value),
    );
    for (const name of Object.keys(weights)) {
      const update = isHidden(name) ? muon : adam;
      [weights[name], state[name]] = update(weights[name], gradients[name], state[name], tree.ref(scalars));
    }
    tree.dispose(scalars);
    // The update is lazy, and runs with the next step. Awaiting it here would take twice as long.
    return value.dataSync()[0];
  };
}

/** Takes one block's features at a time. */
export function reader(file, width) {
  const weights = matrices(file, array);
  const logs = jit((weights, x) => np.add(...forward(weights, x, 1)).mul(0.5));
  return (features) => logs(tree.ref(weights), array(features, [features.length / width, width])).dataSync();
}
