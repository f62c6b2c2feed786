"""JSONL files and JSON arrays."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.corpus.formats.annotations import (
    is_unlabelled_task,
    record_partial,
    record_spans,
    record_tags,
)
from ner_reasoning.corpus.formats.records import (
    DECODER,
    Record,
    parse_json,
    record_to_document,
    record_tokens,
    require_record,
)
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.tags import Tag, tags_to_spans

_RECORD_FIELDS = ("id", "text", "tokens", "sentences", "entities", "tags")
_ENTITY_FIELDS = ("start", "end", "label")
_FILLER = re.compile(r"\s*")


class _Row(NamedTuple):
    where: str
    document: Document
    tags: list[list[Tag]]
    group: Any


def read_json(path: PathOrStr, source: Source) -> Iterator[Document]:
    unknown = set(source.options.fields or {}) - {*_RECORD_FIELDS, *_ENTITY_FIELDS}
    if unknown:
        raise DataError(f"`fields` maps {_RECORD_FIELDS + _ENTITY_FIELDS}, not {sorted(unknown)}")
    rows = []
    for where, value in _values(path, source):
        with source.record(where):
            row = _read_record(where, require_record(value), source)
            rows += [row] if row else []
    tagged = [(row.where, tags) for row in rows for tags in row.tags]
    found = source.spans_of([tags for _, tags in tagged]) if tagged else []
    for (where, _), spans in zip(tagged, found, strict=True):
        for span in (span for span, was_repaired in spans if was_repaired):
            source.note_repair(where, span.label)
    if source.options.group_by is None:
        yield from (row.document for row in rows)
        return
    groups: dict[str, list[_Row]] = {}
    for row in rows:
        groups.setdefault(json.dumps(row.group), []).append(row)
    for group in groups.values():
        yield _join([row.document for row in group], group[0].group, path)


def _values(path: PathOrStr, source: Source) -> Iterator[tuple[str, Any]]:
    """Each record with its place: one a line, or as the items of an array, or pretty-printed."""
    lines = [line for _, line in read_lines(path, source.options.encoding)]
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.startswith("[") or first == "{":
        yield from _spread_values(path, "".join(lines))
        return
    for number, line in enumerate(lines, start=1):
        parsed = []
        with source.record(place(path, number)):
            parsed += [parse_json(line)] if line.strip() else []
        yield from ((place(path, number), value) for value in parsed)


def _spread_values(path: PathOrStr, text: str) -> Iterator[tuple[str, Any]]:
    """Decode one record at a time, which is how each one's line is known."""

    def skip(position: int) -> int:
        return _FILLER.match(text, position).end()  # type: ignore[union-attr]

    position, counted, line = skip(0), 0, 1
    in_array = text.startswith("[", position)
    position = skip(position + in_array)
    while position < len(text) or in_array:
        if in_array and text.startswith("]", position):
            in_array, position = False, skip(position + 1)
            continue
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            where, cause = place(path, getattr(error, "lineno", line)), getattr(error, "msg", error)
            raise DataError(f"{where}: not valid JSON: {cause}") from None
        yield place(path, line), value
        position = skip(position)
        position = skip(position + text.startswith(",", position))


def _read_record(where: str, record: Record, source: Source) -> Optional[_Row]:
    options = source.options
    if isinstance(record.get("data"), dict):  # Label Studio
        if is_unlabelled_task(record):
            source.skipped.append(f"{where}: this task has no annotation, or only cancelled ones")
            return None
        record = {**record["data"], **record}
    elif isinstance(record.get("data"), str):  # doccano before 1.6
        record = {"text": record["data"], **record}
    if set(record) == {"id", "error"}:
        raise DataError(f"this row stands for an input that failed: {record['error']}")
    if record.get("answer") in ("reject", "ignore"):  # Prodigy
        source.skipped.append(f"{where}: its answer is {record['answer']!r}")
        return None
    if "ner_reasoning_id" in record:  # the tools number their tasks anew
        record = {**record, "id": record["ner_reasoning_id"]}
    for role, key in (options.fields or {}).items():
        if role in _RECORD_FIELDS and key in record:
            record = {**record, "ner_tags" if role == "tags" else role: record[key]}
    if options.group_by is not None and options.group_by not in record:
        raise DataError(f'there is no "{options.group_by}" to group by')

    tags = record_tags(record, record_tokens(record), options.tag_names)
    spans = flatten_spans(map(tags_to_spans, tags or []), map(len, tags or []))
    document = record_to_document(record, spans)
    if tags is None:
        marked = record_spans(record, document.text, options)
        document.add_entities(marked, marked if source.keeps_confidences else None)
    document.partial = record_partial(record)
    document.model_labelled = str(record.get("model_labelled") or "") or None
    return _Row(where, document, tags or [], record.get(options.group_by or ""))


def _join(parts: list[Document], id: Any, path: PathOrStr) -> Document:
    """One document from several rows. A blank line keeps raw rows apart as sentences."""
    is_raw = parts[0].sentences is None
    if any((part.sentences is None) != is_raw for part in parts):
        raise DataError(f"{path}: the rows of document {id!r} mix raw text and tokens")
    separator = "\n\n" if is_raw else "\n"
    spans, sentences, shift = [], [], 0
    for part in parts:
        spans += [Span(e.start + shift, e.end + shift, e.label) for e in part.entities]
        sentences += [[(s + shift, e + shift) for s, e in row] for row in part.sentences or []]
        shift += len(part.text) + len(separator)
    text = separator.join(part.text for part in parts)
    document = Document(text, id=id, sentences=None if is_raw else sentences)
    document.add_entities(spans)
    document.partial = {label: share for part in parts for label, share in part.partial.items()}
    return document
