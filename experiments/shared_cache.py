"""One cache of the frozen encoders for many runs, since they would all encode the same passages."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from ner_reasoning.files.saving import replacing
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder


class _FolderCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _file(self, ids: Sequence[int]) -> Path:
        return self._folder / hashlib.sha256(np.array(ids).tobytes()).hexdigest()

    def __contains__(self, ids: Sequence[int]) -> bool:
        return self._file(ids).exists()

    def __getitem__(self, ids: Sequence[int]) -> torch.Tensor:
        return torch.from_numpy(np.load(self._file(ids))).float()

    def __setitem__(self, ids: Sequence[int], tensor: torch.Tensor) -> None:
        with replacing(self._file(ids)) as file:
            np.save(file, tensor.half().numpy())


@contextmanager
def shared_cache(output: Path) -> Iterator[None]:
    """For `balanced` with its default encoders, whose windows start with different ids."""
    build = PretrainedEncoder.__init__

    @wraps(build)
    def with_cache(encoder: Any, *args: Any, **kwargs: Any) -> None:
        build(encoder, *args, **kwargs)
        if not encoder.transformer.is_all_tuned:
            encoder.cache = _FolderCache(output / "cache")

    with patch.object(PretrainedEncoder, "__init__", with_cache):
        yield
