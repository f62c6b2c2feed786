"""Two reasoners that stand between `dot` and `typed`, for the steps of pools.jsonnet."""

import torch

from ner_reasoning.modules.reasoners import CandidatePool, Reasoner
from ner_reasoning.modules.reasoners.dot import DotReasoner
from ner_reasoning.modules.reasoners.pool import aspect_products
from ner_reasoning.modules.reasoners.typed import TypedReasoner


@Reasoner.register("dot_of_others")
class DotOfOthers(DotReasoner):
    """Is `dot`, but a token does not consult its own mention."""

    def forward(self, encoded: torch.Tensor, pool: CandidatePool) -> torch.Tensor:
        positions = torch.arange(len(encoded))
        documents = torch.from_numpy(pool.layout.documents)
        first, last = pool.spans.first[:, None], pool.spans.last[:, None]
        if not len(first):
            return encoded.new_zeros(len(encoded), 4)
        # shape: (entities, tokens)
        is_hidden = ((first <= positions) & (positions <= last)) | (documents[first] != documents)
        likeness = (self._scale * aspect_products(encoded, pool.aspects(encoded))).sigmoid()
        return likeness.masked_fill(is_hidden, 0).amax(1).t()


@Reasoner.register("typed_cosines")
class TypedCosines(TypedReasoner):
    """Is `typed` with the cosines of each label, and with no counts of recurring text."""

    def forward(self, encoded: torch.Tensor, pool: CandidatePool) -> torch.Tensor:
        reference = super().forward(encoded, pool)
        is_cosine = torch.arange(self.pooled_dim) >= self.pooled_dim - 4 * len(self.tag_set.labels)
        return reference * is_cosine
