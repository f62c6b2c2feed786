"""Redacts the messages of a conversation, and puts the names back into its answers."""

import threading
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from os import PathLike
from typing import Any, Optional, Union

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.copying import checksum_of
from ner_reasoning.files.saving import replacing
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.names.name_list import read_names
from ner_reasoning.names.short_forms import short_keys
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.fakes import FakeNames, RealWords
from ner_reasoning.redaction.key import KeyRow, key_entries, read_key, restore, reversal_of
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.placeholders import Numbering
from ner_reasoning.redaction.plan import SURE, Decisions, Mark, Plan
from ner_reasoning.redaction.proposer import Patterns
from ner_reasoning.redaction.proposing import proposer_of
from ner_reasoning.redaction.restoring import Restorer
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.replacements import replaced


class Redactor:
    """Gives one person one placeholder in all the texts that it redacts. Threads can share one.

    The options are those of `redact`. docs/chat.md is its guide.
    """

    def __init__(
        self,
        model: Union[PathOrStr, Tagger],
        *,
        style: str = "placeholder",
        labels: Optional[Collection[str]] = None,
        leave: Union[PathOrStr, Iterable[str], None] = None,
        patterns: Patterns = True,
        device: Device = "cpu",
        **load_arguments: Any,
    ) -> None:
        self._style = style
        self._numbering = FakeNames(RealWords()) if style == "fake" else Numbering(style)
        self._proposer = proposer_of(model, load_arguments, device, labels, patterns)
        if isinstance(leave, (str, PathLike)):
            leave = [name.text for name in read_names(leave)]
        self._pool, self._decisions = NamePool(), Decisions(keep=list(leave or ()))
        self._decider = Decider(self._pool, self._decisions)
        self._restorer, self._lock = Restorer(), threading.Lock()
        self._rows: list[KeyRow] = []  # These are all of its state.
        self._rows_by_checksum: dict[str, KeyRow] = {}

    def redact(self, text: str) -> str:
        """Gives the text with its names hidden, and with those of the earlier texts hidden too."""
        plan = self._proposer.plan_for(text)
        with self._lock:
            marks = self._decider.decide(text, plan)
            self._learn_names(marks)
            self._numbering.reserve(text)
            known = len(self._fakes())
            replacements = self._numbering.replacements(text, marks)
            redacted = replaced(text, replacements)
            entries = [
                {**entry, "entity": mark.entity, "confidence": mark.confidence, "why": mark.why}
                for entry, mark in zip(key_entries(replacements), marks, strict=True)
            ]
            fakes = [[*real, fake] for real, fake in islice(self._fakes().items(), known, None)]
            self._add_row(
                {"checksum": checksum_of(redacted), "replacements": entries, "fakes": fakes}
            )
        return redacted

    def restore(self, text: str) -> str:
        """Puts the names back into any text. One that `redact` gave comes back exactly."""
        with self._lock:
            if row := self._rows_by_checksum.get(checksum_of(text)):
                return restore(text, row)
            return replaced(text, self._restorer.find(text))

    def restore_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """Restores an answer as it arrives, though a chunk may end inside a placeholder."""
        return self._restorer.stream(chunks)

    def save(self, path: PathOrStr) -> None:
        """Writes the state as a key, which holds the names and which only its owner can read."""
        with self._lock, replacing(path, 0o600) as file:
            for number, row in enumerate(self._rows, start=1):
                shared = {"id": number, "numbering": "run", "style": self._style}
                file.write(json_line({**row, **shared}).encode())

    @classmethod
    def load(cls, path: PathOrStr, model: Union[PathOrStr, Tagger], **options: Any) -> "Redactor":
        """Goes on from a saved state, in its style. The other options are not saved."""
        rows = read_key(path)
        if not all("checksum" in row for row in rows):
            raise DataError(f"{path}: this key was not saved by a Redactor")
        redactor = cls(model, **{**options, "style": rows[0]["style"]} if rows else options)
        for row in rows:
            redactor._replay(row)
        return redactor

    def _replay(self, row: KeyRow) -> None:
        marks = [Mark(*map(entry.get, Mark._fields)) for entry in row["replacements"]]
        self._learn_names(marks)
        for mark, entry in zip(marks, row["replacements"], strict=True):
            self._numbering.reserve(f"{mark.text}\n{entry['placeholder']}")
            if isinstance(self._numbering, Numbering):
                self._numbering.placeholders[mark.label, mark.entity] = entry["placeholder"]
        self._fakes().update({(kind, real): fake for kind, real, fake in row["fakes"]})
        self._add_row(row)

    def _learn_names(self, marks: list[Mark]) -> None:
        """Makes later texts hide these names, under the same labels and placeholders."""
        sure = [mark for mark in marks if mark.confidence >= SURE and mark.why != "mention"]
        self._pool.add(Plan([mark._replace(confidence=1.0) for mark in sure]))
        for mark in sure:
            self._decisions.labels.setdefault(mark.entity, mark.label)
        if not isinstance(self._numbering, Numbering):
            return  # Names are invented word by word, so their forms agree anyway.
        # "Mira Voskell" takes over the placeholder of an earlier "Voskell".
        placeholders = self._numbering.placeholders
        present = dict.fromkeys((mark.label, mark.entity) for mark in marks)
        for label, entity in present:
            for short in sorted(short_keys(entity, label)):
                is_free = (label, short) in placeholders and (label, short) not in present
                is_new = (label, entity) not in placeholders
                if is_free and is_new and self._pool.fullest(short, label) == entity:
                    placeholders[label, entity] = placeholders.pop((label, short))

    def _add_row(self, row: KeyRow) -> None:
        # A conversation's history is often redacted again with each message.
        if row["replacements"] and row != self._rows_by_checksum.get(row["checksum"]):
            self._rows.append(row)
            self._rows_by_checksum[row["checksum"]] = row
            self._restorer.add(reversal_of(row))

    def _fakes(self) -> dict[tuple[str, str], str]:
        return self._numbering.fakes if isinstance(self._numbering, FakeNames) else {}
