"""Tells a model's labels from a person's, once they have been through an annotation tool."""

import json
import zlib
from pathlib import Path
from typing import Any

from ner_reasoning.corpus.formats.annotations import record_partial
from ner_reasoning.corpus.formats.records import Record, parse_json, require_record
from ner_reasoning.text.document import CONTEXT_KEYS, Document
from ner_reasoning.text.errors import DataError

PRELABELS = "ner_reasoning_prelabels"


def note_of(document: Document) -> str:
    """Says who labelled the document, for a file to carry beside it. Gold has no note."""
    if not (document.model_labelled or document.partial):
        return ""
    note = {"by": document.model_labelled, "checksum": _checksum(document)}
    return json.dumps({**note, "partial": dict(document.partial)})


def notes_for_tool(document: Document) -> Record:
    """Gives the keys that a tool hands back on export. They are flat, since it may export CSV."""
    notes = {} if document.id is None else {"ner_reasoning_id": document.id}
    if any(document.context):
        notes.update(zip(CONTEXT_KEYS, document.context, strict=True))
    if document.model_labelled:
        notes[PRELABELS] = note_of(document)
    return notes


def apply_note(document: Document, note: Any) -> None:
    """Marks the labels as the model's, or as partial, unless they have changed since the note."""
    if note and isinstance(note, str):
        record = require_record(parse_json(note))
        if record.get("checksum") == _checksum(document):
            document.model_labelled = str(record.get("by") or "") or None
            document.partial = record_partial(record)


def refuse_notes_beside(file: Path) -> None:
    """Refuses a file whose notes release 0.3 kept in a hidden file, or it would pass for gold."""
    path = file.resolve()
    notes = path.with_name(".prelabels" if path.suffix == ".ann" else f".{path.name}.prelabels")
    if notes.exists():
        raise DataError(
            f"{file}: the hidden file {notes.name} beside it says that some of its labels are a"
            " model's or incomplete. Delete that file and `convert` the original again, or give"
            " --reviewed if a person has checked every label"
        )


def _checksum(document: Document) -> int:
    """Sums up the entities, less their offsets, which move with the text's line endings."""
    names = sorted(("".join(entity.text.split()), entity.label) for entity in document.entities)
    return zlib.crc32(json.dumps(names).encode())
