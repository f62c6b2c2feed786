"""Lines of JSONL through a predictor, in batches and in flat memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from allennlp.common.util import JsonDict

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import check_decoded, open_text
from ner_reasoning.data.batching import fill_budget
from ner_reasoning.predictors.entity_tagger import EntityTaggerPredictor, UnreadableLine

T = TypeVar("T")

_BATCH_CHARACTERS = 80_000
# What a document costs besides its text, so that a stream of empty ones is batched too.
_DOCUMENT_CHARACTERS = 20


class Line(NamedTuple):
    where: str
    text: str


def batches(items: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    return fill_budget(
        items, lambda item: characters(item) + _DOCUMENT_CHARACTERS, _BATCH_CHARACTERS
    )


def read_input(path: PathOrStr) -> Iterator[Line]:
    """The lines that are not blank. Invalid bytes spoil only their own line."""
    with open_text(path) as stream:
        for number, text in enumerate(stream, start=1):
            if text.lstrip("\ufeff").strip():
                yield Line(place("standard input" if path == "-" else path, number), text)


def predict_lines(predictor: EntityTaggerPredictor, lines: list[Line]) -> list[JsonDict]:
    """One row a line. An error row says where its line is."""
    rows = predictor.predict_batch_json([_load(predictor, line) for line in lines])
    return [
        {**row, "error": f"{line.where}: {row['error']}"} if "error" in row else row
        for line, row in zip(lines, rows, strict=True)
    ]


def _load(predictor: EntityTaggerPredictor, line: Line) -> JsonDict:
    try:
        check_decoded(line.text)
    except DataError:
        return UnreadableLine("these bytes are not UTF-8 text")
    return predictor.load_line(line.text)
