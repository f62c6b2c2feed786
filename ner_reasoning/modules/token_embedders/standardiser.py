"""Brings each feature of a pretrained model to mean 0 and variance 1."""

import torch

_SAMPLE_TOKENS = 10_000


class Standardiser(torch.nn.Module):
    """Goes by the first training tokens and is then fixed, so a batch never affects its members.

    A few of a transformer's features are many times larger than the rest, and would saturate the
    gates of an LSTM.
    """

    count: torch.Tensor
    mean: torch.Tensor  # shape: (dim,)
    mean_square: torch.Tensor  # shape: (dim,)

    def __init__(self, dim: int) -> None:
        super().__init__()
        # As if one standard token had been seen, which keeps the variance above 0.
        self.register_buffer("count", torch.ones(()))
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("mean_square", torch.ones(dim))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        """Standardises vectors of the shape (tokens, dim)."""
        if self.training and self.count < _SAMPLE_TOKENS:
            seen = vectors.detach().to(self.mean)
            self.count += len(seen)
            self.mean.lerp_(seen.mean(0), len(seen) / self.count)
            self.mean_square.lerp_(seen.square().mean(0), len(seen) / self.count)
        return (vectors - self.mean) * (self.mean_square - self.mean.square()).clamp(1e-8).rsqrt()
