"""Gives a text for each row of a CSV file or a workbook that has a column of texts."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple, Optional

from more_itertools import peekable

from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.files.csv_rows import CsvRow, as_record, csv_rows, split_at_header
from ner_reasoning.files.encodings import is_decoded
from ner_reasoning.files.source_file import LeftOut, NoTextColumn, Refusal
from ner_reasoning.text.errors import DataError, place

logger = logging.getLogger(__name__)

_UNSAVED = "a formula has no saved value; open the file in a spreadsheet and save it"


class TableText(NamedTuple):
    where: str
    document: Record  # This has its id and its text.
    others: Record  # These are the row's other cells, by their columns' names.
    error: Optional[str] = None


def csv_texts(
    file: Path, fields: Mapping[str, str], encoding: Optional[str], max_characters: int
) -> Iterator[TableText]:
    rows = csv_rows(file, encoding, [fields.get("text", "text")])
    return _texts(file, [(str(file), rows)], fields, max_characters)


def excel_texts(file: Path, fields: Mapping[str, str], max_characters: int) -> Iterator[TableText]:
    from ner_reasoning.files.tables.workbook import shown_sheets

    left_out: Counter[LeftOut] = Counter()
    notes: list[str] = []

    def rows_of(sheet: Any) -> Iterator[CsvRow]:
        for number, row in sheet.rows():
            texts = {shown.cell.column: shown.text for shown in row if shown.text != ""}
            if any(text is None or text.strip() for text in texts.values()):
                width = row[-1].cell.column
                yield CsvRow(number, [texts.get(column, "") for column in range(1, width + 1)])
        notes.extend([*(text for _, text in sheet.comments()), *sheet.drawings()])

    def sheets(stream: IO[bytes]) -> Iterator[tuple[str, Iterable[CsvRow]]]:
        where = None
        for sheet in shown_sheets(stream, left_out):
            if rows := peekable(rows_of(sheet)):
                where = f"{file}, sheet {sheet.name}" if where else str(file)
                yield where, rows
        yield f"{file}, sheet [notes]", [CsvRow(1, ["\n\n".join(filter(str.strip, notes))])]

    with open(file, "rb") as stream:
        yield from _texts(file, sheets(stream), fields, max_characters)
    for kind, count in (+left_out).items():
        logger.warning("%s: %s", str(file), kind.sentence(count))


def _texts(
    file: Path,
    sheets: Iterable[tuple[str, Iterable[CsvRow]]],
    fields: Mapping[str, str],
    max_characters: int,
) -> Iterator[TableText]:
    """Makes one more document of the rows above a header, and of a sheet with no such column."""
    wanted = fields.get("text", "text")
    waiting: list[TableText] = []  # They wait until some sheet proves to have the column.
    first_row, has_column = None, False
    for sheet, rows in sheets:
        above, header, below = split_at_header(rows, [wanted])
        names = [name for name in header if name.lower() == wanted.lower()]
        if len(names) > 1:
            raise Refusal(f"it has {len(names)} columns named {wanted!r}; rename one")
        first_row = first_row or [cell for row in above[:1] for cell in row.cells]
        waiting += _as_one(
            sheet, above if header else [*above, *_first(below, max_characters)], max_characters
        )
        has_column = has_column or bool(header)
        if has_column:
            yield from waiting
            waiting.clear()
        for row in below if header else ():
            yield _row_text(place(sheet, row.line), row, header, names[0], fields.get("id"))
    if not has_column:
        raise NoTextColumn("it has no column of that name", f"it has {first_row or []!s:.300}")


def _first(rows: Iterable[CsvRow], max_characters: int) -> Iterator[CsvRow]:
    """Yields enough rows to be refused, if they hold over `max_characters`."""
    for row in rows:
        yield row
        max_characters -= sum(len(cell or "") for cell in row.cells)
        if max_characters < 0:
            return


def _as_one(sheet: str, rows: list[CsvRow], max_characters: int) -> Iterator[TableText]:
    if text := "\n\n".join(cell for row in rows for cell in row.cells if cell and cell.strip()):
        where = place(sheet, rows[0].line)
        yield TableText(where, {"id": where, "text": text[:max_characters]}, {})
    for row in rows:
        if None in row.cells:
            yield TableText(place(sheet, row.line), {}, {}, _UNSAVED)


def _row_text(
    where: str, row: CsvRow, header: list[str], column: str, id_column: Optional[str]
) -> TableText:
    try:
        cells: dict[str, Any] = as_record(header, row)
    except DataError as error:
        return TableText(where, {}, {}, str(error))
    id_column = id_column or next((name for name in header if name.lower() == "id"), "id")
    text = cells.pop(column)
    if text is None:
        return TableText(where, {}, {}, _UNSAVED)
    if not all(is_decoded(cell or "") for cell in row.cells):
        return TableText(where, {}, {}, "these bytes are not text in the file's --encoding")
    if len(row.cells) <= header.index(column):
        return TableText(where, {}, {}, f"it ends before the column {column!r}")
    return TableText(where, {"id": cells.get(id_column, where), "text": text}, cells)
