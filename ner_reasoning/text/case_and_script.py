"""Gives the same text in another case, or in another script of Chinese."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby

from opencc import OpenCC

from ner_reasoning.text.document import Document

# Fewer words in capitals are more often abbreviations than a headline.
_MIN_SHOUTED = 3


def without_case(words: Sequence[str]) -> list[bool]:
    """Says of each word whether its case tells nothing: there is no capital, or only capitals."""
    if (text := " ".join(words)) == text.lower():
        return [True] * len(words)
    if sum(map(str.isupper, words)) < _MIN_SHOUTED:
        return [False] * len(words)
    flags: list[bool] = []
    for is_upper, run in groupby(words, lambda word: word == word.upper()):
        shouted = [len(word) > 1 and word.isupper() for word in run]
        flags += [is_upper and sum(shouted) >= _MIN_SHOUTED] * len(shouted)
    return flags


def recased(document: Document, change: Callable[[str], str]) -> Document:
    """Applies `str.upper` or `str.lower`. A letter that would grow, as ß does, stays."""
    text = "".join(new if len(new := change(old)) == 1 else old for old in document.text)
    entities = [replace(e, text=text[e.start : e.end]) for e in document.entities]
    return replace(document, text=text, entities=entities)


def simplified(text: str) -> str:
    """Simplifies each traditional character by itself, so that no offset moves."""
    if text.isascii() or max(text) < "\u3400":  # English often has a curly quote or a dash.
        return text
    return "".join(map(_simplified_character, text))


@lru_cache(maxsize=1 << 15)
def _simplified_character(character: str) -> str:
    if character < "\u3400" or "\ud800" <= character <= "\udfff":
        return character
    forms = (converter.convert(character) for converter in _converters())
    return next((form for form in forms if len(form) == 1 and form != character), character)


@cache
def _converters() -> list[OpenCC]:
    return [OpenCC("tw2s"), OpenCC("hk2s")]  # These are Taiwan's variants, and Hong Kong's.
