"""Reads the entities of a JSON record that gives them by offsets."""

import json
import re
from collections.abc import Iterator
from typing import Any, Optional

from ner_reasoning.corpus.formats.offset_check import UnquotedEntities
from ner_reasoning.corpus.formats.offsets import Annotation, Counting, placed, whole_numbers
from ner_reasoning.corpus.formats.records import Record, value_at
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.read_options import UNITS, ReadOptions
from ner_reasoning.text.document import Document, Entity, Span
from ner_reasoning.text.errors import DataError

ENTITY_KEYS = ("entities", "ents", "spans", "annotations", "denotations", "label", "labels")
# The last four are those of Hugging Face's pipeline, Presidio, Azure and PubAnnotation.
LABEL_KEYS = ("label", "labels", "type", "entity_group", "entity_type", "category", "obj")
_QUOTE_KEYS = ("text", "mention", "quote", "surface", "entity_text", "span_text")
# These may hold a label or a canonical name instead.
_LIKELY_QUOTE_KEYS = ("entity", "word", "value", "name")
_PAIR_KEYS = ("span", "offset", "offsets", "position")


def entity_key(record: Record) -> Optional[str]:
    """Finds the key of the entities. A list of strings is tags, or the whole text's labels."""
    for key in ENTITY_KEYS:
        value = record.get(key)
        is_nested = isinstance(value, list) and any(isinstance(v, (list, dict)) for v in value)
        if value and (is_nested or isinstance(value, dict) or key == "entities"):
            return key
    return None


def record_annotations(record: Record, text: str, options: ReadOptions) -> list[Annotation]:
    key, names = entity_key(record), list(options.tag_names or [])
    annotations = _annotations(record[key], text, options.fields or {}) if key else ()
    return [
        m._replace(label=names[m.label])
        if type(m.label) is int and 0 <= m.label < len(names)
        else m
        for m in annotations
    ]


def add_annotations(
    record: Record, document: Document, annotations: list[Annotation], reading: Reading
) -> Optional[UnquotedEntities]:
    """Gives the document its entities, and returns those with no quotes for a further check."""
    options = reading.options
    unit = record["offsets"] if record.get("offsets") in UNITS else options.offsets
    lacks_quotes = any(annotation.quote is None for annotation in annotations)
    if unit is None and lacks_quotes:
        if record.get("text") is None and record.get("sentence") is None:
            raise DataError(
                'with no "text", offsets could count tokens or characters: set `offsets`'
            )
        if _may_count_tokens(document, annotations):
            raise DataError(
                "these offsets cut tokens in two, and may count tokens: set `offsets` to tokens or"
                " to code-points"
            )
    is_inclusive = options.inclusive_ends or record.get("inclusive_ends") is True
    counting, unquoted = Counting(unit or "code-points", is_inclusive), None
    if lacks_quotes:
        unquoted = UnquotedEntities(document, annotations, counting, unit, is_doccano(record))
        # A copy through Windows turns LF into CRLF, and moves no offset.
        if "\r\n" in document.text and unquoted.misfits(crlf_is_one=True) < unquoted.misfits():
            counting = unquoted.counting = counting._replace(crlf_is_one=True)
    spans = placed(document, annotations, counting)
    confidences = {s: _probability(m.confidence) for s, m in zip(spans, annotations, strict=True)}
    document.add_entities(spans, confidences if reading.keeps_confidences else None)
    if any(
        annotation.entity_id is not None or annotation.link is not None
        for annotation in annotations
    ):
        by_span = dict(zip(spans, annotations, strict=True))
        document.entities = [_identified(e, by_span.get(e.span)) for e in document.entities]
    return unquoted


def _identified(entity: Entity, annotation: Optional[Annotation]) -> Entity:
    """Keeps the entity's id and link, unless another tool gave those keys other types."""
    entity_id, link = (annotation.entity_id, annotation.link) if annotation else (None, None)
    return entity.identified(
        entity_id if type(entity_id) is int else None, link if isinstance(link, str) else None
    )


def is_doccano(record: Record) -> bool:
    """Says whether the record has a key that doccano adds on export."""
    return isinstance(record.get("Comments"), list)


def record_partial(record: Record) -> dict[str, float]:
    shares = record.get("partial")
    if not isinstance(shares, dict):  # The key may be another tool's.
        return {}
    if not all(type(share) in (int, float) and 0 <= share < 1 for share in shares.values()):
        raise DataError(f'"partial" maps labels to shares from 0 to below 1, not {shares}')
    return shares


