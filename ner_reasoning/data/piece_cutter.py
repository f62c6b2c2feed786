"""A word's pieces in an encoder's vocabulary."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

from ner_reasoning.corpus.characters import normalise_token
from ner_reasoning.corpus.forms import simplified, without_case
from ner_reasoning.data.pretrained import EncoderSpec


class PieceCutter:
    def __init__(self, spec: EncoderSpec, restore_case: bool, simplify_chinese: bool) -> None:
        self._tokenizer = Tokenizer.from_str(spec.tokenizer)
        self._unknown = spec.unknown
        self._restore_case = restore_case
        self._simplify = simplify_chinese
        self._cached = lru_cache(maxsize=1 << 15)(self._cut)

    def __call__(self, tokens: Sequence[str]) -> list[list[int]]:
        """Each token's ids, of which it has at least one."""
        words = list(map(normalise_token, tokens))
        words = list(map(simplified, words)) if self._simplify else words
        unknown_case = without_case(words) if self._restore_case else [False] * len(words)
        return list(map(self._cached, words, unknown_case))

    def _cut(self, word: str, has_unknown_case: bool) -> list[int]:
        if has_unknown_case:
            # A vocabulary is in order of frequency, so it knows "London" and "the" and "NATO".
            # A word that it has in no form is more likely a name, so the capital wins a tie.
            forms = map(self._ids, (word.capitalize(), word.lower(), word.upper()))
            ids = min(
                forms, key=lambda ids: (self._unknown in ids, len(ids), not ids[1:] and ids[0])
            )
        else:
            ids = self._ids(word)
        if self._unknown in ids:  # bert-base-chinese has no capitals, and does not lower them
            ids = self._ids(word.lower())
        return ids

    def _ids(self, word: str) -> list[int]:
        # RoBERTa and its kin know a word by the space before it. U+FFFD and the like have no piece.
        return self._tokenizer.encode(f" {word}", add_special_tokens=False).ids or [self._unknown]
