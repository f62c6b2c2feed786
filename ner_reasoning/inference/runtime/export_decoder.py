"""Runs one label group's passes: a CRF, and between its passes the `typed` reasoner."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Optional

import numpy as np

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.inference.decoding.analysis import Decoded
from ner_reasoning.inference.decoding.arrays import reduce_runs
from ner_reasoning.inference.decoding.duplicates import Duplicates
from ner_reasoning.inference.decoding.lattice import Posterior, viterbi
from ner_reasoning.inference.decoding.mentions import Mentions
from ner_reasoning.inference.decoding.recurrence import count_recurrences
from ner_reasoning.inference.decoding.tag_ids import (
    Columns,
    columns_of_tags,
    span_columns,
    spans_of,
)
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.text.document import TokenSpan


@dataclass(frozen=True)
class _Crf:
    """The scores of what is not allowed are minus infinity."""

    columns: Sequence[int]  # Its emissions start and end here in the network's output.
    transitions: np.ndarray
    start: np.ndarray
    end: np.ndarray
    temperature: float
    reference_weight: Optional[np.ndarray] = None


class Decoder:
    """`crfs` has one for all the passes, or one for each."""

    def __init__(
        self,
        labels: list[str],
        passes: int,
        crfs: Sequence[dict[str, Any]],
        context_columns: Sequence[int] = (),
        context_weight: Optional[np.ndarray] = None,
        whole_repeats: bool = False,
    ) -> None:
        self.labels = labels
        self._whole_repeats = whole_repeats
        self._crfs = [_Crf(**crfs[min(number, len(crfs) - 1)]) for number in range(passes)]
        self._context_columns, self._context_weight = context_columns, context_weight

    def __call__(self, output: np.ndarray, tokens: Tokens, known: Sequence[TokenSpan]) -> Decoded:
        """`output` is the network's (tokens, columns), and `known` where the known names stand."""
        tags: list[np.ndarray] = []
        for crf in self._crfs:
            scores = output[:, slice(*crf.columns)].copy()
            if tags:
                pool = columns_of_tags(tags[-1])
                scores += self._reference(output, tokens, pool, known) @ crf.reference_weight
            scores[tokens.starts] += crf.start
            scores[tokens.starts + tokens.lengths - 1] += crf.end
            tags.append(viterbi(scores, crf.transitions, tokens.steps))
        posterior = Posterior(scores, crf.transitions, tokens.steps, crf.temperature)

        @cache  # Only explaining needs it.
        def mentions() -> Mentions:
            consulted = spans_of(tags[-2], self.labels) if tags[1:] else []
            return Mentions(consulted, tokens.word_numbers)

        return Decoded(
            self.labels,
            tags,
            posterior.of_tags,
            posterior,
            lambda span: mentions().similar_to(span),
        )

    def _reference(
        self, output: np.ndarray, tokens: Tokens, pool: Columns, known: Sequence[TokenSpan]
    ) -> np.ndarray:
        duplicates = Duplicates.of(tokens.word_numbers, pool, tokens.lengths)
        count = partial(
            count_recurrences, duplicates.words, labels=self.labels, sentence_lengths=tokens.lengths
        )
        counts = count(duplicates.without(pool), whole_repeats=self._whole_repeats)
        if names := keep_longest(span for span in known if span.label in self.labels)[0]:
            known_counts = count(span_columns(names, self.labels), with_itself=True)
            counts[:, 1:] += known_counts[:, 1:]  # O's count is left out.
        pooled = np.log(counts + 1)[duplicates.originals]
        if self._context_weight is None:
            return pooled
        projected = output[:, slice(*self._context_columns)]
        itself, as_same_word, as_neighbour = np.split(projected, 3, axis=1)
        hidden = pooled @ self._context_weight + itself
        words, sizes = duplicates.words, np.bincount(duplicates.words)
        sums = reduce_runs(np.add, as_same_word[np.argsort(words, kind="stable")], sizes)
        hidden += _mean_of_others(as_same_word, sums, sizes, words)[duplicates.originals]
        sections = np.split(as_neighbour, tokens.section_sizes.cumsum()[:-1])
        sums = np.stack([section.sum(0) for section in sections])
        hidden += _mean_of_others(as_neighbour, sums, tokens.section_sizes, tokens.section_numbers)
        return np.concatenate([pooled, np.maximum(hidden, 0)], axis=1)


def _mean_of_others(
    values: np.ndarray, sums: np.ndarray, sizes: np.ndarray, keys: np.ndarray
) -> np.ndarray:
    """Gives each row the mean of the other rows with its key, from each key's sum and size."""
    others = sums[keys]
    others -= values
    others /= np.maximum(sizes - 1, 1).astype(np.float32)[keys, None]
    return others
