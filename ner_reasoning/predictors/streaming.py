"""Lines of JSONL through a predictor, in batches and in flat memory."""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from allennlp.common.util import JsonDict

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import check_decoded, open_text
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.data.batching import fill_budget
from ner_reasoning.predictors.entity_tagger import EntityTaggerPredictor, UnreadableLine

T = TypeVar("T")

# Tokens are not known before splitting. This is about 7,000 English or 13,000 Chinese ones.
_BATCH_BYTES = 40_000
# What a document costs besides its text, so that a stream of empty ones is batched too.
_DOCUMENT_BYTES = 20


class Line(NamedTuple):
    where: str
    text: str


class Result(NamedTuple):
    source: Line
    output: str
    entities: int
    failed: bool


def batches(items: Iterable[T], text: Callable[[T], str]) -> Iterator[list[T]]:
    def size(item: T) -> int:
        return len(text(item).encode(errors="replace")) + _DOCUMENT_BYTES

    return fill_budget(items, size, _BATCH_BYTES)


def read_input(path: PathOrStr) -> Iterator[Line]:
    """The lines that are not blank. Invalid bytes spoil only their own line."""
    with open_text(path) as stream:
        for number, text in enumerate(stream, start=1):
            if text.lstrip("\ufeff").strip():
                yield Line(place("standard input" if path == "-" else path, number), text)


def read_text_file(path: PathOrStr, max_characters: int) -> Line:
    """A whole file as one document, with its name as the id and its line endings as they are."""
    with open_text(path, newline="") as stream:
        text = stream.read(max_characters + 1)  # enough to be refused
    if "\0" in text:  # a binary file, or UTF-16 with no BOM; JSON's escape would hide it
        return Line(str(path), "\0")
    return Line(str(path), json.dumps({"id": str(path), "text": text}, ensure_ascii=False))


def predict_lines(predictor: EntityTaggerPredictor, lines: list[Line]) -> list[Result]:
    """One result a line. An error row says where its line is."""
    rows = predictor.predict_batch_json([load_line(predictor, line) for line in lines])
    results = []
    for line, row in zip(lines, rows, strict=True):
        if "error" in row:
            row["error"] = f"{line.where}: {row['error']}"
        results.append(Result(line, json_line(row), len(row.get("entities", ())), "error" in row))
    return results


def load_line(predictor: EntityTaggerPredictor, line: Line) -> JsonDict:
    try:
        check_decoded(line.text)
    except DataError:
        return UnreadableLine("these bytes are not UTF-8 text")
    return predictor.load_line(line.text)
