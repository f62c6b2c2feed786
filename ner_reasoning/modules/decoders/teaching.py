"""Turns a teacher's probabilities of entities into what a CRF should expect of its paths."""

from typing import NamedTuple, Optional

import numpy as np

from ner_reasoning.inference.decoding.arrays import runs
from ner_reasoning.inference.decoding.tag_ids import BEGIN, END, MIDDLE, SINGLE, span_columns
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import TagSet

_ROUNDING = 1e-6


class Expectations(NamedTuple):
    """Holds all that the expected score of a path depends on."""

    tags: np.ndarray  # shape: (tokens, tags); each tag's probability
    transitions: np.ndarray  # shape: (from, to); how often each is taken


def taught_expectations(tag_set: TagSet, layout: Layout) -> Optional[Expectations]:
    """Gives None with no teacher, or if nested spans make a token more than certain."""
    if not (probable := layout.probable):
        return None
    spans = [span for span in probable if span.label in tag_set.labels]
    starts, ends, labels = span_columns(spans, tag_set.labels)
    owners, places = runs(ends - starts)
    is_first, is_last = places == 0, places == (ends - starts)[owners] - 1
    kinds = np.select([is_first & is_last, is_first, is_last], [SINGLE, BEGIN, END], MIDDLE)
    tags = np.zeros((layout.num_tokens, len(tag_set)))
    probabilities = np.array([probable[span] for span in spans])[owners]
    np.add.at(tags, (starts[owners] + places, 1 + 4 * labels[owners] + kinds), probabilities)
    if (totals := tags.sum(1)).max() > 1 + _ROUNDING:
        return None
    tags[:, 0] = (1 - totals).clip(min=0)

    # The spans do not say which of them go together. So a tag is taken to be followed by each one
    # that may follow it, in proportion to that one's probability.
    may_follow = tag_set.allowed()[1].numpy()  # shape: (from, to)
    inner = layout.inner_tokens
    shares = tags[inner - 1] / (tags[inner] @ may_follow.T).clip(min=_ROUNDING)
    return Expectations(tags, (shares.T @ tags[inner]) * may_follow)
