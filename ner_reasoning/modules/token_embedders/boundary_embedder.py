"""Embeds the kind of boundary that the splitter found before each token."""

import torch
from allennlp.modules import TokenEmbedder

from ner_reasoning.text.splitting.boundaries import BOUNDARIES


@TokenEmbedder.register("joints")
class BoundaryEmbedder(TokenEmbedder):
    """Takes the indexer `joints`.

    Training text is seldom wrapped, so a model might learn that no name crosses a line break. Each
    training step therefore draws the share `noise` of the boundaries at random.
    """

    def __init__(self, embedding_dim: int = 8, noise: float = 0.1) -> None:
        super().__init__()
        self.vectors = torch.nn.Embedding(1 + len(BOUNDARIES), embedding_dim, padding_idx=0)
        self._noise = noise

    def get_output_dim(self) -> int:
        return self.vectors.embedding_dim

    def forward(self, boundaries: torch.Tensor) -> torch.Tensor:
        if self.training and self._noise:
            is_drawn = torch.rand(boundaries.shape, device=boundaries.device) < self._noise
            boundaries = torch.where(
                is_drawn, torch.randint_like(boundaries, 1, 1 + len(BOUNDARIES)), boundaries
            )
        return self.vectors(boundaries)  # shape: (batch, tokens, embedding_dim)
