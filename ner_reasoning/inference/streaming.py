"""Lines of JSONL through a tagger, in flat memory."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import is_decoded, read_unchecked_lines, read_unchecked_text
from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.corpus.reading import corpus_files, is_json
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.inference.rows import Row, UnreadableLine, answer_records, parse_line
from ner_reasoning.inference.tagger import Tagger


class Line(NamedTuple):
    where: str
    text: str

    def record(self) -> Record:
        if not is_decoded(self.text):
            return UnreadableLine("these bytes are not UTF-8 text")
        return parse_line(self.text)


class Result(NamedTuple):
    source: Line
    output: str
    entities: int
    failed: bool


def input_files(path: str) -> list[Path]:
    """The files to tag in a file, a folder or a glob. `-` stands for standard input."""
    if path == "-":
        return [Path(path)]
    files = [f.with_suffix(".txt") if f.suffix == ".ann" else f for f in corpus_files(path)]
    if not files:
        raise DataError(f"{path}: there is no file in it")
    return files


def read_files(files: Iterable[Path], max_characters: int) -> Iterator[Line]:
    """The lines of each JSONL file, and one line for each other file."""
    for file in files:
        # A pipe cannot be peeked at and then read again, so it is taken for JSONL.
        if not file.is_file() or is_json(file):
            yield from read_input(str(file))
        else:
            yield _read_text_file(file, max_characters)


def read_input(path: PathOrStr) -> Iterator[Line]:
    """The lines that are not blank. Invalid bytes spoil only their own line."""
    for number, text in read_unchecked_lines(path):
        if text.strip():
            yield Line(place("standard input" if path == "-" else path, number), text)


def predict_lines(tagger: Tagger, lines: list[Line]) -> list[Result]:
    """One result a line. An error row says where its line is."""
    results = []
    for line, row in zip(lines, answer_records(tagger, [x.record() for x in lines]), strict=True):
        if "error" in row:
            results.append(error_result(line, row))
        else:
            results.append(Result(line, json_line(row), len(row["entities"]), False))
    return results


def error_result(line: Line, row: Row) -> Result:
    return Result(line, json_line({**row, "error": f"{line.where}: {row['error']}"}), 0, True)


def _read_text_file(path: Path, max_characters: int) -> Line:
    """A whole file as one document, with its name as the id and its line endings as they are."""
    text = read_unchecked_text(path, most=max_characters + 1)  # enough to be refused
    if "\0" in text:  # a binary file, or UTF-16 with no BOM; JSON's escape would hide it
        return Line(str(path), "\0")
    return Line(str(path), json.dumps({"id": str(path), "text": text}, ensure_ascii=False))
