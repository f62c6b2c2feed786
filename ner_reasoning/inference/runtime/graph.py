"""Runs an ONNX graph, on as many threads as the process is to use."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ner_reasoning.inference.runtime.folder import damaged

_ONLY_FATAL = 4
# This fused kernel takes seven times as long as the sum and the normalisation that it replaces.
_SLOWER = ["SkipLayerNormFusion"]


def default_threads() -> int:
    """Gives OMP_NUM_THREADS, or else the cores that this process may use, as torch does."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Graph:
    """A session of one thread starts none of its own, and so survives a fork."""

    def __init__(self, path: Path) -> None:
        self.threads = default_threads()  # A change takes effect at the next call.
        self._path = path
        self._open = lru_cache(maxsize=1)(self._session)
        self._open(self.threads)

    def __call__(self, **inputs: np.ndarray) -> np.ndarray:
        return self._open(self.threads).run(None, inputs)[0]

    def _session(self, threads: int) -> Any:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = _ONLY_FATAL
        # A plan is kept for each shape, and nearly every input has a new one.
        options.enable_mem_pattern = False
        # Threads that spin between calls would take the core from Python.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            return onnxruntime.InferenceSession(
                str(self._path), options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except Exception as error:  # onnxruntime's errors have no base of their own.
            raise damaged(self._path, error) from None
