"""Finds names in raw text, in any case, spelling and spacing. There is no other such matcher."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import ahocorasick

from ner_reasoning.names.spelling import IGNORED, fold
from ner_reasoning.text.view import PADDING, View, without_padding

T = TypeVar("T")

_SEPARATORS = " _-.+·"
_AS_PADDING = str.maketrans(dict.fromkeys(_SEPARATORS + IGNORED, PADDING))
_PLAIN_NAME = re.compile("[A-Za-z]+(?: [A-Z][A-Za-z]+){0,4}")
_HAN = re.compile("[\u3400-\u9fff]")
# A Chinese name is the same with spaces in it, as in a signature, or broken over two lines.
_SPACE_IN_CHINESE = re.compile(f"(?<={_HAN.pattern}) (?={_HAN.pattern})")
# Thai and the scripts after it, up to Chinese and Korean, mark no word's end with a space.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\U00020000-\U0003134f]"
)
_SIGN_OF_ADDRESS = re.compile(r"[@_\\]|www\.|/\S*/|\w\.[a-z]{2,4}\b")
_MAX_ADDRESS_REACH = 40
# Anything longer is no name. Searching for one letter repeated takes its length at each place.
_MAX_NAME_LENGTH = 300
# With this many letters, a name is no ordinary phrase when it is spaced in another way.
_MIN_DISTINCT_LETTERS = 7
_MIN_LETTERS_IN_ADDRESS = 5


class Occurrence(NamedTuple):
    start: int
    end: int
    key: str


@lru_cache(1 << 14)
def search_key(name: str) -> str:
    """Gives a name with no case, accents or escapes, and with single spaces."""
    if _PLAIN_NAME.fullmatch(name):  # Most names are, and a view would take ten times as long.
        return name.lower()
    return _single_spaced(fold(View(name).text))


def letters_of(key: str) -> str:
    """Gives a search key with nothing between its words."""
    return key.translate(_AS_PADDING).replace(PADDING, "")


class FoldedText:
    """Holds a text that is ready for any number of searches."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.view = View(text)
        self.folded = fold(self.view.text)
        padded = self.folded.translate(_AS_PADDING)
        self.letters, self.places = without_padding(padded, range(len(padded) + 1))


class NameMatcher(Generic[T]):
    """Finds "Zoë Voskell" as "ZOE_VOSKELL", "ZoeVoskell" or "zo%C3%AB%20voskell" too.

    `names` has a value for each `search_key`. The time is linear in the text and the matches.
    """

    def __init__(self, names: Mapping[str, T]) -> None:
        self.names = names
        keys_by_letters: dict[str, list[str]] = {}
        for key in names:
            if len(key) <= _MAX_NAME_LENGTH:
                keys_by_letters.setdefault(letters_of(key), []).append(key)
        self._automaton = ahocorasick.Automaton()
        for letters, keys in keys_by_letters.items():
            self._automaton.add_word(letters, (len(letters), keys))
        self._automaton.make_automaton()

    def find(self, text: FoldedText) -> Iterator[Occurrence]:
        """Yields each place where a name stands as whole words, or inside an address."""
        if not len(self._automaton):
            return
        for last, (length, keys) in self._automaton.iter(text.letters):
            start, end = text.places[last + 1 - length], text.places[last] + 1
            while text.folded.startswith(IGNORED, end):  # These are the last letter's accents.
                end += 1
            if _stands_alone(text.view.text, start, end, length):
                for key in keys:
                    first, after = _with_edges(text.folded, start, end, key)
                    if _is_spelled(text, first, after, key):
                        yield Occurrence(*text.view.offsets(first, after), key)

    def occurs_in(self, text: str) -> bool:
        return any(self.find(FoldedText(text)))


def is_in_address(text: str, start: int, end: int) -> bool:
    """Says whether a stretch is part of a URL, a path or a login, where case means nothing."""
    before = text[max(0, start - _MAX_ADDRESS_REACH) : start + 1].split()[-1:]
    after = text[start + 1 : end + _MAX_ADDRESS_REACH].partition(" ")[0].partition("\n")[0]
    return _SIGN_OF_ADDRESS.search("".join([*before, after])) is not None


def _single_spaced(folded: str) -> str:
    return _SPACE_IN_CHINESE.sub("", " ".join(folded.replace(IGNORED, "").split()))


def _stands_alone(text: str, start: int, end: int, length: int) -> bool:
    pairs = [text[at - 1 : at + 1] for at in (start, end) if 0 < at < len(text)]
    joined = [p for p in pairs if (p.isalpha() or p.isdigit()) and not _UNSPACED.search(p)]
    if not joined:
        return True
    if length >= _MIN_DISTINCT_LETTERS and all(
        a.islower() and b.isupper() for a, b in map(list, joined)
    ):
        return True
    is_telling = _MIN_LETTERS_IN_ADDRESS <= length <= _MAX_ADDRESS_REACH
    return is_telling and is_in_address(text, start, end)


def _with_edges(folded: str, start: int, end: int, key: str) -> tuple[int, int]:
    """Takes in the separators at a name's ends, such as the stop of "Inc."."""
    head = key[: len(key) - len(key.lstrip(_SEPARATORS))]
    tail = key[len(key.rstrip(_SEPARATORS)) :]
    if folded.endswith(head, 0, start):
        start -= len(head)
    return start, end + len(tail) * folded.startswith(tail, end)


def _is_spelled(text: FoldedText, start: int, end: int, key: str) -> bool:
    """Says whether a stretch with the name's letters has spacing that fits it too."""
    written, spaced = text.view.text[start:end], _single_spaced(text.folded[start:end])
    if spaced == key:
        return True
    if "\n\n" in written or (". " in spaced and ". " not in key):
        return False
    if " " in spaced and " " not in key and written[0].islower():  # "over ton" is not Overton.
        return False
    return len(letters_of(key)) >= _MIN_DISTINCT_LETTERS or _HAN.match(key) is not None
