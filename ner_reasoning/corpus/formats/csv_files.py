"""CSV files with a whole text on each row."""

import ast
import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.corpus.formats.records import Record, parse_json
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.tags import are_tags

Cells = tuple[int, Sequence[str]]  # a row, with its line

_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _MOST_TITLE_ROWS = 200, 10_000, 10
_LONGEST_CELL = 2**31 - 1
_TEXT_HEADERS = ("text", "sentence", "tokens")
_LIST = re.compile(r"""\[\s*([\[{("'].*)?\]""", re.DOTALL)


def guess_delimiter(
    lines: Sequence[str], marks: str, fits: Callable[[list[str]], Any] = lambda cells: cells[1:]
) -> Optional[str]:
    """The mark that cuts the most lines into cells that fit, if any does. The first wins a tie.

    A space stands for any whitespace, with no quoting.
    """
    sample = [line.strip(" \r\n")[:_SAMPLE_CHARACTERS] for line in lines[:_SAMPLE_ROWS]]

    def cells_of(line: str, mark: str) -> list[str]:
        if mark == " ":
            return line.split()
        return [
            cell.strip() for cell in next(csv.reader([line], delimiter=mark, skipinitialspace=True))
        ]

    def count(mark: str) -> int:
        return sum(bool(fits(cells_of(line, mark))) for line in sample)

    best = max(marks, key=count)
    return best if count(best) else None


def stated_delimiter(first_line: str) -> Optional[str]:
    """The mark that Excel's hint, such as `sep=;`, names."""
    hint = re.fullmatch(r'"?sep=(.)"?\r?\n?', first_line)
    return hint[1] if hint else None


def csv_rows(path: PathOrStr, encoding: Optional[str]) -> Iterator[Cells]:
    """The rows that are not blank. A quoted cell may run over several lines."""
    lines = (line for _, line in read_lines(path, encoding))
    head = list(islice(lines, _MOST_TITLE_ROWS))
    if head and (delimiter := stated_delimiter(head[0])):
        head[0] = "\n"
    else:
        delimiter = "\t" if ".tsv" in Path(path).suffixes else guess_delimiter(head, ",;\t") or ","
    csv.field_size_limit(_LONGEST_CELL)
    reader, line = csv.reader(chain(head, lines), delimiter=delimiter, strict=True), 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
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
    cells = [cell.strip() for _, row in rows if row[1:] for cell in row]
    names = {name.lower() for name in (*_TEXT_HEADERS, *(options.fields or {}).values())}
    is_named = any(c.strip().lower() in names for _, row in rows[:_MOST_TITLE_ROWS] for c in row)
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
        for _, row in rows
        for name, cell in zip(header, row, strict=False)
        if _are_many_tags(cell)
    }
    for line, cells in rows:
        try:
            record = as_record(header, cells)
        except DataError as error:
            raise DataError(f"{place(path, line)}: {error}") from None
        texts = ("text", "sentence", fields.get("text"))
        record = {key: cell if key in texts else _parsed(cell) for key, cell in record.items()}
        if isinstance(record.get("tokens"), str):
            record["tokens"] = record["tokens"].split()
        if len(tagged) == 1:
            record["ner_tags"] = record.pop(next(iter(tagged)))
        yield place(path, line), record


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
            return [list(it) if isinstance(it, tuple) else it for it in ast.literal_eval(cell)]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return cell
