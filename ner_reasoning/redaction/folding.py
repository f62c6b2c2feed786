"""Text with its case, accents, spacing and encoding taken off, and the way back to its offsets."""

import re
import unicodedata
from urllib.parse import unquote

import numpy as np

from ner_reasoning.text.case_and_script import simplified

_NOTHING = "\0"  # pads what became shorter, so that no offset moves
_SEPARATORS = "_-.+'`´’‘ʼ·•‧・‐‑‒–—"
_ENCODED = re.compile(r"(?:%[0-9A-Fa-f]{2})+")
# Letters whose stroke is not an accent to Unicode, and which addresses write plainly.
_PLAIN_LETTERS = {"ı": "i", "ł": "l", "ø": "o", "đ": "d"}


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        if unicodedata.category(chr(code)) == "Cf" or "\u0300" <= chr(code) <= "\u036f":
            folded = _NOTHING
        else:
            base, *rest = list(unicodedata.normalize("NFKD", chr(code)))
            folded = base if all(map(unicodedata.combining, rest)) else chr(code)
            folded = simplified(folded.casefold()[0])
        is_separator = folded.isspace() or folded in _SEPARATORS
        self[code] = " " if is_separator else _PLAIN_LETTERS.get(folded, folded)
        return self[code]


_FOLDS = _Folds()


def folded_words(text: str) -> list[str]:
    return _decoded(text).translate(_FOLDS).replace(_NOTHING, "").split()


class FoldedText:
    """ "Zoë Voskell", "ZOE_VOSKELL" and "zo%C3%AB%20voskell" all have the `key` "zoevoskell"."""

    def __init__(self, text: str) -> None:
        self._text = _decoded(text)
        self._folded = self._text.translate(_FOLDS)
        self.key = self._folded.replace(" ", "").replace(_NOTHING, "")
        codes = np.frombuffer(self._folded.encode("utf-32-le", "surrogatepass"), "<u4")
        self._offsets = np.flatnonzero((codes != ord(" ")) & (codes != ord(_NOTHING)))

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        """The offsets into the text of a stretch of the key."""
        return int(self._offsets[start]), self._skip_nothing(int(self._offsets[end - 1]) + 1)

    def written(self, start: int, end: int) -> str:
        """A stretch of the text, decoded."""
        return self._text[start:end].replace(_NOTHING, "")

    def is_word_border(self, offset: int) -> bool:
        """A word also ends where its case turns upper, or where letters and digits meet."""
        before = offset - 1
        while before >= 0 and self._folded[before] == _NOTHING:
            before -= 1
        if before < 0 or offset >= len(self._text):
            return True
        left, right = self._text[before], self._text[offset]
        if left.isdecimal() and right.isdecimal():
            return False
        # Scripts with no case often have no spaces, or attach particles to names.
        return not (has_case(left) and has_case(right)) or (left.islower() and right.isupper())

    def _skip_nothing(self, offset: int) -> int:
        while self._folded[offset : offset + 1] == _NOTHING:
            offset += 1
        return offset


def has_case(text: str) -> bool:
    return text.lower() != text.upper()


def _decoded(text: str) -> str:
    """Each character that a URL encodes, padded to the length of its code."""

    def decode(match: re.Match[str]) -> str:
        characters = unquote(match[0], errors="surrogateescape")
        sizes = (3 * len(c.encode(errors="surrogateescape")) for c in characters)
        return "".join(c.ljust(size, _NOTHING) for c, size in zip(characters, sizes, strict=True))

    return _ENCODED.sub(decode, text)
