"""The lines of a word list or a name list as cells, so that a word never takes in its columns."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Optional

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.formats.csv_files import guess_delimiter, stated_delimiter

logger = logging.getLogger(__name__)

Line = tuple[int, str]

SAMPLE_LINES = 200
_WORD_HEADER = re.compile(
    r"(entity[ _-]?)?(name|word|term|text|entry|entity|phrase|keyword)s?|名称|词|词语|实体", re.I
)
_TYPE_HEADER = re.compile(
    r"(entity[ _-]?)?(type|label|kind|category|tag|class)|类型|类别|标签", re.I
)
_OTHER_HEADER = re.compile(f"{_TYPE_HEADER.pattern}|id|count|freq(uency)?|weight|词频", re.I)
_MOST_TITLE_ROWS = 10
_NUMBER = r"\d+(?:\.\d+)?"
_HAN = re.compile("[\u3400-\u9fff]")
# After a word, jieba has a count and a part of speech, and HanLP has pairs of them the other way.
_NOTES = re.compile(
    rf"(?P<word>.+?)(?P<notes>(\s+[a-z]{{1,4}}\s+\d+)+|\s+{_NUMBER}(\s+[a-zA-Z]+)?|\s+[a-z]{{1,4}})"
)
_PART_OF_SPEECH = re.compile(r"n[rstzx]?[a-z]?|nrfg|v[dn]?|eng|[a-z]")
_TYPED = re.compile(r"(.+?)\s+(PER(?:SON)?|LOC(?:ATION)?|ORG(?:ANI[SZ]ATION)?|GPE|MISC|PRODUCT)")
_LONGEST_NOTED = 300  # characters


def list_rows(
    path: PathOrStr, lines: Iterable[Line], is_typed: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """From the lines that are not blank: each one's word and, if the list has one, its type."""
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
    columns, skipped = _columns([_cells(line, delimiter) for _, line in sample])
    if not sample[skipped:]:
        raise DataError(f"{path}: it has a header and no {'names' if is_typed else 'words'}")
    for number, line in chain(sample[skipped:], lines):
        cells = _cells(line, delimiter)
        if "".join(cells).strip():
            yield number, [cells[column] for column in columns if column < len(cells)] or [""]


def _delimiter(path: PathOrStr, lines: list[str], is_typed: bool) -> Optional[str]:
    """Other marks than a tab also stand in names, so a plain list must have one on every line."""
    if any("\t" in line.strip() for line in lines):
        return "\t"
    mark = guess_delimiter(lines, ";,，|")
    if ".csv" in Path(path).suffixes:
        return mark or ","
    if mark is None or _header([_cells(line, mark) for line in lines]) is not None:
        return mark
    # In a plain list, "Smith, John" is one name.
    separator = re.escape(mark) + ("" if is_typed else "(?! )")
    return mark if all(re.search(separator, line) for line in lines) else None


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":  # a name may begin with a quotation mark
        return [re.sub(r'^"([^"]*)"$', r"\1", cell) for cell in line.strip(" ").split("\t")]
    return next(
        csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True)
    )


def _word_column(cells: list[str]) -> Optional[int]:
    return next((n for n, cell in enumerate(cells) if _WORD_HEADER.fullmatch(cell.strip())), None)


def _header(rows: list[list[str]]) -> Optional[int]:
    """Which row names several columns. Further down, "name" may be a word, so its others count."""
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        is_plain = not number or any(_OTHER_HEADER.fullmatch(cell.strip()) for cell in row)
        if row[1:] and _word_column(row) is not None and is_plain:
            return number
    return None


def _columns(rows: list[list[str]]) -> tuple[list[int], int]:
    """Those of the word and of any type, and how many rows the header and its title take."""
    number = _header(rows) or 0
    if rows and (word := _word_column(rows[number])) is not None:
        kinds = [n for n, cell in enumerate(rows[number]) if _TYPE_HEADER.fullmatch(cell.strip())]
        return [word, *kinds[:1]], number + 1
    is_numbered = bool(rows) and all(
        row[1:] and re.fullmatch(_NUMBER, row[0].strip()) for row in rows
    )
    return ([1, 2] if is_numbered else [0, 1]), 0


def _spaced_rows(
    path: PathOrStr, sample: list[Line], rest: Iterator[Line], is_typed: bool
) -> Iterator[tuple[int, list[str]]]:
    """With spaces alone, what follows a word is a column only if most lines have the like."""
    texts = [line.strip()[:_LONGEST_NOTED] for _, line in sample]
    has_types = 2 * sum(bool(_TYPED.fullmatch(text)) for text in texts) > len(texts)
    has_notes = 2 * sum(map(_is_surely_noted, texts)) > len(texts)
    has_header = is_typed and _WORD_HEADER.fullmatch(texts[0])
    if has_header and not sample[1:]:
        raise DataError(f"{path}: it has a header and no names")
    doubtful: list[str] = []
    for number, line in chain(sample[bool(has_header) :], rest):
        text = line.strip().partition("\t")[0]
        is_short = len(text) <= _LONGEST_NOTED
        if has_types and is_short and (typed := _TYPED.fullmatch(text)):
            yield number, list(typed.groups())
            continue
        noted = is_short and _noted(text)
        if noted and (
            has_notes or (not is_typed and _HAN.search(noted["word"]) and " " not in noted["word"])
        ):
            if noted["notes"].strip().isdigit() and not doubtful:
                doubtful = [place(path, number), text]
            text = noted["word"]
        yield number, [text]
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
