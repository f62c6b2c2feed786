"""The tokens of one part of a batch, in the forms that the inputs and the decoders share."""

from functools import cached_property
from itertools import chain

import numpy as np

from ner_reasoning.decoding.arrays import numbered
from ner_reasoning.decoding.lattice import Steps
from ner_reasoning.decoding.recurrence import word_numbers
from ner_reasoning.decoding.sections import Section


class Tokens:
    """Arrays over tokens are flat, in reading order."""

    def __init__(self, sections: list[Section]) -> None:
        self.sections = sections
        self.sentences = [words for section in sections for words in section.words]
        self.words = list(chain.from_iterable(self.sentences))
        self.lengths = np.array(list(map(len, self.sentences)))
        self.starts = self.lengths.cumsum() - self.lengths
        self.pool_sizes = np.array(list(map(len, sections)))
        self.steps = Steps(self.lengths)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def passages(self) -> list[list[str]]:
        return [words for section in self.sections for words in section.as_passages(section.words)]

    @cached_property
    def distinct(self) -> tuple[list[str], np.ndarray]:
        """The distinct words, and each token's place among them."""
        return numbered(self.words)

    @cached_property
    def documents(self) -> np.ndarray:
        """The number of each token's pool."""
        return np.repeat(np.arange(len(self.pool_sizes)), self.pool_sizes)

    @cached_property
    def twins(self) -> np.ndarray:
        return word_numbers(self.words, self.documents)
