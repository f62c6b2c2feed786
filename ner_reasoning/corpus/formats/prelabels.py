"""Telling a model's labels from a person's, once they have been through an annotation tool."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

from ner_reasoning.corpus.formats.annotations import record_partial
from ner_reasoning.corpus.formats.records import Record, parse_json, require_record
from ner_reasoning.files.saving import write_file
from ner_reasoning.text.document import CONTEXT_KEYS, Document
from ner_reasoning.text.errors import located

PRELABELS = "ner_reasoning_prelabels"


def notes_for_tool(document: Document) -> Record:
    """The keys that a tool hands back on export. They are flat, since it may export CSV."""
    notes = {} if document.id is None else {"ner_reasoning_id": document.id}
    if any(document.context):
        notes.update(zip(CONTEXT_KEYS, document.context, strict=True))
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


def notes_file(corpus: Path) -> Path:
    """Where the notes are kept for a format that has no room for them. brat's folder has one."""
    path = corpus.resolve()
    if path.suffix == ".ann":
        path = path.parent
    return path / ".prelabels" if path.is_dir() else path.with_name(f".{path.name}.prelabels")


def write_notes(documents: Sequence[Document], corpus: Path) -> None:
    """Record which of the documents that were written to `corpus` are a model's, or partial."""
    gold = {_fingerprint(d) for d in documents if not (d.model_labelled or d.partial)}
    notes = {
        _fingerprint(document): {"by": document.model_labelled, "partial": dict(document.partial)}
        for document in documents
        if _fingerprint(document) not in gold
    }
    if notes:
        write_file(notes_file(corpus), [json.dumps(notes)])
    else:
        notes_file(corpus).unlink(missing_ok=True)


def mark_untouched(documents: Sequence[Document], file: Path) -> None:
    """Give their notes back to the documents that are as `write_notes` saw them."""
    with located(str(file)):
        notes = require_record(parse_json(file.read_text("utf-8", "replace")))
        for document in documents:
            if note := require_record(notes.get(_fingerprint(document), {})):
                document.model_labelled = str(note.get("by") or "") or None
                document.partial = record_partial(note)


def _fingerprint(document: Document) -> str:
    """It ignores spacing and what cannot be seen, which columns do not keep."""
    letters = "".join(filter(str.isalnum, document.text))
    return hashlib.sha256(ascii((letters, _checksum(document))).encode()).hexdigest()


def _checksum(document: Document) -> int:
    """It ignores offsets, which move if a tool changes the text's line endings."""
    names = sorted(("".join(entity.text.split()), entity.label) for entity in document.entities)
    return zlib.crc32(json.dumps(names).encode())
