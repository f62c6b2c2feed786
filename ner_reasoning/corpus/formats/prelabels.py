"""Telling a model's labels from a person's, once they have been through an annotation tool."""

import json
import zlib

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.formats.annotations import record_partial
from ner_reasoning.corpus.formats.records import Record, parse_json, require_record

PRELABELS = "ner_reasoning_prelabels"


def notes_for_tool(document: Document) -> Record:
    """The keys that a tool hands back on export. They are flat, since it may export CSV."""
    notes = {} if document.id is None else {"ner_reasoning_id": document.id}
    if document.model_labelled:
        note = {"by": document.model_labelled, "checksum": _checksum(document)}
        notes[PRELABELS] = json.dumps({**note, "partial": dict(document.partial)})
    return notes


def mark_if_untouched(document: Document, record: Record) -> None:
    """Labels stay the model's until they change, or Label Studio times someone over them."""
    if not isinstance(record.get(PRELABELS), str) or not record[PRELABELS]:
        return
    note = require_record(parse_json(record[PRELABELS]))
    if note.get("checksum") == _checksum(document) and not record.get("lead_time"):
        document.model_labelled = str(note.get("by"))
        document.partial = record_partial(note)


def _checksum(document: Document) -> int:
    """It ignores offsets, which move if a tool changes the text's line endings."""
    names = sorted(("".join(entity.text.split()), entity.label) for entity in document.entities)
    return zlib.crc32(json.dumps(names).encode())
