"""Joins the paragraphs of some parts into one text, and writes replacements back into them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Optional

from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    attribute,
    child,
    local_name,
    qualified,
    remove,
    set_text,
)
from ner_reasoning.files.source_file import TableColumn
from ner_reasoning.text.replacements import Replacement, replaced, within

# Each of these elements stands for one character.
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}
_APART = "\n\n"
_MIN_COLUMNS = 3  # A narrower table is more often a form, with labels at the left and no headings.


@dataclass
class Piece:
    """Holds a stretch of the text, and where the file keeps it."""

    text: str
    element: Optional[Element] = None  # It is None for a separator, which the file does not hold.
    attribute: Optional[str] = None  # It is None for the element's own text.
    offset: int = 0  # This counts into that text or attribute.
    start: int = 0  # This counts into the whole text.


class OfficeText:
    """Sets paragraphs and a table's rows apart by a blank line, and a row's cells by tabs."""

    def __init__(self) -> None:
        self.length = 0
        self._pieces: list[Piece] = []
        self._places: list[tuple[int, str]] = []
        self._tables: list[list[list[list[Piece]]]] = []

    def __str__(self) -> str:
        return _text_of(self._pieces)

    def add_part(self, root: Element, place: str) -> None:
        for number, paragraph in enumerate(self._paragraphs(root), start=1):
            self.add(paragraph, f"{place}, paragraph {number}")

    def add(self, paragraph: list[Piece], place: str) -> None:
        self._places.append((self.length, place))
        for piece in [Piece(_APART), *paragraph] if self._pieces else paragraph:
            piece.start = self.length
            self.length += len(piece.text)
            self._pieces.append(piece)

    def locate(self, offset: int) -> str:
        return self._places[bisect_right(self._places, offset, key=lambda place: place[0]) - 1][1]

    def columns(self) -> Iterator[TableColumn]:
        for rows in self._tables:
            headings = [_text_of(cell).strip() for cell in rows[0]]
            if len(headings) >= _MIN_COLUMNS and not headings[0].endswith((":", "：")):
                for index, heading in enumerate(headings):
                    cells = [row[index] for row in rows[1:] if index < len(row) and row[index]]
                    spans = [(cell[0].start, cell[-1].start + len(cell[-1].text)) for cell in cells]
                    yield TableColumn(heading, spans)

    def replace(self, replacements: Sequence[Replacement]) -> None:
        """Edits the trees. A name over several runs leaves its placeholder in the first."""
        for piece in reversed(self._pieces):  # An attribute may hold several pieces.
            edits = within(replacements, piece.start, piece.start + len(piece.text))
            if not edits or (element := piece.element) is None:
                continue
            text = replaced(piece.text, edits)
            if piece.attribute is not None:
                old, end = element.get(piece.attribute), piece.offset + len(piece.text)
                element.set(piece.attribute, old[: piece.offset] + text + old[end:])
            elif local_name(element) not in _CHARACTERS:
                set_text(element, text)
            elif text:
                element.tag = qualified(element, "t")
                set_text(element, text)
            else:
                remove(element)

    def _paragraphs(self, root: Element) -> Iterator[list[Piece]]:
        return (pieces for pieces in self._blocks(root) if _text_of(pieces).strip())

    def _blocks(self, element: Element) -> Iterator[list[Piece]]:
        name = local_name(element)
        if name == "p":
            drawings: list[Element] = []  # They come after the paragraph, so they cut no sentence.
            yield _with_raised_letters_apart(_inline(element, drawings))
            for drawing in drawings:
                yield from self._blocks(drawing)
        elif name == "tbl":
            rows = [list(self._cells(row)) for row in element.iterchildren("{*}tr")]
            if rows := [row for row in rows if any(row)]:
                self._tables.append(rows)
            yield from (_joined(row, "\t") for row in rows)
        elif name == "textpath":  # This is a watermark, or WordArt.
            yield [Piece(element.get("string", ""), element, "string")]
        elif name == "t" or (name == "v" and not _is_plotted(element)):
            yield [Piece(element.text or "", element)]
        else:
            for inner in element:
                yield from self._blocks(inner)

    def _cells(self, row: Element) -> Iterator[list[Piece]]:
        """Yields an empty cell for each column that a wide cell covers, to keep columns in line."""
        for cell in row.iterchildren("{*}tc"):
            yield _joined(self._paragraphs(cell), "\n")
            width = attribute(child(cell, "tcPr", "gridSpan"))
            yield from ([] for _ in range(1, int(width[:2]) if width.isdecimal() else 1))


def _inline(element: Element, drawings: list[Element]) -> Iterator[Piece]:
    for inner in element:
        name = local_name(inner)
        if name == "t":
            yield Piece(inner.text or "", inner)
        elif name in _CHARACTERS and local_name(element) not in ("tabs", "tabLst"):
            yield Piece(_CHARACTERS[name], inner)
        elif name in ("drawing", "pict"):
            drawings.append(inner)
        elif len(inner):
            yield from _inline(inner, drawings)


def _with_raised_letters_apart(pieces: Iterable[Piece]) -> list[Piece]:
    """Puts a space between a word and a note's letter, but leaves "1st" and "m2" whole."""
    spaced, end, was_raised = [], "", False
    for piece in filter(lambda piece: piece.text, pieces):
        look = child(piece.element.getparent(), "rPr")  # type: ignore[union-attr]
        is_raised = attribute(child(look, "vertAlign")) in ("superscript", "subscript")
        is_raised |= attribute(look, "baseline") not in ("", "0")
        if is_raised and not was_raised:
            is_joined = end.isalpha() and len(end) > 1 and piece.text[0].isalnum()
        else:
            is_joined = was_raised and not is_raised and piece.text[0].isalpha()
        spaced += [Piece(" "), piece] if is_joined and not end[-1].isspace() else [piece]
        end, was_raised = (end + piece.text)[-2:], is_raised
    return spaced


def _joined(lists: Iterable[list[Piece]], separator: str) -> list[Piece]:
    return [piece for pieces in lists for piece in [Piece(separator), *pieces]][1:]


def _text_of(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _is_plotted(value: Element) -> bool:
    """Tells a number that a chart draws from one of its labels."""
    is_number = re.fullmatch(r"-?[\d.]+([Ee][-+]?\d+)?", value.text or "0") is not None
    return is_number and bool(list(ancestors(value, "val", "xVal", "yVal", "bubbleSize")))
