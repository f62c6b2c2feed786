"""Comparing an export with its model, on every tag of every token: a text may have no entity."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
import torch

from ner_reasoning.corpus.document import Document
from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.modules.decoders.crf import Marginals
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.runtime.backend import ExportBackend
from ner_reasoning.runtime.tokens import Tokens

_LISTED_WORDS = 20
_ODD_TEXTS = ["", "a", "\ufffd 😀 Zoë ＡＢＣ 臺灣", "ALL OF THIS IN CAPITALS\n\nand this in none"]
# With no sentence end, it has more pieces than an encoder reads at once.
_LONG_SENTENCE = "Qz 北 " * 180


class Agreement(NamedTuple):
    tokens: int
    greatest_difference: float  # in the probability of a tag
    same_tags: float  # the share of tokens whose most probable tag is the same


def check_texts(backend: ModelBackend, ordinary: Sequence[str]) -> list[str]:
    """With odd shapes, and some of the model's own lexicon and names."""
    vocab, listed = backend.model.vocab, list[str]()
    for indexer in backend.indexers.values():
        if isinstance(indexer, LexiconIndexer):
            listed += islice(indexer.words(vocab), _LISTED_WORDS)
    if backend.name_indexer:
        listed += [name.text for name in backend.name_indexer.names(vocab).names[:_LISTED_WORDS]]
    return [*ordinary, *_ODD_TEXTS, _LONG_SENTENCE, json.dumps(listed, ensure_ascii=False)]


class Check:
    def __init__(self, backend: ModelBackend, texts: Sequence[str]) -> None:
        self._batch = backend.batch([backend.splitter(Document(text)) for text in texts])
        self._expected = list(self._of_model(backend))

    def __call__(self, export: ExportBackend) -> Agreement:
        analyses = (export.analyse(Tokens(part.sections)) for part in self._batch.parts)
        found = [own.posterior.tag_marginals() for a in analyses for own in a.decoded]
        pairs = list(zip(self._expected, found, strict=True))
        same = np.concatenate([left.argmax(1) == right.argmax(1) for left, right in pairs])
        difference = np.max([np.abs(left - right).max() for left, right in pairs])
        return Agreement(
            len(same) // len(export.label_groups), float(difference), float(same.mean())
        )

    def _of_model(self, backend: ModelBackend) -> Iterator[np.ndarray]:
        for part in self._batch.parts:
            with torch.no_grad():
                analysis = backend.model.analyse(part, has_gold=False, known_names=None)
            for *_, last in analysis.decodings:
                yield cast(Marginals, last.confidences).in_numpy().tag_marginals()
