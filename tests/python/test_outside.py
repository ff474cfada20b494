"""The weights, the ONNX file and the Python example, as `docs/weights.md` describes them."""

import json
import os
import re
import runpy
import subprocess
import sys
import zlib
from pathlib import Path

import msgcn
import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import safetensors
from conftest import BUILT, ROOT, ours, read_weights, skelseg

DOCS = (ROOT / "docs/weights.md").read_text()


def exported(model, folder):
    skelseg("export", "--model", model, "--out", folder / "network.onnx")
    onnx.checker.check_model(folder / "network.onnx", full_check=True)
    return onnxruntime.InferenceSession(folder / "network.onnx")


def scored(session, model, recording, folder):
    skelseg("features", "--model", model, "--out", folder, recording)
    features = np.load(folder / f"{recording.stem}.features.npy")
    rows = pd.read_csv(folder / f"{recording.stem}.rows.csv")
    assert len(rows) == len(features)
    parts = [features[rows.part == part] for part in rows.part.unique()]
    return rows, np.concatenate([session.run(["scores"], {"features": part})[0] for part in parts])


@pytest.fixture(scope="module")
def interrupted(demo):
    """Nobody is seen for three seconds, twice, which leaves a part of a single frame."""
    frames = pd.read_csv(demo / "demo_3.csv")
    frames.iloc[[*range(300, 390), *range(391, 481)], 1:] = np.nan
    frames.to_csv(demo / "interrupted.csv", index=False)
    return demo / "interrupted.csv"


def test_onnxruntime_gives_our_frame_scores(weights, interrupted, tmp_path):
    rows, scores = scored(exported(weights, tmp_path), weights, interrupted, tmp_path)
    assert rows.groupby("part").frame.first().tolist() == [0, 390, 481]
    np.testing.assert_allclose(scores, ours("scores", weights, interrupted)["scores"], atol=1e-4, rtol=0)


def test_the_onnx_example_in_the_docs_labels_each_row(trained, demo, interrupted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model.safetensors").write_bytes(trained["small"].read_bytes())
    Path("take.csv").write_bytes(interrupted.read_bytes())
    for line in re.findall("^skelseg (.*)", DOCS, re.MULTILINE):
        skelseg(*line.split())
    Path("example.py").write_text(DOCS.split("```python")[1].split("```")[0])
    rows, truth = runpy.run_path("example.py")["rows"], pd.read_csv(demo / "demo_3.labels.csv")
    true_labels = np.repeat(truth.label.to_numpy(), truth.end_frame - truth.start_frame)
    assert (rows.label == true_labels[rows.frame]).mean() > 0.85
    np.testing.assert_allclose(rows.time_s, rows.frame / 30, atol=0.02)


def test_rows_beyond_the_reach_have_no_effect(trained, tmp_path):
    session = exported(trained["small"], tmp_path)
    reach = json.loads(session.get_modelmeta().custom_metadata_map["reach"])
    features = np.random.default_rng(0).normal(size=(300, 180)).astype(np.float32)
    whole, piece = (session.run(["scores"], {"features": rows})[0] for rows in [features, features[100:]])
    np.testing.assert_allclose(piece[reach:], whole[100 + reach :], atol=1e-4)


@pytest.mark.parametrize("preset", ["small", "paper"])
def test_safetensors_opens_the_weights_and_finds_what_the_docs_say(trained, preset):
    card, tensors = read_weights(trained[preset])
    assert [field for field in card if f"`{field}`" not in DOCS and f"`{field}." not in DOCS] == []
    assert all(tensor.dtype == np.float32 and tensor.ndim == 2 for tensor in tensors.values())
    text = safetensors.safe_open(trained[preset], "numpy").metadata()["skelseg"]
    checked = [tensors[name].tobytes() for name in sorted(tensors)]
    checked.append(text.replace(f'"checksum":{card["checksum"]},', "").encode())
    assert card["checksum"] == zlib.crc32(b"".join(checked))

    network = [name for name in msgcn.MsGcn(card).state_dict() if "num_batches" not in name]
    expected = set(map(msgcn.stored_name, network))
    if card["matching"]:
        shared = [name for name in expected if name.startswith(("encoder.", "first.layers."))]
        expected |= {"prototypes", *(f"base.{name.removeprefix('first.')}" for name in shared)}
        assert tensors["prototypes"].shape == (sum(card["matching"]["prototypes"]), 128)
    assert set(tensors) == expected


def test_the_example_prints_a_table_of_segments(trained, demo):
    example = [sys.executable, ROOT / "examples/segments.py", trained["small"], demo / "demo_3.csv"]
    environment = os.environ | {"PATH": f"{BUILT}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.run(example, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    header, *lines = printed.splitlines()
    assert header.split() == ["start_frame", "end_frame", "start_s", "end_s", "label", "confidence"]
    found = [" ".join(line.split()[4:-1]) for line in lines]
    assert found == [
        label for label in pd.read_csv(demo / "demo_3.labels.csv").label if label != "background"
    ]
