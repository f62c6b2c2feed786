"""The lines of a word list or a name list as cells, so that a word never takes in its columns."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Optional

from ner_reasoning.corpus.formats.csv_files import guess_delimiter, stated_delimiter
from ner_reasoning.text.errors import DataError, PathOrStr, place

logger = logging.getLogger(__name__)

Line = tuple[int, str]

SAMPLE_LINES = 200
_WORD_HEADER = re.compile(
    r"(entity[ _-]?)?(name|word|term|text|entry|entity|phrase|keyword)s?|名称|词|词语|实体", re.I
)
_TYPE_HEADER = re.compile(
    r"(entity[ _-]?)?(type|label|kind|category|tag|class)|类型|类别|标签", re.I
)
_ID_HEADER = re.compile("id|link|编号", re.I)
_OTHER_HEADER = re.compile(f"{_TYPE_HEADER.pattern}|id|count|freq(uency)?|weight|词频", re.I)
_MOST_TITLE_ROWS = 10
_NUMBER = r"\d+(?:\.\d+)?"
_HAN = re.compile("[\u3400-\u9fff]")
# After a word, jieba has a count and a part of speech, and HanLP has pairs of them the other way.
_NOTES = re.compile(
    rf"(?P<word>.+?)(?P<notes>(\s+[a-z]{{1,4}}\s+\d+)+|\s+{_NUMBER}(\s+[a-zA-Z]+)?|\s+[a-z]{{1,4}})"
)
_PART_OF_SPEECH = re.compile(r"n[rstzx]?[a-z]?|nrfg|v[dn]?|eng|[a-z]")
_LABEL = "PER(?:SON)?|LOC(?:ATION)?|ORG(?:ANI[SZ]ATION)?|GPE|MISC|PRODUCT"
_TYPE = re.compile(rf"\s*({_LABEL})\s*", re.I)
_TYPED = re.compile(rf"(.+?)\s+({_LABEL})")
_LONGEST_NOTED = 300  # characters


class Row(NamedTuple):
    line: int
    word: str
    type: str = ""
    id: str = ""


def list_rows(path: PathOrStr, lines: Iterable[Line], is_typed: bool = False) -> Iterator[Row]:
    """The rows of the lines that are not blank. `is_typed` says that it is a name list."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    if not sample:
        raise DataError(f"{path}: the file is empty")
    if stated := stated_delimiter(sample[0][1]):
        del sample[0]
    delimiter = stated or _delimiter(path, [line for _, line in sample], is_typed)
    if delimiter is None:
        yield from _spaced_rows(path, sample, lines, is_typed)
        return
    rows = [_cells(line, delimiter) for _, line in sample]
    columns, skipped = _columns(rows)
    if not sample[skipped:]:
        raise DataError(f"{path}: it has a header and no {'names' if is_typed else 'words'}")
    width = len(rows[skipped - 1]) if skipped else None
    ends_in_type = not skipped and columns[0] == 0 and all(_TYPE.fullmatch(r[-1]) for r in rows)
    for number, line in chain(sample[skipped:], lines):
        cells = _cells(line, delimiter)
        if is_typed and delimiter != "\t":
            if ends_in_type and len(cells) > 2 and not _TYPE.fullmatch(cells[1]):
                cells = line.rsplit(delimiter, 1)  # as in: Smith, John, PER
            if width and "".join(cells[width:]).strip():
                raise DataError(
                    f"{place(path, number)}: it has {len(cells)} cells, and the header {width};"
                    " put a name with a comma in quotes"
                )
        if "".join(cells).strip():
            by_column = dict(enumerate(cells))
            yield Row(number, *(by_column.get(column, "") for column in columns))


def _delimiter(path: PathOrStr, lines: list[str], is_typed: bool) -> Optional[str]:
    """Other marks than a tab also stand in names, so they need more to count as a delimiter."""
    if any("\t" in line.strip() for line in lines):
        return "\t"
    # No line has a tab, so as the delimiter of a CSV file it keeps each whole, less its quotes.
    whole = "\t" if ".csv" in Path(path).suffixes else None
    mark = guess_delimiter(lines, ";,，|")
    if mark is None or _WORD_HEADER.fullmatch(lines[0].strip('" ')):
        return whole
    rows = [_cells(line, mark) for line in lines]
    if _header(rows) is not None:
        return mark
    if whole is None and not all(mark in line for line in lines):
        return None
    if any(re.search(f"{re.escape(mark)}(?! )", line) for line in lines):
        return mark
    # A space follows each mark, as in "Smith, John", which is one name unless a type comes last.
    return mark if _end_in_types(path, rows, is_typed) else whole


