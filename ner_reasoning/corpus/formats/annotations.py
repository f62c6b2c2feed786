"""The entities of one JSON record, as each annotation tool writes them."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.characters import utf16_offsets
from ner_reasoning.corpus.document import Span
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.formats.records import Record, record_tokens
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.tags import Tag, parse_tag, require_tag

_ENTITY_KEYS = ("entities", "spans", "annotations", "label", "labels")
_TAG_KEYS = ("ner_tags", "tags", "labels")


class _Mark(NamedTuple):
    """An annotation as it was written, not yet checked."""

    start: Any
    end: Any
    label: Any
    quote: Any = None
    confidence: Any = None


def record_spans(record: Record, text: str, options: ReadOptions) -> dict[Span, Optional[float]]:
    """The record's spans of code points, each checked against the text, with its confidence."""
    key = entity_key(record)
    if key is None:
        _refuse_unknown_annotations(record)
        return {}
    marks = list(_marks(record[key], options.fields or {}))
    if "utf-16" in (options.offsets, record.get("offsets")):
        marks = _in_code_points(marks, text)
    has_text = record.get("text") is not None or record.get("sentence") is not None
    if not has_text and any(mark.quote is None for mark in marks):
        raise DataError('with no "text", offsets could count tokens or characters: give tags')
    return {checked_span(text, *mark[:4]): _probability(mark.confidence) for mark in marks}


def record_partial(record: Record) -> dict[str, float]:
    shares = record.get("partial")
    if not isinstance(shares, dict):  # the key may be another tool's
        return {}
    if not all(type(share) in (int, float) and 0 <= share < 1 for share in shares.values()):
        raise DataError(f'"partial" maps labels to shares from 0 to below 1, not {shares}')
    return shares


def _in_code_points(marks: list[_Mark], text: str) -> list[_Mark]:
    points = {unit: point for point, unit in enumerate(utf16_offsets(text))}
    for mark in marks:
        if not all(type(offset) is int and offset in points for offset in mark[:2]):
            raise DataError(f"the entity {mark.start}-{mark.end} does not fit the text in UTF-16")
    return [mark._replace(start=points[mark.start], end=points[mark.end]) for mark in marks]


def entity_key(record: Record) -> Optional[str]:
    """Where the entities are. A list of strings is tags, or labels of the whole document."""
    for key in _ENTITY_KEYS:
        value = record.get(key)
        is_structured = isinstance(value, dict) or (
            isinstance(value, list) and any(isinstance(item, (list, dict)) for item in value)
        )
        if is_structured or (key == "entities" and value not in (None, [])):
            return key
    return None


def is_unlabelled_task(task: Record) -> bool:
    """Label Studio exports these too, and they are not examples of text with no entities."""
    annotations = task.get("annotations")
    return isinstance(annotations, list) and all(
        isinstance(annotation, dict) and annotation.get("was_cancelled")
        for annotation in annotations
    )


def record_tags(
    record: Record, tokens: Optional[list[list[str]]], names: Optional[Sequence[str]]
) -> Optional[list[list[Tag]]]:
    """The record's tags by sentence, if it gives its entities that way."""
    key = next((key for key in _TAG_KEYS if isinstance(record.get(key), list)), None)
    if key is None or entity_key(record) or (tokens is None and key != "ner_tags"):
        return None
    if tokens is None:
        raise DataError(f'"{key}" needs "tokens"')
    rows = record[key] if any(isinstance(item, list) for item in record[key]) else [record[key]]
    lengths = [len(row) if isinstance(row, list) else None for row in rows]
    if tokens and lengths != [len(sentence) for sentence in tokens]:
        counts = [len(sentence) for sentence in tokens]
        raise DataError(f'"{key}" has {lengths} tags for {counts} tokens')
    return [[_tag(value, names) for value in row] for row in rows] if tokens else []


def checked_span(text: str, start: Any, end: Any, label: Any, quote: Any = None) -> Span:
    # pandas writes 5 as 5.0, and a spreadsheet as "5".
    offsets = [re.fullmatch(r"(-?\d{1,12})(\.0*)?", str(offset)) for offset in (start, end)]
    if not (offsets[0] and offsets[1]):
        raise DataError(f"an entity's offsets must be whole numbers, not {start!r} and {end!r}")
    start, end = int(offsets[0][1]), int(offsets[1][1])
    if not isinstance(label, str) or not label.strip() or not label.isprintable():
        raise DataError(f"the entity at {start} needs a name as its label, not {label!r}")
    if not 0 <= start < end <= len(text):
        raise DataError(f"the entity {start}-{end} is not inside a text of {len(text)} characters")
    if quote is not None and str(quote).split() != text[start:end].split():
        raise DataError(
            f"the entity {start}-{end} quotes {quote!r}, but the text has {text[start:end]!r} there"
        )
    if text[start:end].isspace():
        raise DataError(f"the entity {start}-{end} holds only whitespace")
    return Span(start, end, label.strip())


