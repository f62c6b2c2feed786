"""Writes and reads the key, which says what each placeholder stood for, and writes its index."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import replacing
from ner_reasoning.inference.decoding.budget import fill_budget
from ner_reasoning.inference.tagging.streaming import json_values, line_of
from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.index import MAX_IN_CELL, fullest, write_table
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.replacements import Replacement, replaced, reversed_replacements

if TYPE_CHECKING:
    from ner_reasoning.redaction.second_pass import Outcome

_INDEX_COLUMNS = ("name", "label", "other_forms", "placeholder", "count", "files")
_FIELDS = ("start", "end", "placeholder", "label", "text")

KeyRow = Mapping[str, Any]


@dataclass
class _Party:
    """Holds a person or an organisation, as the index lists it."""

    forms: Counter[str] = field(default_factory=Counter)
    placeholders: dict[str, None] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)


class Key:
    """Gathers its rows in a file with no name, so that a killed run leaves no names behind."""

    def __init__(self, path: PathOrStr) -> None:
        self.path = Path(path)
        self._parties: dict[tuple[str, str], _Party] = {}
        try:  # A key that cannot be written must fail now, and not after the work.
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._rows = tempfile.TemporaryFile(dir=self.path.parent)  # noqa: SIM115
        except OSError as error:
            raise DataError(f"{path}: cannot be written: {error.strerror}") from None

    def add(self, outcome: "Outcome") -> None:
        row = {"id": outcome.number, "source": str(outcome.source), "source_id": outcome.source_id}
        if outcome.refusal:
            row["error"] = outcome.refusal
        else:
            entries = key_entries(outcome.replacements, outcome.places)
            row |= {"file": outcome.file, "numbering": outcome.numbering, "replacements": entries}
            self._add_to_index(outcome)
        self._rows.write(json_line(row).encode())

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Writes the key, which takes its place when the block ends, and then the index."""
        self._rows.seek(0)
        with replacing(self.path, 0o600) as file:
            shutil.copyfileobj(self._rows, file)
            file.flush()
            yield
        rows = sorted(self._index_rows(), key=lambda row: row["name"].casefold())
        write_table(index_of(self.path), _INDEX_COLUMNS, rows, 0o600)

    def close(self) -> None:
        self._rows.close()

    def _add_to_index(self, outcome: "Outcome") -> None:
        places: dict[tuple[str, str], dict[str, None]] = {}
        placeholders: dict[tuple[str, str], str] = {}
        number_at = {each.start: number for number, each in enumerate(outcome.replacements)}
        for mark in outcome.marks:
            if kind_of(mark.label) in (Kind.PERSON, Kind.BODY):
                key, at = (mark.label, mark.entity), number_at[mark.start]
                self._parties.setdefault(key, _Party()).forms[" ".join(mark.text.split())] += 1
                shown = outcome.replacements[at].placeholder
                placeholders[key] = max(placeholders.get(key, ""), shown, key=len)
                places.setdefault(key, {})[outcome.places[at] if outcome.places else ""] = None
        copy = outcome.file or f"row {outcome.number}"
        for key, placeholder in placeholders.items():
            where = "; ".join(filter(None, places[key]))
            line = f"{copy} ({outcome.source.name}) as {placeholder}" + (where and f": {where}")
            self._parties[key].placeholders[placeholder] = None
            self._parties[key].files.append(line)

    def _index_rows(self) -> Iterator[dict[str, Any]]:
        for (label, _), party in self._parties.items():
            name = fullest(party.forms)
            forms = "; ".join(form for form in party.forms if form != name)
            cells = name, label, forms, "; ".join(party.placeholders), party.forms.total()
            row: dict[str, Any] = dict(zip(_INDEX_COLUMNS, cells, strict=False))
            # A name that is in thousands of files goes on in further columns.
            groups = fill_budget(party.files, lambda line: len(line) + 1, MAX_IN_CELL)
            for number, lines in enumerate(groups, start=1):
                row["files" if number == 1 else f"files {number}"] = "\n".join(lines)
            yield row


def index_of(key: PathOrStr) -> Path:
    return Path(key).with_suffix(".index.xlsx")


def read_key(path: PathOrStr) -> list[KeyRow]:
    """Reads the rows of a key. That of a refused document has no `replacements`."""
    rows = []
    for number, row in json_values(path, None):
        try:
            is_row = "id" in row and ("source" in row or "replacements" in row)
            is_row = is_row and all(each.text for each in reversal_of({"replacements": [], **row}))
        except (KeyError, TypeError):
            is_row = False
        if not is_row:
            raise DataError(f"{line_of(path, number)}: this is no row of a key")
        rows.append(row)
    return rows


def restore(text: str, key_row: KeyRow) -> str:
    """Gives the original of a redacted text, from the key's row with the same `id`."""
    if "replacements" not in key_row:
        raise DataError(f"document {key_row.get('id')} was refused, so it has no copy to restore")
    if not fits(text, reversal := reversal_of(key_row)):
        raise DataError(
            "this row of the key is for another text, or the text has been edited; the command"
            " `restore` and a `Redactor` take an edited text"
        )
    return replaced(text, reversal)


def reversal_of(key_row: KeyRow) -> list[Replacement]:
    """Gives the replacements that put the row's names in place of its placeholders."""
    return [Replacement(*(entry[field] for field in _FIELDS)) for entry in key_row["replacements"]]


def fits(text: str, replacements: Iterable[Replacement]) -> bool:
    return all(text[each.start : each.end] == each.text for each in replacements)


def key_entries(
    replacements: Iterable[Replacement], places: Iterable[str] = ()
) -> list[dict[str, Any]]:
    """Gives a row's `replacements`, whose offsets are those of the redacted text."""
    entries = [dict(zip(_FIELDS, e, strict=True)) for e in reversed_replacements(replacements)]
    for entry, place in zip(entries, places, strict=False):
        entry["place"] = place
    return entries
