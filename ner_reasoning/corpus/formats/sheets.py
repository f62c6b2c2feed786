"""CSV files with a whole text on each row."""

import ast
import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.corpus.formats.records import Record, parse_json
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.tags import are_tags

Cells = tuple[int, Sequence[str]]  # a row, with its line

_SAMPLE_ROWS, _MOST_TITLE_ROWS = 200, 10
_LONGEST_CELL = 2**31 - 1
_TEXT_HEADERS = ("text", "sentence", "tokens")
_LIST = re.compile(r"""\[\s*([\[{("'].*)?\]""", re.DOTALL)


def csv_rows(path: PathOrStr, encoding: Optional[str]) -> Iterator[Cells]:
    """The rows that are not blank. A quoted cell may run over several lines."""
    lines = (line for _, line in read_lines(path, encoding))
    head = list(islice(lines, _MOST_TITLE_ROWS))
    if head and (stated := re.fullmatch(r'"?sep=(.)"?\n', head[0])):  # Excel's hint
        delimiter, head[0] = stated[1], "\n"
    else:
        delimiter = "\t" if ".tsv" in Path(path).suffixes else _delimiter(head)
    csv.field_size_limit(_LONGEST_CELL)
    reader, line = csv.reader(chain(head, lines), delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            yield from [(line, cells)] if "".join(cells).strip() else []
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(f"{place(path, line)}: not valid CSV: {error}") from None


def under_header(rows: Iterable[Cells], names: Sequence[str]) -> tuple[list[str], Iterator[Cells]]:
    """The header is the first row that has one of `names`, in any case, or else the very first."""
    rows, wanted = iter(rows), {name.lower() for name in names}
    head = list(islice(rows, _MOST_TITLE_ROWS))
    has_name = (not wanted.isdisjoint(c.strip().lower() for c in cells) for _, cells in head)
    at = next((number for number, found in enumerate(has_name) if found), 0)
    return [cell.strip() for cell in head[at][1]] if head else [], chain(head[at + 1 :], rows)


def as_record(header: Sequence[str], cells: Sequence[str]) -> Record:
    if "".join(cells[len(header) :]).strip():
        raise DataError(f"it has {len(cells)} cells, and the header {len(header)}; quote the text")
    return dict(zip(header, chain(cells, [""] * len(header)), strict=False))


def has_labelled_rows(path: PathOrStr, options: ReadOptions) -> bool:
    """Whether a row holds a text with all its tags or spans, rather than one token."""
    try:
        rows = list(islice(csv_rows(path, options.encoding), _SAMPLE_ROWS))
    except DataError:
        return False
    cells = [cell.strip() for _, own in rows if own[1:] for cell in own]
    names = {name.lower() for name in (*_TEXT_HEADERS, *(options.fields or {}).values())}
    is_named = any(c.strip().lower() in names for _, own in rows[:_MOST_TITLE_ROWS] for c in own)
    has_lists = any(_LIST.fullmatch(cell) and cell != "[]" for cell in cells)
    tagged = sum(map(_are_many_tags, cells))
    return (is_named and (has_lists or tagged > 0)) or 2 * tagged > len(rows)


def labelled_records(path: PathOrStr, options: ReadOptions) -> Iterator[tuple[str, Record]]:
    fields = options.fields or {}
    rows = list(csv_rows(path, options.encoding))
    header, under = under_header(rows, [*_TEXT_HEADERS, *fields.values()])
    if len(header) == 2 and are_tags(header[1].split()):
        header, under = ["text", "tags"], iter(rows)
    header = [name.lower() if name.lower() in _TEXT_HEADERS else name for name in header]
    rows = list(under)
    tagged = {
        name
        for _, own in rows
        for name, cell in zip(header, own, strict=False)
        if _are_many_tags(cell)
    }
    for line, cells in rows:
        try:
            record = as_record(header, cells)
        except DataError as error:
            raise DataError(f"{place(path, line)}: {error}") from None
        texts = ("text", "sentence", fields.get("text"))
        record = {key: own if key in texts else _parsed(own) for key, own in record.items()}
        if isinstance(record.get("tokens"), str):
            record["tokens"] = record["tokens"].split()
        if len(tagged) == 1:
            record["ner_tags"] = record.pop(next(iter(tagged)))
        yield place(path, line), record


def _delimiter(lines: list[str]) -> str:
    """The one that stands outside quotes on most lines, since a header has no other."""
    bare = [re.sub('"[^"]*"', "", line) for line in lines if line.strip()]
    return max(",;\t", key=lambda mark: sum(mark in line for line in bare))


def _are_many_tags(cell: str) -> bool:
    return " " in cell.strip() and are_tags(cell.split())


def _parsed(cell: str) -> Any:
    """A list, as JSON or pandas writes one."""
    if not _LIST.fullmatch(cell.strip()):
        return cell
    try:
        return parse_json(cell)
    except DataError:
        try:
            return [list(own) if isinstance(own, tuple) else own for own in ast.literal_eval(cell)]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return cell
