"""Turns annotations as they were written into spans of code points, checked against the text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, product
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.read_options import UNITS
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.wording import counted

_WHOLE_NUMBER = re.compile(r"(-?\d{1,12})(\.0*)?")  # pandas writes 5 as 5.0.
# Label Studio writes a line break in a quote as a backslash and an n, and other tools drop it.
_SPACING = re.compile(r"\s+|\\[nr]")


class Annotation(NamedTuple):
    start: Any
    end: Any
    label: Any
    quote: Any = None
    confidence: Any = None
    entity_id: Any = None
    link: Any = None


class Counting(NamedTuple):
    """Says how a file counts its offsets."""

    unit: str = "code-points"
    inclusive_ends: bool = False
    crlf_is_one: bool = False


def placed(document: Document, annotations: Sequence[Annotation], stated: Counting) -> list[Span]:
    """Places the annotations. If all have quotes, any way of counting that fits is taken."""
    try:
        return spans_by(document, annotations, stated)
    except DataError as error:
        fault = error
    for counting in _other_ways(document):
        with suppress(DataError):
            spans = spans_by(document, annotations, counting)
            break
    else:
        raise fault
    if all(annotation.quote is not None for annotation in annotations):
        return spans
    option = "`inclusive_ends`" if counting.inclusive_ends else f"`offsets` to {counting.unit}"
    raise DataError(f"{fault}; the entities would fit if you set {option}")


def checked_span(text: str, start: Any, end: Any, label: Any, quote: Any = None) -> Span:
    start, end = whole_numbers(start, end)
    if not isinstance(label, str) or not label.strip() or not label.isprintable():
        advice = "; `tag_names` can name numbered ones" if type(label) is int else ""
        raise DataError(f"the entity at {start} needs a name as its label, not {label!r}{advice}")
    if not 0 <= start < end <= len(text):
        length = counted(len(text), "character")
        raise DataError(f"the entity {start}-{end} is not inside a text of {length}")
    if quote is not None and _SPACING.sub("", str(quote)) != _SPACING.sub("", text[start:end]):
        raise DataError(
            f"the entity {start}-{end} quotes {quote!r}, but the text has {text[start:end]!r} there"
        )
    if text[start:end].isspace():
        raise DataError(f"the entity {start}-{end} holds only whitespace")
    return Span(start, end, label.strip())


def whole_numbers(start: Any, end: Any) -> tuple[int, int]:
    first, last = (_WHOLE_NUMBER.fullmatch(str(offset)) for offset in (start, end))
    if not (first and last):
        raise DataError(f"an entity's offsets must be whole numbers, not {start!r} and {end!r}")
    return int(first[1]), int(last[1])


def _other_ways(document: Document) -> Iterator[Counting]:
    units = [unit for unit in UNITS if unit != "tokens" or document.sentences]
    crlf_ways = [False, True] if "\r\n" in document.text else [False]
    for inclusive_ends, unit, crlf_is_one in product([False, True], units, crlf_ways):
        yield Counting(unit, inclusive_ends, crlf_is_one)


def spans_by(
    document: Document, annotations: Sequence[Annotation], counting: Counting
) -> list[Span]:
    starts, ends = _borders(document, counting)
    spans = []
    for annotation in annotations:
        start, end = whole_numbers(annotation.start, annotation.end)
        end += counting.inclusive_ends
        if starts is not None and ends is not None:
            if start not in starts or end not in ends:
                raise DataError(
                    f"the entity {start}-{end} does not fit the text in {counting.unit}"
                )
            start, end = starts[start], ends[end]
        spans.append(checked_span(document.text, start, end, annotation.label, annotation.quote))
    return spans


def _borders(
    document: Document, counting: Counting
) -> tuple[Optional[dict[int, int]], Optional[dict[int, int]]]:
    """Maps the offsets at which an entity can start, and those at which one can end, to indices."""
    text = document.text
    if counting.unit == "tokens":
        words = [match.span() for match in re.finditer(r"\S+", text)]
        tokens = [token for sentence in document.sentences or [words] for token in sentence]
        return {n: t[0] for n, t in enumerate(tokens)}, {n: t[1] for n, t in enumerate(tokens, 1)}
    if counting.unit == "code-points" and not counting.crlf_is_one:
        return None, None
    encoding, width = {"utf-16": ("utf-16-le", 2), "bytes": ("utf-8", 1)}.get(
        counting.unit, ("utf-32-le", 4)
    )
    sizes = [len(character.encode(encoding, "surrogatepass")) // width for character in text]
    for match in re.finditer("\r\n", text) if counting.crlf_is_one else ():
        sizes[match.start()] = 0
    points = {unit: point for point, unit in enumerate(accumulate(sizes, initial=0))}
    return points, points
