"""Answers JSON records with rows. A record that cannot be read gives an error row."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Union

from ner_reasoning.corpus.alignment import document_tags
from ner_reasoning.corpus.formats.records import (
    Record,
    parse_json,
    record_to_document,
    require_record,
)
from ner_reasoning.files.source_file import FileOptions, Refusal
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.names.user_patterns import SlowPatternError
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

Row = dict[str, Any]

TEXT_KEYS = frozenset({"text", "sentence", "tokens", "sentences"})


class UnreadableLine(dict[str, Any]):
    """Stands for a line that is not a JSON object, and is its own output row."""

    def __init__(self, error: str) -> None:
        super().__init__(id=None, error=error)


def parse_line(line: str) -> Record:
    try:
        return require_record(parse_json(line))
    except DataError as error:
        return UnreadableLine(str(error))


def document_of(record: Any, max_characters: int) -> Document:
    """Raises a refusal for anything but a document, or the refusal that stands for the record."""
    if isinstance(record, Refusal):
        raise record
    limit = FileOptions(max_characters=max_characters)
    try:
        limit.check_length(_text_length(require_record(record)))
        document = record_to_document(record)
    except Refusal:
        raise
    except DataError as error:
        raise Refusal("it is not a document", str(error)) from None
    limit.check_length(len(document.text))
    return document


def read_record(record: Any, settings: Settings) -> Union[Document, Row]:
    """Gives the record's document, or else its error row."""
    if isinstance(record, UnreadableLine):
        return dict(record)
    try:
        return document_of(record, settings.max_characters)
    except Refusal as refusal:
        id = record.get("id") if isinstance(record, dict) else None
        return {"id": id, "error": refusal.detail or refusal.cause}


def read_nameless(record: Any, number: int, settings: Settings) -> Union[Document, Row]:
    """Reads a record for redaction: a number replaces its id, and an error quotes nothing."""
    try:
        return replace(document_of(record, settings.max_characters), id=number)
    except Refusal as refusal:
        return {"id": number, "error": refusal.cause}


def answer_records(tagger: Tagger, records: Sequence[Any]) -> list[Row]:
    read = [read_record(record, tagger.settings) for record in records]
    rows = iter(answer_documents(tagger, [item for item in read if isinstance(item, Document)]))
    return [next(rows) if isinstance(item, Document) else item for item in read]


def answer_documents(tagger: Tagger, documents: Sequence[Document]) -> list[Row]:
    try:
        tagged = tagger.tag_batch(documents)
    except SlowPatternError as error:
        if len(documents) == 1:
            return [{"id": documents[0].id, "error": str(error)}]
        return [answer_documents(tagger, [document])[0] for document in documents]
    rows = []
    for document in tagged:
        rows.append(document.to_json())
        if tagger.settings.include_tokens:
            rows[-1].update(tokens=document.tokens(), tags=document_tags(document, "BMES"))
    return rows


def _text_length(record: Record) -> int:
    """Gives a lower bound that takes no work for each token, so that a refusal is quick."""
    values = map(record.get, TEXT_KEYS)
    return max((len(value) for value in values if isinstance(value, (str, list))), default=0)
