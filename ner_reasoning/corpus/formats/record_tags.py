"""Reads the entities of a JSON record that gives a tag for each token."""

from collections.abc import Sequence
from typing import Any, Optional

from ner_reasoning.corpus.formats.annotations import entity_key
from ner_reasoning.corpus.formats.records import Record, record_tokens
from ner_reasoning.corpus.tags import OUTSIDE, Tag, are_bare, are_tags, parse_bare_tag, require_tag
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.wording import counted

_TAG_KEYS = ("ner_tags", "tags", "labels", "label")


def with_tags(
    record: Record, names: Optional[Sequence[str]]
) -> tuple[Record, Optional[list[list[Tag]]]]:
    """Gives the record, with tokens if its tags need them, and any tags by sentence."""
    tokens, text = record_tokens(record), record.get("text", record.get("sentence"))
    key = next((key for key in _TAG_KEYS if _holds_tags(key, record.get(key), tokens)), None)
    if key is None or (entity_key(record) and (text is not None or entity_key(record) == key)):
        return record, None
    value = record[key].split() if isinstance(record[key], str) else record[key]
    rows = value if any(isinstance(item, list) for item in value) else [value]
    lengths = [len(row) if isinstance(row, list) else None for row in rows]
    if tokens is None:
        tokens = [_tokens_for(text, len(value), key)]
        record = {**record, "tokens": tokens}
    if tokens and lengths != [len(sentence) for sentence in tokens]:
        raise DataError(f'"{key}" has {lengths} tags for {list(map(len, tokens))} tokens')
    named = [[_name(item, names) for item in row] for row in rows] if tokens else []
    flat = [name for row in named for name in row]
    is_bare = are_bare(flat) and (key == "ner_tags" or "O" in [*flat, *(names or ())])
    return record, [
        [(parse_bare_tag(n) or OUTSIDE) if is_bare else require_tag(n) for n in row]
        for row in named
    ]


def _holds_tags(key: str, value: Any, tokens: Any) -> bool:
    if isinstance(value, str):
        return key == "ner_tags" or are_tags(value.split())
    is_meant = key == "ner_tags" or (tokens is not None and key != "label")
    return isinstance(value, list) and (is_meant or are_tags(value))


def _tokens_for(text: Any, count: int, key: str) -> list[str]:
    """Gives the text's words or its characters, whichever there are as many of as tags."""
    if not isinstance(text, str):
        raise DataError(f'"{key}" needs "tokens"')
    for tokens in (text.split(), list(text), list("".join(text.split()))):
        if len(tokens) == count:
            return tokens
    raise DataError(
        f'"{key}" has {counted(count, "tag")} for {counted(len(text.split()), "word")} or'
        f' {counted(len(text), "character")}; give "tokens"'
    )


def _name(value: Any, names: Optional[Sequence[str]]) -> str:
    if type(value) is not int:
        return str(value)
    if names is None:
        raise DataError("the tags are numbers; set `tag_names` to the list of their names")
    if not 0 <= value < len(names):
        raise DataError(
            f"`tag_names` has {counted(len(names), 'name')}, and none for the tag {value}"
        )
    return names[value]
