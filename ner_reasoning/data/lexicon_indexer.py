"""Indexes the lexicon words that cover each token."""

import logging
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList

from ner_reasoning.names.matching import Match, Matcher
from ner_reasoning.names.word_forms import WordForms
from ner_reasoning.text.characters import normalise_token
from ner_reasoning.text.errors import PathOrStr

logger = logging.getLogger(__name__)

# Counted less than any word, so that a limit on the vocabulary removes it first and is noticed.
_END_OF_LEXICON = "@@END_OF_LEXICON@@"
_COVERAGE_SAMPLE = 5000
_KEYS = ("tokens", "words", "lengths", "places")


@TokenIndexer.register("lexicon")
class LexiconIndexer(TokenIndexer):
    """Feeds `lexicon_memory`. The lexicon lives in the vocabulary, and so in the archive.

    Gives `tokens` (batch, tokens) and, each (batch, tokens, matches) and 0 for no match: the
    `words` that cover a token, their `lengths` in tokens, and the token's `places` in them.
    """

    def __init__(
        self,
        lexicon_file: str,
        namespace: str = "tokens",
        lexicon_namespace: str = "lexicon",
        lowercase_tokens: bool = False,
        min_characters: int = 2,
        encoding: Optional[str] = None,
        simplify_chinese: bool = False,
    ) -> None:
        super().__init__()
        self._lexicon_file = lexicon_file
        self.namespace = namespace
        self._lexicon_namespace = lexicon_namespace
        self.forms = WordForms(lowercase_tokens, simplify_chinese, min_characters)
        self._encoding = encoding
        self._matcher: Optional[tuple[Vocabulary, Matcher]] = None
        self._seen = self._covered = 0

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter[self.namespace][self._form(token)] += 1
        # Only here is the file opened: a loaded archive must not need it.
        if _END_OF_LEXICON not in counter[self._lexicon_namespace]:
            counts = dict.fromkeys(self.forms.read(self._lexicon_file, self._encoding), 2)
            counter[self._lexicon_namespace].update({**counts, _END_OF_LEXICON: 1})

    def add_words(self, path: PathOrStr, vocabulary: Vocabulary) -> None:
        vocabulary.add_tokens_to_namespace(self.forms.read(path), self._lexicon_namespace)
        self._matcher = None

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        forms = [self._form(token) for token in tokens]
        matches = self._matcher_for(vocabulary).find(forms)
        if self._seen < _COVERAGE_SAMPLE:
            self._note_coverage(len(forms), matches)
        ids = [vocabulary.get_token_index(form, self.namespace) for form in forms]
        return {"tokens": ids, "matches": matches}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"tokens": [], "matches": []}

    def get_padding_lengths(self, indexed_tokens: IndexedTokenList) -> dict[str, int]:
        counts = [0] * len(indexed_tokens["tokens"])
        for start, end, _ in indexed_tokens["matches"]:
            for token in range(start, end):
                counts[token] += 1
        max_matches = max([1, *counts])
        return {"tokens": len(indexed_tokens["tokens"]), "matches": max_matches}

    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        width, max_matches = padding_lengths["tokens"], padding_lengths["matches"]
        table = np.zeros((3, width * max_matches), dtype=np.int64)
        free = list(range(0, width * max_matches, max_matches))  # It has each token's next slot.
        entries: list[int] = []
        for start, end, word in tokens["matches"]:
            for token in range(start, end):
                entries += free[token], word, end - start, token - start
                free[token] += 1
        slots, *columns = np.array(entries, dtype=np.int64).reshape(-1, 4).T
        table[:, slots] = columns
        ids = np.zeros(width, dtype=np.int64)
        ids[: len(tokens["tokens"])] = tokens["tokens"]
        arrays = (ids, *table.reshape(3, width, max_matches))
        return dict(zip(_KEYS, map(torch.from_numpy, arrays), strict=True))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_matcher": None}

    def _note_coverage(self, tokens: int, matches: list[Match]) -> None:
        self._seen += tokens
        self._covered += len({token for start, end, _ in matches for token in range(start, end)})
        if self._seen >= _COVERAGE_SAMPLE:
            logger.info("the lexicon covers %d of the first %d tokens", self._covered, self._seen)

    def _form(self, token: Token) -> str:
        return self.forms.fold(normalise_token(token.text))  # A stock reader leaves it raw.

    def words(self, vocabulary: Vocabulary) -> dict[str, int]:
        """Gives the lexicon, with each word's id."""
        words = dict(vocabulary.get_token_to_index_vocabulary(self._lexicon_namespace))
        if words.pop(_END_OF_LEXICON, None) is None:
            raise ConfigurationError(
                f"the namespace {self._lexicon_namespace!r} lacks some or all of the lexicon:"
                " build the vocabulary from instances, with no `max_vocab_size` or `min_count`"
                " that applies to it"
            )
        return {word: i for word, i in words.items() if i > 1}  # Ids 0 and 1 are reserved.

    def _matcher_for(self, vocabulary: Vocabulary) -> Matcher:
        if self._matcher is None or self._matcher[0] is not vocabulary:
            self._matcher = vocabulary, Matcher(self.words(vocabulary))
        return self._matcher[1]
