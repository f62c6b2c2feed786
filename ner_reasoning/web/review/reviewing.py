"""Holds the plans and the decisions of a review, and what they make of each document."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from ner_reasoning.names.short_forms import form_of
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.mark_overlaps import apart, outside
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.plan import SURE, Decisions, Mark, Plan
from ner_reasoning.redaction.proposals import Proposal
from ner_reasoning.redaction.text_context import mask
from ner_reasoning.text.document import NO_LABEL


class Mention(NamedTuple):
    mark: Mark
    state: Literal["hidden", "kept", "near"]  # One that is near was nearly hidden, and shows.


class Edit(NamedTuple):
    """Holds the decisions, and the plans that change with them, by their documents' indices."""

    decisions: Decisions
    plans: dict[int, Plan]


class Review:
    """Decides again after each edit, a little at a time, so that no edit waits for the whole run.

    An edit is passed to `save` before it takes effect.
    """

    def __init__(
        self,
        proposals: list[Proposal],
        decisions: Decisions,
        save: Callable[[Decisions, list[Proposal]], None] = lambda decisions, changed: None,
    ) -> None:
        self.proposals, self.decisions, self._save = proposals, decisions, save
        self.mentions: list[list[Mention]] = [[] for _ in proposals]
        self.undoing: list[Edit] = []
        # The version counts the changes, so that a page can ask for those that it lacks.
        self.version, self.changed_at = 1, [1] * len(proposals)
        self.stale = set(range(len(proposals)))
        self._pool, self._is_pool_stale = NamePool(), True
        self.catch_up()

    def plan(self, index: int) -> Plan:
        """Gives a document's plan, which is empty if the document was refused."""
        plan = self.proposals[index].plan
        return plan if isinstance(plan, Plan) else Plan()

    def hidden(self, index: int) -> list[Mark]:
        return [mark for mark, state in self.mentions[index] if state == "hidden"]

    def apply(self, edit: Edit) -> None:
        reverse = Edit(self.decisions, {index: self.plan(index) for index in edit.plans})
        self._adopt(edit)
        self.undoing.append(reverse)

    def undo(self) -> None:
        if self.undoing:
            self._adopt(self.undoing[-1])
            self.undoing.pop()

    def catch_up(self, seconds: float = math.inf) -> None:
        """Decides for the stale documents, until the time is up."""
        deadline = time.monotonic() + seconds
        if self._is_pool_stale:
            self._pool, self._is_pool_stale = NamePool(), False
            for index in range(len(self.proposals)):
                self._pool.add(self.plan(index))
            self._pool.mentions()
            self._decider = Decider(self._pool, self.decisions)
            self.stale.update(range(len(self.proposals)))
        while self.stale and time.monotonic() < deadline:
            self.refresh(min(self.stale))

    def refresh(self, index: int) -> None:
        if index in self.stale:
            mentions = sorted(self._mentions_of(index))
            self.stale.remove(index)
            if mentions != self.mentions[index]:
                self.mentions[index] = mentions
                self._touch(index)

    def pending(self) -> int:
        """Counts the documents that an edit may still change."""
        return len(self.proposals if self._is_pool_stale else self.stale)

    def queue(self) -> list[str]:
        """Lists the entities to check: the likeliest that show, and then the least sure hidden."""
        near: list[Mark] = []
        unsure: list[Mark] = []
        settled = set(self.decisions.labels)
        for index, mentions in enumerate(self.mentions):
            for mark, state in mentions:
                if state == "hidden" and mark.confidence >= SURE:
                    settled.add(mark.entity)
                elif state == "hidden":
                    unsure.append(mark)
                # Words that still show stay in the queue, unless they are about to be decided anew.
                elif state == "near" and not (index in self.stale and self._is_decided(mark)):
                    near.append(mark)
        near.sort(key=lambda mark: -mark.confidence)
        unsure.sort(key=lambda mark: mark.confidence)
        doubtful = (mark for mark in unsure if mark.entity not in settled)
        return list(dict.fromkeys(mark.entity for mark in (*near, *doubtful)))

    def _is_decided(self, mark: Mark) -> bool:
        return mark.entity in self.decisions.labels

    def _adopt(self, edit: Edit) -> None:
        changed = {i: self.proposals[i]._replace(plan=plan) for i, plan in edit.plans.items()}
        self._save(edit.decisions, list(changed.values()))
        for index, proposal in changed.items():
            self._is_pool_stale |= edit.plans[index].kept != self.plan(index).kept
            self.proposals[index] = proposal
            self.stale.add(index)
            self._touch(index)
        if edit.decisions != self.decisions:
            self.decisions, self._decider = edit.decisions, Decider(self._pool, edit.decisions)
            self.stale.update(range(len(self.proposals)))

    def _touch(self, index: int) -> None:
        self.version += 1
        self.changed_at[index] = self.version

    def _mentions_of(self, index: int) -> Iterator[Mention]:
        source, plan = self.proposals[index].source, self.plan(index)
        if not isinstance(self.proposals[index].plan, Plan):
            return
        text, fixed = source.text, source.read.fixed if source.read else []
        proposed = {mark.start: mark.label for mark in plan.marks}
        judged = self._decider.judge(text, plan, fixed)
        for mark in judged:
            if mark.label == NO_LABEL:
                yield Mention(mark._replace(label=proposed.get(mark.start, "")), "kept")
            else:
                yield Mention(mark, "hidden")
        for start, end in plan.kept:
            mark = Mark(start, end, text[start:end], proposed.get(start, ""), 1.0, "once")
            yield Mention(self._with_entity(mark), "kept")
        is_taken = mask(len(text), [*fixed, *plan.kept, *(mark[:2] for mark in judged)])
        unsure = (mark for mark in plan.marks if mark.confidence < plan.threshold)
        for mark in map(self._with_entity, apart(text, outside(unsure, is_taken))):
            is_kept = self.decisions.labels.get(mark.entity) == NO_LABEL
            yield Mention(mark, "kept" if is_kept else "near")

    def _with_entity(self, mark: Mark) -> Mark:
        key = form_of(mark.text, mark.label).key
        return mark._replace(
            entity=self._pool.fullest(key, mark.label) if mark.why == "once" else key
        )
