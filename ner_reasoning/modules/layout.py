"""Records where each token of a batch stands.

Decoders and reasoners take flat tensors, (tokens, ...), in reading order and with no padding.
A Layout converts them to and from the two other orders that fast kernels want.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Optional

import numpy as np
import torch

from ner_reasoning.inference.decoding import lattice
from ner_reasoning.inference.decoding.recurrence import word_numbers
from ner_reasoning.text.document import TokenSpan


class TorchSteps(NamedTuple):
    """Orders tokens by position, longest sentence first, as a PackedSequence does.

    The sentences still running at a step are the first ones of the step before.
    """

    sizes: list[int]  # It counts the sentences at each position.
    order: torch.Tensor  # shape: (tokens,); flat[order] is in this order
    inverse: torch.Tensor  # shape: (tokens,); packed[inverse] is flat again


class Layout:
    """`groups` lists the sentences that are padded together, `pool_sizes` each pool's tokens.

    `known_names` are where the names stand whose labels the user gave for this prediction.
    `partial` has each section's number of tokens, and its document's partly marked labels.
    `alternatives` has a span for each label that a stretch of unknown label may have.
    `probable` has a teacher's probabilities, which stand in for the gold.
    """

    def __init__(
        self,
        sentences: Sequence[Sequence[str]],
        groups: Sequence[Sequence[int]],
        pool_sizes: Sequence[int],
        device: torch.device,
        known_names: Sequence[TokenSpan] = (),
        partial: Sequence[tuple[int, Mapping[str, float]]] = (),
        alternatives: Sequence[TokenSpan] = (),
        probable: Optional[Mapping[TokenSpan, float]] = None,
    ) -> None:
        self.lengths = np.array([len(words) for words in sentences], dtype=np.int64)
        self.words = [word for words in sentences for word in words]
        self.groups = [np.asarray(rows, dtype=np.int64) for rows in groups]
        self.pool_sizes = list(pool_sizes)
        self.device = device
        self.known_names = known_names
        self.partial = partial
        self.alternatives = alternatives
        self.probable = probable
        self.num_tokens = int(self.lengths.sum())
        self.starts = self.lengths.cumsum() - self.lengths

    @cached_property
    def first_tokens(self) -> torch.Tensor:
        return self._tensor(self.starts)  # shape: (sentences,)

    @cached_property
    def last_tokens(self) -> torch.Tensor:
        return self._tensor(self.starts + self.lengths - 1)  # shape: (sentences,)

    @cached_property
    def inner_tokens(self) -> np.ndarray:
        """Gives the tokens that have another before them in their sentence."""
        return np.delete(np.arange(self.num_tokens), self.starts)

    @cached_property
    def documents(self) -> np.ndarray:
        """Gives the number of each token's pool."""
        return np.repeat(np.arange(len(self.pool_sizes)), self.pool_sizes)

    @cached_property
    def word_numbers(self) -> np.ndarray:
        """Gives a number for each token, the same for the same word in the same pool."""
        return word_numbers(self.words, self.documents)

    @cached_property
    def masks(self) -> list[torch.Tensor]:
        """Gives each group's mask, of the shape (sentences, width)."""
        lengths = (self.lengths[rows, None] for rows in self.groups)
        return [self._tensor(np.arange(length.max()) < length) for length in lengths]

    @cached_property
    def lattice_steps(self) -> lattice.Steps:
        return lattice.Steps(self.lengths)

    @cached_property
    def steps(self) -> TorchSteps:
        steps = self.lattice_steps
        return TorchSteps(steps.sizes, self._tensor(steps.order), self._tensor(steps.inverse))

    def pad(self, flat: torch.Tensor) -> list[torch.Tensor]:
        """Pads each group to (sentences, width, dim). The padding repeats the last token."""
        padded = []
        for rows in self.groups:
            lengths = self.lengths[rows, None]
            index = self.starts[rows, None] + np.minimum(np.arange(lengths.max()), lengths - 1)
            padded.append(torch.nn.functional.embedding(self._tensor(index), flat))
        return padded

    def unpad(self, padded: Sequence[torch.Tensor]) -> torch.Tensor:
        """Turns each group's (sentences, width, dim) into one (tokens, dim)."""
        row_starts, seen = np.empty_like(self.lengths), 0
        for rows, group in zip(self.groups, padded, strict=True):
            row_starts[rows] = seen + np.arange(len(rows)) * group.size(1)
            seen += len(rows) * group.size(1)
        index = np.repeat(row_starts, self.lengths) + self._positions
        return torch.cat([group.flatten(0, 1) for group in padded]).index_select(
            0, self._tensor(index)
        )

    @cached_property
    def _positions(self) -> np.ndarray:
        return np.arange(self.num_tokens) - np.repeat(self.starts, self.lengths)

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.from_numpy(array).to(self.device)
