"""Gives each word's probability of being part of an entity with any of some labels."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from ner_reasoning.inference.decoding.analysis import Analysis, Decoded
from ner_reasoning.inference.decoding.tag_ids import BEGIN, SINGLE, count_tags
from ner_reasoning.text.document import TokenSpan


class LikelyWord(NamedTuple):
    start: int
    end: int
    label: str  # This is the most probable of the labels.
    probability: float  # This is for all the labels together.
    opens: bool  # It more probably begins an entity than continues one.


def likely_words(
    analyses: Iterable[Analysis], documents: int, labels: Collection[str], min_probability: float
) -> list[list[LikelyWord]]:
    """Gives each document's words that reach the probability, in order."""
    words: list[list[LikelyWord]] = [[] for _ in range(documents)]
    for analysis in analyses:
        # A word counts with the label group that is surest of it.
        by_group = [_marginals(group, labels) for group in analysis.groups]
        totals = np.stack([marginals.sum((1, 2)) for marginals in by_group])
        for token in np.flatnonzero(totals.max(0) >= min_probability).tolist():
            group = totals[:, token].argmax()
            tags, total = by_group[group][token], float(totals[group, token])
            label = analysis.groups[group].labels[tags.sum(1).argmax()]
            opens = bool(2 * (tags[:, BEGIN] + tags[:, SINGLE]).sum() > total)
            number, span = analysis.tokens.in_text(TokenSpan(token, token + 1, label))
            words[number].append(LikelyWord(*span, min(total, 1.0), opens))
    return words


def _marginals(group: Decoded, labels: Collection[str]) -> np.ndarray:
    """Gives the tags' probabilities as (tokens, labels, 4), with zero for other labels."""
    if group.posterior is None:  # A decoder that is no CRF is taken at its word.
        marginals = np.eye(count_tags(group.labels))[group.tags[-1]]
    else:
        marginals = group.posterior.tag_marginals()
    is_wanted = np.array([label in labels for label in group.labels])
    return marginals[:, 1:].reshape(len(marginals), -1, 4) * is_wanted[:, None]
