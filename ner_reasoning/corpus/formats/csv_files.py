"""The rows of a CSV file, its delimiter and its header."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Optional

from more_itertools import peekable

from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.files.encodings import open_text, without_bom
from ner_reasoning.text.errors import DataError, PathOrStr

_SAMPLE_LINES, _SAMPLE_CHARACTERS, _MOST_TITLE_ROWS = 200, 10_000, 10
_LONGEST_CELL = 2**31 - 1
_ONE_COLUMN = "\x1f"  # a delimiter that no text has


class CsvRow(NamedTuple):
    line: int
    cells: Sequence[Any]
    error: Optional[str] = None


def guess_delimiter(
    lines: Sequence[str], marks: str, fits: Callable[[list[str]], Any] = lambda cells: cells[1:]
) -> Optional[str]:
    """The mark that cuts the most lines into cells that fit, if any does. The first wins a tie.

    A space stands for any whitespace, with no quoting.
    """
    sample = [
        line.strip(" \r\n")[:_SAMPLE_CHARACTERS].replace("\0", "") for line in lines[:_SAMPLE_LINES]
    ]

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


def csv_rows(path: PathOrStr, encoding: Optional[str], names: Sequence[str]) -> Iterator[CsvRow]:
    """The rows that are not blank, of a file whose header may have one of `names`."""
    with open_text(path, encoding) as stream:
        # Line endings stay as they are, since offsets may count them.
        lines = peekable(enumerate(map(without_bom, stream), start=1))
        head = [line for _, line in lines[:_SAMPLE_LINES]]
        if head and (delimiter := stated_delimiter(head[0])):
            next(lines)
        elif ".tsv" in Path(path).suffixes:
            delimiter = "\t"
        else:
            delimiter = (
                guess_delimiter(head, _ONE_COLUMN + ",;\t", lambda cells: _names_any(cells, names))
                or guess_delimiter(head, ",;\t")
                or ","
            )
        yield from (row for row in _rows(lines, delimiter) if "".join(row.cells).strip())


def _rows(lines: "peekable[tuple[int, str]]", delimiter: str) -> Iterator[CsvRow]:
    """A quoted cell may run over several lines, but a stray quote costs one row at most."""
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for numbered in lines:
            taken.append(numbered)
            yield numbered[1]

    csv.field_size_limit(_LONGEST_CELL)
    while lines:
        taken.clear()
        try:
            cells, error = next(csv.reader(feed(), delimiter=delimiter, strict=True)), None
        except csv.Error as cause:
            cells, error = [], f"not valid CSV: {cause}; put the text in quotes, and double its own"
        (number, first), *rest = taken
        # Many programs write TSV with no quoting, and then each of its lines is a whole row.
        tabs = {line.count("\t") for _, line in taken if line.strip()}
        has_whole_rows = bool(rest) and tabs == {max(1, len(cells) - 1)}
        if error or (delimiter == "\t" and has_whole_rows):
            lines.prepend(*rest)
            cells = first.rstrip("\r\n").split(delimiter)
        yield CsvRow(number, cells, None if delimiter in ("\t", _ONE_COLUMN) else error)


def split_at_header(
    rows: Iterable[CsvRow], names: Sequence[str]
) -> tuple[list[CsvRow], list[str], Iterator[CsvRow]]:
    """The rows above the first that has one of `names`, its cells if any does, and the rest."""
    rows = iter(rows)
    head = list(islice(rows, _MOST_TITLE_ROWS))
    for at, row in enumerate(head):
        if _names_any(row.cells, names):
            header = [(cell or "").strip() for cell in row.cells]
            return head[:at], header, chain(head[at + 1 :], rows)
    return head, [], rows


def as_record(header: Sequence[str], row: CsvRow) -> Record:
    if row.error:
        raise DataError(row.error)
    if any(cell and cell.strip() for cell in row.cells[len(header) :]):
        raise DataError(
            f"it has {len(row.cells)} cells, and the header {len(header)}; quote the text"
        )
    return dict(zip(header, chain(row.cells, [""] * len(header)), strict=False))


def _names_any(cells: Sequence[Optional[str]], names: Sequence[str]) -> bool:
    return not set(map(str.lower, names)).isdisjoint((c or "").strip().lower() for c in cells)
