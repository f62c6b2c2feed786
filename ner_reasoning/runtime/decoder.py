"""One label group's passes: a CRF, and between its passes the `typed` reasoner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Optional

import numpy as np

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.corpus.document import TokenSpan
from ner_reasoning.decoding.arrays import reduce_runs
from ner_reasoning.decoding.lattice import Posterior, viterbi
from ner_reasoning.decoding.recurrence import count_recurrences
from ner_reasoning.decoding.tag_ids import spans_of
from ner_reasoning.runtime.tokens import Tokens


@dataclass(frozen=True)
class _Crf:
    """The scores of what is not allowed are minus infinity."""

    columns: Sequence[int]  # where its emissions start and end in the network's output
    transitions: np.ndarray
    start: np.ndarray
    end: np.ndarray
    temperature: float
    reference_weight: Optional[np.ndarray] = None


class Decoded(NamedTuple):
    passes: list[list[TokenSpan]]
    posterior: Posterior  # of the last


class Decoder:
    """`crfs` has one for all the passes, or one for each."""

    def __init__(
        self,
        labels: list[str],
        passes: int,
        crfs: Sequence[dict[str, Any]],
        context_columns: Sequence[int] = (),
        context_weight: Optional[np.ndarray] = None,
    ) -> None:
        self.labels = labels
        self._crfs = [_Crf(**crfs[min(number, len(crfs) - 1)]) for number in range(passes)]
        self._context_columns, self._context_weight = context_columns, context_weight

    def __call__(self, output: np.ndarray, tokens: Tokens, known: Sequence[TokenSpan]) -> Decoded:
        """From the network's `output` (tokens, columns), and where the known names stand."""
        passes: list[list[TokenSpan]] = []
        for crf in self._crfs:
            scores = output[:, slice(*crf.columns)].copy()
            if passes:
                scores += self._reference(output, tokens, passes[-1], known) @ crf.reference_weight
            scores[tokens.starts] += crf.start
            scores[tokens.starts + tokens.lengths - 1] += crf.end
            passes.append(spans_of(viterbi(scores, crf.transitions, tokens.steps), self.labels))
        tempered = scores / crf.temperature, crf.transitions / crf.temperature
        return Decoded(passes, Posterior.of(*tempered, tokens.steps))

    def _reference(
        self, output: np.ndarray, tokens: Tokens, pool: list[TokenSpan], known: Sequence[TokenSpan]
    ) -> np.ndarray:
        counts = count_recurrences(tokens.twins, pool, self.labels, tokens.lengths)
        if names := keep_longest(span for span in known if span.label in self.labels)[0]:
            given = count_recurrences(tokens.twins, names, self.labels, tokens.lengths, True)
            counts[:, 1:] += given[:, 1:]  # all but the count of O
        pooled = np.log(counts + 1)
        if self._context_weight is None:
            return pooled
        own, as_twin, as_neighbour = np.split(output[:, slice(*self._context_columns)], 3, axis=1)
        hidden = pooled @ self._context_weight + own
        twin_sizes = np.bincount(tokens.twins)
        sums = reduce_runs(np.add, as_twin[np.argsort(tokens.twins, kind="stable")], twin_sizes)
        hidden += _mean_of_others(as_twin, sums, twin_sizes, tokens.twins)
        documents = np.split(as_neighbour, tokens.pool_sizes.cumsum()[:-1])
        sums = np.stack([document.sum(0) for document in documents])
        hidden += _mean_of_others(as_neighbour, sums, tokens.pool_sizes, tokens.documents)
        return np.concatenate([pooled, np.maximum(hidden, 0)], axis=1)


def _mean_of_others(
    values: np.ndarray, sums: np.ndarray, sizes: np.ndarray, keys: np.ndarray
) -> np.ndarray:
    """For each row, the mean of the other rows that have its key, from each key's sum and size."""
    others = sums[keys]
    others -= values
    others /= np.maximum(sizes - 1, 1).astype(np.float32)[keys, None]
    return others
