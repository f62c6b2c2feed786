"""Embeds what a list of names says of each token."""

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder

from ner_reasoning.data.name_indexer import name_types
from ner_reasoning.names.name_list import KINDS_PER_TYPE


@TokenEmbedder.register("name_list")
class NameListEmbedder(TokenEmbedder):
    """Takes the indexer `name_list`. It knows a name only by its type, so the list can change.

    A list often holds more of the training names than of new ones. So each training step hides
    the share `name_dropout` of the names, and the model learns to do without them too.
    """

    def __init__(
        self, vocab: Vocabulary, embedding_dim: int = 32, name_dropout: float = 0.4
    ) -> None:
        super().__init__()
        size = 1 + KINDS_PER_TYPE * len(name_types(vocab))
        self.kinds = torch.nn.Embedding(size, embedding_dim, padding_idx=0)
        self._name_dropout = name_dropout

    def get_output_dim(self) -> int:
        return self.kinds.embedding_dim

    def forward(self, names: torch.Tensor, kinds: torch.Tensor) -> torch.Tensor:
        if self.training and self._name_dropout:
            distinct, numbers = names.unique(return_inverse=True)
            is_kept = torch.rand(len(distinct), device=names.device) >= self._name_dropout
            kinds = kinds * is_kept[numbers, None]
        return self.kinds(kinds).sum(-2)  # shape: (batch, tokens, embedding_dim)
