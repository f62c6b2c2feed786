"""Holds pretrained vectors, for the words of the training data and for all the others."""

import logging
from typing import Any, Optional

import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder

from ner_reasoning.data.vocabulary import END_OF_TRAINING_WORDS
from ner_reasoning.names.word_lists import read_vectors
from ner_reasoning.text.errors import DataError, PathOrStr

logger = logging.getLogger(__name__)

_UNKNOWN = 1


@TokenEmbedder.register("word_vectors")
class WordVectors(TokenEmbedder):
    """Gives a fixed vector for each word, plus a learned change for those seen in training.

    That equals fine-tuning the whole table, but the optimiser never visits the words that only
    the file has. `word_dropout` shows a word as unknown in training, at that rate.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int,
        pretrained_file: Optional[str] = None,
        vocab_namespace: str = "tokens",
        trainable: bool = True,
        word_dropout: float = 0.0,
        encoding: Optional[str] = None,
    ) -> None:
        super().__init__()
        indices = vocab.get_token_to_index_vocabulary(vocab_namespace)
        num_seen = indices.get(END_OF_TRAINING_WORDS, len(indices))
        vectors = torch.randn(len(indices), embedding_dim) / embedding_dim**0.5
        if pretrained_file is not None:
            matrix, found = map(
                torch.from_numpy, read_vectors(pretrained_file, indices, embedding_dim, encoding)
            )
            if not found.any():
                raise DataError(f"{pretrained_file}: it has none of the {vocab_namespace!r} words")
            scale = matrix[found].norm(dim=1).mean()
            vectors = torch.where(found[:, None], matrix, vectors * scale)
            vectors[_UNKNOWN] = 0
            logger.info(
                "%s has vectors for %d of the %d words in %r",
                *(pretrained_file, found[:num_seen].sum(), num_seen - 2, vocab_namespace),
            )
        vectors[0] = 0
        # Not a buffer, which DistributedDataParallel would broadcast at every step.
        self.vectors = torch.nn.Parameter(vectors, requires_grad=False)
        self.changes = (
            torch.nn.Parameter(torch.zeros(num_seen, embedding_dim)) if trainable else None
        )
        self._word_dropout = word_dropout
        self._namespace = vocab_namespace

    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    def extend_vocab(
        self, vocab: Vocabulary, extension_pretrained_file: Optional[PathOrStr] = None, **_: Any
    ) -> None:
        """AllenNLP calls this when the vocabulary grows. A new word has the file's vector, or else
        the unknown word's.
        """
        indices, size = vocab.get_token_to_index_vocabulary(self._namespace), len(self.vectors)
        new = {word: index - size for word, index in indices.items() if index >= size}
        if not new:
            return
        rows = self(self.vectors.new_full((len(new),), _UNKNOWN, dtype=torch.long)).detach()
        if extension_pretrained_file is not None:
            matrix, found = read_vectors(extension_pretrained_file, new, self.get_output_dim())
            rows[torch.from_numpy(found)] = torch.from_numpy(matrix[found]).to(rows)
        self.vectors = torch.nn.Parameter(torch.cat([self.vectors, rows]), requires_grad=False)
        if self.changes is not None and END_OF_TRAINING_WORDS not in indices:
            self.changes = torch.nn.Parameter(torch.cat([self.changes, torch.zeros_like(rows)]))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        if self.training and self._word_dropout:
            dropped = torch.rand(tokens.shape, device=tokens.device) < self._word_dropout
            tokens = tokens.masked_fill(dropped & (tokens != 0), _UNKNOWN)
        vectors = torch.nn.functional.embedding(tokens, self.vectors)
        if self.changes is None:
            return vectors
        seen = tokens.masked_fill(tokens >= len(self.changes), 0)
        return vectors + torch.nn.functional.embedding(seen, self.changes, padding_idx=0)
