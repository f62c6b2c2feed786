"""Applies rules that overrule a model: always this name, never that one, and patterns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ner_reasoning.names.name_list import NameList
from ner_reasoning.names.rules import ANY_LABEL, Rule, with_model_labels
from ner_reasoning.names.searching import NameMatcher, search_key
from ner_reasoning.names.spelling import plain
from ner_reasoning.names.user_patterns import Pattern
from ner_reasoning.text.characters import canonical, trim
from ner_reasoning.text.document import Document, Entity, Span
from ner_reasoning.text.listed_name import Name


class Corrections:
    """Of two rules for one name and label, the later counts. `groups` are the model's labels."""

    def __init__(self, rules: Sequence[Rule], groups: Sequence[Sequence[str]]) -> None:
        self._groups: dict[str, set[str]] = {}
        self._nesting: set[str] = set()  # Later groups name these again, for inner depths.
        for group in groups:
            self._nesting |= self._groups.keys() & group
            self._groups.update({label: set(group) for label in group if label not in self._groups})
        rules = with_model_labels(rules, list(self._groups))
        self.labels = {rule.label for rule in rules if rule.kind != "never"}
        self._patterns = [(Pattern(r.text), r.label) for r in rules if r.kind == "pattern"]
        self._never: dict[str, set[str]] = {}
        always: dict[str, str] = {}
        for kind, label, text in rules:
            if kind == "always":
                always[_key(text)] = label
                self._never.pop(_key(text), None)
            elif kind == "never":
                self._never.setdefault(_key(text), set()).add(label)
        self._always = NameList(Name(text, label) for text, label in always.items())

    def __call__(self, document: Document) -> Document:
        if not (self.labels or self._never):
            return document
        kept: list[Entity] = []
        removed = list(document.removed)
        for entity in document.entities:
            (kept if self.allows(entity.text, entity.label) else removed).append(entity)
        allowed = replace(document, entities=kept, removed=removed)
        return overruled(allowed, self.matches(document), self._compete)

    @cached_property
    def always_names(self) -> NameMatcher[str]:
        """Finds the names of the `always` rules in any case, and gives their labels."""
        return NameMatcher({search_key(name.text): name.type for name in self._always.names})

    @cached_property
    def never_names(self) -> NameMatcher[None]:
        return NameMatcher(dict.fromkeys(map(search_key, self._never)))

    def allows(self, text: str, label: str) -> bool:
        """Says whether no `never` rule forbids this entity."""
        return self._never.get(_key(text), set()).isdisjoint({label, ANY_LABEL})

    def matches(self, document: Document) -> Iterator[Entity]:
        """Yields what the patterns and the `always` rules match, whatever the model found."""
        text = document.text
        found = [
            (*trim(text, start, end), label, "pattern")
            for pattern, label in self._patterns
            for start, end in pattern.find(text)
        ]
        found += [(*span, "always") for span in self._always.in_document(document)]
        for start, end, label, kind in found:
            if start < end and self.allows(text[start:end], label):
                yield Entity(start, end, text[start:end], label, 1.0, kind)

    def _compete(self, found: Span, match: Span) -> bool:
        """Entities of different label groups may overlap. A new label belongs to every group."""
        if found.label not in self._groups or match.label not in self._groups:
            return True
        if found.label == match.label and found.label in self._nesting and _is_inside(found, match):
            return False
        return found.label in self._groups[match.label]


def overruled(
    document: Document,
    matches: Iterable[Entity],
    compete: Callable[[Span, Span], bool] = lambda found, match: True,
) -> Document:
    """Lets each match replace the entities that it overlaps, unless it stands inside a longer
    one. Of overlapping matches the longest counts, and of equal ones the last.
    """
    entities = {entity.span: entity for entity in document.entities}
    covering: dict[int, list[Span]] = defaultdict(list)
    for span in entities:
        for offset in range(span.start, span.end):
            covering[offset].append(span)
    last = {(match.start, match.end): match for match in matches}
    settled: set[Span] = set()
    overlapped = []
    for match in sorted(last.values(), key=lambda match: (match.start - match.end, match.start)):
        span, offsets = match.span, range(match.start, match.end)
        rivals = {s for at in offsets for s in covering[at] if compete(s, span)}
        if any(_is_inside(span, rival) for rival in rivals):
            continue
        if rivals & settled:
            # The longer match is the entity.
            overlapped.append(match)
            continue
        if span not in entities:
            for rival in rivals:
                entities.pop(rival, None)
            entities[span] = match
        settled.add(span)
        for offset in offsets:
            covering[offset].append(span)
    gone = [entity for entity in document.entities if entity.span not in entities]
    removed = sorted([*document.removed, *gone, *overlapped], key=lambda entity: entity.span)
    return replace(document, entities=[entities[s] for s in sorted(entities)], removed=removed)


def _is_inside(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[:2] != outer[:2]


def _key(text: str) -> str:
    return plain(canonical(text))
