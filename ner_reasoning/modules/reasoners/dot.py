"""Defines the reasoner of the NE-Reasoner paper."""

import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.reasoners.pool import CandidatePool, aspect_products
from ner_reasoning.modules.reasoners.reasoner import Reasoner
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import TokenSpan


@Reasoner.register("dot")
class DotReasoner(Reasoner):
    """Gives a token's likeness to the nearest pooled entity in each of 4 aspects (eq. 5 to 8).

    The first half of the encoding is taken as the forward state, the second as the backward one.
    The products are multiplied by `scale`. The paper has none, and most of its sigmoids saturate.
    """

    def __init__(self, tag_set: TagSet, input_dim: int, scale: float = 1.0) -> None:
        super().__init__(tag_set, input_dim)
        if scale <= 0:
            raise ConfigurationError(f"scale must be above 0, not {scale}")
        self._scale = scale
        if input_dim % 2:
            raise ConfigurationError(f"`dot` needs an even encoder output dim, not {input_dim}")

    def get_output_dim(self) -> int:
        return 4

    def forward(self, encoded: torch.Tensor, pool: CandidatePool) -> torch.Tensor:
        documents = encoded.split(pool.layout.pool_sizes)
        # The greatest sigmoid is the sigmoid of the greatest product.
        references = [
            (self._scale * aspect_products(tokens, facts).amax(1)).sigmoid().t()
            if len(facts)
            else tokens.new_zeros(len(tokens), 4)
            for tokens, facts in zip(
                documents, pool.aspects(encoded).split(pool.sizes), strict=True
            )
        ]
        return torch.cat(references)

    def evidence(
        self, encoded: torch.Tensor, pool: CandidatePool, span: TokenSpan
    ) -> list[TokenSpan]:
        return self.tag_set.listed(pool.nearest(encoded, span, pool.others(pool.spans, span)))
