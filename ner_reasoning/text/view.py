"""Gives a text as it was meant to be read, with a map back to its offsets as it is written."""

import html
import re
import unicodedata
from array import array
from collections.abc import Callable, Sequence
from itertools import compress
from urllib.parse import unquote

from ner_reasoning.text.characters import INVISIBLE, fold_width
from ner_reasoning.text.document import Offsets

# This pads whatever became shorter, so that no offset moves until the padding is dropped.
PADDING = "\0"

_DIGIT_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_DIGIT_OF = {
    **{word: str(digit) for digit, word in enumerate(_DIGIT_WORDS)},
    **dict(zip("〇零一幺二三四五六七八九", "001123456789", strict=True)),
    "oh": "0",
}
_SPOKEN_DIGIT = rf"(?:(double|triple) )?({'|'.join(_DIGIT_OF)})"
_ESCAPED = {"n": "\n", "r": "", "t": "\t", '"': '"', "/": "/"}
_MISREAD = str.maketrans("OolIB", "00118")
_MIN_MISREAD_LENGTH = 8


class View:
    """Undoes escapes, quoting, wrapping and the other ways in which a name or number is disguised.

    The view's `text` keeps its case and its line ends, so that a model can read it.
    """

    def __init__(self, text: str) -> None:
        self.text = fold_width(text)
        self._starts: Sequence[int] = range(len(text) + 1)
        for pattern, undo in _STEPS:
            self.text, self._starts = without_padding(_sub(pattern, undo, self.text), self._starts)

    def offsets(self, start: int, end: int) -> Offsets:
        """Gives the offsets, in the text as written, of a stretch of the view."""
        return self._starts[start], self._starts[end]


def without_padding(padded: str, starts: Sequence[int]) -> tuple[str, Sequence[int]]:
    """Drops the padding, and its entries in `starts`, which has one more entry for the end."""
    if PADDING not in padded:
        return padded, starts
    # This has a byte for each character, which is zero only for the padding.
    is_kept = (padded + " ").encode("ascii", "replace")
    return padded.replace(PADDING, ""), array("q", compress(starts, is_kept))


_Undo = Callable[[re.Match[str]], str]


def _sub(pattern: re.Pattern[str], undo: _Undo, text: str) -> str:
    return pattern.sub(lambda match: undo(match).ljust(len(match[0]), PADDING), text)


def _percent_decoded(match: re.Match[str]) -> str:
    try:
        characters = unquote(match[0], errors="strict")
    except UnicodeDecodeError:
        return match[0]
    return "".join(c.ljust(3 * len(c.encode()), PADDING) for c in characters)


def _unescaped(match: re.Match[str]) -> str:
    if match["code"]:
        return fold_width(chr(int(match["code"], 16)))
    return _ESCAPED[match["letter"]] if match["letter"] else match[0]


def _plain_character(match: re.Match[str]) -> str:
    if match[0].isdecimal():
        return str(unicodedata.decimal(match[0]))
    return " " if match[0].isspace() else "-"


def _spoken_digits(match: re.Match[str]) -> str:
    def digits(word: re.Match[str]) -> str:
        return _DIGIT_OF[word[2]] * {"double": 2, "triple": 3, None: 1}[word[1]]

    return _sub(re.compile(_SPOKEN_DIGIT + r"\W*"), digits, match[0].lower())


def _reread_digits(match: re.Match[str]) -> str:
    """Reads letters as the digits that they resemble, where most of a long number is digits."""
    is_number = 2 * sum(map(str.isdigit, match[0])) > len(match[0]) >= _MIN_MISREAD_LENGTH
    return match[0].translate(_MISREAD) if is_number else match[0]


# A Windows path or login keeps its backslashes: C:\temp holds no tab.
_WINDOWS_PATH = r'(?:\b[A-Za-z]:|\\\\[\w.$-]{1,64}|\b[A-Z]{2,15})\\(?!["u]\W|u00)[^\s"]*'
_MISREAD_GROUP = r"(?=[OolIB]{0,3}\d)[\dOolIB]{2,20}"
_RULES: list[tuple[str, _Undo]] = [
    (r"(?:%[0-9A-Fa-f]{2})+", _percent_decoded),
    (rf'{_WINDOWS_PATH}|\\u(?P<code>[0-9A-Fa-f]{{4}})|\\(?P<letter>[nrt"/])', _unescaped),
    (r"&(?:#\d{2,5}|#x[0-9A-Fa-f]{2,4}|amp|nbsp|quot);", lambda match: html.unescape(match[0])),
    (rf"[{INVISIBLE}\u200b\ufeff]|\r(?=\n)", lambda match: ""),
    (r"[^\D0-9]|[\u00a0\u2000-\u200a\u202f\u3000\u2010-\u2013\u2212]", _plain_character),
    # A reply's quote marks go, and so does the hyphen of a word that was broken at a line's end.
    (r"(?m)^>[> ]*", lambda match: ""),
    (r"-\n(?<=[a-z]-\n)(?=[a-z])", lambda match: ""),
    (r"(?i) ?[\[({]at[\])}] ?| at (?=[\w-]{1,63}(?: dot | ?[\[({]dot))", lambda match: "@"),
    (r"(?i) ?[\[({]dot[\])}] ?| dot (?=\w{1,63}@|(?:com?|net|org|edu|gov|uk)\b)", lambda _: "."),
    (r"(?<![\w'’])[A-Za-z](?: [A-Za-z]){3,}(?!\w)", lambda match: match[0].replace(" ", PADDING)),
    (rf"(?ai)\b(?:{_SPOKEN_DIGIT}[ ,-]{{1,2}}){{5,}}{_SPOKEN_DIGIT}\b", _spoken_digits),
    (r"(?:[〇零一幺二三四五六七八九][ ,]?){6,}[〇零一幺二三四五六七八九]", _spoken_digits),
    (rf"(?a)\b{_MISREAD_GROUP}(?:[ -]{_MISREAD_GROUP}){{0,5}}\b", _reread_digits),
]
_STEPS = [(re.compile(pattern), undo) for pattern, undo in _RULES]
