"""Makes a word's vector from its spelling."""

from typing import Any

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder

from ner_reasoning.inference.decoding.arrays import row_hashes


@TokenEmbedder.register("character_cnn")
class CharacterCnn(TokenEmbedder):
    """Centres a convolution on each character, and takes the maximum over the word.

    It takes the stock `characters` indexer. Unlike `cnn` it reads a word shorter than its window
    ("EU"), and does no work on padding.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 30,
        num_filters: int = 30,
        window: int = 3,
        vocab_namespace: str = "token_characters",
    ) -> None:
        super().__init__()
        if window % 2 == 0:
            raise ConfigurationError(f"window must be odd, to have a centre, not {window}")
        self._window = window
        self._namespace = vocab_namespace
        size = vocab.get_vocab_size(vocab_namespace)
        # Row 0, the padding, is learned as "beyond the word's edge".
        self.embedding = torch.nn.Embedding(size, embedding_dim)
        self.filters = torch.nn.Linear(window * embedding_dim, num_filters)

    def get_output_dim(self) -> int:
        return self.filters.out_features

    def extend_vocab(self, vocab: Vocabulary, **_: Any) -> None:
        """AllenNLP calls this when the vocabulary grows. A new character starts as the unknown."""
        table = self.embedding.weight.detach()
        if new := vocab.get_vocab_size(self._namespace) - len(table):
            table = torch.cat([table, table[1].expand(new, -1)])
            self.embedding = torch.nn.Embedding.from_pretrained(table, freeze=False)

    @torch.no_grad()
    def start_from(self, other: "CharacterCnn", vocab: Vocabulary, other_vocab: Vocabulary) -> None:
        """Takes its filters, and its vectors of the characters that both vocabularies have."""
        self.filters.load_state_dict(other.filters.state_dict())
        known = other_vocab.get_token_to_index_vocabulary(other._namespace)
        for character, row in vocab.get_token_to_index_vocabulary(self._namespace).items():
            if character in known:
                self.embedding.weight[row] = other.embedding.weight[known[character]]

    def forward(self, token_characters: torch.Tensor) -> torch.Tensor:
        words = token_characters.flatten(0, -2)  # shape: (tokens, characters)
        # Most tokens repeat an earlier word, which is spelled out only once.
        hashes = row_hashes(list(words.cpu().numpy().T))
        _, examples, places = np.unique(hashes, return_index=True, return_inverse=True)
        vectors = self._spell(words[torch.from_numpy(examples)])
        index = torch.from_numpy(places).to(words.device).view(token_characters.shape[:-1])
        return torch.nn.functional.embedding(index, vectors)

    def _spell(self, words: torch.Tensor) -> torch.Tensor:
        """Maps (words, characters) to (words, filters)."""
        is_character = words != 0
        row, column = is_character.nonzero(as_tuple=True)
        padded = torch.nn.functional.pad(words, (self._window // 2,) * 2)
        reach = torch.arange(self._window, device=words.device)
        windows = padded.take((row * padded.size(1) + column)[:, None] + reach)
        features = self.filters(self.embedding(windows).flatten(1))  # shape: (characters, filters)
        lengths = is_character.sum(1)
        # A bag's maximum is the one segmented maximum that both torch 1 and torch 2 have.
        return torch.nn.functional.embedding_bag(
            torch.arange(len(row), device=words.device),
            features,
            lengths.cumsum(0) - lengths,
            mode="max",
        )
