"""A CRF's best path and its probabilities, in NumPy. modules/decoders/lattice.py trains the same.

`scores` have the shape (tokens, tags), and include those of starting and ending a sentence.
`transitions` have the shape (from, to). Both are minus infinity where a tag is not allowed.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ner_reasoning.decoding.arrays import runs, still_running
from ner_reasoning.decoding.tag_ids import BEGIN, END, MIDDLE, SINGLE

# Scores further below a token's best are raised to this, so that no sum underflows to zero.
LOWEST_SCORE = -300.0
# Where a text repeats itself two readings tie, and rounding must not choose between them.
_CLEARLY = 1.0001


class Steps:
    """Position by position, longest sentence first, so that one loop serves all the sentences."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.sizes = still_running(lengths)  # sentences at each position
        self._borders = [0, *accumulate(self.sizes)]
        sentences, positions = runs(lengths)
        ranks = np.argsort(np.argsort(-lengths, kind="stable"))
        self.inverse = np.array(self._borders)[positions] + ranks[sentences]  # back to flat
        self.order = np.empty_like(self.inverse)
        self.order[self.inverse] = np.arange(len(self.inverse))

    def split(self, packed: np.ndarray) -> list[np.ndarray]:
        return [packed[start:end] for start, end in pairwise(self._borders)]


def viterbi(scores: np.ndarray, transitions: np.ndarray, steps: Steps) -> np.ndarray:
    """The best tags. Shape: (tokens,)."""
    # Tags lead in memory, so that the maximum runs over whole vectors of sentences.
    by_tag = [step.T.copy() for step in steps.split(scores[steps.order])]
    ahead = transitions[:, :, None]
    for before, step in pairwise(by_tag):
        step += np.maximum.reduce(before[:, None, : step.shape[1]] + ahead)
    path = [by_tag[-1].argmax(0)]
    for step in reversed(by_tag[:-1]):
        step[:, : len(path[-1])] += transitions.take(path[-1], axis=1)
        path.append(step.argmax(0))
    return np.concatenate(path[::-1])[steps.inverse]


class Posterior:
    """The forward-backward algorithm's results, as probabilities scaled at each token."""

    def __init__(
        self,
        forward: np.ndarray,
        backward: np.ndarray,
        emissions: np.ndarray,
        transitions: np.ndarray,
    ) -> None:
        self._forward, self._backward = forward, backward
        self._emissions, self._transitions = emissions, transitions
        # Running sums of the logs for O and each M, so that a long span costs no more than a short.
        repeatable = _log(emissions[:, [0, *range(1 + MIDDLE, len(transitions), 4)]])
        self._running = np.concatenate([np.zeros_like(repeatable[:1]), repeatable.cumsum(0)])

    @classmethod
    def of(cls, scores: np.ndarray, transitions: np.ndarray, steps: Steps) -> "Posterior":
        scores = scores[steps.order].astype(np.float64)
        emissions = np.exp(np.maximum(scores - scores.max(1, keepdims=True), LOWEST_SCORE))
        emissions *= np.isfinite(scores)
        transitions = np.exp(transitions.astype(np.float64))

        forward, scales, before = emissions.copy(), [], None
        for step in steps.split(forward):
            if before is not None:
                step *= before[: len(step)] @ transitions
            scales.append(np.add.reduce(step, axis=1, keepdims=True))
            step /= scales[-1]
            before = step
        emissions /= np.concatenate(scales)

        backward, reverse = np.ones_like(forward), transitions.T.copy()
        betas, weights = steps.split(backward), steps.split(emissions)
        for position in range(len(betas) - 1, 0, -1):
            ahead = betas[position] * weights[position]
            np.dot(ahead, reverse, out=betas[position - 1][: len(ahead)])
        flat = steps.inverse
        return cls(forward[flat], backward[flat], emissions[flat], transitions)

    def tag_marginals(self) -> np.ndarray:
        return self._forward * self._backward  # shape: (tokens, tags)

    def of_entities(self, first: np.ndarray, last: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """The probability of each entity. `last` is inclusive, and the arguments broadcast."""
        begin, middle, end, single = (1 + 4 * labels + tag for tag in (BEGIN, MIDDLE, END, SINGLE))
        moves, middles = _log(self._transitions), last - first - 1
        through = moves[begin, middle] + (middles - 1) * moves[middle, middle] + moves[middle, end]
        through = through + self._running[last, 1 + labels] - self._running[first + 1, 1 + labels]
        ends = _log(self._forward[first, begin])
        ends = ends + _log(self._emissions[last, end] * self._backward[last, end])
        alone = self._forward[first, single] * self._backward[first, single]
        longer = ends + np.where(middles > 0, through, moves[begin, end])
        return np.where(first == last, alone, np.exp(longer.clip(max=0))).clip(0, 1)

    def of_no_entity(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The probability that each stretch of a sentence is all O."""
        inside = self._running[last + 1, 0] - self._running[first + 1, 0]
        inside += (last - first) * _log(self._transitions[0, 0])
        ends = _log(self._forward[first, 0]) + _log(self._backward[last, 0])
        return np.exp((ends + inside).clip(max=0))


class Reading(NamedTuple):
    """Each array has the shape (entities,). A label of -1 stands for no entity."""

    first: np.ndarray
    last: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray


def runners_up(posterior: Posterior, spans: np.ndarray, reach: int = 3) -> Reading:
    """For each of `span_columns`, the most probable other reading: no entity, or one that overlaps
    it, with each end within `reach` tokens of its own.
    """
    first, last, labels = spans[0], spans[1] - 1, spans[2]
    num_tokens, num_tags = posterior.tag_marginals().shape
    every = np.arange(num_tags // 4)
    best = Reading(first, last, np.full_like(labels, -1), posterior.of_no_entity(first, last))
    for left in range(-reach, reach + 1):
        for right in range(-reach, reach + 1):
            start, end = (own.clip(0, num_tokens - 1) for own in (first + left, last + right))
            table = posterior.of_entities(start[:, None], end[:, None], every)
            table[(start > end) | (start > last) | (end < first)] = 0
            table[((start == first) & (end == last))[:, None] & (every == labels[:, None])] = 0
            own = Reading(start, end, table.argmax(1), table.max(1))
            is_better = own.probabilities > best.probabilities * _CLEARLY
            best = Reading(*(np.where(is_better, *pair) for pair in zip(own, best, strict=True)))
    return best


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, np.finfo(np.float64).tiny))
