"""Loads the exported models."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

SHIPPED_MODELS = Path(__file__).resolve().parents[2] / "models"
"""Found by its place, since an import of `models` could get any file of that name in the current folder."""
VOTE_FILE = "vote.json"
MODEL_FILES = ("finder.onnx", "outliner.onnx", "pack_outliner.onnx", "reader.onnx", "inspector.onnx", VOTE_FILE)


def open_session(path: Path, fixed_size: bool = False) -> Any:
    # Once glibc has freed so large a block, it keeps pictures' memory for reuse, which saves a tenth of the time.
    np.empty(31_000_000, np.uint8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(os.environ.get("UPCARD_THREADS", min(4, os.cpu_count() or 1)))
    # Spinning threads would burn a core while the table is still.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Pictures come in many sizes, and a memory plan would be kept for each.
    options.enable_mem_pattern = fixed_size
    return onnxruntime.InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
