"""What the splitter says of each token's border."""

import torch
from allennlp.modules import TokenEmbedder

from ner_reasoning.text.splitting.joints import JOINTS


@TokenEmbedder.register("joints")
class JointEmbedder(TokenEmbedder):
    """Takes the indexer `joints`.

    Training text is seldom wrapped, so a model might learn that no name crosses a line break. Each
    training step therefore draws the share `noise` of the joints at random.
    """

    def __init__(self, embedding_dim: int = 8, noise: float = 0.1) -> None:
        super().__init__()
        self.vectors = torch.nn.Embedding(1 + len(JOINTS), embedding_dim, padding_idx=0)
        self._noise = noise

    def get_output_dim(self) -> int:
        return self.vectors.embedding_dim

    def forward(self, joints: torch.Tensor) -> torch.Tensor:
        if self.training and self._noise:
            is_drawn = torch.rand(joints.shape, device=joints.device) < self._noise
            joints = torch.where(is_drawn, torch.randint_like(joints, 1, 1 + len(JOINTS)), joints)
        return self.vectors(joints)  # shape: (batch, tokens, embedding_dim)
