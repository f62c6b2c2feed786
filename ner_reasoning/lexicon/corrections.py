"""Rules that overrule a model: always this name, never that one, and patterns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import NamedTuple, Union

from ner_reasoning.corpus.alignment import keep_longest
from ner_reasoning.corpus.characters import canonical, normalise_token, trim
from ner_reasoning.corpus.document import Document, Entity, Span
from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.lexicon.matching import Matcher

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
        self._labels = list(always.values())
        self._matcher = Matcher({name: number for number, name in enumerate(always)})

    def __call__(self, document: Document) -> Document:
        """A match replaces the entities that it overlaps, unless it stands inside a longer one."""
        entities = {e.span: e for e in document.entities if self._is_allowed(e.text, e.label)}
        covering: dict[int, list[Span]] = {}
        for span in entities:
            for offset in range(span.start, span.end):
                covering.setdefault(offset, []).append(span)
        matches = {
            span: kind
            for span, kind in self._matches(document)
            if span.start < span.end
            and self._is_allowed(document.text[span.start : span.end], span.label)
        }
        last = {span[:2]: span for span in matches}
        for span in keep_longest(last.values())[0]:
            offsets = range(span.start, span.end)
            rivals = {s for at in offsets for s in covering.get(at, ()) if self._compete(s, span)}
            is_inside = any(
                s.start <= span.start and span.end <= s.end and s[:2] != span[:2] for s in rivals
            )
            if span not in entities and not is_inside:
                for rival in rivals:
                    entities.pop(rival, None)
                text = document.text[span.start : span.end]
                entities[span] = Entity(span.start, span.end, text, span.label, 1.0, matches[span])
        removed = [entity for entity in document.entities if entity.span not in entities]
        return replace(document, entities=[entities[s] for s in sorted(entities)], removed=removed)

    def _matches(self, document: Document) -> Iterator[tuple[Span, str]]:
        for pattern, label in self._patterns:
            for match in pattern.finditer(document.text):
                yield Span(*trim(document.text, *match.span()), label), "pattern"
        for sentence, words in zip(document.sentences or [], document.tokens(), strict=True):
            for start, end, number in self._matcher.find(list(map(normalise_token, words))):
                yield Span(sentence[start][0], sentence[end - 1][1], self._labels[number]), "always"

    def _is_allowed(self, text: str, label: str) -> bool:
        return self._never.get(canonical(text), set()).isdisjoint({label, _ANY_LABEL})

    def _compete(self, found: Span, match: Span) -> bool:
        """Entities of different label groups may overlap. A new label belongs to every group."""
        return found.label in self._groups.get(match.label, {found.label})
