"""A word's pieces in an encoder's vocabulary."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from ner_reasoning.corpus.characters import normalise_token
from ner_reasoning.corpus.forms import simplified, without_case

Pieces = tuple[int, ...]


class PieceCutter:
    """`tokenizer` is in the JSON of the tokenizers library."""

    def __init__(
        self, tokenizer: str, unknown: int, restore_case: bool, simplify_chinese: bool
    ) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._unknown = unknown
        self._restore_case = restore_case
        self._simplify = simplify_chinese
        self._cached = lru_cache(maxsize=1 << 15)(self._cut)

    def __call__(self, tokens: Sequence[str]) -> list[Pieces]:
        """Each token's ids, of which it has at least one."""
        words = list(map(normalise_token, tokens))
        unknown_case = without_case(words) if self._restore_case else [False] * len(words)
        return list(map(self._cached, words, unknown_case))

    def _cut(self, word: str, has_unknown_case: bool) -> Pieces:
        word = simplified(word) if self._simplify else word
        if has_unknown_case:
            # A vocabulary is in order of frequency, so it knows "London" and "the" and "NATO".
            # A word that it has in no form is more likely a name, so the capital wins a tie.
            forms = map(self._ids, (word.capitalize(), word.lower(), word.upper()))
            ids = min(forms, key=self._rarity)
        else:
            ids = self._ids(word)
        if self._unknown in ids:  # bert-base-chinese has no capitals, and does not lower them
            ids = self._ids(word.lower())
        return tuple(ids)

    def _rarity(self, ids: list[int]) -> tuple[bool, int, int]:
        rank = ids[0] if len(ids) == 1 else 0
        return self._unknown in ids, len(ids), rank

    def _ids(self, word: str) -> list[int]:
        # RoBERTa and its kin know a word by the space before it. U+FFFD and the like have no piece.
        return self._tokenizer.encode(f" {word}", add_special_tokens=False).ids or [self._unknown]


class StockPieceCutter:
    """As AllenNLP's own indexer cuts: each word as it stands."""

    def __init__(self, tokenizer: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._cached = lru_cache(maxsize=1 << 15)(self._cut)

    def __call__(self, tokens: Sequence[str]) -> list[Pieces]:
        return [self._cached(token) or self._cached("_") for token in tokens]

    def _cut(self, word: str) -> Pieces:
        return tuple(self._tokenizer.encode(word, add_special_tokens=False).ids)
