"""Splits the lines of a word list or a name list, so that a word never takes in its columns."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Optional

from ner_reasoning.files.csv_rows import (
    MAX_TITLE_ROWS,
    SAMPLE_LINES,
    guess_delimiter,
    split_line,
    stated_delimiter,
    unquoted,
)
from ner_reasoning.text.characters import is_chinese
from ner_reasoning.text.errors import DataError, PathOrStr, place
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

NumberedLine = tuple[int, str]

_WORD = r"(entity[ _-]?)?(name|word|term|text|entry|entity|phrase|keyword)s?|名称|词|词语|实体"
_TYPE = r"(entity[ _-]?)?(type|label|kind|category|tag|class)|类型|类别|标签"
_ID = "id|link|编号"
_NOT_WORD = f"{_TYPE}|{_ID}|count|freq(uency)?|weight|词频"
_LABEL = "PER(SON)?|LOC(ATION)?|ORG(ANI[SZ]ATION)?|GPE|MISC|PRODUCT"
_LAST_LABEL = re.compile(rf"\s({_LABEL})$")
# After a word, jieba has a count or a weight and a part of speech, and HanLP has them in pairs.
_TAG = r"(n[a-z]{0,3}|v[a-z]{0,3}|eng|[a-z][dgnqz]?)"
_NOTES = re.compile(rf"\s((?P<count>\d+)|\d+\.\d+|(\d+\s)?{_TAG}|{_TAG}\s\d+(\s\w+\s\d+){{0,30}})$")


class ListRow(NamedTuple):
    line: int
    word: str
    type: str = ""
    id: str = ""


def list_rows(
    path: PathOrStr, lines: Iterable[NumberedLine], has_names: bool = False
) -> Iterator[ListRow]:
    """Yields a row for each line that is not blank. `has_names` says that it is a name list."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    if not sample:
        raise DataError(f"{path}: the file is empty")
    if stated := stated_delimiter(sample[0][1]):
        del sample[0]
    texts = [line for _, line in sample]
    delimiter = stated or _delimiter(path, texts, has_names)
    if delimiter is None:
        yield from _spaced_rows(path, texts, chain(sample, lines), has_names)
        return
    rows = [_cells(text, delimiter) for text in texts]
    if (top := _header_row(rows)) is not None:
        header, sample = rows[top], sample[top + 1 :]
        columns = [_column(pattern, header) for pattern in (_WORD, _TYPE, _ID)]
    else:
        is_numbered = all(row[1:] and row[0].isdecimal() for row in rows)
        header, columns = [], [1, 2] if is_numbered else [0, 1]
    if not sample:
        raise DataError(f"{path}: it has a header and no {'names' if has_names else 'words'}")
    ends_in_label = not header and columns[0] == 0 and all(_is(_LABEL, row[-1]) for row in rows)
    for number, line in chain(sample, lines):
        cells = _cells(line, delimiter)
        if has_names and delimiter != "\t":
            if ends_in_label and cells[2:] and not _is(_LABEL, cells[1]):
                cells = line.rsplit(delimiter, 1)  # This keeps "Smith, John, PER" one name.
            if header and any(cells[len(header) :]):
                raise DataError(
                    f"{place(path, number)}: it has {counted(len(cells), 'cell')}, and the header"
                    f" {len(header)}; put a name with a comma in quotes"
                )
        if "".join(cells).strip():
            yield ListRow(number, *(cells[n] if 0 <= n < len(cells) else "" for n in columns))


def _delimiter(path: PathOrStr, lines: list[str], has_names: bool) -> Optional[str]:
    """Finds what separates the columns. Names hold commas too, but with a space after them."""
    # Where no line has a tab, that delimiter keeps each line whole, less its quotes.
    has_one_heading = _is(_WORD, lines[0].strip('"')) and (has_names or lines[0][0] == '"')
    if has_one_heading or any("\t" in line.strip() for line in lines):
        return "\t"
    whole = "\t" if ".csv" in Path(path).suffixes else None
    delimiter = guess_delimiter(lines, ";,，|")
    if delimiter is None or _is(_WORD, lines[0]):
        return whole
    rows = [split_line(line, delimiter) for line in lines]
    is_in_all = all(row[1:] for row in rows)
    is_tight = any(re.search(f"{re.escape(delimiter)}(?! )", line) for line in lines)
    if _header_row(rows) is not None or (is_tight and (whole or is_in_all)):
        return delimiter
    if has_names and is_in_all:
        lasts = {row[-1] for row in rows}
        has_capitals = not all(row[0].islower() for row in rows)
        if all(_is(_LABEL, last) or (has_capitals and last.islower()) for last in lasts):
            return delimiter
        if 2 * len(lasts) <= len(rows):
            raise DataError(
                f"{path}: {rows[0][-1]!r} may be a type, or the end of a name; say which with a"
                " first line of `name,type`, or of `name`"
            )
        logger.warning("%s: %r is read as one name; a header `name,type` splits it", path, lines[0])
    return whole


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":  # A name may begin with a quotation mark.
        return [unquoted(cell) for cell in line.strip(" ").split("\t")]
    return split_line(line, delimiter)


def _is(pattern: str, cell: str) -> bool:
    return re.fullmatch(pattern, cell.strip(), re.I) is not None


def _column(pattern: str, header: list[str]) -> int:
    return next((n for n, cell in enumerate(header) if _is(pattern, cell)), -1)


def _header_row(rows: list[list[str]]) -> Optional[int]:
    """Finds the header. Below the first line "name" may be a word, so it takes two headings."""
    for number, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if _column(_WORD, row) >= 0 and (number == 0 or _column(_NOT_WORD, row) >= 0):
            return number
    return None


def _spaced_rows(
    path: PathOrStr, sample: list[str], lines: Iterable[NumberedLine], has_names: bool
) -> Iterator[ListRow]:
    """Takes what follows a space for a column, if half of the lines have the like."""
    sample = [" ".join(text.split()) for text in sample]
    has_labels = 2 * sum(bool(_LAST_LABEL.search(text)) for text in sample) > len(sample)
    notes = [found for text in sample if (found := _NOTES.search(text))]
    # A number alone may be part of a name, as in "Boeing 747".
    has_tags = any(found[0][1:].islower() for found in notes)
    has_weights = any("." in found[0] for found in notes) and not "".join(sample).isascii()
    has_notes = 2 * len(notes) >= len(sample) and (has_tags or has_weights or not has_names)

    def is_noted(text: str) -> bool:
        # In jieba's own lists, any line may have notes or lack them.
        return has_notes or (not has_names and is_chinese(text))

    if counts := [found.string for found in notes if found["count"] and is_noted(found.string)]:
        logger.warning("%s: in lines like %r, the number is read as a frequency", path, counts[0])
    for number, line in lines:
        text = " ".join(line.strip().partition("\t")[0].split())
        if has_labels and (label := _LAST_LABEL.search(text)):
            yield ListRow(number, text[: label.start()], label[1])
        else:
            yield ListRow(number, _NOTES.sub("", text) if is_noted(text) else text)
