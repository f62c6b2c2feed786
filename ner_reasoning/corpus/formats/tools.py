"""Turns the records of annotation tools into plain ones."""

from collections.abc import Iterator, Sequence
from typing import Any

from ner_reasoning.corpus.formats.annotations import entity_key, is_doccano
from ner_reasoning.corpus.formats.label_studio_tasks import task_records
from ner_reasoning.corpus.formats.prelabels import notes_for_tool
from ner_reasoning.corpus.formats.records import Record, require_record
from ner_reasoning.corpus.formats.state import Unlabelled
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.text.characters import utf16_offsets
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError


def unwrapped(value: Any) -> list[Any]:
    """Gives the records in a value. NER Annotator wraps all of its own in one object."""
    if isinstance(value, dict) and "classes" in value and "text" not in value:
        return list(filter(None, value.get("annotations") or [value]))
    return [value]


def plain_records(value: Any, options: ReadOptions) -> list[Record]:
    """Gives a record for each annotation of the value's text."""
    if isinstance(value, list) and list(map(type, value)) == [str, dict]:  # This is spaCy's pair.
        return [{**value[1], "text": value[0]}]
    record = require_record(value)
    if set(record) == {"id", "error"}:
        raise DataError(f"this row stands for an input that failed: {record['error']}")
    if record.get("answer") in ("reject", "ignore"):  # This is Prodigy's form.
        raise Unlabelled(f"its answer is {record['answer']!r}")
    names_entities = "entities" in (options.fields or {})
    if is_doccano(record) and not (entity_key(record) or options.reviewed or names_entities):
        raise Unlabelled(
            "doccano does not say whether anyone has read this text with no entities; export only"
            " the approved documents, and set `reviewed`"
        )
    if "tokenized_text" in record and "ner" in record:  # This is GLiNER's form.
        record = {**record, "tokens": record["tokenized_text"], "entities": record["ner"]}
        record.update(offsets="tokens", inclusive_ends=True)
    records = (not names_entities and _argilla_records(record)) or task_records(record)
    # The tools number their tasks anew.
    return [{**r, "id": r["ner_reasoning_id"]} if "ner_reasoning_id" in r else r for r in records]


def _argilla_records(record: Record) -> list[Record]:
    """Reads Argilla's responses, and never its suggestions. Any other record gives none."""
    if "annotation" in record and "prediction" in record:  # This is version 1.
        is_done = record.get("status") in (None, "Validated")
        data, answers = record, [record["annotation"]] if is_done else []
    elif isinstance(record.get("fields"), dict) and isinstance(record.get("responses"), dict):
        data = {**record["fields"], "id": record.get("id")}
        lists = [
            responses for responses in record["responses"].values() if isinstance(responses, list)
        ]
        answers = [r.get("value") for responses in lists for r in responses if isinstance(r, dict)]
    elif keys := [key for key in record if key.endswith(".responses")]:  # It was flattened.
        data = record
        answers = [
            answer for key in keys if isinstance(record[key], list) for answer in record[key]
        ]
    else:
        return []
    # Other questions are answered with a label, a list of labels, a number or a text.
    spans = [a for a in answers if isinstance(a, list) and not any(isinstance(s, str) for s in a)]
    if not spans:
        raise Unlabelled("no annotator has marked spans in this record")
    kept = {
        key: value
        for key, value in data.items()
        if key == "tokens" or not isinstance(value, (list, dict))
    }
    return [{**kept, "entities": entities} for entities in spans]


def doccano_lines(documents: Sequence[Document]) -> Iterator[str]:
    """Writes doccano's rows. It counts UTF-16 units, and hands back the key that says so."""
    for document in documents:
        units = utf16_offsets(document.text)
        spans = [[units[start], units[end], label] for start, end, label in document.spans()]
        notes = notes_for_tool(document)
        yield json_line({"text": document.text, "label": spans, "offsets": "utf-16", **notes})
