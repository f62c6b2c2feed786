"""Says what counts as a gap or as Chinese, and how a token is normalised for the model."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

# Whitespace, the zero-width space and a stray BOM separate tokens and are never one.
GAP = r"\s\u200b\ufeff"
# These are direction marks, joiners and the like. At a word's edge they are not part of it.
INVISIBLE = r"\u00ad\u061c\u200c-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f"
# A "word" longer than this reaches the model as its two ends, which bounds the padding.
MAX_WORD_LENGTH = 64

ONE_GAP = re.compile(f"[{GAP}]")
ONE_UNSEEN = re.compile(f"[{GAP}{INVISIBLE}]")
_GAPS = re.compile(f"[{GAP}]+")
_VISIBLE = re.compile(f"[^{GAP}]")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]")
_LATIN = re.compile("[A-Za-z\uff21-\uff3a\uff41-\uff5a]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def is_chinese(text: str) -> bool:
    """Says whether the text has at least one Han character for every four Latin letters."""
    han = 0 if text.isascii() else len(_HAN.findall(text))
    return han > 0 and 4 * han >= len(_LATIN.findall(text))


def has_surrogate(text: str) -> bool:
    return not text.isascii() and _SURROGATE.search(text) is not None


def is_word_character(character: str) -> bool:
    """Says whether it is a letter or digit of a script that puts spaces between its words."""
    return character.isalnum() and character < "\u2e80"  # The CJK blocks begin there.


def spaced(tokens: Sequence[str]) -> list[str]:
    """Puts a space before a token only where two words would run together.

    So "a part" is not "apart", but "AT & T" is "AT&T", and single characters join up.
    """
    pieces = list(tokens[:1])
    for left, right in pairwise(tokens):
        are_words = (
            len(left + right) > 2 and is_word_character(left[-1:]) and is_word_character(right[:1])
        )
        pieces.append(" " + right if are_words else right)
    return pieces


def visible_offsets(text: str) -> list[int]:
    return [match.start() for match in _VISIBLE.finditer(text)]


def utf16_offsets(text: str) -> list[int]:
    """Gives each offset in the units of JavaScript, where an emoji counts as two."""
    return list(accumulate((1 + (character > "\uffff") for character in text), initial=0))


def skip(text: str, position: int, edge: re.Pattern[str] = ONE_GAP) -> int:
    """Moves forwards past any `edge`."""
    while edge.match(text, position):
        position += 1
    return position


def trim(text: str, start: int, end: int, edge: re.Pattern[str] = ONE_GAP) -> tuple[int, int]:
    """Moves both offsets inwards past any `edge`. They meet if there is nothing else."""
    while start < end and edge.match(text, start):
        start += 1
    while start < end and edge.match(text, end - 1):
        end -= 1
    return start, end


def fold_width(text: str) -> str:
    """Makes full-width forms half-width, and lone surrogates U+FFFD. No offset moves."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text.translate(_HALF_WIDTH))


def canonical(word: str) -> str:
    """Applies NFKC and single spaces, so that a vocabulary's files give the word back whole."""
    if word.isascii() and word.isalnum():
        return word
    return _GAPS.sub(" ", unicodedata.normalize("NFKC", fold_width(word))).strip()


@lru_cache(maxsize=1 << 15)
def normalise_token(token: str) -> str:
    """Gives the form in which a token reaches the indexers."""
    if len(token) > MAX_WORD_LENGTH:
        token = token[: MAX_WORD_LENGTH // 2] + token[-MAX_WORD_LENGTH // 2 :]
    return canonical(token)