def _probability(value: Any) -> Optional[float]:
    return float(value) if type(value) in (int, float) and 0 <= value <= 1 else None


def _tag(value: Any, names: Optional[Sequence[str]]) -> Tag:
    if type(value) is not int:
        return require_tag(str(value))
    if names is None:
        raise DataError("the tags are numbers; set `tag_names` to the list of their names")
    if not 0 <= value < len(names):
        raise DataError(f"`tag_names` has {len(names)} names, and none for the tag {value}")
    return require_tag(names[value])


def _marks(value: Any, fields: dict[str, str]) -> Iterator[_Mark]:
    if isinstance(value, dict):
        yield from _cluener_marks(value)
    elif not isinstance(value, list):
        raise DataError(f"the entities must be a list, not {json.dumps(value)[:60]}")
    elif any(isinstance(item, dict) and "result" in item for item in value):
        yield from _label_studio_marks(value)
    else:
        for item in value:
            yield from _item_marks(item, fields)


def _item_marks(item: Any, fields: dict[str, str]) -> Iterator[_Mark]:
    if isinstance(item, list) and len(item) == 3:  # doccano
        yield _Mark(*item)
    elif isinstance(item, dict):

        def get(role: str, *others: str) -> Any:
            keys = (fields.get(role, role), *others)
            return next((item[key] for key in keys if key in item), None)

        start, end = get("start", "start_offset"), get("end", "end_offset")
        label = get("label", "labels", "type")
        for name in label if isinstance(label, list) and label else [label]:
            yield _Mark(start, end, name, get("text"), get("confidence"))
    else:
        raise DataError(f"expected an entity with start, end and label: {json.dumps(item)[:60]}")


def _cluener_marks(by_label: dict[str, Any]) -> Iterator[_Mark]:
    try:
        for label, names in by_label.items():
            for name, places in names.items():
                for start, last in places:
                    yield _Mark(start, last + 1, label, name)  # CLUENER's ends are inclusive
    except (AttributeError, TypeError, ValueError):
        raise DataError("expected a list of entities, or {label: {name: [[start, end]]}}") from None


def _label_studio_marks(annotations: list[Any]) -> list[_Mark]:
    try:
        versions = [
            [
                mark
                for result in annotation["result"]
                if result.get("type", "labels") == "labels"
                for mark in _item_marks(result["value"], {})
            ]
            for annotation in annotations
            if not annotation.get("was_cancelled")
        ]
    except (AttributeError, KeyError, TypeError):
        raise DataError('expected Label Studio annotations, each with a "result" list') from None
    if len({frozenset(repr(mark[:3]) for mark in marks) for marks in versions}) > 1:
        raise DataError(f"this task has {len(versions)} annotations that differ; export only one")
    return versions[0] if versions else []


def _refuse_unknown_annotations(record: Record) -> None:
    """Entities or tags under a key of another name must not pass for a document with none."""
    tokens = record_tokens(record)
    for key, value in record.items():
        if key in ("tokens", "sentences", "relations", "predictions") or not isinstance(
            value, list
        ):
            continue
        items = [item for row in value for item in (row if isinstance(row, list) else [row])]
        are_tags = items and all(isinstance(item, str) and parse_tag(item) for item in items)
        are_numbered = (
            tokens
            and re.search("ner|label|bio", key, re.I)
            and items
            and all(type(i) is int for i in items)
        )
        if are_tags and tokens is None:
            raise DataError(f'"{key}" holds tags, which need "tokens"')
        if are_tags or are_numbered:
            raise DataError(f'if "{key}" holds the tags, set `fields` to {{tags: "{key}"}}')
        if any(map(_has_offsets, [*value, *items])):
            raise DataError(f'if "{key}" holds the entities, set `fields` to {{entities: "{key}"}}')


def _has_offsets(item: Any) -> bool:
    parts = list(item.values()) if isinstance(item, dict) else item
    if not isinstance(parts, list):
        return False
    return sum(type(part) is int for part in parts) > 1 and any(
        isinstance(p, (str, list)) for p in parts
    )
