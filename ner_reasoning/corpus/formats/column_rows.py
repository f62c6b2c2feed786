"""Splits the lines of a column or CSV file into rows of cells."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple, Optional

from ner_reasoning.corpus.tags import are_tags, parse_tag
from ner_reasoning.files.csv_rows import MAX_TITLE_ROWS, guess_delimiter, split_line
from ner_reasoning.text.errors import DataError, PathOrStr, located, place

logger = logging.getLogger(__name__)

_DOCUMENT_COMMENT = re.compile(r"# ?newdoc(?: id ?=(.*))?\s*$")
_KEYED_COMMENT = re.compile(r"# [a-z_.]+( id)? = |# newpar\s*$")
_TAG_HEADER = re.compile(r"(\w+[ _-])?(ner?|tags?|labels?|entit(y|ies)|iob2?|bio|标签)", re.I)


class ColumnRow(NamedTuple):
    """`cells` is empty for a blank line, and for a marker between documents."""

    line: int
    cells: list[str]
    is_marker: bool = False
    document_id: Optional[str] = None  # Only a marker has one.


class ColumnFile(NamedTuple):
    header: list[str]
    rows: list[ColumnRow]
    width: int


def read_table(path: PathOrStr, lines: list[str]) -> ColumnFile:
    """Gives the data rows, blank lines and markers, less the title, the header and the comments."""
    delimiter = _csv_delimiter(path, lines)
    rows = list(_csv_rows(path, lines, delimiter) if delimiter else _column_rows(lines))
    rows = rows if delimiter else _with_spaced_labels(rows)
    widths = Counter(len(row.cells) for row in rows if _holds_tag(row.cells))
    if not widths:
        first = next((row for row in rows if row.cells), None)
        if first is None:
            return ColumnFile([], [], 0)
        raise DataError(
            f"{place(path, first.line)}: expected a token and an entity tag such as O or B-PER on"
            f" each line, or JSON, but found {lines[first.line - 1].strip()[:60]!r}"
        )
    width = widths.most_common(1)[0][0]
    rows = list(_without_comments(rows, lines, width))
    if not delimiter:
        rows = [_refit(row, lines[row.line - 1], width) for row in rows]
    return _split_off_heading(path, rows, width)


def comment_above(lines: list[str], first_line: int, key: str) -> Optional[str]:
    """Reads a comment such as `# text = ...` above the sentence."""
    above = (lines[number] for number in range(first_line - 2, -1, -1))
    for line in takewhile(lambda line: re.match(r"#|\d+-\d+\t", line), above):
        if found := re.match(f"# ?{key} ?=(.*)", line):
            return found[1].strip()
    return None


def is_tagged(lines: list[str]) -> bool:
    """Says whether these first lines are those of a table of tags, rather than prose."""
    rows = [re.split(r'[\s,;|"=]+', line) for line in lines if line.strip() and line[0] != "#"]
    return 2 * sum(any(are_tags([cell]) for cell in cells[1:]) for cells in rows) >= len(rows) > 1


def _holds_tag(cells: Sequence[str]) -> bool:
    return any(parse_tag(cell) for cell in cells)


def _csv_delimiter(path: PathOrStr, lines: list[str]) -> Optional[str]:
    """Gives None for plain columns, whose cells are unquoted and have whitespace between them."""
    delimiters = ",;\t| " if ".csv" in Path(path).suffixes else " ,;|\t"
    found = guess_delimiter(lines, delimiters, lambda cells: cells[1:] and _holds_tag(cells))
    return None if found == " " else found


def _row(number: int, cells: list[str]) -> ColumnRow:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return ColumnRow(number, [], True) if "-DOCSTART-" in cells[:2] else ColumnRow(number, cells)


def _csv_rows(path: PathOrStr, lines: list[str], delimiter: str) -> Iterator[ColumnRow]:
    # Each line is split alone, so that an unbalanced quote cannot swallow the rows below it.
    for number, line in enumerate(lines, start=1):
        with located(place(path, number)):
            cells = split_line(line, delimiter, strict=True)
        yield _row(number, cells)


def _column_rows(lines: list[str]) -> Iterator[ColumnRow]:
    for number, line in enumerate(lines, start=1):
        if marker := _DOCUMENT_COMMENT.match(line):
            yield ColumnRow(number, [], True, (marker[1] or "").strip() or None)
        elif "\t" in line.rstrip():
            cells = line.split("\t")
            yield _row(number, ['"' if cell == '""""' else cell for cell in cells])
        elif not _KEYED_COMMENT.match(line):
            cells = line.split(" ") if " " in line.rstrip() else line.split()
            yield _row(number, [cell for cell in cells if cell])


def _with_spaced_labels(rows: list[ColumnRow]) -> list[ColumnRow]:
    """Joins the cells of a last column such as `B-Job Title`, as Label Studio writes it."""
    widths = {len(row.cells) for row in rows if row.cells[-1:] == ["O"]}
    if len(widths) != 1:
        return rows
    last = widths.pop() - 1
    whole = {row.cells[last][2:] for row in rows if len(row.cells) == last + 1}

    def joined(row: ColumnRow) -> ColumnRow:
        first, *rest = row.cells[last:] or [""]
        is_cut = rest and are_tags([first]) and first != "O" and not _holds_tag(rest)
        if is_cut and (first[2:] not in whole or row.cells[1] == "-X-"):
            return row._replace(cells=[*row.cells[:last], " ".join([first, *rest])])
        return row

    return list(map(joined, rows))


def _without_comments(rows: list[ColumnRow], lines: list[str], width: int) -> Iterator[ColumnRow]:
    """`#` opens a comment only above a sentence, on a line that cannot be a token's row."""
    in_sentence = False
    for row in rows:
        line = lines[row.line - 1]
        has_columns = re.match(r"[^ ]*\t", line.rstrip())
        is_data = len(row.cells) == width and (_holds_tag(row.cells) or has_columns)
        if in_sentence or is_data or row.is_marker or not re.match(r"#+(\s|$)|#.*=", line):
            in_sentence = bool(row.cells)
            yield row


def _refit(row: ColumnRow, line: str, width: int) -> ColumnRow:
    """Tries again on a row of the wrong width: its token may be a space, or its gaps mixed."""
    if len(row.cells) in (0, width):
        return row
    if len(row.cells) == width - 1 and line.startswith(("  ", "\u3000")):
        return row._replace(cells=["", *row.cells])
    cells = line.split()
    return row._replace(cells=cells) if len(cells) == width else row


def _split_off_heading(path: PathOrStr, rows: list[ColumnRow], width: int) -> ColumnFile:
    """Drops what stands above the data, unless it may be a damaged first row of the data."""
    start = next(i for i, row in enumerate(rows) if row.is_marker or _holds_tag(row.cells))
    above = [row for row in rows[:start] if row.cells]
    headers = [row for row in above if len(row.cells) >= width and _is_header(row.cells)]
    if headers:
        title = [row for row in above if row.line < headers[-1].line]
        start = rows.index(headers[-1]) + 1
    else:
        while start and 0 < len(rows[start - 1].cells) <= width and not rows[start].is_marker:
            start -= 1
        title = [row for row in rows[:start] if row.cells]
    if len(title) > MAX_TITLE_ROWS:
        return ColumnFile([], rows, width)
    for row in title:
        logger.warning("%s: skipped as a title: %s", place(path, row.line), " ".join(row.cells))
    return ColumnFile(headers[-1].cells if headers else [], rows[start:], width)


def _is_header(cells: Sequence[str]) -> bool:
    return any(_TAG_HEADER.fullmatch(cell) for cell in cells)
