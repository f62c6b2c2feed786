"""Summarises what the encoder made of the rest of a token's document."""

import numpy as np
import torch

from ner_reasoning.inference.decoding.duplicates import Duplicates
from ner_reasoning.modules.layout import Layout


class DocumentContext(torch.nn.Module):
    """Runs a hidden layer over a token's encoding, the mean encoding of its word's other
    occurrences, that of its document's other tokens, and what the pool says of it.

    A pooled label is all or nothing. The encodings keep the first pass's uncertainty, and the
    document's topic.
    """

    def __init__(self, input_dim: int, pooled_dim: int, hidden_size: int) -> None:
        super().__init__()
        self.from_encoded = torch.nn.Linear(input_dim, 3 * hidden_size)
        self.from_pooled = torch.nn.Linear(pooled_dim, hidden_size, bias=False)

    def forward(
        self, encoded: torch.Tensor, pooled: torch.Tensor, duplicates: Duplicates, layout: Layout
    ) -> torch.Tensor:
        """Gives features of the shape (tokens, hidden_size)."""
        itself, as_same_word, as_neighbour = self.from_encoded(encoded).chunk(3, dim=1)
        originals = torch.from_numpy(duplicates.originals).to(encoded.device)
        others = _mean_of_others(as_same_word, duplicates.words).index_select(0, originals)
        others = others + _mean_of_others(as_neighbour, layout.documents)
        return (itself + others + self.from_pooled(pooled)).relu().to(pooled)


def _mean_of_others(values: torch.Tensor, keys: np.ndarray) -> torch.Tensor:
    """Gives each row the mean of the other rows with its key, or zeros if there are none."""
    # A long document's sum would outgrow half precision.
    values = values.to(torch.promote_types(values.dtype, torch.float32))
    index = torch.from_numpy(keys).to(values.device)
    sizes = index.bincount()
    sums = values.new_zeros(len(sizes), values.size(1)).index_add(0, index, values)
    return (sums.index_select(0, index) - values) / (sizes[index, None] - 1).clamp(min=1)
