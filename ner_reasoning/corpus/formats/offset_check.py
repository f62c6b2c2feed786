"""Offsets with no quote to check them by: whether the words' borders show another counting."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Optional

from ner_reasoning.corpus.formats.marks import Counting, Mark, spans_by
from ner_reasoning.text.characters import is_word_character
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError

_AS_THEY_ARE = "or to keep them as they are, set `offsets` to code-points"
_LEAST_LAST_LETTERS = 6  # Fewer may be a template's, as when each name has "said:" after it.
_LEAST_ODDS = 6  # In rightly counted Chinese, far more names end at punctuation than short of it.


@dataclass
class Unquoted:
    """The entities of a record, as they were written."""

    document: Document
    marks: list[Mark]
    counting: Counting
    has_unit: bool  # whether the record or an option states it
    is_doccano: bool

    @cached_property
    def spans(self) -> Sequence[Optional[Span]]:
        return self.spans_if()

    def spans_if(self, **change: Any) -> Sequence[Optional[Span]]:
        """Places the entities by another way of counting."""
        return _spans(self.document, self.marks, self.counting._replace(**change))


def with_line_endings(document: Document, marks: list[Mark], counting: Counting) -> Counting:
    """A copy through Windows turns LF into CRLF, and moves no offset."""
    if "\r\n" not in document.text:
        return counting
    ways = [counting, counting._replace(crlf_is_one=True)]
    return min(ways, key=lambda way: _misfits(document.text, _spans(document, marks, way)))


def refuse_miscounted(records: Sequence[Unquoted]) -> None:
    """Refuse a file whose entities mostly cut words, if they fit by another way of counting."""
    unstated = [r for r in records if not r.has_unit and not r.document.text.isascii()]
    for unit in ("utf-16", "bytes"):
        if where := _first_that_fits_better(unstated, unit=unit):
            raise DataError(
                f"{where}: the offsets seem to count {unit}: set `offsets` to {unit},"
                f" {_AS_THEY_ARE}"
            )
    open_ended = [r for r in records if not (r.has_unit and r.counting.unit == "code-points")]
    if where := _first_that_fits_better(open_ended, inclusive_ends=True):
        raise DataError(
            f"{where}: most entities end one character before their word does: set"
            f" `inclusive_ends`, {_AS_THEY_ARE}"
        )
    if where := _first_short_of_punctuation(open_ended):
        raise DataError(
            f"{where}: entities end one character before punctuation, and hardly ever at it: set"
            f" `inclusive_ends`, {_AS_THEY_ARE}"
        )
    for record in unstated:
        document = record.document
        if record.is_doccano and max(document.text) > "\uffff":
            others = _spans(document, record.marks, Counting("utf-16"))
            fits_as_well = _misfits(document.text, others) <= _misfits(document.text, record.spans)
            if others != record.spans and fits_as_well:
                raise DataError(
                    f"{document.place}: an emoji or the like stands before an entity, and doccano"
                    f" counts it as two: set `offsets` to utf-16, {_AS_THEY_ARE}"
                )


def _first_that_fits_better(records: Sequence[Unquoted], **change: Any) -> Optional[str]:
    """Of the entities that the change moves, most must cut a word before it, and few after."""
    if not any(_misfits(record.document.text, record.spans) for record in records):
        return None
    moved = before = after = 0
    first = None
    for record in records:
        document = record.document
        for span, changed in zip(record.spans, record.spans_if(**change), strict=True):
            if span != changed:
                moved += 1
                before += _misfits(document.text, [span])
                after += _misfits(document.text, [changed])
                first = first or (document.place if before else None)
    return first if 2 * before > moved and 2 * after < before else None


def _first_short_of_punctuation(records: Sequence[Unquoted]) -> Optional[str]:
    """Chinese shows no word's end, but many of its names end at punctuation or with the text."""
    at_punctuation, last_letters, first = 0, [], None
    for record in records:
        document = record.document
        for span in filter(None, record.spans):
            rest = document.text[span.end : span.end + 2].ljust(2, ".")
            following, after = rest[0], rest[1]
            if not following.isalnum():
                at_punctuation += 1
            # A space does not count, since Korean puts a particle between a name and that.
            elif not (is_word_character(following) or after.isalnum() or after == " "):
                last_letters.append(following)
                first = first or document.place
    is_varied = len(set(last_letters)) >= _LEAST_LAST_LETTERS
    return first if is_varied and len(last_letters) > _LEAST_ODDS * at_punctuation else None


def _spans(document: Document, marks: list[Mark], counting: Counting) -> Sequence[Optional[Span]]:
    try:
        return spans_by(document, marks, counting)
    except DataError:
        return [None] * len(marks)


def _misfits(text: str, spans: Sequence[Optional[Span]]) -> int:
    """How many do not fit the text, cut a word, or have whitespace at an edge."""

    def cuts(offset: int) -> bool:
        return 0 < offset < len(text) and all(map(is_word_character, text[offset - 1 : offset + 1]))

    return sum(
        not span
        or cuts(span.start)
        or cuts(span.end)
        or text[span.start].isspace()
        or text[span.end - 1].isspace()
        for span in spans
    )
