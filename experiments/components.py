"""Components that trials.jsonnet uses, and that did not earn a place in the package."""

from typing import Any, Optional

import torch
from allennlp.modules import TokenEmbedder

from ner_reasoning.modules.decoders import Decoding, TagDecoder
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.hierarchical_crf import HierarchicalCrfDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import TagSet

_PRIME = 1_000_003


@TokenEmbedder.register("hashed_bigrams")
class HashedBigrams(TokenEmbedder):
    """A learned vector for each token together with the next. It takes `single_id`."""

    def __init__(self, embedding_dim: int, buckets: int) -> None:
        super().__init__()
        self.table = torch.nn.Embedding(buckets, embedding_dim)
        torch.nn.init.zeros_(self.table.weight)

    def get_output_dim(self) -> int:
        return self.table.embedding_dim

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        following = torch.nn.functional.pad(tokens[:, 1:], (0, 1))
        return self.table((tokens * _PRIME + following) % self.table.num_embeddings)


@TagDecoder.register("supervised_tlstm")
class SupervisedTlstm(HierarchicalCrfDecoder):
    """Adds the cross-entropy of the TLSTM's tag vectors, which the paper leaves unsupervised."""

    def __init__(self, tag_set: TagSet, input_dim: int, weight: float) -> None:
        super().__init__(tag_set, input_dim)
        self._weight = weight

    def forward(
        self, encoded: torch.Tensor, layout: Layout, gold: Optional[torch.Tensor] = None
    ) -> list[Decoding]:
        groups: list[torch.Tensor] = []

        def keep(_module: Any, _inputs: Any, tag_vectors: torch.Tensor) -> None:
            if tag_vectors.dim() == 3:
                groups.append(tag_vectors)

        hook = self.tag_lstm.to_tag.register_forward_hook(keep)
        (decoding,) = super().forward(encoded, layout, gold)
        hook.remove()
        if gold is None or decoding.loss is None:
            return [decoding]
        own = torch.nn.functional.cross_entropy(layout.unpad(groups), gold, reduction="sum")
        return [decoding._replace(loss=decoding.loss + self._weight * own)]


@TagDecoder.register("margin_crf")
class MarginCrf(CrfDecoder):
    """In training, O gets a head start of `margin` on the tokens of gold entities."""

    def __init__(
        self, tag_set: TagSet, input_dim: int, margin: float, reference_dim: int = 0
    ) -> None:
        super().__init__(tag_set, input_dim, reference_dim)
        self._margin = margin

    def decode(
        self,
        prepared: torch.Tensor,
        layout: Layout,
        reference: Optional[torch.Tensor] = None,
        gold: Optional[torch.Tensor] = None,
    ) -> Decoding:
        if self.training and gold is not None:
            prepared = prepared.clone()
            prepared[:, 0] += self._margin * (gold > 0)
        return super().decode(prepared, layout, reference, gold)
