"""Passes inputs through a tagger in flat memory, and gives a line of JSON for each."""

import json
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.formats.records import Record, parse_json
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.encodings import is_decoded, read_unchecked_lines
from ner_reasoning.files.opening import FileText
from ner_reasoning.files.source_file import FileOptions, Refusal
from ner_reasoning.inference.tagging.rows import Row, answer_documents, document_of
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, PathOrStr, place

logger = logging.getLogger(__name__)

_MAX_LOGGED = 10


class InputText(NamedTuple):
    """Holds one document as it was read, or the reason why it could not be."""

    where: str
    document: Document  # If it was refused, this has only its id.
    refusal: Optional[Refusal] = None
    kept: Optional[Record] = None  # These are the user's own keys, for the output.
    file: Optional[Path] = None
    line: Optional[int] = None  # It is that of a record in its file.
    part: Optional[int] = None  # A source file counts its documents from 0. A row is no part.
    read: Optional[FileText] = None  # This is all that the source file gave.

    @classmethod
    def refused(cls, where: str, refusal: Refusal, id: Any = None) -> "InputText":
        return cls(refusal.where or where, Document("", id=id), refusal)

    @classmethod
    def of_record(cls, where: str, record: Any, options: FileOptions) -> "InputText":
        try:
            return cls(where, document_of(record, options.max_characters))
        except Refusal as refusal:
            return cls.refused(where, refusal, record.get("id") if type(record) is dict else None)

    @property
    def text(self) -> str:
        return self.document.text

    def result(self, row: Optional[Row] = None) -> "Result":
        """Makes the output of a row, or else of the refusal. An error says where its input is."""
        if row is None:
            assert self.refusal
            row = {"id": self.document.id, "error": str(self.refusal.at(self.where))}
        elif "error" in row:
            row = {**row, "error": f"{self.where}: {row['error']}"}
        kept = {key: value for key, value in (self.kept or {}).items() if key not in row}
        return Result.of(self, {**row, **kept})


class Result(NamedTuple):
    source: InputText
    output: str
    entities: int
    failed: bool

    @classmethod
    def of(cls, source: InputText, row: Row) -> "Result":
        return cls(source, json_line(row), len(row.get("entities", ())), "error" in row)


def json_values(path: PathOrStr, encoding: Optional[str]) -> Iterator[tuple[int, Any]]:
    """Yields the number and the value of each line. A bad line's value is its refusal."""
    for number, line in read_unchecked_lines(path, encoding):
        if not is_decoded(line):
            yield number, Refusal("these bytes are not UTF-8 text")
        elif line.strip():
            try:
                yield number, parse_json(line)
            except DataError as error:  # This gives a column, and quotes nothing.
                yield number, Refusal(str(error))


def read_input(path: PathOrStr, options: FileOptions = FileOptions()) -> Iterator[InputText]:  # noqa: B008
    """Reads a file of JSONL, or `-`."""
    for number, value in json_values(path, options.encoding):
        yield InputText.of_record(line_of(path, number), value, options)


def line_of(path: PathOrStr, number: int) -> str:
    return place("standard input" if str(path) == "-" else path, number)


def predict_inputs(tagger: Tagger, inputs: list[InputText]) -> list[Result]:
    rows = iter(answer_documents(tagger, [item.document for item in inputs if not item.refusal]))
    return [item.result(None if item.refusal else next(rows)) for item in inputs]


def readable(inputs: Iterable[InputText]) -> Iterator[InputText]:
    """Skips what was refused, for a job whose output has no place for an error row."""
    for item in inputs:
        if item.refusal:
            logger.warning("skipped %s", item.refusal.at(item.where))
        else:
            yield item


def tally(results: Iterable[Result]) -> Counter[str]:
    """Counts the documents, the entities and the failures, and logs the first few of those."""
    counts: Counter[str] = Counter()
    for result in results:
        counts.update(documents=not result.failed, entities=result.entities, failed=result.failed)
        if result.failed and counts["failed"] <= _MAX_LOGGED:
            logger.warning("%s", json.loads(result.output)["error"])
    return counts
