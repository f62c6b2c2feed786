"""Lays a table out as a text for a model: a row is a paragraph, and a cell is "Heading: value"."""

import re
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import IO, Any, NamedTuple, Optional

from ner_reasoning.files.csv_rows import MAX_TITLE_ROWS
from ner_reasoning.files.pieces import Pieces, redacted_piece, shifted
from ner_reasoning.files.source_file import SourceFile, TableColumn
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, within

_MAX_HEADING = 60  # A longer cell is a sentence, and would crowd out the values.
_COLONS = (":", "：")
_VALUE = re.compile(r"[\W\d]*\d{5}[\W\d]*|[\W\d]*\d\W+\d[\W\d]*|\d{1,3}|\S+@\S+")


class GridCell(NamedTuple):
    """Holds a cell that is not blank. Row 0 has a sheet's other texts, such as its name."""

    sheet: int
    row: int
    column: int
    text: str
    source: Any = None  # A kind keeps here what it needs to write the cell.


class TableFile(SourceFile):
    """Reads a whole table as one document, so that a person has one placeholder in all rows."""

    @abstractmethod
    def read_cells(self, file: IO[bytes]) -> Iterator[GridCell]:
        """Yields the cells sheet by sheet and row by row."""

    def read(self) -> str:
        pieces = Pieces(self.options)
        self._cells: list[tuple[GridCell, Offsets]] = []
        self._labels: dict[tuple[int, int, int], tuple[str, str]] = {}
        self._repeated: list[tuple[Offsets, int]] = []  # A heading's span, and where it recurs.
        for _, cells in groupby(self.read_cells(self.file), lambda cell: cell.sheet):
            self._add_sheet(pieces, (list(row) for _, row in groupby(cells, lambda c: c.row)))
        self.fixed = pieces.fixed
        return pieces.joined()

    def _add_sheet(self, pieces: Pieces, rows: Iterator[list[GridCell]]) -> None:
        top = list(islice(rows, MAX_TITLE_ROWS))
        header_row = _header_row(top)
        headings: dict[int, tuple[str, Offsets]] = {}
        columns: dict[int, list[Offsets]] = {}
        for row in chain(top, rows):
            for left, cell in zip([None, *row], row, strict=False):
                heading, origin = headings.get(cell.column, ("", None)) if cell.row else ("", None)
                separator = "\n" if left and cell.row else "\n\n"
                if left and cell.row and left.text.rstrip().endswith(_COLONS):
                    origin, separator = None, " "  # In a form, the label stands to the left.
                label = heading if origin else ""
                if label and not label.rstrip().endswith(_COLONS):
                    label += ": "
                span = pieces.add(cell.text, label, separator)
                self._cells.append((cell, span))
                self._labels[cell[:3]] = label, separator
                if origin:
                    self._repeated.append((origin, span[0] - len(label)))
                if cell.row == header_row and len(cell.text) <= _MAX_HEADING:
                    headings[cell.column] = cell.text, span
                elif cell.row > (header_row or 0) and separator != " ":
                    columns.setdefault(cell.column, []).append(span)
        for column, spans in sorted(columns.items()):
            self.columns.append(TableColumn(headings.get(column, ("", None))[0], spans))

    def locate(self, span: Offsets) -> str:
        number = bisect_right(self._cells, span[0], key=lambda pair: pair[1][1])
        cell = self._cells[min(number, len(self._cells) - 1)][0]
        sheet = f"sheet {cell.sheet}, " if cell.sheet else ""
        return sheet + (
            f"row {cell.row}, column {cell.column}" if cell.row else "outside the cells"
        )

    def with_repeats(self, replacements: Sequence[Replacement]) -> list[Replacement]:
        repeats = [shifted(within(replacements, *span), start) for span, start in self._repeated]
        return sorted(chain(replacements, *repeats))

    def redacted_cells(self, replacements: Sequence[Replacement]) -> Iterator[tuple[GridCell, str]]:
        """Yields each cell with the text that it has in the copy."""
        for cell, span in self._cells:
            yield cell, redacted_piece(self.text, span, replacements)

    def read_back(self, copy: IO[bytes]) -> str:
        """Lays the copy's cells out under the original's labels, which no copy holds."""
        pieces = Pieces(self.options)
        for cell in self.read_cells(copy):
            pieces.add(cell.text, *self._labels.get(cell[:3], ()))
        return pieces.joined()


def _header_row(top: list[list[GridCell]]) -> Optional[int]:
    """Finds the first row that fills most columns, unless it holds values or a form's label."""
    rows = [row for row in top if row[0].row]
    width = max(map(len, rows), default=0)
    for row in rows:
        if 2 * len(row) > width:
            texts = [cell.text.strip() for cell in row]
            is_form = texts[0].endswith(_COLONS) and not texts[-1].endswith(_COLONS)
            has_values = 3 * sum(bool(_VALUE.fullmatch(text[:99])) for text in texts) >= len(texts)
            return None if is_form or has_values else row[0].row
    return None