def record_probable(record: Record) -> dict[Span, float]:
    rows = record.get("probable")
    if not (isinstance(rows, list) and record.get("model_labelled")):
        return {}
    for row in rows:
        is_span = isinstance(row, list) and list(map(type, row[:3])) == [int, int, str]
        if not (is_span and len(row) == 4 and _probability(row[3]) is not None):
            raise DataError(f'"probable" lists [start, end, label, probability], not {row!r:.60}')
    return {Span(*row[:3]): row[3] for row in rows}


def _may_count_tokens(document: Document, annotations: list[Annotation]) -> bool:
    tokens = [token for sentence in document.sentences or [] for token in sentence]
    inside = {offset for start, end in tokens for offset in range(start + 1, end)}
    offsets = {offset for annotation in annotations for offset in whole_numbers(*annotation[:2])}
    return max(offsets) <= len(tokens) and not inside.isdisjoint(offsets)


def _probability(value: Any) -> Optional[float]:
    return float(value) if type(value) in (int, float) and 0 <= value <= 1 else None


def _annotations(value: Any, text: str, fields: dict[str, str]) -> Iterator[Annotation]:
    if isinstance(value, dict) and all(isinstance(inner, dict) for inner in value.values()):
        yield from _cluener_annotations(value)
    elif isinstance(value, dict) and all(isinstance(inner, list) for inner in value.values()):
        for key, group in value.items():  # These are groups, as spaCy's spans have.
            yield from _annotations(group, text, fields) if key != "relations" else ()
    elif isinstance(value, list):
        for item in value:
            is_sentence = isinstance(item, list) and all(isinstance(inner, list) for inner in item)
            for entity in item if is_sentence else [item]:
                yield from _item_annotations(entity, text, fields)
    else:
        raise DataError(f"the entities must be a list, not {_shown(value)}")


def _item_annotations(item: Any, text: str, fields: dict[str, str]) -> Iterator[Annotation]:
    if isinstance(item, list) and len(item) in (3, 4):  # This is doccano's form.
        yield Annotation(
            item[0], item[1], item[2], item[3] if item[3:] and isinstance(item[3], str) else None
        )
        return
    if not isinstance(item, dict):
        raise DataError(f"expected an entity with start, end and label: {_shown(item)}")
    if item.get("answer") in ("reject", "ignore"):  # This is Prodigy's form.
        return

    def get(role: str, *others: str) -> Any:
        values = (value_at(item, key) for key in (fields.get(role, role), *others))
        return next((value for value in values if value is not None), None)

    start, end = (
        get("start", "start_offset", "begin", "span.begin"),
        get("end", "end_offset", "span.end"),
    )
    if end is None and item.get("length") is not None:  # This is Azure's form.
        start, length = whole_numbers(get("start", "offset"), item["length"])
        end = start + length
    if start is None and len(pair := re.findall(r"\d+", str(get(*_PAIR_KEYS)))) == 2:
        start, end = pair
    if start is None or end is None:
        raise DataError(
            f"the entity {_shown(item)} has no start and end; `fields` can name them among"
            f" {list(item)}"
        )
    label, quote = get("label", *LABEL_KEYS), get("quote", *_QUOTE_KEYS)
    if label is None:
        raise DataError(
            f"the entity at {start} has no label; `fields` can name it among {list(item)}"
        )
    if quote is None:
        likely = (item.get(key) for key in _LIKELY_QUOTE_KEYS)
        quote = next((it for it in likely if it != label and _is_near(it, text, start)), None)
    for name in label if isinstance(label, list) else [label]:
        yield Annotation(
            start, end, name, quote, get("confidence"), item.get("entity_id"), item.get("link")
        )


def _is_near(quote: Any, text: str, start: Any) -> bool:
    at = whole_numbers(start, start)[0]
    return (
        bool(quote)
        and isinstance(quote, str)
        and quote in text[max(0, at - 3) : at + 3 + len(quote)]
    )


def _cluener_annotations(by_label: dict[str, Any]) -> Iterator[Annotation]:
    try:
        for label, names in by_label.items():
            for name, places in names.items():
                for start, last in places:
                    yield Annotation(start, last + 1, label, name)  # CLUENER's ends are inclusive.
    except (TypeError, ValueError):
        raise DataError("expected a list of entities, or {label: {name: [[start, end]]}}") from None


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)[:80]
