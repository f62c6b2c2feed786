"""Chooses what stands in a name's place."""

import re
from collections import Counter
from collections.abc import Sequence

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.redaction.plan import Mark
from ner_reasoning.redaction.surnames import chinese_surname
from ner_reasoning.text.characters import fold_width
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.replacements import Replacement

STYLES = ("placeholder", "mask", "surname")
MASK = "█████"  # It has one length, since a name's length helps to guess it.

_LOOKS_LIKE_ONE = re.compile(r"\[[^\[\]]{1,80} \d+\]|(?=(\w?\w某\d*))")


class Numbering:
    """Gives each entity one placeholder, in all the documents that share this numbering."""

    def __init__(self, style: str = "placeholder") -> None:
        if style not in STYLES:
            raise DataError(f"`style` must be one of {STYLES}")
        self._style = style
        self.placeholders: dict[tuple[str, str], str] = {}  # The key is a label and an entity.
        self._taken: set[str] = set()
        self._last_numbers: Counter[str] = Counter()

    def reserve(self, text: str) -> None:
        """Keeps from giving out a placeholder that this text already holds."""
        if "[" not in (text := fold_width(text)) and "某" not in text:
            return
        for match in _LOOKS_LIKE_ONE.finditer(text):
            self._taken.add(match[1] or match[0])

    def replacements(self, text: str, marks: Sequence[Mark]) -> list[Replacement]:
        """Gives a replacement for each of the marks that a `Decider` gave."""
        if self._style == "mask":
            return [Replacement(*mark[:4], MASK) for mark in marks]
        self.reserve(text)
        new: dict[tuple[str, str], list[str]] = {}
        for mark in marks:
            if (mark.label, mark.entity) not in self.placeholders:
                new.setdefault((mark.label, mark.entity), []).append(mark.text)
        surnames = {key: self._surname(key[0], names) for key, names in new.items()}
        bearers = Counter(surnames.values())
        for key, surname in surnames.items():
            if not surname:
                self.placeholders[key] = self._numbered(f"[{key[0]} ", "]")
            elif bearers[surname] > 1 or f"{surname}某" in self._taken:
                self.placeholders[key] = self._numbered(f"{surname}某", "")
            else:
                self.placeholders[key] = f"{surname}某"
            self._taken.add(self.placeholders[key])
        return [Replacement(*m[:4], self.placeholders[m.label, m.entity]) for m in marks]

    def _surname(self, label: str, names: Sequence[str]) -> str:
        is_shown = self._style == "surname" and kind_of(label) is Kind.PERSON
        return (chinese_surname(names) or "") if is_shown else ""

    def _numbered(self, before: str, after: str) -> str:
        while True:
            self._last_numbers[before] += 1
            placeholder = f"{before}{self._last_numbers[before]}{after}"
            if fold_width(placeholder) not in self._taken:
                return placeholder
