"""Annotations under a key that we do not read. They must never pass for a document with none."""

import re
from collections.abc import Iterator
from typing import Any, Optional

from ner_reasoning.corpus.formats.records import Record, record_tokens
from ner_reasoning.corpus.tags import are_tags

# These hold offsets, but not of gold entities. The last four are of our explanations.
_OTHER_THINGS = {"tokens", "sentences", "sents", "relations", "predictions", "versions"}
_OTHER_THINGS |= {"withdrawn", "removed", "names", "lexicon"}
_TEXTS = ("id", "text", "sentence")
_OFFSET_KEY = re.compile("start|begin|offset|span|pos", re.I)
_WRITTEN_OUT = re.compile(r"\[\s*[\[{(]\D*\d+\D+\d.*[\]})]\s*\]$", re.DOTALL)
_DEEPEST = 8


def unread(record: Record, read: Optional[str]) -> Optional[str]:
    """Advice on the first key, besides the one that was `read`, that seems to hold annotations."""
    has_tokens = record_tokens(record) is not None
    for key, value in record.items():
        if key in _OTHER_THINGS or any(
            value is record.get(known) for known in (read or "", *_TEXTS)
        ):
            continue
        for path, rows in _lists(key, value, _DEEPEST):
            items = [item for row in rows for item in (row if isinstance(row, list) else [row])]
            are_numbered = bool(items) and all(type(item) is int for item in items)
            is_named = has_tokens and re.search("ner|label|bio", path, re.I)
            if read is None and (are_tags(items) or (are_numbered and is_named)):
                return f'if "{path}" holds the tags, set `fields` to {{tags: "{path}"}}'
            if any(_is_span(item, is_deep=path != key) for item in [*rows, *items]):
                return f'if "{path}" holds the entities, set `fields` to {{entities: "{path}"}}'
    return None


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
