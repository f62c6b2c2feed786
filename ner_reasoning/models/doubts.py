"""The old entry points, until fitting/ and labelling/ call decoding.doubts themselves."""

from types import SimpleNamespace
from typing import Any

import torch

from ner_reasoning.decoding import doubts as decoding
from ner_reasoning.decoding.doubts import Dispute


@torch.no_grad()
def as_backend(model: Any, batch: Any) -> Any:
    analyses = [model.run(chunk, False).in_numpy(model.decoders) for chunk in batch.chunks]
    return SimpleNamespace(splitter=lambda document: document, analyse=lambda _: analyses)


def doubts(model: Any, batch: Any) -> list[float]:
    return decoding.doubts(as_backend(model, batch), batch.documents)


def disputes(model: Any, batch: Any) -> list[Dispute]:
    return list(decoding.disputes(as_backend(model, batch), batch.documents))
