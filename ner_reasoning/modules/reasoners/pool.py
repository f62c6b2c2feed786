"""Holds the candidate pool, which has the entities of the previous pass, document by document."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import Optional

import numpy as np
import torch

from ner_reasoning.inference.decoding.arrays import runs
from ner_reasoning.inference.decoding.mentions import Mentions
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, TagSet
from ner_reasoning.text.document import TokenSpan


class CandidatePool:
    """`spans` are in order, and `sizes` says how many of them each document has.

    Comparing every token with every entity is quadratic, so a document with more than `max_size`
    keeps that many, evenly spread over it. `all_spans` has no such bound.
    """

    def __init__(self, spans: Spans, layout: Layout, max_size: int) -> None:
        self._borders = [0, *accumulate(layout.pool_sizes)]
        borders = np.searchsorted(spans.first.cpu().numpy(), self._borders)
        found = np.diff(borders)  # shape: (documents,)
        kept = np.minimum(found, max_size)
        documents, places = runs(kept)
        numbers = borders[documents] + places * found[documents] // kept[documents]
        index = torch.from_numpy(numbers).to(layout.device)
        self.layout = layout
        self.max_size = max_size
        self.all_spans = spans
        self.sizes = kept.tolist()
        self.spans = Spans(*(column[index] for column in spans))
        self._mentions: Optional[Mentions] = None

    def others(self, spans: Spans, span: TokenSpan) -> Spans:
        """Gives those of `spans` that are in the span's document, and do not overlap it."""
        borders = self._borders
        document = bisect_right(borders, span.start)
        is_inside = (spans.first >= borders[document - 1]) & (spans.first < borders[document])
        is_apart = (spans.last < span.start) | (spans.first >= span.end)
        return Spans(*(column[is_inside & is_apart] for column in spans))

    def mentions(self, tag_set: TagSet) -> Mentions:
        if self._mentions is None:
            self._mentions = Mentions(tag_set.listed(self.all_spans), self.layout.word_numbers)
        return self._mentions

    def nearest(
        self,
        encoded: torch.Tensor,
        span: TokenSpan,
        among: Spans,
        change: Callable[[torch.Tensor], torch.Tensor] = torch.clone,
    ) -> Spans:
        """Finds, in each aspect, the entity with the greatest product with the same end of the
        span, once their encodings have had `change`.
        """
        if not len(among.first):
            return among
        aspects = self.aspects(encoded, among)
        aspects = change(aspects.view(-1, encoded.size(1))).view_as(aspects)
        products = aspect_products(change(encoded[[span.start, span.end - 1]]), aspects)
        best = torch.cat([products[:2, :, 0], products[2:, :, 1]]).argmax(1).unique()
        return Spans(*(column[best] for column in among))

    def aspects(self, encoded: torch.Tensor, spans: Optional[Spans] = None) -> torch.Tensor:
        """Follows NE-Reasoner eq. 4. The shape is (entities, 2, 2, dim / 2).

        The second axis is the entity's first or last token, the third the forward or backward
        half of its encoding. In order they are r_fc, r_eb, r_ee and r_bc.
        """
        ends = torch.stack((spans or self.spans)[:2], dim=1)
        return encoded.index_select(0, ends.flatten()).view(-1, 2, 2, encoded.size(1) // 2)


def aspect_products(tokens: torch.Tensor, aspects: torch.Tensor) -> torch.Tensor:
    """Multiplies each aspect with a token's half of the same direction, as in eq. 5 to 8.

    From `tokens` (tokens, dim) and `aspects` (entities, 2, 2, dim / 2) to (4, entities, tokens).
    """
    # shape: (direction, dim / 2, tokens)
    queries = tokens.view(len(tokens), 2, -1).permute(1, 2, 0)
    return (aspects.permute(1, 2, 0, 3) @ queries).flatten(0, 1)
