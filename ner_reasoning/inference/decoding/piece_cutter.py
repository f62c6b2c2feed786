"""Cuts a word into the pieces of an encoder's vocabulary."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from ner_reasoning.text.case_and_script import simplified, without_case
from ner_reasoning.text.characters import normalise_token
from ner_reasoning.text.splitting.boundaries import IN_WORD

# These are a token's ids. `~id` is the last piece of the token before, which the two share.
Pieces = tuple[int, ...]

# Before a character that has no piece with a space, tokenizers give the space as a piece by itself.
_BARE_SPACES = ("▁", "Ġ")

_parsed = lru_cache(maxsize=1)(Tokenizer.from_str)  # Each run of `fit` has the same tokenizer.


class _WordPiece(NamedTuple):
    id: int
    start: int  # It counts in the word, with a space before it.
    end: int


class PieceCutter:
    """`tokenizer` is in the JSON of the tokenizers library.

    With `whole_words`, the tokens of one word are cut together, as the encoder has learned to read
    them. The defaults are those of the models from before splitting 3.
    """

    def __init__(
        self,
        tokenizer: str,
        unknown: int,
        restore_case: bool,
        simplify_chinese: bool,
        whole_words: bool = False,
        keep_bare_spaces: bool = True,
    ) -> None:
        self._tokenizer = _parsed(tokenizer)
        self._unknown = unknown
        self._restore_case = restore_case
        self._simplify = simplify_chinese
        self._whole_words = whole_words
        self._dropped = () if keep_bare_spaces else _BARE_SPACES
        self._of_token = lru_cache(maxsize=1 << 15)(self._cut_token)
        self._of_word = lru_cache(maxsize=1 << 12)(self._cut_word)

    def __call__(self, tokens: Sequence[str], boundaries: Sequence[int] = ()) -> list[Pieces]:
        """Gives each token's ids, of which it has at least one."""
        texts = list(map(normalise_token, tokens))
        unknown_case = without_case(texts) if self._restore_case else [False] * len(texts)
        rows = list(map(self._of_token, texts, unknown_case))
        if self._whole_words and IN_WORD in boundaries:
            starts = [place for place, boundary in enumerate(boundaries) if boundary != IN_WORD]
            for start, end in pairwise([*starts, len(texts)]):
                if end - start > 1:
                    rows[start:end] = self._of_word(tuple(texts[start:end]), unknown_case[start])
        return rows

    def _cut_token(self, token: str, has_unknown_case: bool) -> Pieces:
        return tuple(piece.id for piece in self._cut(token, has_unknown_case))

    def _cut_word(self, tokens: tuple[str, ...], has_unknown_case: bool) -> list[Pieces]:
        """Each token gets the word's pieces that overlap it."""
        pieces = self._cut("".join(tokens), has_unknown_case)
        rows, taken = [], 0
        for start, end in pairwise(accumulate(map(len, tokens), initial=1)):
            row = [~pieces[taken - 1].id] if taken and pieces[taken - 1].end > start else []
            while taken < len(pieces) and pieces[taken].start < end:
                row.append(pieces[taken].id)
                taken += 1
            rows.append(tuple(row) or (self._unknown,))
        return rows

    def _cut(self, word: str, has_unknown_case: bool) -> list[_WordPiece]:
        word = simplified(word) if self._simplify else word
        if has_unknown_case:
            # A vocabulary is in order of frequency, so it knows "London" and "the" and "NATO".
            # A word that it has in no form is more likely a name, so the capital wins a tie.
            forms = dict.fromkeys((word.capitalize(), word.lower(), word.upper()))
            pieces = min(map(self._encode, forms), key=self._rarity)
        else:
            pieces = self._encode(word)
        # bert-base-chinese has no capitals, and does not lower them.
        return self._encode(word.lower()) if self._has_unknown(pieces) else pieces

    def _has_unknown(self, pieces: list[_WordPiece]) -> bool:
        return any(piece.id == self._unknown for piece in pieces)

    def _rarity(self, pieces: list[_WordPiece]) -> tuple[bool, int, int]:
        rank = pieces[0].id if len(pieces) == 1 else 0
        return self._has_unknown(pieces), len(pieces), rank

    def _encode(self, word: str) -> list[_WordPiece]:
        # RoBERTa and its kin know a word by the space before it. U+FFFD and the like have no piece.
        encoded = self._tokenizer.encode(f" {word}", add_special_tokens=False)
        pieces = [
            _WordPiece(id, *offsets)
            for id, text, offsets in zip(encoded.ids, encoded.tokens, encoded.offsets, strict=True)
            if text not in self._dropped
        ]
        return pieces or [_WordPiece(self._unknown, 1, 1 + len(word))]


class StockPieceCutter:
    """Cuts each word as it stands, as AllenNLP's own indexer does."""

    def __init__(self, tokenizer: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._cached = lru_cache(maxsize=1 << 15)(self._cut)

    def __call__(self, tokens: Sequence[str], boundaries: Sequence[int] = ()) -> list[Pieces]:
        return [self._cached(token) or self._cached("_") for token in tokens]

    def _cut(self, word: str) -> Pieces:
        return tuple(self._tokenizer.encode(word, add_special_tokens=False).ids)
