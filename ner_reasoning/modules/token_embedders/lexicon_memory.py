"""AMMNHT's input layer: a token's embedding, and what it learns from the words that cover it."""

from functools import partial
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from allennlp.nn.util import min_value_of_dtype

from ner_reasoning.modules.token_embedders.composed_words import ComposedWords
from ner_reasoning.modules.token_embedders.pass_policy import PassPolicy
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors


@TokenEmbedder.register("lexicon_memory")
class LexiconMemory(TokenEmbedder):
    """Takes the `lexicon` indexer. The output is the `embedding` with the memory's appended.

    The words' vectors come from `pretrained_file` if it is given, and are otherwise composed from
    their tokens. The memory makes `passes` passes, or as many as the `policy` picks.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding: TokenEmbedder,
        word_dim: int = 50,
        pretrained_file: Optional[str] = None,
        passes: Optional[int] = None,
        policy: Optional[Lazy[PassPolicy]] = None,
        train_word_vectors: bool = False,
        lexicon_namespace: str = "lexicon",
        encoding: Optional[str] = None,
    ) -> None:
        super().__init__()
        if passes is not None and (policy is not None or passes < 1):
            raise ConfigurationError("give either `policy`, or `passes` of at least 1")
        token_dim = embedding.get_output_dim()
        self.embedding = embedding
        self.policy = policy.construct(input_dim=token_dim) if policy else None
        self._passes = passes or 2
        self.first_query = torch.nn.Linear(token_dim, word_dim)  # eq. 2 needs the words' width
        self.update = torch.nn.Linear(2 * word_dim, word_dim)
        self.word_vectors: torch.nn.Module = ComposedWords(token_dim, word_dim)
        self._new_table = partial(
            WordVectors,
            vocab,
            word_dim,
            vocab_namespace=lexicon_namespace,
            trainable=train_word_vectors,
            encoding=encoding,
        )
        if pretrained_file is not None:
            self.word_vectors = self._new_table(pretrained_file)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        # Loading an archive strips `pretrained_file`, so only the weights tell that there was one.
        had_file = f"{prefix}word_vectors.vectors" in state_dict
        if had_file and isinstance(self.word_vectors, ComposedWords):
            self.word_vectors = self._new_table().to(self.update.weight.device)
        super()._load_from_state_dict(state_dict, prefix, *args)

    def get_output_dim(self) -> int:
        return self.embedding.get_output_dim() + self.update.out_features

    def forward(
        self, tokens: torch.Tensor, words: torch.Tensor, lengths: torch.Tensor, places: torch.Tensor
    ) -> torch.Tensor:
        embedded = self.embedding(tokens)  # eq. 1; shape: (batch, width, token_dim)
        flat = embedded.flatten(0, 1)
        # Most slots are padding, so the work is done on a list of (token, matched word) pairs.
        slots = words.flatten().nonzero().squeeze(1)  # shape: (pairs,)
        owners = torch.div(slots, words.size(2), rounding_mode="floor")
        if isinstance(self.word_vectors, WordVectors):
            vectors = self.word_vectors(words.take(slots))  # shape: (pairs, word_dim)
        else:
            vectors = self.word_vectors(flat, owners - places.take(slots), lengths.take(slots))

        passes = None
        if self.policy is not None:
            passes = self.policy(embedded, tokens != 0).repeat_interleave(tokens.size(1))[:, None]
        query = self.first_query(flat)  # shape: (tokens, word_dim)
        for number in range(self._passes if passes is None else int(passes.max())):
            scores = (vectors * query.index_select(0, owners)).sum(1)  # eq. 2
            table = scores.new_full((words.numel(),), min_value_of_dtype(scores.dtype))
            table = table.index_copy(0, slots, scores).view(len(flat), -1)
            attention = table.softmax(1).flatten().index_select(0, slots)  # shape: (pairs,)
            weighted = (attention[:, None] * vectors).to(query)
            state = torch.zeros_like(query).index_add(0, owners, weighted)  # eq. 3
            updated = self.update(torch.cat([query, state], dim=1)).relu()  # eq. 4
            query = updated if passes is None else torch.where(passes > number, updated, query)
        return torch.cat([flat, query], dim=1).view(*tokens.shape, -1)
