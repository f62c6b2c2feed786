"""Turns a plan and a person's decisions into what is hidden. It is a redaction's second step."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Optional

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.searching import FoldedText, NameMatcher, search_key
from ner_reasoning.names.short_forms import form_of, short_keys
from ner_reasoning.redaction.identities import with_entities, with_names_joined, with_one_label_each
from ner_reasoning.redaction.mark_overlaps import apart, outside
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.other_mentions import MentionFinder, rest_of_names
from ner_reasoning.redaction.plan import SURE, Decisions, Mark, Plan
from ner_reasoning.redaction.text_context import Context, mask
from ner_reasoning.text.document import NO_LABEL, Offsets


class Decider:
    """Decides for the documents of one run. It needs no model."""

    def __init__(
        self, pool: Optional[NamePool] = None, decisions: Optional[Decisions] = None
    ) -> None:
        self._pool = pool or NamePool()
        self._decisions = decisions or Decisions()
        self._to_keep = NameMatcher(dict.fromkeys(map(search_key, self._decisions.keep)))
        self._to_hide = NameMatcher({search_key(n): x for n, x in self._decisions.hide.items()})
        self._kept_forms: dict[str, set[str]] = {}

    def decide(self, text: str, plan: Plan, fixed: Sequence[Offsets] = ()) -> list[Mark]:
        """Gives the marks to hide, in order and apart. What is `fixed` is a file's own syntax."""
        return [mark for mark in self.judge(text, plan, fixed) if mark.label != NO_LABEL]

    def judge(self, text: str, plan: Plan, fixed: Sequence[Offsets] = ()) -> list[Mark]:
        """Gives the marks to hide, and with NO_LABEL those of the entities that are to stay."""
        folded, context = FoldedText(text), Context(text)
        marks = [mark for mark in plan.marks if mark.confidence >= plan.threshold]
        for start, end, key in self._to_hide.find(folded):
            marks.append(Mark(start, end, text[start:end], self._to_hide.names[key], 1.0, "rule"))
        is_once = mask(len(text), (mark[:2] for mark in marks if mark.why == "once"))
        names = (span for span in self._kept_names(folded, marks) if is_once.find(1, *span) < 0)
        is_kept = mask(len(text), [*plan.kept, *fixed, *names])

        # What is kept goes first, so that it is the source of no other mention.
        marks = self._without_kept_forms(outside(marks, is_kept))
        for mentions in (MentionFinder(marks), self._pool.mentions()):
            marks += mentions.find(folded, context, plan.short_forms)
        marks += list(rest_of_names(context, marks))
        marks = self._without_kept_forms(outside(marks, is_kept))

        # Joining two marks takes in what is between them, which may be kept too.
        marks = list(outside(apart(text, with_one_label_each(marks)), is_kept))
        marks = with_names_joined(text, with_entities(text, marks, self._pool), is_kept)
        return [self._as_decided(mark, 1 in is_once[mark.start : mark.end]) for mark in marks]

    def _kept_names(self, text: FoldedText, marks: Sequence[Mark]) -> Iterator[Offsets]:
        """A kept name stays inside a longer mark too, but not in an address or another's name."""
        if not self._decisions.keep:
            return
        sure = [mark for mark in marks if mark.confidence >= SURE]
        people = [m for m in sure if kind_of(m.label) is Kind.PERSON and " " in m.text]
        codes = [mark for mark in sure if mark.label in ("EMAIL", "ID", "SECRET")]
        in_person = mask(len(text.text), (mark[:2] for mark in people))
        in_code = mask(len(text.text), (mark[:2] for mark in codes))
        whole = {mark[:2] for mark in sure}
        for start, end, key in self._to_keep.find(text):
            is_part = in_code[start] or (in_person[start] and " " not in key)
            if (start, end) in whole or not is_part:
                yield start, end

    def _without_kept_forms(self, marks: Iterable[Mark]) -> list[Mark]:
        """Drops the short forms of kept names, unless a hidden name has the same short form."""
        if not self._decisions.keep:
            return list(marks)
        keyed = [(mark, form_of(mark.text, mark.label).key) for mark in marks]
        hidden = {(key, m.label) for m, key in keyed if key not in self._forms_to_keep(m.label)}
        shared = {short for key, label in hidden for short in short_keys(key, label)}
        return [mark for mark, key in keyed if key in shared or mark.why in ("rule", "once")]

    def _forms_to_keep(self, label: str) -> set[str]:
        if label not in self._kept_forms:
            keys = (form_of(name, label).key for name in self._decisions.keep)
            self._kept_forms[label] = {short for key in keys for short in short_keys(key, label)}
        return self._kept_forms[label]

    def _as_decided(self, mark: Mark, is_once: bool) -> Mark:
        entities = self._decisions.entities
        entity = entities.get(mark.text) or entities.get(mark.entity, mark.entity)
        label = self._decisions.labels.get(entity, mark.label)
        # Where one choice hides what another keeps, it is safer to hide it.
        if label == NO_LABEL and (is_once or self._to_hide.occurs_in(mark.text)):
            label = mark.label
        return mark._replace(entity=entity, label=label)
