"""The texts of a CSV file or a workbook: one for each row."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.files.csv_rows import CsvRow, as_record, csv_rows, split_at_header
from ner_reasoning.files.encodings import is_decoded
from ner_reasoning.files.excel import UNSAVED, sheet_rows
from ner_reasoning.files.source_file import NoTextColumn, Refusal
from ner_reasoning.text.errors import DataError, place


class TableText(NamedTuple):
    where: str
    document: Record  # its id and text
    others: Record  # the row's other cells, by their columns' names
    error: Optional[str] = None


def csv_texts(
    file: Path, fields: Mapping[str, str], encoding: Optional[str], most: int
) -> Iterator[TableText]:
    rows = csv_rows(file, encoding, [fields.get("text", "text")])
    return _texts(file, [(str(file), rows)], fields, most)


def excel_texts(file: Path, fields: Mapping[str, str], most: int) -> Iterator[TableText]:
    sheets = (
        (f"{file}, sheet {name}" if number else str(file), (CsvRow(*row[1:]) for row in rows))
        for number, (name, rows) in enumerate(groupby(sheet_rows(file), lambda r: r[0]))
    )
    return _texts(file, sheets, fields, most)


def _texts(
    file: Path, sheets: Iterable[tuple[str, Iterable[CsvRow]]], fields: Mapping[str, str], most: int
) -> Iterator[TableText]:
    """Rows above a header, and a sheet with no column of texts, are each one more document."""
    wanted = fields.get("text", "text")
    waiting: list[TableText] = []  # until some sheet proves to have the column
    first_row, has_column = None, False
    for sheet, rows in sheets:
        above, header, below = split_at_header(rows, [wanted])
        names = [name for name in header if name.lower() == wanted.lower()]
        if len(names) > 1:
            raise Refusal(f"it has {len(names)} columns named {wanted!r}; rename one")
        first_row = first_row or [cell for row in above[:1] for cell in row.cells]
        waiting += _as_one(sheet, above if header else [*above, *_first(below, most)], most)
        has_column = has_column or bool(header)
        if has_column:
            yield from waiting
            waiting.clear()
        for row in below if header else ():
            yield _row_text(place(sheet, row.line), row, header, names[0], fields.get("id"))
    if not has_column:
        raise NoTextColumn("it has no column of that name", f"it has {first_row or []!s:.300}")


def _first(rows: Iterable[CsvRow], most: int) -> Iterator[CsvRow]:
    """Enough rows to be refused, if they hold over `most` characters."""
    for row in rows:
        yield row
        most -= sum(len(cell or "") for cell in row.cells)
        if most < 0:
            return


def _as_one(sheet: str, rows: list[CsvRow], most: int) -> Iterator[TableText]:
    if text := "\n\n".join(cell for row in rows for cell in row.cells if cell and cell.strip()):
        where = place(sheet, rows[0].line)
        yield TableText(where, {"id": where, "text": text[:most]}, {})
    for row in rows:
        if None in row.cells:
            yield TableText(place(sheet, row.line), {}, {}, UNSAVED)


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
        return TableText(where, {}, {}, UNSAVED)
    if not all(is_decoded(cell or "") for cell in row.cells):
        return TableText(where, {}, {}, "these bytes are not text in the file's --encoding")
    if len(row.cells) <= header.index(column):
        return TableText(where, {}, {}, f"it ends before the column {column!r}")
    return TableText(where, {"id": cells.get(id_column, where), "text": text}, cells)
