"""Finding names again in any form: another case, run together, or inside an address."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional

import ahocorasick

from ner_reasoning.redaction.folding import FoldedText, folded_words, has_case
from ner_reasoning.text.document import Entity

_ASCII_RUN = re.compile(r"[!-~]{5,}")
_OF_AN_ADDRESS = re.compile(r"://|www\.|[@_\\]|%[0-9A-F]{2}|\w\.[a-z]{2,4}\b")
# A name of several words with this many letters is no ordinary phrase in another case or spacing.
_LEAST_DISTINCT = 7
_LEAST_IN_ADDRESS = 5  # letters, for a name that is run into others, as in mvoskell@
_LEAST_INFLECTED = 4  # letters, for a name with an s after it


class Name(NamedTuple):
    text: str
    label: str = ""
    entity_id: Optional[int] = None
    in_lower_case: bool = False  # whether a single word is the name even there


class NameForms:
    """Of two names that are written alike, the first counts."""

    def __init__(self, names: Iterable[Name]) -> None:
        by_key: dict[str, dict[str, Name]] = {}
        for name in names:
            for spelling in (name.text, name.text.upper()):  # ß becomes SS
                if key := "".join(folded_words(spelling)):
                    by_key.setdefault(key, {}).setdefault(name.text, name)
        self._automaton = ahocorasick.Automaton()
        for key, alike in by_key.items():
            self._automaton.add_word(key, (len(key), list(alike.values())))
        self._automaton.make_automaton()

    def find(self, text: str) -> Iterator[Entity]:
        """Every mention, also those that overlap."""
        if not len(self._automaton):
            return
        folded, addresses = FoldedText(text), _Addresses(text)
        for last, (length, names) in self._automaton.iter(folded.key):
            start, end = folded.offsets(last + 1 - length, last + 1)
            is_word = folded.is_word_border(start) and _ends_word(folded, end, length)
            in_address = addresses.hold(start, end)
            if not is_word and not (in_address and length >= _LEAST_IN_ADDRESS):
                continue
            written = folded.written(start, end)
            fitting = [name for name in names if _fits(name, written, in_address)]
            if fitting:
                name = next((name for name in fitting if name.text == written), fitting[0])
                yield Entity(start, end, text[start:end], name.label, entity_id=name.entity_id)


class _Addresses:
    """The URLs, paths and user names of a text, where case and spaces say nothing."""

    def __init__(self, text: str) -> None:
        has_any = _OF_AN_ADDRESS.search(text) is not None
        runs = _ASCII_RUN.finditer(text) if has_any else []
        self._spans = [run.span() for run in runs if _OF_AN_ADDRESS.search(run[0])]

    def hold(self, start: int, end: int) -> bool:
        index = bisect_right(self._spans, start, key=lambda span: span[0])
        return index > 0 and end <= self._spans[index - 1][1]


def _ends_word(folded: FoldedText, end: int, length: int) -> bool:
    if folded.is_word_border(end):
        return True
    has_s = length >= _LEAST_INFLECTED and folded.written(end, end + 1) == "s"
    return has_s and folded.is_word_border(end + 1)


def _fits(name: Name, written: str, in_address: bool) -> bool:
    """Whether letters that are the name's, but for case and spacing, stand for it."""
    if written == name.text:
        return True
    if "\n\n" in written:
        return False
    words = folded_words(name.text)
    length = sum(map(len, words))
    if not has_case(name.text) or (len(words) > 1 and length >= _LEAST_DISTINCT):
        return True
    pieces = folded_words(written)
    if pieces not in (words, folded_words(name.text.upper())):
        # A word may be broken at a line's end, or spaced out in a heading.
        is_spaced_out = len(pieces) == length >= _LEAST_INFLECTED
        return not written[0].islower() and (length >= _LEAST_DISTINCT or is_spaced_out)
    if name.text.isupper() and length < _LEAST_INFLECTED:  # "US" is not "Us"
        return written.isupper()
    return not written[0].islower() or name.in_lower_case or (in_address and length > 2)
