"""The key: what each placeholder stood for."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.redaction.outputs import Written, staged
from ner_reasoning.redaction.sources import Source
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.replacements import Replacement, replaced, reversed_replacements


@contextmanager
def open_key(path: Optional[PathOrStr]) -> Iterator[Callable[[Source, Optional[Written]], Any]]:
    """A function that adds a document's row. With no path, it keeps nothing."""
    if path is None:
        yield lambda source, written: None
        return
    with staged(Path(path).resolve()) as partial:
        partial.touch(mode=0o600)
        with partial.open("w", encoding="utf-8", newline="") as file:
            yield lambda source, written: file.write(json_line(_row(source, written)))


def restore(text: str, key_row: Mapping[str, Any]) -> str:
    """The original of a redacted text, from the key's row with the same `id`."""
    reverse = [
        Replacement(
            entry["start"], entry["end"], entry["placeholder"], entry["label"], entry["text"]
        )
        for entry in key_row["replacements"]
    ]
    if any(text[entry.start : entry.end] != entry.text for entry in reverse):
        raise DataError("this row of the key is for another text, or the text has been edited")
    return replaced(text, reverse)


def _row(source: Source, written: Optional[Written]) -> dict[str, Any]:
    """The offsets are those of the placeholders in the redacted text."""
    source_id = None if source.document is None else source.document.id
    row = {"id": source.number, "source": str(source.file), "source_id": source_id}
    if written is None:
        return row
    entries = [
        {"start": start, "end": end, "placeholder": placeholder, "label": label, "text": text}
        for start, end, placeholder, label, text in reversed_replacements(
            written.redacted.replacements
        )
    ]
    return {**row, "file": written.file, "replacements": entries}
