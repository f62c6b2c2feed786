"""Saves a run's plan: the decisions on the first line, and then a line for each document."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.copying import checksum_of
from ner_reasoning.files.saving import replacing
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.tagging.streaming import InputText
from ner_reasoning.redaction.plan import Decisions, Plan
from ner_reasoning.redaction.proposals import Proposal, plan_of
from ner_reasoning.text.errors import DataError, PathOrStr, place

VERSION = 1
NOT_PLANNED = Refusal("the file is new, or has changed since the plan was made; `review` adds it")


class PlanFile:
    """A text finds its own plan, even if its file has moved. A person may have edited the lines."""

    def __init__(self, path: PathOrStr) -> None:
        self.path = Path(path)
        # Each checksum has a line and its number for each source, since two files with one text
        # may have been checked differently.
        self._lines: dict[str, dict[str, tuple[bytes, int]]] = {}
        lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        with self._reading(1):
            head = dict(json.loads(lines[0])) if lines else {"version": VERSION}
            is_later = head.pop("version") > VERSION
            self.decisions = Decisions() if is_later else Decisions.from_json(head)
        if is_later:
            raise DataError(f"{path}: a later release wrote this plan; upgrade to read it")
        for number, line in enumerate(lines[1:], start=2):
            if line.strip():
                with self._reading(number):
                    row = json.loads(line)
                    self._lines.setdefault(row["checksum"], {})[row["source"]] = (
                        line + b"\n",
                        number,
                    )

    def proposal(self, source: InputText) -> Proposal:
        lines = self._lines.get(checksum_of(source.text))
        if source.refusal or not lines:
            return Proposal(source, source.refusal or NOT_PLANNED)
        line, number = lines.get(source.where) or next(iter(lines.values()))
        with self._reading(number):
            return Proposal(source, plan_of(json.loads(line), source.text))

    def forget(self, sources: Iterable[InputText]) -> None:
        """Drops the lines of these texts, so that none lingers under a file's former name."""
        for source in sources:
            self._lines.pop(checksum_of(source.text), None)

    def save(self, decisions: Decisions, changed: Iterable[Proposal]) -> None:
        """Writes the file anew, for its owner alone. The lines of other documents stay."""
        all_lines = dict(self._lines)  # A failure must leave no change for the next save to write.
        for source, plan in changed:
            if isinstance(plan, Plan):
                checksum = checksum_of(source.text)
                line = json_line({"source": source.where, "checksum": checksum, **plan.to_json()})
                others = all_lines.get(checksum, {})
                all_lines[checksum] = {**others, source.where: (line.encode(), 0)}
        with replacing(self.path, 0o600) as file:
            file.write(json_line({"version": VERSION, **decisions.to_json()}).encode())
            file.writelines(line for lines in all_lines.values() for line, _ in lines.values())
        self._lines = all_lines

    @contextmanager
    def _reading(self, line: int) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, KeyError):
            where = place(self.path, line)
            raise DataError(f"{where}: this is not as `redact --plan` writes it") from None
