"""Reads the text and the tokens of one JSON record."""

import json
import math
from collections.abc import Mapping
from typing import Any, Optional

from ner_reasoning.corpus.read_options import RECORD_FIELDS
from ner_reasoning.text.characters import ONE_UNSEEN, is_chinese, skip, trim
from ner_reasoning.text.document import Document, Sentence, TokenSpan
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.listed_name import row_names

Record = dict[str, Any]


def _finite(text: str) -> Optional[float]:
    return number if math.isfinite(number := float(text)) else None


# Python writes a missing number as NaN, which is not JSON, and would spoil any row that echoed it.
DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def parse_json(text: str) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise DataError(f"not valid JSON: {error.msg} (column {error.colno})") from None
    except (ValueError, RecursionError) as error:
        raise DataError(f"not valid JSON: {error}") from None


def require_record(value: Any) -> Record:
    if not isinstance(value, dict):
        raise DataError(f"expected a JSON object, found {json.dumps(value)[:60]}")
    return value


def record_tokens(record: Record) -> Optional[list[list[str]]]:
    """Gives the record's tokens by sentence, if it has any."""
    key = "sentences" if record.get("sentences") is not None else "tokens"
    tokens = record.get(key)
    if tokens is None or (record.get("text") is not None and _are_offsets(tokens)):
        return None
    if isinstance(tokens, list):
        is_nested = key == "sentences" or any(isinstance(item, list) for item in tokens)
        sentences = tokens if is_nested else [tokens]
        if all(isinstance(sentence, list) for sentence in sentences):
            # Prodigy writes each token as an object.
            words = [[t.get("text") if isinstance(t, dict) else t for t in s] for s in sentences]
            if all(isinstance(word, str) for sentence in words for word in sentence):
                return words  # type: ignore[return-value]
    shape = "a list of lists of strings" if key == "sentences" else "a list of strings"
    raise DataError(f'"{key}" must be {shape}')


def _are_offsets(tokens: Any) -> bool:
    """Says whether the tokens have no text of their own, as spaCy writes them."""
    first = tokens[0] if tokens and isinstance(tokens, list) else None
    return isinstance(first, dict) and "start" in first and "text" not in first


def value_at(record: Record, key: str) -> Any:
    """Looks up a key. Where there is none such, its dots lead into nested objects and lists."""
    value: Any = record
    for step in [key] if key in record else key.split("."):
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)] if int(step) < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def with_fields(record: Record, fields: Optional[Mapping[str, str]]) -> Record:
    """Copies the fields that the user has named to the standard keys."""
    for role, key in (fields or {}).items():
        if role in RECORD_FIELDS and (value := value_at(record, key)) is not None:
            record = {**record, "ner_tags" if role == "tags" else role: value}
    return record


def record_to_document(record: Record, token_spans: Optional[list[TokenSpan]] = None) -> Document:
    """Makes a document with only such entities as `token_spans` gives."""
    document = _text_of(record, token_spans)
    document.known_names = row_names(record.get("known_names"))
    return document


def _text_of(record: Record, token_spans: Optional[list[TokenSpan]]) -> Document:
    key = "text" if record.get("text") is not None else "sentence"
    text, tokens, id = record.get(key), record_tokens(record), record.get("id")
    if text is not None and not isinstance(text, str):
        raise DataError(f'"{key}" must be a string, not {type(text).__name__}')
    if tokens is not None and text is not None:
        return Document.from_offsets(text, find_tokens(text, tokens), token_spans or [], id)
    if tokens is not None:
        chinese = is_chinese("".join(map("".join, tokens)))
        return Document.from_tokens(tokens, token_spans or [], chinese, id)
    if text is not None:
        return Document(text, id=id)
    raise DataError(
        f'expected "text", "sentence", "tokens" or "sentences", but the keys are {list(record)};'
        " `fields` can name another"
    )


def find_tokens(text: str, tokens: list[list[str]]) -> list[Sentence]:
    """Locates the tokens. They must spell out the text, or some of it would go untagged."""
    sentences: list[Sentence] = []
    position = 0
    for sentence in tokens:
        sentences.append([])
        for token in sentence:
            start, end = trim(token, 0, len(token))
            if start < end:
                position = skip(text, position)
            if not text.startswith(token[start:end], position):  # Invisible marks are no tokens.
                position = skip(text, position, ONE_UNSEEN)
            if not text.startswith(token[start:end], position):
                raise DataError(f"the token {token!r} is not what the text has at {position}")
            sentences[-1].append((position, position + end - start))
            position += end - start
    if skip(text, position, ONE_UNSEEN) < len(text):
        raise DataError(f"the tokens end at {position}, before the text does")
    return sentences
