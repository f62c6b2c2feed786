"""Holds the names that a run is sure of, which are hidden in all of its documents."""

from typing import Optional

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.short_forms import ANYWHERE, Form, form_of, short_keys
from ner_reasoning.redaction.other_mentions import MentionFinder, is_name
from ner_reasoning.redaction.plan import Mark, Plan
from ner_reasoning.redaction.text_context import mask

# A mistake here would be repeated in every file, so a name must be this sure.
_MIN_CONFIDENCE = 0.9
# A short form that fits more names than this is nobody's in particular.
_MAX_FULLER_NAMES = 8


class NamePool:
    """Holds names and no texts, so its size grows only with the number of different names."""

    def __init__(self) -> None:
        self._names: dict[tuple[str, str], Mark] = {}
        self._fuller: dict[tuple[str, str], set[str]] = {}
        self._mentions: Optional[MentionFinder] = None

    def add(self, plan: Plan) -> None:
        is_kept = mask(max((end for _, end in plan.kept), default=0), plan.kept)
        sure = (m for m in plan.marks if m.confidence >= max(_MIN_CONFIDENCE, plan.threshold))
        for mark in sure:
            is_new = (mark.text, mark.label) not in self._names
            if is_new and is_name(mark) and is_kept.find(1, mark.start, mark.end) < 0:
                self._names[mark.text, mark.label] = mark
                self._add_short_forms(form_of(mark.text, mark.label))
                self._mentions = None

    def mentions(self) -> MentionFinder:
        """Gives the finder of the names' mentions, which is made again only after an `add`."""
        if self._mentions is None:
            self._mentions = MentionFinder(self._names.values(), elsewhere=True)
        return self._mentions

    def fullest(self, key: str, label: str) -> str:
        """Gives the key of the one longer name that a name's key may stand for, or else itself."""
        fuller = self._fuller.get((key, label), set())
        if len(fuller) > _MAX_FULLER_NAMES:
            return key
        # Those that are short for another among them, as "P. Lunde" is, name no further person.
        distinct = [name for name in fuller if not self._fuller.get((name, label), set()) & fuller]
        return distinct[0] if len(distinct) == 1 else key

    def _add_short_forms(self, form: Form) -> None:
        is_body = kind_of(form.label) is Kind.BODY
        for key, where in short_keys(form.key, form.label).items():
            is_short = where == ANYWHERE or (is_body and key == form.key.partition(" ")[0])
            if is_short and (len(key), key) < (len(form.key), form.key):
                fuller = self._fuller.setdefault((key, form.label), set())
                if len(fuller) <= _MAX_FULLER_NAMES:
                    fuller.add(form.key)
