"""Finds annotations under a key that is not read, which must not pass for a text with none."""

import re
from collections.abc import Iterator
from typing import Any, Optional

from more_itertools import collapse

from ner_reasoning.corpus.formats.annotations import ENTITY_KEYS
from ner_reasoning.corpus.formats.records import Record
from ner_reasoning.corpus.formats.state import Unlabelled
from ner_reasoning.corpus.tags import are_tags

# These hold offsets, but not of gold entities. The last four are those of `explain`.
_OTHER_KEYS = {"tokens", "sentences", "sents", "relations", "versions", "known_names", "probable"}
_OTHER_KEYS |= {"withdrawn", "removed", "names", "lexicon"}
# A span is written as a list with two offsets and a label, or has a key for its start.
_SPAN = re.compile(
    r"""[\[(]\d+, ?\d+, ?['"]|(start|begin|offset|span|pos)\w{0,20}['"]: ?['"\[]*\d+[^-:\d]""", re.I
)
_PREDICTED = re.compile("predict|suggest", re.I)
_MAX_DEPTH = 8


def advice_on_unread(record: Record, read_key: Optional[str]) -> Optional[str]:
    """Says how to read the first other key that seems to hold annotations."""
    has_entity_key = any(isinstance(record.get(key), list) for key in ENTITY_KEYS)
    known = [record.get(key) for key in (read_key or "", "text", "sentence")]
    others = {
        key: value
        for key, value in record.items()
        if key not in _OTHER_KEYS and not any(value is other for other in known)
    }
    for key in sorted(others, key=lambda key: bool(_PREDICTED.search(key))):
        for path, items in _lists(key, others[key], _MAX_DEPTH):
            if _PREDICTED.search(key):
                if not has_entity_key and _SPAN.search(str(items)):
                    raise Unlabelled(f'it has only a model\'s "{key}"')
            elif _SPAN.search(str(items)):
                return f'if "{path}" holds the entities, set `fields` to {{entities: "{path}"}}'
            elif read_key is None and _may_be_tags(path, items, record):
                return f'if "{path}" holds the tags, set `fields` to {{tags: "{path}"}}'
            elif not has_entity_key and path == key and any(map(_is_compound, items)):
                return (
                    f'"{key}" may hold entities; give each a start and an end and set `fields` to'
                    f' {{entities: "{key}"}}, or give the record "entities": [] if it has none'
                )
    return None


def _lists(path: str, value: Any, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Yields the lists in a value, the innermost first. A string counts if it may be one."""
    if depth and _is_compound(value):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(value, dict) or isinstance(inner, dict):
                yield from _lists(f"{path}.{key}", inner, depth - 1)
    if isinstance(value, list):
        yield path, value
    elif isinstance(value, str) and (value.startswith("[") or " O " in f" {value} "):
        yield path, [value] if value.startswith("[") else value.split()


def _may_be_tags(path: str, items: list[Any], record: Record) -> bool:
    values = list(collapse(items, levels=1, base_type=dict))
    has_tokens = "tokens" in record or "sentences" in record
    are_numbers = {type(value) for value in values} == {int}
    return are_tags(values) or (
        are_numbers and has_tokens and bool(re.search("ner|label|bio", path))
    )


def _is_compound(value: Any) -> bool:
    return isinstance(value, (list, dict))
