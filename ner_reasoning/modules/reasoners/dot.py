"""The reasoner of the NE-Reasoner paper."""

import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.reasoners.pool import CandidatePool
from ner_reasoning.modules.reasoners.reasoner import Reasoner
from ner_reasoning.modules.tag_set import TagSet


@Reasoner.register("dot")
class DotReasoner(Reasoner):
    """Eq. 5 to 8: in each of four aspects, a token's likeness to the most similar pooled entity.

    The first half of the encoding is taken as the forward state, the second as the backward one.
    """

    def __init__(self, tag_set: TagSet, input_dim: int) -> None:
        super().__init__(tag_set, input_dim)
        if input_dim % 2:
            raise ConfigurationError(f"`dot` needs an even encoder output dim, not {input_dim}")

    def get_output_dim(self) -> int:
        return 4

    def forward(self, encoded: torch.Tensor, pool: CandidatePool) -> torch.Tensor:
        documents = encoded.split(pool.layout.pool_sizes)
        references = []
        for tokens, facts in zip(documents, pool.aspects(encoded).split(pool.sizes), strict=True):
            if not len(facts):
                references.append(tokens.new_zeros(len(tokens), 4))
                continue
            queries = tokens.view(len(tokens), 2, -1).permute(1, 2, 0)  # (direction, dim, tokens)
            keys = facts.permute(2, 1, 0, 3).flatten(1, 2)  # (direction, end * entities, dim)
            products = (keys @ queries).view(2, 2, len(facts), -1)
            # The greatest sigmoid is the sigmoid of the greatest product.
            best = products.amax(2).sigmoid()  # shape: (direction, end, tokens)
            references.append(best.permute(2, 1, 0).flatten(1))
        return torch.cat(references)
