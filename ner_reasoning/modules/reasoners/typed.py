"""Defines a reasoner that knows the pooled entities' labels and text."""

from functools import partial

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.inference.decoding.duplicates import Duplicates
from ner_reasoning.inference.decoding.recurrence import count_recurrences
from ner_reasoning.inference.decoding.tag_ids import Columns, span_columns
from ner_reasoning.modules.reasoners.context import DocumentContext
from ner_reasoning.modules.reasoners.pool import CandidatePool, aspect_products
from ner_reasoning.modules.reasoners.reasoner import Reasoner
from ner_reasoning.modules.tag_set import Spans, TagSet
from ner_reasoning.text.document import TokenSpan


@Reasoner.register("typed")
class TypedReasoner(Reasoner):
    """Mends three things in `dot`: a token never consults its own mention, evidence comes by
    label, and it includes where an entity's text recurs, whole or a word at a time.

    `cosines` adds, for each label, the greatest cosine in each of the paper's four aspects.
    A `context_dim` above 0 adds that many values of a `DocumentContext`. With `whole_repeats`, a
    name's other mentions count only as whole names, and not a word at a time as well.

    On its training data the first pass is better than it will be. So in training,
    `entity_dropout` hides a share of the entities, and `label_noise` draws a share's labels anew.
    """

    def __init__(
        self,
        tag_set: TagSet,
        input_dim: int,
        cosines: bool = True,
        entity_dropout: float = 0.0,
        context_dim: int = 0,
        label_noise: float = 0.0,
        whole_repeats: bool = False,
    ) -> None:
        super().__init__(tag_set, input_dim)
        if cosines and input_dim % 2:
            raise ConfigurationError(f"cosines need an even encoder output dim, not {input_dim}")
        if context_dim < 0:
            raise ConfigurationError(f"context_dim must be 0 or more, not {context_dim}")
        if not 0 <= label_noise <= 1:
            raise ConfigurationError(f"label_noise must be from 0 to 1, not {label_noise}")
        self.cosines = cosines
        self.whole_repeats = whole_repeats
        self._label_noise = label_noise
        self._entity_dropout = entity_dropout
        self.pooled_dim = len(tag_set) + (3 + 4 * cosines) * len(tag_set.labels)
        self._context_dim = context_dim
        self.context = (
            DocumentContext(input_dim, self.pooled_dim, context_dim) if context_dim else None
        )

    def get_output_dim(self) -> int:
        return self.pooled_dim + self._context_dim

    def forward(self, encoded: torch.Tensor, pool: CandidatePool) -> torch.Tensor:
        layout, spans = pool.layout, pool.all_spans.columns()
        if self.training and self._label_noise:
            is_drawn = torch.rand(spans.shape[1]).numpy() < self._label_noise
            drawn = torch.randint(len(self.tag_set.labels), is_drawn.shape).numpy()
            spans[2, is_drawn] = drawn[is_drawn]
        duplicates = Duplicates.of(layout.word_numbers, spans, layout.lengths)
        consult = partial(self._consult, encoded, duplicates.words, pool)
        text, cosines = consult(duplicates.without(spans), with_itself=False)
        if layout.known_names:
            # A known name was not guessed from its own tokens, so it may speak for them too.
            names = keep_longest(s for s in layout.known_names if s.label in self.tag_set.labels)[0]
            known = span_columns(names, self.tag_set.labels)
            known_text, known_cosines = consult(known, with_itself=True)
            text[:, 1:] += known_text[:, 1:]  # O's count is left out.
            cosines = torch.maximum(cosines, known_cosines)
        originals = torch.from_numpy(duplicates.originals).to(encoded.device)
        pooled = torch.cat([(text + 1).log(), cosines], dim=1).index_select(0, originals)
        if self.context is None:
            return pooled
        return torch.cat([pooled, self.context(encoded, pooled, duplicates, layout)], dim=1)

    def evidence(
        self, encoded: torch.Tensor, pool: CandidatePool, span: TokenSpan
    ) -> list[TokenSpan]:
        """Gives the mentions of the span's label that share most of its text or, if none does, are
        most like it.
        """
        if (alike := pool.mentions(self.tag_set).similar_to(span)) or not self.cosines:
            return alike
        others = pool.others(pool.spans, span)
        others = Spans(*(c[others.labels == self.tag_set.labels.index(span.label)] for c in others))
        return self.tag_set.listed(pool.nearest(encoded, span, others, _unit_halves))

    def _consult(
        self,
        encoded: torch.Tensor,
        words: np.ndarray,
        pool: CandidatePool,
        spans: Columns,
        with_itself: bool,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Gives the counts of recurring text and the cosines, with `spans` as the pool's own."""
        layout, cosines = pool.layout, encoded[:, :0]
        if self.cosines:
            pool = CandidatePool(Spans.of_columns(spans, layout.device), layout, pool.max_size)
            cosines = self._cosines(encoded, pool, with_itself)
        if self.training and self._entity_dropout:
            spans = spans[:, torch.rand(spans.shape[1]).numpy() >= self._entity_dropout]
        counts = count_recurrences(
            words, spans, self.tag_set.labels, layout.lengths, with_itself, self.whole_repeats
        )
        return torch.from_numpy(counts).to(encoded), cosines

    def _cosines(
        self, encoded: torch.Tensor, pool: CandidatePool, with_itself: bool
    ) -> torch.Tensor:
        """Gives cosines of the shape (tokens, labels * 4). A negative one counts as none."""
        halves = _unit_halves(encoded)
        documents = zip(
            halves.split(pool.layout.pool_sizes),
            pool.aspects(halves).split(pool.sizes),
            map(Spans._make, zip(*(c.split(pool.sizes) for c in pool.spans), strict=True)),
            torch.arange(len(encoded), device=encoded.device).split(pool.layout.pool_sizes),
            strict=True,
        )
        rows = []
        for tokens, facts, spans, positions in documents:
            by_label = [tokens.new_zeros(len(tokens), 4)] * len(self.tag_set.labels)
            is_itself = (spans.first[:, None] <= positions) & (positions <= spans.last[:, None])
            cosines = aspect_products(tokens, facts).masked_fill(is_itself & (not with_itself), 0)
            for label in set(spans.labels.tolist()):
                of_label = cosines.index_select(1, (spans.labels == label).nonzero().squeeze(1))
                by_label[label] = of_label.amax(1).relu().t()
            rows.append(torch.cat(by_label, dim=1))
        return torch.cat(rows)


def _unit_halves(encoded: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(encoded.view(len(encoded), 2, -1), dim=2).flatten(1)
