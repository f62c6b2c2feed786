"""A learned vector for each token and the next one. In Chinese, most words are such a pair."""

import torch
from allennlp.modules import TokenEmbedder

from ner_reasoning.decoding.token_pairs import BUCKETS


@TokenEmbedder.register("token_pairs")
class PairEmbedder(TokenEmbedder):
    """Takes the indexer `token_pairs`.

    A pair that training never met keeps a vector of zeros. Each training step shows the share
    `pair_dropout` of the pairs in that way, so that the model learns to do without them.
    """

    def __init__(self, embedding_dim: int = 16, pair_dropout: float = 0.3) -> None:
        super().__init__()
        self.vectors = torch.nn.Parameter(torch.zeros(1 + BUCKETS, embedding_dim))
        self._pair_dropout = pair_dropout

    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    def forward(self, pairs: torch.Tensor) -> torch.Tensor:
        if self.training:
            pairs = pairs * (torch.rand(pairs.shape, device=pairs.device) >= self._pair_dropout)
        # shape: (batch, tokens, embedding_dim)
        return torch.nn.functional.embedding(pairs, self.vectors, padding_idx=0)
