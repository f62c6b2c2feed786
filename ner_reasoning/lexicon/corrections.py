"""Rules that overrule a model: always this name, never that one, and patterns."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import NamedTuple, Union

from ner_reasoning.corpus.characters import canonical, trim
from ner_reasoning.corpus.document import Document, Entity, Span
from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.lexicon.name_list import Name, NameList

Rules = Union[PathOrStr, Sequence[Sequence[str]]]

_KINDS = ("always", "never", "pattern")
_ANY_LABEL = "*"


class Rule(NamedTuple):
    kind: str
    label: str
    text: str


def read_rules(source: Rules) -> list[Rule]:
    """From triples, or a file with a kind, a label and a text on each line, between tabs."""
    rows: list[tuple[str, Sequence[str]]]
    if isinstance(source, (str, PathLike)):
        lines = ((number, line.strip()) for number, line in read_lines(source))
        rows = [(place(source, n), x.split("\t", 2)) for n, x in lines if x and x[0] != "#"]
    else:
        rows = [(f"correction {n}", row) for n, row in enumerate(source, start=1)]
    rules = []
    for where, cells in rows:
        is_triple = isinstance(cells, (list, tuple)) and len(cells) == 3
        rule = Rule(*(str(cell).strip() for cell in cells)) if is_triple else Rule("", "", "")
        needs_label = rule.label == _ANY_LABEL and rule.kind != "never"
        if rule.kind not in _KINDS or not all(rule) or needs_label:
            raise DataError(
                f"{where}: expected one of {_KINDS}, a tab, a label, a tab and a text, not {cells}"
            )
        try:
            re.compile(rule.text if rule.kind == "pattern" else "")
        except re.error as error:
            raise DataError(f"{where}: not a regular expression: {error}") from None
        rules.append(rule)
    return rules


class Corrections:
    """Of two rules for one name and label, the later counts. `groups` are the model's labels."""

    def __init__(self, rules: Sequence[Rule], groups: Sequence[Sequence[str]]) -> None:
        self._groups = {label: set(group) for group in groups for label in group}
        self._patterns = [(re.compile(r.text), r.label) for r in rules if r.kind == "pattern"]
        self._never: dict[str, set[str]] = {}
        always: dict[str, str] = {}
        for kind, label, text in rules:
            if kind == "always":
                always[canonical(text)] = label
                self._never.pop(canonical(text), None)
            elif kind == "never":
                self._never.setdefault(canonical(text), set()).add(label)
        self._always = NameList(Name(text, label) for text, label in always.items())

    def __call__(self, document: Document) -> Document:
        """A match replaces the entities that it overlaps, unless it stands inside a longer one."""
        entities = {e.span: e for e in document.entities if self._is_allowed(e.text, e.label)}
        covering: dict[int, list[Span]] = defaultdict(list)
        for span in entities:
            for offset in range(span.start, span.end):
                covering[offset].append(span)
        # Of the rules that match one stretch of text, the last counts.
        matches = {(match.start, match.end): match for match in self._matches(document)}
        settled: set[Span] = set()
        for match in sorted(matches.values(), key=lambda e: (e.start - e.end, e.start)):
            span, offsets = match.span, range(match.start, match.end)
            rivals = {s for at in offsets for s in covering[at] if self._compete(s, span)}
            if rivals & settled or any(_is_inside(span, rival) for rival in rivals):
                continue
            if span not in entities:
                for rival in rivals:
                    entities.pop(rival, None)
                entities[span] = match
            settled.add(span)
            for offset in offsets:
                covering[offset].append(span)
        removed = [entity for entity in document.entities if entity.span not in entities]
        return replace(document, entities=[entities[s] for s in sorted(entities)], removed=removed)

    def _matches(self, document: Document) -> Iterator[Entity]:
        text = document.text
        found = [
            (*trim(text, *match.span()), label, "pattern")
            for pattern, label in self._patterns
            for match in pattern.finditer(text)
        ]
        found += [(*span, "always") for span in self._always.in_document(document)]
        for start, end, label, kind in found:
            if start < end and self._is_allowed(text[start:end], label):
                yield Entity(start, end, text[start:end], label, 1.0, kind)

    def _is_allowed(self, text: str, label: str) -> bool:
        return self._never.get(canonical(text), set()).isdisjoint({label, _ANY_LABEL})

    def _compete(self, found: Span, match: Span) -> bool:
        """Entities of different label groups may overlap. A new label belongs to every group."""
        if found.label not in self._groups or match.label not in self._groups:
            return True
        return found.label in self._groups[match.label]


def _is_inside(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]
