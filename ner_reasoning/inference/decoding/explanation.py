"""Explains why a model decided as it did. docs/prediction.md describes the keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, Optional

import numpy as np

from ner_reasoning.inference.decoding.analysis import Analysis, Decoded, LexiconAttention
from ner_reasoning.inference.decoding.lattice import runners_up
from ner_reasoning.inference.decoding.tag_ids import span_columns, spans_of
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.names.name_list import NameList
from ner_reasoning.text.document import Document, Entity, Offsets, Span, TokenSpan


class Change(NamedTuple):
    """Says what is behind an entity that the first pass did not give."""

    first_pass_label: Optional[str]
    evidence: list[Span]


class RunnerUp(NamedTuple):
    """Holds the most probable rival of an entity. With no label, it stands for no entity."""

    start: int
    end: int
    label: Optional[str]
    probability: float


class WordMatch(NamedTuple):
    token: Offsets
    word: Offsets
    attention: list[float]  # There is one for each pass.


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
        for entity, keys in zip(self.entities, row["entities"], strict=True):
            label, evidence = self._change(entity)
            is_added = entity.correction or entity.spread_from
            label = first_labels.get(entity.span[:2]) if is_added else label
            keys.update(first_pass_label=label, evidence=list(map(self._mention, evidence)))
            if not is_added and (other := self.runners_up.get(entity.span)):
                keys["runner_up"] = {**self._quote(other.start, other.end), **other._asdict()}
        row["sentence_ends"] = [sentence[-1][1] for sentence in self.sentences or []]
        row["withdrawn"] = list(map(self._mention, self.withdrawn))
        row["lexicon"] = [
            {"start": start, "end": end, "passes": passes, "matches": list(map(self._match, words))}
            for (start, end), passes, words in self.lexicon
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


def add_explanations(
    documents: Sequence[ExplainedDocument], analysis: Analysis, threshold: Optional[float]
) -> None:
    """Adds what one chunk tells to the documents of its batch."""
    # Groups that share a label may find the same span, so each pass is taken as a whole.
    tokens, groups = analysis.tokens, analysis.groups
    first_passes = [spans_of(group.tags[0], group.labels) for group in groups]
    last_passes = [sorted(group.entities(threshold)) for group in groups]
    in_first, in_last = set(chain(*first_passes)), set(chain(*last_passes))
    for group, first, last in zip(groups, first_passes, last_passes, strict=True):
        dropped = [span for span in first if span not in in_last]
        added = [span for span in last if span not in in_first]
        _add_changes(documents, tokens, group, dropped, added)
        _add_runners_up(documents, tokens, group, last)
    for lexicon in analysis.lexicons:
        _add_lexicon(documents, analysis.tokens, lexicon)
    if analysis.names is not None:
        _add_names(documents, analysis.tokens, analysis.names)


def _add_changes(
    documents: Sequence[ExplainedDocument],
    tokens: Tokens,
    group: Decoded,
    dropped: list[TokenSpan],
    added: list[TokenSpan],
) -> None:
    """`dropped` are the spans of the first pass alone, and `added` those of the last alone."""
    first_labels = {span[:2]: span.label for span in dropped}
    for span in added:
        number, entity = tokens.in_text(span)
        mentions = [tokens.in_text(mention)[1] for mention in group.evidence(span)]
        documents[number].changes[entity] = Change(first_labels.get(span[:2]), mentions)
    relabelled = {span[:2] for span in added}
    for span in dropped:
        if span[:2] not in relabelled:
            number, entity = tokens.in_text(span)
            documents[number].withdrawn.append(entity)


def _add_runners_up(
    documents: Sequence[ExplainedDocument], tokens: Tokens, group: Decoded, spans: list[TokenSpan]
) -> None:
    if group.posterior is None:
        return
    rivals = runners_up(group.posterior, span_columns(spans, group.labels))
    columns = (column.tolist() for column in rivals)
    for span, first, last, label, probability in zip(spans, *columns, strict=True):
        number, entity = tokens.in_text(span)
        start, end, _ = tokens.in_text(TokenSpan(first, last + 1, ""))[1]
        name = group.labels[label] if label >= 0 else None
        documents[number].runners_up[entity] = RunnerUp(start, end, name, probability)


def _add_lexicon(
    documents: Sequence[ExplainedDocument], tokens: Tokens, lexicon: LexiconAttention
) -> None:
    passages = [
        (s.number, offsets) for s in tokens.sections for offsets in s.as_passages(s.sentences)
    ]
    added = []
    for (number, offsets), passes in zip(passages, lexicon.passes.tolist(), strict=True):
        added.append(LexiconPassage((offsets[0][0], offsets[-1][1]), passes, []))
        documents[number].lexicon.append(added[-1])
    order = np.argsort(lexicon.pairs[:, 1], kind="stable")  # This sorts them by token.
    pairs = zip(lexicon.pairs[order].tolist(), lexicon.attention[order].tolist(), strict=True)
    for (row, token, first, length), attention in pairs:
        offsets, passage = passages[row][1], added[row]
        word = offsets[first][0], offsets[first + length - 1][1]
        passage.matches.append(WordMatch(offsets[token], word, attention[: passage.passes]))


def _add_names(documents: Sequence[ExplainedDocument], tokens: Tokens, names: NameList) -> None:
    """Adds the listed names that the model was shown, each with its type as the label."""
    for section in tokens.sections:
        passages = section.as_passages(section.sentences), section.as_passages(section.words)
        documents[section.number].names += [
            Span(offsets[match.start][0], offsets[match.end - 1][1], kind)
            for offsets, words in zip(*passages, strict=True)
            for match in names.find(words)
            for kind in match.types
        ]
