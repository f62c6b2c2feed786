"""Annotations under a key that we do not read. They must never pass for a document with none."""

import re
from collections.abc import Iterator
from typing import Any, Optional

from ner_reasoning.corpus.formats.annotations import ENTITY_KEYS, LABEL_KEYS
from ner_reasoning.corpus.formats.records import Record, record_tokens
from ner_reasoning.corpus.formats.source import Unlabelled
from ner_reasoning.corpus.tags import are_tags

# These hold offsets, but not of gold entities. The last four are of our explanations.
_OTHER_THINGS = {"tokens", "sentences", "sents", "relations", "versions", "known_names"}
_OTHER_THINGS |= {"withdrawn", "removed", "names", "lexicon"}
_TEXTS = ("id", "text", "sentence")
_OFFSET_KEY = re.compile("start|begin|offset|span|pos", re.I)
_WRITTEN_OUT = re.compile(r"\[\s*[\[{(]\D*\d+\D+\d.*[\]})]\s*\]$", re.DOTALL)
_PREDICTED = re.compile("predict|suggest", re.I)
_DEEPEST = 8


def unread(record: Record, read: Optional[str], text: str) -> Optional[str]:
    """Advice on the first key, besides the one that was `read`, that seems to hold annotations."""
    has_tokens = record_tokens(record) is not None
    has_key = any(isinstance(record.get(key), list) for key in ENTITY_KEYS)
    for key, value in record.items():
        is_known = any(value is record.get(known) for known in (read or "", *_TEXTS))
        if is_known or key in _OTHER_THINGS or _PREDICTED.search(key):
            continue
        for path, rows in _lists(key, value, _DEEPEST):
            items = [item for row in rows for item in (row if isinstance(row, list) else [row])]
            are_numbered = bool(items) and all(type(item) is int for item in items)
            is_named = has_tokens and re.search("ner|label|bio", path, re.I)
            if read is None and (are_tags(items) or (are_numbered and is_named)):
                return f'if "{path}" holds the tags, set `fields` to {{tags: "{path}"}}'
            if any(_is_span(item, is_deep=path != key) for item in [*rows, *items]):
                return f'if "{path}" holds the entities, set `fields` to {{entities: "{path}"}}'
            if not has_key and any(_is_labelled_name(row, text) for row in rows):
                return (
                    f'"{path}" seems to hold entities with no offsets; give each a start and an'
                    ' end, or give the record "entities": [] if it has none'
                )
    return None


def check_predictions(record: Record) -> None:
    """A record with no entities beside a model's suggestions is one that nobody has labelled."""
    if any(isinstance(record.get(key), list) for key in ENTITY_KEYS):
        return
    for key in filter(_PREDICTED.search, record):
        lists = _lists(key, record[key], _DEEPEST)
        if any(_is_span(row, is_deep=False) for _, rows in lists for row in rows):
            raise Unlabelled(f'it has only a model\'s "{key}"')


def _is_labelled_name(item: Any, text: str) -> bool:
    """Whether it is a pair or an object with a label and a string from the text."""
    if isinstance(item, dict):
        has_label = any(key in item for key in LABEL_KEYS)
        names = [value for key, value in item.items() if key not in LABEL_KEYS]
    elif isinstance(item, list) and len(item) == 2:
        has_label, names = isinstance(item[1], str) and item[1].isupper(), item[:1]
    else:
        return False
    return has_label and any(isinstance(name, str) and name[1:] and name in text for name in names)


def _lists(path: str, value: Any, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if isinstance(value, str) and "O" in value and are_tags(words := value.split()) and words[1:]:
        yield path, words
    elif isinstance(value, str) and _WRITTEN_OUT.match(value):
        yield path, [[0, 0, value]]  # spans that were written as a string
    elif isinstance(value, list):
        yield path, value
    if depth and isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(inner, (dict, list)):
                yield from _lists(f"{path}.{key}", inner, depth - 1)


def _is_span(item: Any, is_deep: bool) -> bool:
    """Deep in a record, much else has two numbers and a string, so the keys must say so too."""
    if isinstance(item, dict) and isinstance(item.get("value"), dict):
        item = item["value"]
    if isinstance(item, dict):  # the offsets may lie in an inner object
        inner = [part for part in item.values() if isinstance(part, dict)]
        item = {
            **item,
            **{k: v for part in inner for k, v in part.items() if _OFFSET_KEY.search(k)},
        }
        item = {key: part for key, part in item.items() if not isinstance(part, dict)}
    parts = list(item.values()) if isinstance(item, dict) else item
    if not isinstance(parts, list):
        return False
    has_label = any(isinstance(part, (str, list)) for part in parts)
    if isinstance(item, dict):
        offsets = " ".join(str(value) for key, value in item.items() if _OFFSET_KEY.search(key))
        if re.fullmatch(r"[\W_]*\d[\d\W_]*", offsets) and not re.search(r"\d-\d+-|\d:\d", offsets):
            return has_label
        if is_deep:
            return False
    return has_label and sum(type(part) is int for part in parts) > 1
