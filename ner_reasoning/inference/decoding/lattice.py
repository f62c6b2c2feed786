"""Finds a CRF's best path and its probabilities in NumPy, for training and for tagging.

`scores` have the shape (tokens, tags), and include those of starting and ending a sentence.
`transitions` have the shape (from, to). Both are minus infinity where a tag is not allowed.
"""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ner_reasoning.inference.decoding.arrays import runs, still_running
from ner_reasoning.inference.decoding.tag_ids import BEGIN, END, MIDDLE, SINGLE

# Scores further below a token's best are raised to this, so that no sum underflows to zero.
_MIN_SCORE = -300.0
# Where a text repeats itself two spans tie, and rounding must not choose between them.
_CLEARLY = 1.0001


class Steps:
    """Orders tokens by position, longest sentence first, so that one loop serves all sentences."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.sizes = still_running(lengths)  # It counts the sentences at each position.
        self._borders = [0, *accumulate(self.sizes)]
        sentences, positions = runs(lengths)
        ranks = np.argsort(np.argsort(-lengths, kind="stable"))
        self.inverse = np.array(self._borders)[positions] + ranks[sentences]  # It undoes `order`.
        self.order = np.empty_like(self.inverse)
        self.order[self.inverse] = np.arange(len(self.inverse))

    def split(self, packed: np.ndarray) -> list[np.ndarray]:
        return [packed[start:end] for start, end in pairwise(self._borders)]


def viterbi(scores: np.ndarray, transitions: np.ndarray, steps: Steps) -> np.ndarray:
    """Gives the best tags, of the shape (tokens,)."""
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
    """Holds the forward-backward algorithm's results, as probabilities scaled at each token. The
    scores are first divided by `temperature`.
    """

    def __init__(
        self, scores: np.ndarray, transitions: np.ndarray, steps: Steps, temperature: float = 1.0
    ) -> None:
        self._lattice = scores, transitions, steps
        scores = (scores[steps.order] / temperature).astype(np.float64)
        peaks = scores.max(1, keepdims=True)
        emissions = np.exp(np.maximum(scores - peaks, _MIN_SCORE))
        emissions *= np.isfinite(scores)
        self._transitions = np.exp((transitions / temperature).astype(np.float64))

        forward, scales, before = emissions.copy(), [], None
        for step in steps.split(forward):
            if before is not None:
                step *= before[: len(step)] @ self._transitions
            scales.append(np.add.reduce(step, axis=1, keepdims=True))
            step /= scales[-1]
            before = step
        scale = np.concatenate(scales)  # shape: (tokens, 1)
        emissions /= scale
        self.log_partition = float((np.log(scale) + peaks).sum())  # It is summed over sentences.

        backward, reverse = np.ones_like(forward), self._transitions.T.copy()
        betas, weights = steps.split(backward), steps.split(emissions)
        for position in range(len(betas) - 1, 0, -1):
            ahead = betas[position] * weights[position]
            np.dot(ahead, reverse, out=betas[position - 1][: len(ahead)])
        self._forward, self._backward = forward[steps.inverse], backward[steps.inverse]
        self._emissions = emissions[steps.inverse]

    def at(self, temperature: float) -> "Posterior":
        return Posterior(*self._lattice, temperature)

    def tag_marginals(self) -> np.ndarray:
        return self._forward * self._backward  # shape: (tokens, tags)

    def transition_counts(self, inner: np.ndarray) -> np.ndarray:
        """Says how often each transition is expected to be taken, of the shape (from, to).
        `inner` has the tokens that have another before them in their sentence.
        """
        ahead = self._emissions[inner] * self._backward[inner]
        return (self._forward[inner - 1].T @ ahead) * self._transitions

    def of_tags(self, tags: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Gives the probability that each stretch has those `tags`. `last` is inclusive."""
        moves = self._transitions[np.roll(tags, 1), tags]
        running = _log(moves * self._emissions[np.arange(len(tags)), tags]).cumsum()
        ends = _log(self._forward[first, tags[first]]) + _log(self._backward[last, tags[last]])
        return np.exp((ends + (running[last] - running[first])).clip(max=0))

    def of_entities(self, first: np.ndarray, last: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Gives each entity's probability. `last` is inclusive, and the arguments broadcast."""
        begin, middle, end, single = (1 + 4 * labels + tag for tag in (BEGIN, MIDDLE, END, SINGLE))
        moves, middles = _log(self._transitions), last - first - 1
        through = moves[begin, middle] + (middles - 1) * moves[middle, middle] + moves[middle, end]
        through = through + self._middles[last, labels] - self._middles[first + 1, labels]
        ends = _log(self._forward[first, begin])
        ends = ends + _log(self._emissions[last, end] * self._backward[last, end])
        alone = self._forward[first, single] * self._backward[first, single]
        longer = ends + np.where(middles > 0, through, moves[begin, end])
        return np.where(first == last, alone, np.exp(longer.clip(max=0))).clip(0, 1)

    def likely_entities(self, threshold: float) -> tuple[np.ndarray, np.ndarray]:
        """Gives the `span_columns` and the probabilities of all entities that are this probable.

        An entity is no more probable than its beginning, so only beginnings that reach the
        threshold are extended. Those that end at one token exclude each other, which leaves at
        most 1 / threshold of them: the time is linear in the tokens.
        """
        marginals = self.tag_marginals()
        first, labels = np.nonzero(marginals[:, 1 + SINGLE :: 4] >= threshold)
        columns = [np.stack([first, first + 1, labels])]
        probabilities = [marginals[first, 1 + 4 * labels + SINGLE]]

        first, labels = np.nonzero(marginals[:, 1 + BEGIN :: 4] >= threshold)
        last, tags = first, 1 + 4 * labels + BEGIN
        forward = self._forward[first, tags]
        while len(first):
            last = last + 1
            middle, end = 1 + 4 * labels + MIDDLE, 1 + 4 * labels + END
            ended = forward * self._transitions[tags, end] * self._emissions[last, end]
            ended *= self._backward[last, end]
            columns.append(np.stack([first, last + 1, labels])[:, ended >= threshold])
            probabilities.append(ended[ended >= threshold])
            forward = forward * self._transitions[tags, middle] * self._emissions[last, middle]
            goes_on = forward * self._backward[last, middle] >= threshold
            first, last, labels = first[goes_on], last[goes_on], labels[goes_on]
            tags, forward = middle[goes_on], forward[goes_on]
        return np.concatenate(columns, axis=1), np.concatenate(probabilities).clip(max=1)

    @cached_property
    def _middles(self) -> np.ndarray:
        """Gives running sums of each M's logs, so that a long span costs no more than a short."""
        running = _log(self._emissions[:, 1 + MIDDLE :: 4]).cumsum(0)
        return np.pad(running, [(1, 0), (0, 0)])


class Rivals(NamedTuple):
    """Each array has the shape (entities,). A label of -1 stands for no entity."""

    first: np.ndarray
    last: np.ndarray
    labels: np.ndarray
    probabilities: np.ndarray


def runners_up(posterior: Posterior, spans: np.ndarray, reach: int = 3) -> Rivals:
    """Finds the most probable rival of each of `span_columns`: no entity, or one that overlaps it,
    with each end within `reach` tokens of the span's.
    """
    first, last, labels = spans[0], spans[1] - 1, spans[2]
    num_tokens, num_tags = posterior.tag_marginals().shape
    every = np.arange(num_tags // 4)
    no_entity = posterior.of_tags(np.zeros(num_tokens, dtype=int), first, last)
    best = Rivals(first, last, np.full_like(labels, -1), no_entity)
    for left in range(-reach, reach + 1):
        for right in range(-reach, reach + 1):
            start, end = np.clip([first + left, last + right], 0, num_tokens - 1)
            table = posterior.of_entities(start[:, None], end[:, None], every)
            table[(start > end) | (start > last) | (end < first)] = 0
            table[((start == first) & (end == last))[:, None] & (every == labels[:, None])] = 0
            rival = Rivals(start, end, table.argmax(1), table.max(1))
            is_better = rival.probabilities > best.probabilities * _CLEARLY
            best = Rivals(*(np.where(is_better, *pair) for pair in zip(rival, best, strict=True)))
    return best


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, np.finfo(np.float64).tiny))
