"""Reads word lists and vector files."""

import logging
import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, Optional

import numpy as np

from ner_reasoning.files.csv_rows import SAMPLE_LINES
from ner_reasoning.files.encodings import is_decoded, not_text, read_lines, read_unchecked_lines
from ner_reasoning.names.list_cells import NumberedLine, list_rows
from ner_reasoning.text.characters import canonical
from ner_reasoning.text.errors import DataError, PathOrStr, place
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

_MIN_USUAL_DIM = 10  # Vectors are seldom narrower, but a gazetteer's coordinates are.
_WORD2VEC_HEADER = re.compile(r"(\d+)[ \t]+(\d+)")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|[-+]?inf", re.IGNORECASE)
# word2vec cuts a long word after so many bytes, which may leave the start of a character undecoded.
_CUT_WORD = re.compile("[^ \udc80-\udcff]*[\udcc2-\udcf4][\udc80-\udcbf]{0,2} [^\udc80-\udcff]+")


class Entry(NamedTuple):
    line: int
    word: str
    numbers: list[str]  # A plain word list has none.


def read_entries(path: PathOrStr, encoding: Optional[str] = None) -> Iterator[Entry]:
    """Yields the entries of a GloVe or word2vec text file or a word list, with canonical words."""
    lines = _lines(path, encoding)
    sample = list(islice(lines, SAMPLE_LINES))
    if not sample:
        raise DataError(f"{path}: the file is empty")
    header = _WORD2VEC_HEADER.fullmatch(sample[0][1])
    width = Counter(_count_numbers(line) for _, line in sample[bool(header) :] or sample)
    dim = width.most_common(1)[0][0]
    if header and int(header[2]) == dim:
        del sample[0]
    elif dim < 2:  # One number after a word is its frequency.
        rows = list_rows(path, chain(sample, lines))
        yield from (Entry(row.line, canonical(row.word), []) for row in rows)
        return
    if dim < _MIN_USUAL_DIM and "\t" in sample[-1][1]:
        logger.warning(
            "%s: its last %d columns are read as vectors, not as a list's notes", path, dim
        )
    for number, line in chain(sample, lines):
        yield _vector_entry(path, number, line, dim)


def read_vectors(
    path: PathOrStr, indices: Mapping[str, int], dim: int, encoding: Optional[str] = None
) -> tuple[np.ndarray, np.ndarray]:
    """Gives a matrix with each word's vector at its index, and which of its rows the file filled.

    A word takes the first entry that equals it or, failing that, equals it in lower case.
    """
    matrix = np.zeros((len(indices), dim), dtype=np.float32)
    quality = np.zeros(len(indices), dtype=np.int8)
    for line, word, numbers in read_entries(path, encoding):
        if len(numbers) != dim:
            expected = counted(dim, "number")
            raise DataError(f"{place(path, line)}: expected {expected}, found {len(numbers)}")
        for form, rank in ((word, 2), (word.lower(), 1)):
            index = indices.get(form)
            if index is not None and quality[index] < rank:
                matrix[index], quality[index] = _vector(numbers, place(path, line)), rank
    return matrix, quality > 0


def _vector(numbers: list[str], where: str) -> np.ndarray:
    try:
        vector = np.array(numbers, dtype=np.float32)
    except ValueError as error:
        raise DataError(f"{where}: {error}") from None
    if not np.isfinite(vector).all():
        raise DataError(f"{where}: the vector has a value that is not finite")
    return vector


def _count_numbers(line: str) -> int:
    fields = line.split()[1:]
    return next(
        (i for i, f in enumerate(reversed(fields)) if not _NUMBER.fullmatch(f)), len(fields)
    )


def _vector_entry(path: PathOrStr, number: int, line: str, dim: int) -> Entry:
    fields = line.split()
    if len(fields) == dim and line[0].isspace():  # The word itself is whitespace.
        return Entry(number, "", fields)
    words = fields[:-dim]
    # "Windows 95" is a word with a space; "cat 0.25" is a row that is too wide.
    too_wide = len(words) > 1 and _NUMBER.fullmatch(words[-1]) and not words[-1].isdigit()
    if not words or too_wide or not _NUMBER.fullmatch(fields[-dim]):
        found = _count_numbers(line)
        raise DataError(f"{place(path, number)}: expected {counted(dim, 'number')}, found {found}")
    if len(words) > 1 and words[-1].isdigit() and "\t" not in line:
        logger.warning(
            "%s: is this row too wide? It is read as the word %r",
            place(path, number),
            " ".join(words),
        )
    return Entry(number, canonical(" ".join(words)), fields[-dim:])


def _lines(path: PathOrStr, encoding: Optional[str]) -> Iterator[NumberedLine]:
    """Yields the lines that are not blank, which must be as many as a word2vec header says."""
    header, rows, cut = None, 0, []
    for number, line in read_unchecked_lines(path, encoding):
        if not line.strip():
            continue
        rows += 1
        header = _WORD2VEC_HEADER.fullmatch(line.strip()) if rows == 1 else header
        if is_decoded(line):
            is_vector = rows != 2 or not header or _count_numbers(line) == int(header[2])
            header = header if is_vector else None
            yield number, line.rstrip("\n\t ")
        elif header and _CUT_WORD.fullmatch(line):
            cut.append(number)
        elif header and not is_decoded(line.partition(" ")[2]):
            raise DataError(
                f"{place(path, number)}: this is word2vec's binary format. Save it as text, as"
                " gensim's `save_word2vec_format(path, binary=False)` does"
            )
        else:
            raise not_text(place(path, number))
    if cut:
        logger.warning(
            "%s: skipped %s cut inside a character", place(path, cut[0]), counted(len(cut), "word")
        )
    if header and rows - 1 < int(header[1]):
        raise DataError(
            f"{place(path, 1)}: the header says {counted(int(header[1]), 'row')}, but it has"
            f" {rows - 1:,}. If the file was cut on purpose, delete its first line"
        )


def encoding_if_needed(path: Optional[PathOrStr], encoding: Optional[str]) -> Optional[str]:
    """Gives None for a UTF-8 lexicon, since a command's one --encoding is meant for the corpus."""
    if path is None or encoding is None:
        return None
    try:
        deque(read_lines(path), maxlen=0)
    except DataError:
        return encoding
    return None
