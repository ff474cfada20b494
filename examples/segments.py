"""From a recording and downloaded weights to a pandas table of segments. `skelseg` must be on PATH.

python segments.py skelseg-model.safetensors recording.csv
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd


def segment(model: str | Path, recording: str | Path) -> pd.DataFrame:
    """A row for each segment, background included."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["skelseg", "segment", "--model", model, "--out", folder, "--", recording], check=True)
        [result] = Path(folder).glob("*.segments.csv")
        # A class may be called "NA" or "1".
        return pd.read_csv(result, dtype={"label": str}, keep_default_na=False)


if __name__ == "__main__":
    segments = segment(*sys.argv[1:])
    print(segments[segments["label"] != "background"].to_string(index=False))
