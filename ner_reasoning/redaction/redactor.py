"""A document with entities in, its redacted text out."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Optional

from ner_reasoning.redaction.finding import overruled_entities, pattern_entities, to_hide
from ner_reasoning.redaction.forms import Name, NameForms
from ner_reasoning.redaction.overlaps import apart
from ner_reasoning.redaction.placeholders import STYLES, Numbering
from ner_reasoning.redaction.plan import Mark
from ner_reasoning.redaction.repeats import bare_names
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.replacements import Replacement, replaced, reversed_replacements


@dataclass(frozen=True)
class Redacted:
    """Only `text` and the counts are safe to show, so nothing else is in its repr."""

    original: str = field(repr=False)
    replacements: list[Replacement] = field(repr=False)
    names: NameForms = field(repr=False)  # those that are hidden
    leave: NameForms = field(repr=False)

    @cached_property
    def text(self) -> str:
        return replaced(self.original, self.replacements)

    def up_to(self, length: int) -> "Redacted":
        """The redaction of the original's first paragraphs."""
        kept = [replacement for replacement in self.replacements if replacement.end <= length]
        return replace(self, original=self.original[:length], replacements=kept)

    def check(self, written: str) -> None:
        """Raise unless a text that was read back is this one, and holds no hidden name."""
        if written != self.text:
            raise DataError("what was written is not the redacted text, so it was not kept")
        # A placeholder may look like a name: someone can be called Person, or 张某.
        placeholders = [(p.start, p.end) for p in reversed_replacements(self.replacements)]
        if bare_names(written, placeholders, self.names, self.leave):
            raise DataError("a hidden name is still in what was written, so it was not kept")


class Redactor:
    """Hides a document's entities, whoever found them. docs/redacting.md describes the options."""

    def __init__(
        self,
        style: str = "placeholder",
        labels: Optional[Collection[str]] = None,
        leave: Iterable[str] = (),
        patterns: bool = True,
    ) -> None:
        if style not in STYLES:
            raise DataError(f"`style` must be one of {STYLES}")
        self._style = style
        self._labels = labels
        self._leave = NameForms(map(Name, leave))
        self._patterns = patterns

    def __call__(self, document: Document) -> Redacted:
        entities = [*document.entities, *overruled_entities(document)]
        if self._labels is not None:
            entities = [entity for entity in entities if entity.label in self._labels]
        if self._patterns:
            entities = pattern_entities(document.text) + entities
        hidden, names = to_hide(replace(document, entities=entities), self._leave)
        marks = [
            part._replace(entity=str(e.entity_id))
            for e in hidden
            for part in apart(document.text, [Mark(e.start, e.end, e.text, e.label)])
        ]
        replacements = Numbering(self._style).replacements(document.text, marks)
        return Redacted(document.text, replacements, names, self._leave)
