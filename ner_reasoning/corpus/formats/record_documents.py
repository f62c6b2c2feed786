"""Makes documents from records, whether those came as JSON or as the rows of a CSV file."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Optional

from more_itertools import first_true, map_reduce

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.formats.annotations import (
    add_annotations,
    entity_key,
    is_doccano,
    record_annotations,
    record_partial,
    record_probable,
)
from ner_reasoning.corpus.formats.json_files import json_records
from ner_reasoning.corpus.formats.label_studio_tasks import is_short_task
from ner_reasoning.corpus.formats.labelled_rows import labelled_records
from ner_reasoning.corpus.formats.offset_check import UnquotedEntities, refuse_miscounted
from ner_reasoning.corpus.formats.prelabels import PRELABELS, apply_note
from ner_reasoning.corpus.formats.record_tags import with_tags
from ner_reasoning.corpus.formats.records import Record, record_to_document, value_at, with_fields
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.formats.tools import plain_records, unwrapped
from ner_reasoning.corpus.formats.unread import advice_on_unread
from ner_reasoning.corpus.tags import Tag, tags_to_spans
from ner_reasoning.text.document import CONTEXT_KEYS, Document, Span
from ner_reasoning.text.errors import DataError, PathOrStr


class _ParsedRecord(NamedTuple):
    where: str
    document: Document
    tags: list[list[Tag]]
    unquoted: Optional[UnquotedEntities]
    group: Any
    updated_at: str


def read_json(path: PathOrStr, reading: Reading) -> Iterator[Document]:
    return _documents(json_records(path, reading), path, reading)


def read_rows(path: PathOrStr, reading: Reading) -> Iterator[Document]:
    return _documents(labelled_records(path, reading), path, reading)


def _documents(
    values: Iterable[tuple[str, Any]], path: PathOrStr, reading: Reading
) -> Iterator[Document]:
    """Yields the documents of records, each of which comes with its place."""
    tasks: dict[Any, list[_ParsedRecord]] = {}  # A text may have several annotations.
    for where, whole in values:
        for value in unwrapped(whole):
            with reading.record(where):
                found = [_row(where, r, reading) for r in plain_records(value, reading.options)]
                is_shared = is_short_task(value)
                task = repr((value.get("id"), found[0].document.text)) if is_shared else len(tasks)
                tasks.setdefault(task, []).extend(found)
    rows = []
    for annotations in tasks.values():
        with reading.record(annotations[-1].where):
            rows.append(_chosen(annotations, reading.options.last_annotation))
    refuse_miscounted([row.unquoted for row in rows if row.unquoted])
    if tagged := [(row.where, tags) for row in rows for tags in row.tags]:
        reading.spans_of([tags for _, tags in tagged], lambda sentence, _: tagged[sentence][0])
    if reading.options.group_by is None:
        yield from (row.document for row in rows)
        return
    for group in map_reduce(rows, lambda row: json.dumps(row.group)).values():
        yield _join([row.document for row in group], group[0].group, path)


def _row(where: str, record: Record, reading: Reading) -> _ParsedRecord:
    options = reading.options
    record = with_fields(record, options.fields)
    group = value_at(record, str(options.group_by))
    if options.group_by is not None and group is None and options.group_by not in record:
        raise DataError(f'there is no "{options.group_by}" to group by')

    record, tags = with_tags(record, options.tag_names)
    spans = flatten_spans(map(tags_to_spans, tags or []), map(len, tags or []))
    document = record_to_document(record, spans)
    document.place = where
    unquoted = _add_annotated(document, record, where, reading) if tags is None else None
    document.partial = record_partial(record)
    before, after = (str(record.get(key) or "") for key in CONTEXT_KEYS)
    document.context = before, after
    if not options.reviewed:
        document.model_labelled = str(record.get("model_labelled") or "") or None
        document.probable = record_probable(record)
        if not record.get("lead_time"):  # Label Studio times whoever reviews a task.
            apply_note(document, record.get(PRELABELS))
        if is_doccano(record) and not document.model_labelled:
            raise DataError(
                "doccano does not say whether anyone finished labelling this text; export only the"
                " approved documents, and set `reviewed`"
            )
    return _ParsedRecord(
        where, document, tags or [], unquoted, group, str(record.get("updated_at") or "")
    )


def _add_annotated(
    document: Document, record: Record, where: str, reading: Reading
) -> Optional[UnquotedEntities]:
    options, key = reading.options, entity_key(record)
    is_named = "entities" in (options.fields or {}) and "entities" in record
    annotations = (
        [] if is_named and key != "entities" else record_annotations(record, document.text, options)
    )
    if not is_named and (advice := advice_on_unread(record, key)):
        if not annotations:
            raise DataError(advice)
        reading.warnings.setdefault(f'only "{key}" is read; {advice}', where)
    return add_annotations(record, document, annotations, reading)


def _chosen(annotations: list[_ParsedRecord], takes_last: bool) -> _ParsedRecord:
    """Chooses among a task's annotations. A person's outranks the pre-labels beside it."""
    rows = [row for row in annotations if not row.document.model_labelled] or annotations
    if not takes_last and any(row.document.spans() != rows[0].document.spans() for row in rows):
        raise DataError(
            f"this task has {len(rows)} annotations that differ; export only one, or set"
            " `last_annotation` to take the latest, or `skip_bad_records` to leave the task out"
        )
    return max(reversed(rows), key=lambda row: row.updated_at)


def _join(rows: list[Document], id: Any, path: PathOrStr) -> Document:
    """Joins rows into one document. A blank line keeps raw rows apart as sentences."""
    is_raw = rows[0].sentences is None
    if any((row.sentences is None) != is_raw for row in rows):
        raise DataError(f"{path}: the rows of document {id!r} mix raw text and tokens")
    separator = "\n\n" if is_raw else "\n"
    spans, sentences, shift = [], [], 0
    for row in rows:
        spans += [Span(e.start + shift, e.end + shift, e.label) for e in row.entities]
        sentences += [[(s + shift, e + shift) for s, e in tokens] for tokens in row.sentences or []]
        shift += len(row.text) + len(separator)
    text = separator.join(row.text for row in rows)
    document = Document(text, id=id, sentences=None if is_raw else sentences, place=rows[0].place)
    document.add_entities(spans)
    document.partial = {label: share for row in rows for label, share in row.partial.items()}
    document.model_labelled = first_true(row.model_labelled for row in rows)
    return document
