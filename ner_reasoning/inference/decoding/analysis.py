"""Holds what a back end makes of a chunk, from which entities and their explanations come."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Optional, Protocol

import numpy as np

from ner_reasoning.inference.decoding.lattice import Posterior
from ner_reasoning.inference.decoding.tag_ids import span_columns, spans_of
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.names.name_list import NameList
from ner_reasoning.text.document import Document, TokenSpan
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting import Splitter

# It takes the best tags, and the first and the last token of some stretches, and gives the
# probability that each stretch has those tags.
Confidences = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
# It gives the other mentions that the last pass consulted for a span.
Evidence = Callable[[TokenSpan], list[TokenSpan]]


@dataclass
class Decoded:
    """Holds what the decoder of one label group found."""

    labels: Sequence[str]
    tags: list[np.ndarray]  # It has the best of each pass, each of the shape (tokens,).
    confidences: Confidences
    posterior: Optional[Posterior]  # It is that of the last pass, if that is a CRF's.
    evidence: Evidence

    @cached_property
    def spans(self) -> list[TokenSpan]:
        """Gives the entities of the last pass's best tags."""
        return spans_of(self.tags[-1], self.labels)

    def entities(self, threshold: Optional[float] = None) -> dict[TokenSpan, float]:
        """Gives the `spans`, or else all spans that reach the threshold, with their confidences."""
        if threshold is not None:
            columns, confidences = require_crf(self.posterior).likely_entities(threshold)
            spans = [TokenSpan(s, e, self.labels[label]) for s, e, label in columns.T.tolist()]
            return dict(zip(spans, confidences.tolist(), strict=True))
        if not self.spans:
            return {}
        starts, ends, _ = span_columns(self.spans, self.labels)
        confidences = self.confidences(self.tags[-1], starts, ends - 1).clip(0, 1)
        return dict(zip(self.spans, confidences.tolist(), strict=True))


def require_crf(posterior: Optional[Posterior]) -> Posterior:
    if posterior is None:
        raise DataError("only a CRF gives the probability of every span, and this model has none")
    return posterior


class LexiconAttention(NamedTuple):
    """Holds what a lexicon memory attended to. A pair is a token and a word that covers it."""

    passes: np.ndarray  # shape: (passages,)
    pairs: np.ndarray  # shape: (pairs, 4); passage, token, the word's first token, its length
    attention: np.ndarray  # shape: (pairs, passes)


class Analysis(NamedTuple):
    tokens: Tokens
    groups: list[Decoded]
    lexicons: list[LexiconAttention]
    names: Optional[NameList] = None  # This is the name list that the model was shown.


class Analyser(Protocol):
    """Defines all that decoding needs of a back end."""

    splitter: Splitter  # The model was trained with this one.

    def analyse(
        self, documents: Sequence[Document], known_names: Optional[KnownNames] = None
    ) -> Iterator[Analysis]:
        """Analyses each chunk of the split documents. Several threads may call this at once."""
