"""Keeps tensors off the heap."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Sequence
from typing import Optional

import numpy as np
import torch


class DiskCache:
    """Keeps half precision in a file with no name, which goes when the process does."""

    def __init__(self, folder: Optional[str]) -> None:
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self._places: dict[bytes, tuple[int, tuple[int, ...]]] = {}
        self._lock = threading.Lock()

    def __contains__(self, ids: Sequence[int]) -> bool:
        return _key(ids) in self._places

    def __getitem__(self, ids: Sequence[int]) -> torch.Tensor:
        offset, shape = self._places[_key(ids)]
        array = np.empty(shape, dtype=np.float16)
        with self._lock:
            self._file.seek(offset)
            self._file.readinto(array.data.cast("B"))
        return torch.from_numpy(array).float()

    def __setitem__(self, ids: Sequence[int], tensor: torch.Tensor) -> None:
        with self._lock:
            offset = self._file.seek(0, os.SEEK_END)
            self._file.write(tensor.half().cpu().numpy().tobytes())
            self._places[_key(ids)] = offset, tuple(tensor.shape)


def _key(ids: Sequence[int]) -> bytes:
    return hashlib.blake2b(np.array(ids).tobytes(), digest_size=16).digest()
