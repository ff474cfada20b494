"""Needs `cargo build --release --bin skelseg --example ours`, which `cargo test --release` includes."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from safetensors import safe_open

ROOT = Path(__file__).parents[2]
BUILT = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release"


def run(program, *args):
    return subprocess.run([BUILT / program, *map(str, args)], check=True, stdout=subprocess.PIPE).stdout


def skelseg(*args):
    return run("skelseg", *args)


def ours(*args):
    return safetensors.numpy.load(run("examples/ours", *args))


def read_weights(path):
    with safe_open(path, "np") as file:
        return json.loads(file.metadata()["skelseg"]), safetensors.numpy.load_file(path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    skelseg("demo", "--out", folder)
    return folder


@pytest.fixture(scope="session")
def trained(demo):
    """A model of each preset. Only `small` has learned the demo."""
    paths = {preset: demo / f"{preset}.safetensors" for preset in ["small", "paper"]}
    for preset, steps in [("small", 300), ("paper", 1)]:
        recordings = [demo / "demo_1.csv", demo / "demo_2.csv"]
        skelseg("train", "--preset", preset, "--steps", steps, "--out", paths[preset], *recordings)
    return paths


@pytest.fixture(scope="session", params=["small", "paper"])
def weights(request, trained):
    """Shaken, because masks of 1 and batch norms as they start would hide a mistake in either."""
    card, tensors = read_weights(trained[request.param])
    random = np.random.default_rng(0)
    for name, tensor in sorted(tensors.items()):
        if name.endswith(("importance", "scale", "variance")):
            tensor *= random.uniform(0.7, 1.3, tensor.shape)
        elif name.endswith(("shift", "mean")):
            tensor += random.uniform(-0.1, 0.1, tensor.shape)
        elif name == "first.to_states.weight" and request.param == "paper":
            # So that some jumps are large enough for the smoothing loss to truncate.
            tensor *= 8
    del card["checksum"]
    path = trained[request.param].with_suffix(".shaken.safetensors")
    safetensors.numpy.save_file(tensors, path, {"skelseg": json.dumps(card)})
    return path
