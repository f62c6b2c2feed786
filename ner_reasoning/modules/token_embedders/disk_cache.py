"""Keeps tensors off the heap."""

import hashlib
import mmap
import os
import tempfile
import threading
from collections.abc import Sequence
from typing import IO, Optional

import numpy as np
import torch


class DiskCache:
    """Keeps half precision in a file with no name, which goes when the process does.

    A forked process reads what was there before, and adds to a file of its own.
    """

    def __init__(self, folder: Optional[str]) -> None:
        self._folder = folder
        self._files: dict[int, IO[bytes]] = {}  # A process's id is the key.
        self._places: dict[bytes, tuple[IO[bytes], slice, torch.Size]] = {}
        self._lock = threading.Lock()

    def __contains__(self, ids: Sequence[int]) -> bool:
        return _key(ids) in self._places

    def __getitem__(self, ids: Sequence[int]) -> torch.Tensor:
        file, stretch, shape = self._places[_key(ids)]
        # Forked processes share a file's position, which a map does not use.
        with self._lock, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            data = bytearray(mapped[stretch])
        return torch.frombuffer(data, dtype=torch.float16).view(shape).float()

    def __setitem__(self, ids: Sequence[int], tensor: torch.Tensor) -> None:
        with self._lock:
            if os.getpid() not in self._files:
                self._files[os.getpid()] = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
            file = self._files[os.getpid()]
            start = file.seek(0, os.SEEK_END)
            file.write(tensor.half().cpu().numpy().tobytes())
            file.flush()
            self._places[_key(ids)] = file, slice(start, file.tell()), tensor.shape


def _key(ids: Sequence[int]) -> bytes:
    return hashlib.blake2b(np.array(ids).tobytes(), digest_size=16).digest()
