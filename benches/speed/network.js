// What the peers need to know of the `small` network, beyond its weights file.

export const JOINTS = 20;
const PARENTS = [0, 0, 1, 2, 2, 4, 5, 6, 2, 8, 9, 10, 0, 12, 13, 14, 0, 16, 17, 18];
export const LAYERS = [0, 1, 2, 3, 4];
export const SMOOTHING = 0.05;
export const WEIGHT_DECAY = 0.05;
export const MUON = { momentum: 0.95, steps: 3, a: 3.4445, b: -4.775, c: 2.0315 };

export const isHidden = (name) => /(dilated|pointwise|flatten)\.weight/.test(name);

/** `[joints * 3, joints]`: what each joint hears from itself, its parent and its children. */
export function adjacency() {
  const joints = PARENTS.map((_, joint) => joint);
  const heard = (listener) => {
    const isParent = (speaker) => listener > 0 && PARENTS[listener] === speaker;
    const isChild = (speaker) => speaker > 0 && PARENTS[speaker] === listener;
    const edges = [(speaker) => speaker === listener, isParent, isChild].flatMap((is) => joints.map(is));
    return edges.map((edge) => edge / edges.filter(Boolean).length);
  };
  return Float32Array.from(joints.flatMap(heard));
}

/** A safetensors file's matrices by name, each as `make` gives it. */
export function matrices(file, make) {
  const start = 8 + new DataView(file.buffer).getUint32(0, true);
  const { __metadata__, ...header } = JSON.parse(new TextDecoder().decode(file.subarray(8, start)));
  const matrix = ({ shape, data_offsets: [from, to] }) =>
    make(
      new Float32Array(file.buffer.slice(start + from, start + to)),
      shape[0] === 1 ? shape.slice(1) : shape,
    );
  return Object.fromEntries(Object.entries(header).map(([name, entry]) => [name, matrix(entry)]));
}
