"""Lines of JSONL through a tagger, in flat memory."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Optional

from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.encodings import is_decoded, read_unchecked_lines
from ner_reasoning.inference.tagging.rows import (
    Row,
    UnreadableLine,
    answer_records,
    parse_line,
    read_record,
)
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr, place

logger = logging.getLogger(__name__)

_MOST_LOGGED = 10


class Line(NamedTuple):
    where: str
    text: str
    error: Optional[str] = None  # why there is no text
    kept: Optional[Record] = None  # the user's own keys, for the output

    def record(self) -> Record:
        if self.error or not is_decoded(self.text):
            return UnreadableLine(self.error or "these bytes are not UTF-8 text")
        return parse_line(self.text)

    def result(self, row: Row) -> "Result":
        """An error row says where its line is."""
        failed = "error" in row
        row = {**row, "error": f"{self.where}: {row['error']}"} if failed else row
        kept = {key: value for key, value in (self.kept or {}).items() if key not in row}
        return Result(self, json_line({**row, **kept}), len(row.get("entities", ())), failed)


class Result(NamedTuple):
    source: Line
    output: str
    entities: int
    failed: bool


def read_input(path: PathOrStr, encoding: Optional[str] = None) -> Iterator[Line]:
    """The lines that are not blank. Invalid bytes spoil only their own line."""
    for number, text in read_unchecked_lines(path, encoding):
        if text.strip():
            yield Line(place("standard input" if path == "-" else path, number), text)


def predict_lines(tagger: Tagger, lines: list[Line]) -> list[Result]:
    rows = answer_records(tagger, [line.record() for line in lines])
    return list(map(Line.result, lines, rows))


def readable(lines: Iterable[Line], settings: Settings) -> Iterator[tuple[Line, Document]]:
    """The lines that can be read, for a job whose output has no place for an error row."""
    for line in lines:
        if isinstance(read := read_record(line.record(), settings), Document):
            yield line, read
        else:
            logger.warning("skipped %s: %s", line.where, read["error"])


def tally(results: Iterable[Result]) -> Counter[str]:
    """The counts of documents, entities and failed lines, the first few of which are logged."""
    counts: Counter[str] = Counter()
    for result in results:
        counts.update(documents=not result.failed, entities=result.entities, failed=result.failed)
        if result.failed and counts["failed"] <= _MOST_LOGGED:
            logger.warning("%s", json.loads(result.output)["error"])
    return counts
