"""The records of annotation tools, as plain ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from ner_reasoning.corpus.characters import utf16_offsets
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.formats.label_studio import without_task
from ner_reasoning.corpus.formats.records import Record, require_record
from ner_reasoning.corpus.formats.source import Unlabelled
from ner_reasoning.corpus.writing import json_line


def unwrapped(value: Any) -> list[Any]:
    """The records in a value. NER Annotator wraps all of its own in one object."""
    if isinstance(value, dict) and "classes" in value and "text" not in value:
        return list(filter(None, value.get("annotations") or [value]))
    return [value]


def plain_record(value: Any) -> Record:
    if isinstance(value, list) and list(map(type, value)) == [str, dict]:  # spaCy's pair
        return {**value[1], "text": value[0]}
    record = require_record(value)
    if set(record) == {"id", "error"}:
        raise DataError(f"this row stands for an input that failed: {record['error']}")
    if record.get("answer") in ("reject", "ignore"):  # Prodigy
        raise Unlabelled(f"its answer is {record['answer']!r}")
    if "tokenized_text" in record and "ner" in record:  # GLiNER
        record = {**record, "tokens": record["tokenized_text"], "entities": record["ner"]}
        record.update(offsets="tokens", inclusive_ends=True)
    record = without_task(record)
    if "ner_reasoning_id" in record:  # the tools number their tasks anew
        record = {**record, "id": record["ner_reasoning_id"]}
    return record


def doccano_lines(documents: Sequence[Document]) -> Iterator[str]:
    """doccano counts UTF-16 units. It hands other keys back on export, so one of them says that."""
    for document in documents:
        units = utf16_offsets(document.text)
        spans = [[units[start], units[end], label] for start, end, label in document.spans()]
        kept_id = {} if document.id is None else {"ner_reasoning_id": document.id}
        yield json_line({"text": document.text, "label": spans, "offsets": "utf-16", **kept_id})
