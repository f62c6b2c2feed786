"""Defines AMMNHT's input layer, in which a token learns from the words that cover it."""

from functools import partial
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from allennlp.nn.util import min_value_of_dtype

from ner_reasoning.modules.token_embedders.composed_words import ComposedWords
from ner_reasoning.modules.token_embedders.pass_policy import PassChoices, PassPolicy
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors


class _Pairs(NamedTuple):
    """Each pair is a token and a word that covers it. A row is one of a token's memories."""

    rows: torch.Tensor  # shape: (pairs,)
    slots: torch.Tensor  # shape: (pairs,); places in a flattened (rows, width) table
    width: int
    vectors: torch.Tensor  # shape: (pairs, word_dim)


class MemoryTrace(NamedTuple):
    """Holds what a memory did on a batch. The last two have a row for each (token, word) pair."""

    memory: "LexiconMemory"
    choices: PassChoices  # With no policy, it has the fixed number of passes.
    pairs: torch.Tensor  # shape: (pairs, 4); sentence, token, the word's first token, its length
    attention: torch.Tensor  # shape: (pairs, passes), including those past the sentence's last


@TokenEmbedder.register("lexicon_memory")
class LexiconMemory(TokenEmbedder):
    """Takes the `lexicon` indexer. The output is the `embedding` with the memory's appended.

    The words' vectors come from `pretrained_file` if it is given, and are otherwise composed from
    their tokens. The memory makes `passes` passes, or as many as the `policy` picks.

    The paper's memory does not know where in a word a token stands. `by_place` keeps one memory
    each for the words that it begins, is inside and ends, with residual updates.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding: TokenEmbedder,
        word_dim: int = 50,
        pretrained_file: Optional[str] = None,
        passes: Optional[int] = None,
        policy: Optional[Lazy[PassPolicy]] = None,
        by_place: bool = False,
        train_word_vectors: bool = False,
        lexicon_namespace: str = "lexicon",
        encoding: Optional[str] = None,
    ) -> None:
        super().__init__()
        if passes is not None and (policy is not None or passes < 1):
            raise ConfigurationError("give either `policy`, or `passes` of at least 1")
        if lexicon_namespace not in vocab.get_namespaces():
            raise ConfigurationError(
                "the embedder `lexicon_memory` needs the indexer `lexicon` under the same key, and"
                f" no indexer has filled the namespace {lexicon_namespace!r}"
            )
        token_dim = embedding.get_output_dim()
        self.embedding = embedding
        self.policy = policy.construct(input_dim=token_dim) if policy else None
        self.passes = passes or 2
        self._by_place = by_place
        count = 3 if by_place else 1
        self.first_query = torch.nn.Linear(token_dim, count * word_dim)  # Eq. 2 needs that width.
        self.updates = torch.nn.ModuleList(
            torch.nn.Linear(2 * word_dim, word_dim) for _ in range(count)
        )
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
            self.word_vectors = self._new_table().to(self.first_query.weight.device)
        super()._load_from_state_dict(state_dict, prefix, *args)

    def get_output_dim(self) -> int:
        return self.embedding.get_output_dim() + self.first_query.out_features

    def forward(
        self,
        tokens: torch.Tensor,
        words: torch.Tensor,
        lengths: torch.Tensor,
        places: torch.Tensor,
        traces: Optional[list[MemoryTrace]] = None,
    ) -> torch.Tensor:
        """A model that passes `traces` gets this batch's added, and must reward any policy."""
        if self.policy is not None and traces is None:
            raise ConfigurationError(
                "this model gives no reward, so the policy of `lexicon_memory` would stay"
                " untrained: use `entity_tagger`, or replace `policy` with a number of `passes`"
            )
        embedded = self.embedding(tokens)  # eq. 1; shape: (batch, width, token_dim)
        flat = embedded.flatten(0, 1)
        # Most slots are padding, so the work is done on a list of (token, matched word) pairs.
        slots = words.flatten().nonzero().squeeze(1)  # shape: (pairs,)
        owners = torch.div(slots, words.size(2), rounding_mode="floor")
        lengths, places = lengths.take(slots), places.take(slots)
        if isinstance(self.word_vectors, WordVectors):
            vectors = self.word_vectors(words.take(slots))  # shape: (pairs, word_dim)
        else:
            vectors = self.word_vectors(flat, owners - places, lengths)
        pairs = _Pairs(owners, slots, words.size(2), vectors)
        if self._by_place:
            place = (places > 0) * (1 + (places == lengths - 1))  # It is begin, middle or end.
            pairs = pairs._replace(
                rows=owners + place * len(flat), slots=slots + place * words.numel()
            )

        if self.policy is None:
            fixed = tokens.new_full((len(tokens),), self.passes)
            choices = PassChoices(fixed, flat.new_zeros(len(tokens)))
        else:
            choices = self.policy(embedded, tokens != 0)
        token_passes = choices.passes.repeat_interleave(tokens.size(1))[:, None]
        # shape: (memories, tokens, word_dim)
        query = torch.stack(self.first_query(flat).chunk(len(self.updates), dim=1))
        attentions = []
        for number in range(int(choices.passes.max())):
            updated, attention = self._one_pass(query, pairs)
            query = torch.where(token_passes > number, updated, query.to(updated))
            attentions.append(attention)
        if traces is not None:
            sentence = owners.div(tokens.size(1), rounding_mode="floor")
            token = owners % tokens.size(1)
            columns = torch.stack([sentence, token, token - places, lengths], dim=1)
            traces.append(MemoryTrace(self, choices, columns, torch.stack(attentions, dim=1)))
        return torch.cat([flat, *query], dim=1).view(*tokens.shape, -1)

    def _one_pass(self, query: torch.Tensor, pairs: _Pairs) -> tuple[torch.Tensor, torch.Tensor]:
        """Gives the next query, and each pair's attention."""
        rows = query.flatten(0, 1)
        scores = (pairs.vectors * rows.index_select(0, pairs.rows)).sum(1)  # eq. 2
        table = scores.new_full((len(rows) * pairs.width,), min_value_of_dtype(scores.dtype))
        table = table.index_copy(0, pairs.slots, scores).view(len(rows), -1)
        attention = table.softmax(1).flatten().index_select(0, pairs.slots)  # shape: (pairs,)
        weighted = (attention[:, None] * pairs.vectors).to(rows)
        state = torch.zeros_like(rows).index_add(0, pairs.rows, weighted).view_as(query)  # eq. 3
        joined = zip(self.updates, torch.cat([query, state], dim=2), strict=True)
        updated = torch.stack([update(inputs) for update, inputs in joined]).relu()  # eq. 4
        return (query + updated if self._by_place else updated), attention
