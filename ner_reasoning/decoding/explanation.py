"""Why a model decided as it did. docs/prediction.md describes the keys."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Optional

from ner_reasoning.corpus.document import Document, Entity, Offsets, Span


class Change(NamedTuple):
    """What is behind an entity that the first pass did not give."""

    first_pass_label: Optional[str]
    evidence: list[Span]


class RunnerUp(NamedTuple):
    """The next most probable reading of an entity's place. With no label, that it is no entity."""

    start: int
    end: int
    label: Optional[str]
    probability: float


class WordMatch(NamedTuple):
    token: Offsets
    word: Offsets
    attention: list[float]  # at each pass


class LexiconPassage(NamedTuple):
    offsets: Offsets
    passes: int
    matches: list[WordMatch]


@dataclass
class ExplainedDocument(Document):
    changes: dict[Span, Change] = field(default_factory=dict, repr=False)
    runners_up: dict[Span, RunnerUp] = field(default_factory=dict, repr=False)
    withdrawn: list[Span] = field(default_factory=list, repr=False)
    lexicon: list[LexiconPassage] = field(default_factory=list, repr=False)
    names: list[Span] = field(default_factory=list, repr=False)

    def to_json(self) -> dict[str, Any]:
        row = super().to_json()
        first_labels: dict[Offsets, Optional[str]]
        first_labels = {span[:2]: span.label for span in self.withdrawn}
        first_labels.update({e.span[:2]: self._change(e).first_pass_label for e in self.removed})
        for entity, own in zip(self.entities, row["entities"], strict=True):
            label, evidence = self._change(entity)
            label = first_labels.get(entity.span[:2]) if entity.correction else label
            own.update(first_pass_label=label, evidence=list(map(self._mention, evidence)))
            if not entity.correction and (other := self.runners_up.get(entity.span)):
                own["runner_up"] = {**self._quote(other.start, other.end), **other._asdict()}
        row["withdrawn"] = list(map(self._mention, self.withdrawn))
        row["lexicon"] = [
            {"start": start, "end": end, "passes": passes, "matches": list(map(self._match, own))}
            for (start, end), passes, own in self.lexicon
        ]
        if self.names:
            row["names"] = list(map(self._mention, self.names))
        return row

    def _change(self, entity: Entity) -> Change:
        return self.changes.get(entity.span, Change(entity.label, []))

    def _quote(self, start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": self.text[start:end]}

    def _mention(self, span: Span) -> dict[str, Any]:
        return {**self._quote(span.start, span.end), "label": span.label}

    def _match(self, match: WordMatch) -> dict[str, Any]:
        attention = [round(weight, 4) for weight in match.attention]
        return {"token": list(match.token), **self._quote(*match.word), "attention": attention}