def _end_in_types(path: PathOrStr, rows: list[list[str]], is_typed: bool) -> bool:
    if not is_typed or not all(row[1:] for row in rows):
        return False
    lasts = {row[-1] for row in rows}
    has_capitals = not all(row[0].islower() for row in rows)
    if all(_TYPE.fullmatch(last) or (has_capitals and last.islower()) for last in lasts):
        return True
    if 2 * len(lasts) <= len(rows):
        raise DataError(
            f"{path}: {rows[0][-1]!r} may be a type, or the end of a name; say which with a first"
            " line of `name,type`, or of `name`"
        )
    logger.warning(
        "%s: a line such as %r is read as one name; a first line of `name,type` would split it",
        path,
        ", ".join(rows[0]),
    )
    return False


def unquoted(cell: str) -> str:
    """A cell without the quotation marks that a spreadsheet puts around it, and doubles in it."""
    return cell[1:-1].replace('""', '"') if re.fullmatch('"([^"]|"")*"', cell) else cell


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":  # a name may begin with a quotation mark
        return [unquoted(cell) for cell in line.strip(" ").split("\t")]
    return next(
        csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    )


def _column(header: re.Pattern[str], cells: list[str]) -> int:
    return next((n for n, cell in enumerate(cells) if header.fullmatch(cell.strip())), -1)


def _header(rows: list[list[str]]) -> Optional[int]:
    """Which row names several columns. Further down, "name" may be a word, so its others count."""
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        is_plain = not number or any(_OTHER_HEADER.fullmatch(cell.strip()) for cell in row)
        if row[1:] and _column(_WORD_HEADER, row) >= 0 and is_plain:
            return number
    return None


def _columns(rows: list[list[str]]) -> tuple[list[int], int]:
    """The columns of the word, the type and the id, or -1, and the rows up to the header's end."""
    number = _header(rows) or 0
    if rows and (word := _column(_WORD_HEADER, rows[number])) >= 0:
        kind, link = (_column(name, rows[number]) for name in (_TYPE_HEADER, _ID_HEADER))
        return [word, kind, link], number + 1
    is_numbered = bool(rows) and all(
        row[1:] and re.fullmatch(_NUMBER, row[0].strip()) for row in rows
    )
    return ([1, 2] if is_numbered else [0, 1]), 0


def _spaced_rows(
    path: PathOrStr, sample: list[Line], rest: Iterator[Line], is_typed: bool
) -> Iterator[Row]:
    """With spaces alone, what follows a word is a column only if most lines have the like."""
    texts = [line.strip()[:_LONGEST_NOTED] for _, line in sample]
    has_types = 2 * sum(bool(_TYPED.fullmatch(text)) for text in texts) > len(texts)
    has_notes = 2 * sum(map(_is_surely_noted, texts)) > len(texts)
    if is_typed and not any(map(_is_dictionary_line, texts)):
        has_notes = False  # Boeing 747 and 小米 10 are names
    has_header = is_typed and _WORD_HEADER.fullmatch(texts[0])
    if has_header and not sample[1:]:
        raise DataError(f"{path}: it has a header and no names")
    doubtful: list[str] = []
    for number, line in chain(sample[bool(has_header) :], rest):
        text = line.strip().partition("\t")[0]
        is_short = len(text) <= _LONGEST_NOTED
        if has_types and is_short and (typed := _TYPED.fullmatch(text)):
            yield Row(number, *typed.groups())
            continue
        noted = is_short and _noted(text)
        if noted and (
            has_notes or (not is_typed and _HAN.search(noted["word"]) and " " not in noted["word"])
        ):
            if noted["notes"].strip().isdigit() and not doubtful:
                doubtful = [place(path, number), text]
            text = noted["word"]
        yield Row(number, text)
    if doubtful:
        logger.warning("%s: in lines like %r, the number is read as jieba's frequency", *doubtful)


def _noted(text: str) -> Optional[re.Match[str]]:
    """After a Latin word, a short word alone is a note only if it is a part of speech."""
    if found := _NOTES.fullmatch(text):
        first = found["notes"].split()[0]
        if first[0].isdigit() or _HAN.search(found["word"]) or _PART_OF_SPEECH.fullmatch(first):
            return found
    return None


def _is_surely_noted(text: str) -> bool:
    found = _noted(text)
    return found is not None and (
        " " not in found["word"] or len(found["notes"].split()) > 1 or bool(_HAN.search(text))
    )


def _is_dictionary_line(text: str) -> bool:
    """Whether it ends as no name does: in a count with a part of speech or, after Chinese, in a
    part of speech or a fraction.
    """
    notes = found["notes"].split() if (found := _noted(text)) else []
    has_tag = any(map(_PART_OF_SPEECH.fullmatch, notes))
    if _HAN.search(text):
        return has_tag or any("." in note for note in notes)
    return has_tag and len(notes) > 1
