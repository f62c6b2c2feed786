"""JSONL files and JSON arrays."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, Optional

from more_itertools import map_reduce

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.characters import is_word_character
from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines, read_unchecked_text
from ner_reasoning.corpus.formats.annotations import (
    entity_key,
    may_count_utf16,
    record_marks,
    record_partial,
    record_spans,
)
from ner_reasoning.corpus.formats.csv_files import labelled_records
from ner_reasoning.corpus.formats.label_studio import is_short_task
from ner_reasoning.corpus.formats.record_tags import with_tags
from ner_reasoning.corpus.formats.records import (
    DECODER,
    Record,
    parse_json,
    record_to_document,
    value_at,
    with_fields,
)
from ner_reasoning.corpus.formats.source import Source, Unlabelled
from ner_reasoning.corpus.formats.tools import plain_record, unwrapped
from ner_reasoning.corpus.formats.unread import unread
from ner_reasoning.corpus.tags import Tag, tags_to_spans

_FILLER = re.compile(r"\s*")
_PAIR = re.compile(r'\[\s*"(?:[^"\\]|\\.)*"\s*,\s*\{')  # a record of spaCy's, and not an array


class _Row(NamedTuple):
    where: str
    document: Document
    tags: list[list[Tag]]
    group: Any


def read_json(path: PathOrStr, source: Source) -> Iterator[Document]:
    return _documents(_values(path, source), path, source)


def read_rows(path: PathOrStr, source: Source) -> Iterator[Document]:
    return _documents(labelled_records(path, source.options), path, source)


def _documents(
    values: Iterable[tuple[str, Any]], path: PathOrStr, source: Source
) -> Iterator[Document]:
    """The documents of records, each of which comes with its place."""
    rows: list[_Row] = []
    tasks: dict[str, Document] = {}
    for where, whole in values:
        for value in unwrapped(whole):
            with source.record(where):
                row = _read_record(where, value, source)
                if row and _is_new(row, value, tasks):
                    rows.append(row)
    _warn_of_cut_words(rows, source)
    if tagged := [(row.where, tags) for row in rows for tags in row.tags]:
        source.spans_of([tags for _, tags in tagged], lambda sentence, _: tagged[sentence][0])
    if source.options.group_by is None:
        yield from (row.document for row in rows)
        return
    for group in map_reduce(rows, lambda row: json.dumps(row.group)).values():
        yield _join([row.document for row in group], group[0].group, path)


def is_spread(path: PathOrStr, encoding: Optional[str]) -> bool:
    """Whether a file's records are in an array or pretty-printed, rather than one a line."""
    first, _, rest = read_unchecked_text(path, encoding, 4096).lstrip().partition("\n")
    # One line of JSONL that is a list is a bad line, and must not spoil the rest.
    is_bad_line = first.rstrip().endswith("]") and rest.startswith("{")
    return first.strip() == "{" or (first.startswith("[") and not is_bad_line)


def _values(path: PathOrStr, source: Source) -> Iterator[tuple[str, Any]]:
    """Each record with its place: one a line, or as the items of an array, or pretty-printed."""
    if is_spread(path, source.options.encoding):
        yield from spread_values(path, source.options.encoding)
        return
    for number, line in read_lines(path, source.options.encoding):
        with source.record(place(path, number)):
            if line.strip():
                yield place(path, number), parse_json(line)


def spread_values(path: PathOrStr, encoding: Optional[str]) -> Iterator[tuple[str, Any]]:
    """Decode one record at a time, which is how each one's line is known."""
    text = "".join(line for _, line in read_lines(path, encoding))

    def skip(position: int) -> int:
        return _FILLER.match(text, position).end()  # type: ignore[union-attr]

    position, counted, line = skip(0), 0, 1
    in_array = text.startswith("[", position) and not _PAIR.match(text, position)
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


def _read_record(where: str, value: Any, source: Source) -> Optional[_Row]:
    options = source.options
    try:
        record = with_fields(plain_record(value), options.fields)
    except Unlabelled as cause:
        source.skipped.append(f"{where}: {cause}")
        return None
    group = value_at(record, str(options.group_by))
    if options.group_by is not None and group is None and options.group_by not in record:
        raise DataError(f'there is no "{options.group_by}" to group by')

    record, tags = with_tags(record, options.tag_names)
    spans = flatten_spans(map(tags_to_spans, tags or []), map(len, tags or []))
    document = record_to_document(record, spans)
    if tags is None:
        _add_marked(document, record, where, source)
    document.partial = record_partial(record)
    document.model_labelled = str(record.get("model_labelled") or "") or None
    document.place = where
    return _Row(where, document, tags or [], group)


def _add_marked(document: Document, record: Record, where: str, source: Source) -> None:
    options, key = source.options, entity_key(record)
    is_named = "entities" in (options.fields or {}) and "entities" in record
    marks = [] if is_named and key != "entities" else record_marks(record, document.text, options)
    if not is_named and (advice := unread(record, key)):
        if not marks:
            raise DataError(advice)
        source.warnings.setdefault(f'only "{key}" is read; {advice}', where)
    spans = record_spans(record, document, marks, options)
    document.add_entities(spans, spans if source.keeps_confidences else None)
    if may_count_utf16(record, document.text, marks, options):
        warning = (
            "an emoji or the like stands before an entity with no quote. If the offsets were drawn"
            " in doccano, set `offsets` to utf-16; code-points silences this"
        )
        source.warnings.setdefault(warning, where)


def _is_new(row: _Row, value: Any, tasks: dict[str, Document]) -> bool:
    if not is_short_task(value):
        return True
    first = tasks.setdefault(repr((value.get("id"), row.document.text)), row.document)
    if first.entities != row.document.entities:
        raise DataError(
            f"this task's annotation differs from that at {first.place}; export only one"
        )
    return first is row.document


def _warn_of_cut_words(rows: list[_Row], source: Source) -> None:
    ends = [(row, entity.end) for row in rows if not row.tags for entity in row.document.entities]
    pairs = ((row, row.document.text[end - 1 : end + 1]) for row, end in ends)
    cut = [row for row, pair in pairs if pair[1:] and all(map(is_word_character, pair))]
    if 2 * len(cut) > len(ends):
        warning = "most entities end inside a word: see the options `inclusive_ends` and `offsets`"
        source.warnings.setdefault(warning, cut[0].where)


def _join(rows: list[Document], id: Any, path: PathOrStr) -> Document:
    """One document from several rows. A blank line keeps raw rows arow as sentences."""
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
    return document
