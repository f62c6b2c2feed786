"""Compares an export with its model on every tag of every token, as a text may have no entity."""

import json
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.inference.decoding.analysis import Analyser
from ner_reasoning.inference.runtime.export_backend import ExportBackend
from ner_reasoning.loading import load
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr

_LISTED_WORDS = 20
_ODD_TEXTS = ["", "a", "\ufffd 😀 Zoë ＡＢＣ 臺灣", "ALL OF THIS IN CAPITALS\n\nand this in none"]
# With no sentence end, it has more pieces than an encoder reads at once.
_LONG_SENTENCE = "Qz 北 " * 180


class Agreement(NamedTuple):
    tokens: int
    greatest_difference: float  # It is in the probability of a tag.
    same_tags: float  # This is the share of tokens whose most probable tag is the same.


def check_texts(backend: ModelBackend, ordinary: Sequence[str]) -> list[str]:
    """Gives the ordinary texts, some of odd shapes, and some of the model's lexicon and names."""
    vocab, listed = backend.model.vocab, list[str]()
    for indexer in backend.indexers.values():
        if isinstance(indexer, LexiconIndexer):
            listed += islice(indexer.words(vocab), _LISTED_WORDS)
    if backend.name_indexer:
        listed += [name.text for name in backend.name_indexer.names(vocab).names[:_LISTED_WORDS]]
    return [*ordinary, *_ODD_TEXTS, _LONG_SENTENCE, json.dumps(listed, ensure_ascii=False)]


def f1_of(model: PathOrStr, gold: Sequence[Document]) -> float:
    counts = SpanCounts()
    for right, found in zip(gold, load(model).pipe(d.text for d in gold), strict=True):
        counts.add(right.spans(), right.can_judge(found.spans()))
    return counts.score().f1


class Check:
    def __init__(self, backend: ModelBackend, texts: Sequence[str]) -> None:
        self._documents = [backend.splitter(Document(text)) for text in texts]
        self._expected = self._marginals(backend)

    def __call__(self, export: ExportBackend) -> Agreement:
        pairs = list(zip(self._expected, self._marginals(export), strict=True))
        same = np.concatenate([left.argmax(1) == right.argmax(1) for left, right in pairs])
        difference = np.max([np.abs(left - right).max() for left, right in pairs])
        return Agreement(
            len(same) // len(export.label_groups), float(difference), float(same.mean())
        )

    def _marginals(self, backend: Analyser) -> list[np.ndarray]:
        groups = (group for chunk in backend.analyse(self._documents) for group in chunk.groups)
        return [group.posterior.tag_marginals() for group in groups if group.posterior]
