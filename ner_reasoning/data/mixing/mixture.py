"""Reads a data path of several corpora, each of which marks only some of the labels."""

import logging
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle
from random import Random
from typing import Optional

from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

from ner_reasoning.data.mixing.transform import Transform, with_spans
from ner_reasoning.inference.decoding.budget import fill_budget
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.text.document import NO_LABEL, Document, Span
from ner_reasoning.text.splitting import Splitter

logger = logging.getLogger(__name__)

_OR = "|"
_JOINED_CHARACTERS = 1000


class MixedCorpus(FromParams):
    """Gives `tokens` tokens of a corpus, going through it again if it has fewer.

    `labels` pairs a pattern for the corpus's labels with what they become: a label, or several
    with "|" between them if any may be right, where "O" is no label. The first match counts.
    `unmarked` are the labels that the corpus leaves out. `join` makes documents of short texts.
    """

    def __init__(
        self,
        path: str,
        tokens: int,
        labels: Optional[list[tuple[str, str]]] = None,
        unmarked: Optional[list[str]] = None,
        join: bool = False,
        transforms: Optional[list[Transform]] = None,
    ) -> None:
        self.path, self.tokens = path, tokens
        self._labels = labels or []
        self._partial = dict.fromkeys(unmarked or (), 0.0)
        self._join = join
        self._transforms = transforms or []
        self._meaning = cache(self._find_meaning)

    def prepare(self, documents: list[Document], rng: Random) -> Iterator[Document]:
        """Gives the documents without end, in a random order, with the mixture's labels."""
        rng.shuffle(documents)
        budget = _JOINED_CHARACTERS if self._join else 0
        for group in cycle(fill_budget(documents, lambda document: len(document.text), budget)):
            text, spans = "", []
            for part in group:
                text += rng.choice([" ", "\n", "\n\n"]) if text else ""
                for start, end, label in part.spans():
                    spans.append(Span(len(text) + start, len(text) + end, self._meaning(label)))
                text += part.text
            document = Document(text, partial=self._partial)
            document.add_entities(span for span in spans if span.label != NO_LABEL)
            for transform in self._transforms:
                document = transform(document, rng)
            yield document

    def _find_meaning(self, label: str) -> str:
        return next((new for old, new in self._labels if re.search(old, label)), label)


class Mixture(FromParams):
    """Cuts the corpora's documents into sections, and applies `transforms` to each."""

    def __init__(
        self,
        corpora: list[MixedCorpus],
        transforms: Optional[list[Transform]] = None,
        section_tokens: int = 600,
        seed: int = 13,
    ) -> None:
        self._corpora, self._transforms = corpora, transforms or []
        self._section_tokens, self._seed = section_tokens, seed

    def documents(
        self, read: Callable[[str], list[Document]], splitter: Splitter
    ) -> Iterator[Document]:
        for corpus in self._corpora:
            rng, needed = Random(self._seed), corpus.tokens
            if not (documents := [each for each in read(corpus.path) if each.text.strip()]):
                raise ConfigurationError(f"{corpus.path}: the corpus is empty")
            for whole in corpus.prepare(documents, rng):
                for section in cut_documents([splitter(whole)], self._section_tokens):
                    section = replace(section, sentences=None)
                    for transform in self._transforms:
                        section = transform(section, rng)
                    section = _fitted_to_tokens(splitter(section))
                    needed -= sum(map(len, section.sentences or []))
                    yield section
                if needed <= 0:
                    break
            logger.info("%s: %d tokens", corpus.path, corpus.tokens - needed)


def _fitted_to_tokens(document: Document) -> Document:
    """Widens each entity to whole tokens, and cuts it where a sentence ends, as the lines of an
    address do. One that may have any of several labels moves to `alternatives`.
    """
    sentences = document.sentences or []
    ends = [sentence[-1][1] for sentence in sentences]
    certain, alternatives = list[Span](), list[Span]()
    for start, end, label in document.spans():
        for sentence in sentences[bisect_right(ends, start) : bisect_left(ends, end) + 1]:
            if tokens := [token for token in sentence if token[0] < end and start < token[1]]:
                parts = [Span(tokens[0][0], tokens[-1][1], each) for each in label.split(_OR)]
                (alternatives if _OR in label else certain).extend(parts)
    return replace(with_spans(document, certain), alternatives=alternatives)
