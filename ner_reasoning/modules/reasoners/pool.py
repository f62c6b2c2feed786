"""The candidate pool: the entities of the previous pass, document by document."""

from itertools import accumulate, pairwise

import numpy as np
import torch

from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans


class CandidatePool:
    """`spans` are in order, and `sizes` says how many of them each document has.

    Comparing every token with every entity is quadratic, so a document with more than `max_size`
    keeps that many, evenly spread over it. `all_spans` has no such bound.
    """

    def __init__(self, spans: Spans, layout: Layout, max_size: int) -> None:
        borders = np.searchsorted(spans.first.cpu().numpy(), [0, *accumulate(layout.pool_sizes)])
        kept = [_spread(start, end, max_size) for start, end in pairwise(borders.tolist())]
        index = spans.first.new_tensor([number for own in kept for number in own])
        self.layout = layout
        self.all_spans = spans
        self.sizes = [len(own) for own in kept]
        self.spans = Spans(*(column[index] for column in spans))

    def aspects(self, encoded: torch.Tensor) -> torch.Tensor:
        """NE-Reasoner eq. 4. Shape: (entities, 2, 2, dim / 2).

        The second axis is the entity's first or last token, the third the forward or backward
        half of its encoding. In order they are r_fc, r_eb, r_ee and r_bc.
        """
        ends = torch.stack([self.spans.first, self.spans.last], dim=1)
        return encoded.index_select(0, ends.flatten()).view(-1, 2, 2, encoded.size(1) // 2)


def aspect_products(tokens: torch.Tensor, aspects: torch.Tensor) -> torch.Tensor:
    """The dot products of eq. 5 to 8, each aspect with a token's half of the same direction.

    From `tokens` (tokens, dim) and `aspects` (entities, 2, 2, dim / 2) to (4, entities, tokens).
    """
    queries = tokens.view(len(tokens), 2, -1).permute(
        1, 2, 0
    )  # shape: (direction, dim / 2, tokens)
    return (aspects.permute(1, 2, 0, 3) @ queries).flatten(0, 1)


def _spread(start: int, end: int, most: int) -> list[int]:
    count = min(end - start, most)
    return [start + number * (end - start) // count for number in range(count)]
