// The `small` network in TensorFlow.js, on its wasm backend.

import { adjacency, isHidden, JOINTS, LAYERS, MUON, matrices, SMOOTHING, WEIGHT_DECAY } from "./network.js";

await tf.setBackend("wasm");
const detached = tf.customGrad((x) => ({ value: x.clone(), gradFunc: tf.zerosLike }));

/** `x` is `[frames * windows, features]`, time-major. Gives each stage's log-probabilities. */
function forward(weights, x, edges, windows) {
  const rows = x.shape[0];
  const dense = (name, a, activation = "linear") =>
    tf.fused.matMul({ a, b: weights[`${name}.weight`], bias: weights[`${name}.bias`], activation });
  const stage = (name, x) => {
    for (const layer of LAYERS) {
      // Its convolutions have no gradient when dilated.
      const shift = windows << layer;
      const padded = x.pad([
        [shift, shift],
        [0, 0],
      ]);
      const taps = tf.concat([padded.slice(0, rows), x, padded.slice(2 * shift, rows)], 1);
      const hidden = dense(`${name}.layers.${layer}.dilated`, taps, "relu");
      x = x.add(dense(`${name}.layers.${layer}.pointwise`, hidden));
    }
    return dense(`${name}.to_states`, x).logSoftmax();
  };
  // One product with the edges folded into the weight is faster here than a product for each frame.
  const byPartition = edges.mul(weights["encoder.graph.importance"]).reshape([JOINTS, 3, JOINTS]);
  const [mix, bias] = ["weight", "bias"].map((part) => weights[`encoder.graph.mix.${part}`]);
  const folded = byPartition
    .transpose([2, 0, 1])
    .reshape([-1, 3])
    .matMul(mix.reshape([3, -1]));
  const graph = folded
    .reshape([JOINTS, JOINTS, -1, bias.size])
    .transpose([0, 2, 1, 3])
    .reshape([x.shape[1], -1]);
  const mixed = tf.fused.matMul({ a: x, b: graph, bias: bias.tile([JOINTS]), activation: "relu" });
  const first = stage("first", dense("encoder.flatten", mixed));
  return [first, stage("refinements.0.stage", dense("refinements.0.from_states", first.exp()))];
}

function muon(gradient, [velocity]) {
  velocity.assign(velocity.mul(MUON.momentum).add(gradient));
  let x = velocity.mul(MUON.momentum).add(gradient);
  x = x.div(x.norm());
  for (let step = 0; step < MUON.steps; step++) {
    const gram = x.transpose().matMul(x);
    x = x.matMul(gram.matMul(gram).mul(MUON.c).add(gram.mul(MUON.b))).add(x.mul(MUON.a));
  }
  return x.mul(0.2 * Math.sqrt(x.shape[0]));
}

function adam(gradient, [mean, square], done) {
  mean.assign(mean.mul(0.9).add(gradient.mul(0.1)));
  square.assign(square.mul(0.999).add(gradient.square().mul(0.001)));
  return mean.div(1 - 0.9 ** done).div(
    square
      .div(1 - 0.999 ** done)
      .sqrt()
      .add(1e-8),
  );
}

export function trainer({ file, features, truth, windows, rows, learningRate }) {
  const weights = matrices(file, (values, shape) => tf.variable(tf.tensor(values, shape)));
  const state = matrices(file, (_, shape) => [0, 1].map(() => tf.variable(tf.zeros(shape))));
  const [x, y] = [features, truth].map((values) => tf.tensor(values, [rows, values.length / rows]));
  const edges = tf.tensor(adjacency(), [3 * JOINTS, JOINTS]);
  const stageLoss = (logs) => {
    const jump = logs.slice(windows).sub(detached(logs.slice(0, rows - windows)));
    return jump.square().minimum(16).mean().mul(SMOOTHING).sub(logs.mul(y).sum().div(rows));
  };
  const loss = () => tf.addN(forward(weights, x, edges, windows).map(stageLoss));
  let done = 0;
  return () =>
    tf.tidy(() => {
      const [{ value, grads }, rate] = [tf.variableGrads(loss, Object.values(weights)), learningRate(done++)];
      for (const [name, weight] of Object.entries(weights)) {
        const change = (isHidden(name) ? muon : adam)(grads[weight.name], state[name], done);
        weight.assign(weight.mul(1 - rate * WEIGHT_DECAY).sub(change.mul(rate)));
      }
      return value.dataSync()[0];
    });
}
