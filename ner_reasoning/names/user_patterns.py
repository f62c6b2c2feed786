"""Runs a user's regular expression, which sees through full-width forms and cannot hang."""

import re
from collections.abc import Iterator

import regex

from ner_reasoning.names.spelling import plain_marks
from ner_reasoning.text.characters import fold_width
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.errors import DataError

# Where a pattern has a group of this name, that alone is marked.
GROUP = "entity"
# A search may take this long, and as long again for each 100,000 characters.
SECONDS = 2.0


class SlowPatternError(DataError):
    """Says that a pattern backtracks without end on a text, which therefore cannot be tagged."""


class Pattern:
    def __init__(self, source: str) -> None:
        self._source = source
        self._as_written = regex.compile(source)
        try:
            self._narrow = regex.compile(re.sub(r"\\?(.)", _narrow_literal, source))
        except regex.error:  # The ends of a range changed places.
            self._narrow = self._as_written

    def find(self, text: str) -> list[Offsets]:
        """Gives its matches in the text, and in the text with half-width forms and plain marks."""
        found = list(self._search(self._as_written, text))
        if not text.isascii():
            found += self._search(self._narrow, _narrow(text))
        return found

    def _search(self, pattern: regex.Pattern[str], text: str) -> Iterator[Offsets]:
        seconds = SECONDS * (1 + len(text) / 100_000)
        group = GROUP if GROUP in pattern.groupindex else 0
        try:
            for match in pattern.finditer(text, timeout=seconds):
                yield match.span(group)
        except TimeoutError:
            raise SlowPatternError(
                f"the rule `pattern {self._source}` took over {seconds:.0f} s on this text. Bound"
                " its repeats, as {1,5} in place of +, above all a repeat inside another"
            ) from None


def _narrow(text: str) -> str:
    return plain_marks(fold_width(text))


def _narrow_literal(character: re.Match[str]) -> str:
    """A full-width bracket in a pattern stands for itself, and so must its half-width form."""
    narrow = _narrow(character[1])
    return character[0] if narrow == character[1] else re.escape(narrow)
