"""Parses CSV for every part of the package: a line's cells, a file's delimiter and its rows."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Optional

from more_itertools import peekable

from ner_reasoning.files.encodings import open_text, without_bom
from ner_reasoning.text.errors import DataError, PathOrStr

SAMPLE_LINES = 200
MAX_TITLE_ROWS = 10
_SAMPLE_CHARACTERS = 10_000
_ONE_COLUMN = "\x1f"  # No text holds this delimiter.


class CsvRow(NamedTuple):
    line: int
    cells: Sequence[Any]
    error: Optional[str] = None


def parse_row(lines: Iterable[str], delimiter: str, **dialect: Any) -> list[str]:
    """Parses one row, and takes no more of the lines than it needs."""
    csv.field_size_limit(2**31 - 1)
    try:
        return next(csv.reader(lines, delimiter=delimiter, **dialect), [])
    except csv.Error as cause:
        raise DataError(
            f"this is not valid CSV: {cause}; put the text in quotes, and double its own"
        ) from None


def split_line(line: str, delimiter: str, strict: bool = False) -> list[str]:
    """Splits a line that is a whole row. A space stands for any whitespace, with no quoting."""
    if delimiter == " ":
        return line.split()
    cells = parse_row([line], delimiter, skipinitialspace=True, strict=strict)
    return [cell.strip() for cell in cells]


def unquoted(cell: str) -> str:
    """Removes the quotation marks that a spreadsheet puts around a cell, and doubles in it."""
    return cell[1:-1].replace('""', '"') if re.fullmatch('"([^"]|"")*"', cell) else cell


def guess_delimiter(
    lines: Sequence[str], delimiters: str, fits: Callable[[list[str]], Any] = lambda row: row[1:]
) -> Optional[str]:
    """Finds the delimiter that cuts the most lines into cells that fit. The first wins a tie."""
    sample = [
        line.strip(" \r\n")[:_SAMPLE_CHARACTERS].replace("\0", "") for line in lines[:SAMPLE_LINES]
    ]
    counts = {d: sum(bool(fits(split_line(line, d))) for line in sample) for d in delimiters}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None


def stated_delimiter(first_line: str) -> Optional[str]:
    """Reads Excel's hint, such as `sep=;`."""
    hint = re.fullmatch(r'"?sep=(.)"?\r?\n?', first_line)
    return hint[1] if hint else None


def delimiter_of(path: PathOrStr, head: Sequence[str], names: Sequence[str] = ()) -> str:
    """Finds the delimiter of a file by its first lines. Its header may have one of `names`."""
    if head and (stated := stated_delimiter(head[0])):
        return stated
    if ".tsv" in Path(path).suffixes:
        return "\t"
    by_header = guess_delimiter(head, _ONE_COLUMN + ",;\t|", lambda row: _has_any(row, names))
    return by_header or guess_delimiter(head, ",;\t|") or ","


def csv_rows(path: PathOrStr, encoding: Optional[str], names: Sequence[str]) -> Iterator[CsvRow]:
    """Yields the rows that are not blank, of a file whose header may have one of `names`."""
    with open_text(path, encoding) as stream:
        # Line endings stay as they are, since offsets may count them.
        lines = peekable(map(without_bom, stream))
        rows = parse_rows(lines, delimiter_of(path, lines[:SAMPLE_LINES], names))
        yield from (row for row in rows if "".join(row.cells).strip())


def parse_rows(lines: Iterable[str], delimiter: str) -> Iterator[CsvRow]:
    """Yields every row. A quoted cell may run over several lines, but a stray quote costs one."""
    numbered = peekable(enumerate(lines, start=1))
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for pair in numbered:
            taken.append(pair)
            yield pair[1]

    if numbered and stated_delimiter(numbered.peek()[1]):
        next(numbered)
    while numbered:
        taken.clear()
        try:
            cells, error = parse_row(feed(), delimiter, strict=True), None
        except DataError as cause:
            cells, error = [], str(cause)
        (number, first), *rest = taken
        # Many programs write TSV with no quoting, and then each of its lines is a whole row.
        tabs = {line.count("\t") for _, line in taken if line.strip()}
        has_whole_rows = bool(rest) and tabs == {max(1, len(cells) - 1)}
        if error or (delimiter == "\t" and has_whole_rows):
            numbered.prepend(*rest)
            cells = first.rstrip("\r\n").split(delimiter)
        yield CsvRow(number, cells, None if delimiter in ("\t", _ONE_COLUMN) else error)


def split_at_header(
    rows: Iterable[CsvRow], names: Sequence[str]
) -> tuple[list[CsvRow], list[str], Iterator[CsvRow]]:
    """Gives the rows above the header, which has one of `names`, its cells, and the rest."""
    rows = iter(rows)
    head = list(islice(rows, MAX_TITLE_ROWS))
    for at, row in enumerate(head):
        if _has_any(row.cells, names):
            header = [(cell or "").strip() for cell in row.cells]
            return head[:at], header, chain(head[at + 1 :], rows)
    return head, [], rows


def as_record(header: Sequence[str], row: CsvRow) -> dict[str, Any]:
    if row.error:
        raise DataError(row.error)
    if any(cell and cell.strip() for cell in row.cells[len(header) :]):
        raise DataError(
            f"it has {len(row.cells)} cells, and the header {len(header)}; quote the text"
        )
    return dict(zip(header, chain(row.cells, [""] * len(header)), strict=False))


def _has_any(cells: Sequence[Optional[str]], names: Sequence[str]) -> bool:
    return not set(map(str.lower, names)).isdisjoint((c or "").strip().lower() for c in cells)
