"""Turns what a person does on the page into an edit of the plans and the decisions."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ner_reasoning.files.source_file import Box
from ner_reasoning.names.searching import NameMatcher, search_key
from ner_reasoning.redaction.plan import SURE, Mark, Plan
from ner_reasoning.text.document import NO_LABEL
from ner_reasoning.text.errors import DataError
from ner_reasoning.web.review.reviewing import Edit, Mention, Review

_MALFORMED = "this is not an action that the page sends"


@dataclass
class Action:
    """Holds one thing that a person did. Each kind uses only some of the fields."""

    kind: str
    document: int = 0
    start: int = 0
    end: int = 0
    entity: str = ""
    name: str = ""
    label: str = ""
    into: str = ""  # This is the entity that another is merged into.
    box: list[float] = field(default_factory=list)


def act(review: Review, record: Any) -> None:
    """Carries out an action as the page sends it."""
    try:
        action = Action(**record)
    except TypeError:
        raise DataError(_MALFORMED) from None
    empty = vars(Action(""))
    if any(type(value) is not type(empty[name]) for name, value in vars(action).items()):
        raise DataError(_MALFORMED)
    if action.kind == "undo":
        review.undo()
    else:
        review.apply(_Editor(review, action).edit())


class _Editor:
    def __init__(self, review: Review, action: Action) -> None:
        self._review, self._action = review, action
        self._decisions, self._plans = deepcopy(review.decisions), dict[int, Plan]()

    def edit(self) -> Edit:
        action, decisions = self._action, self._decisions
        needs_label = action.kind in ("hide", "hide here", "merge")
        if needs_label and action.label.strip() in ("", NO_LABEL):
            raise DataError("choose a label for it first")
        match action.kind:
            case "hide":
                self._hide()
            case "keep":
                self._keep()
            case "hide here":
                self._set_mention(action.document, action.start, action.end, "hidden")
            case "keep here":
                self._set_mention(action.document, action.start, action.end, "kept")
            case "merge":
                merged = [key for key, to in decisions.entities.items() if to == action.entity]
                decisions.entities |= dict.fromkeys([action.entity, *merged], action.into)
                decisions.labels[action.into] = action.label
            case "split":
                decisions.entities[action.name] = f"{action.name}, split from {action.entity}"
            case "check":
                self._change(action.document, is_checked=not self._plan(action.document).is_checked)
            case "box":
                self._toggle_box()
            case _:
                raise DataError(_MALFORMED)
        return Edit(decisions, self._plans)

    def _hide(self) -> None:
        action, mentions = self._action, list(self._mentions())
        if action.entity:
            self._decisions.labels[action.entity] = action.label
        elif action.end:  # The selected words are hidden even where no search would find them.
            self._set_mention(action.document, action.start, action.end, "hidden")
        if not action.name.strip():
            raise DataError(_MALFORMED)
        is_sure = any(mark.confidence >= SURE for _, (mark, _) in mentions)
        if not is_sure or any(state != "hidden" for _, (_, state) in mentions):
            self._decisions.hide[" ".join(action.name.split())] = action.label
        for index, (mark, state) in mentions:
            if state == "near" or (state == "kept" and mark.why == "once"):
                self._set_mention(index, mark.start, mark.end, "hidden")

    def _keep(self) -> None:
        """A name to hide that other entities have too stays in force for them."""
        self._decisions.labels[self._action.entity] = NO_LABEL
        own, hide = list(self._mentions()), self._decisions.hide
        forms = {search_key(mark.text) for _, (mark, _) in own}
        for name in [name for name in hide if search_key(name) in forms]:
            if not NameMatcher({search_key(name): None}).occurs_in(self._other_names()):
                del hide[name]
        still_hidden = NameMatcher(dict.fromkeys(map(search_key, hide)))
        is_overruled = cache(still_hidden.occurs_in)
        for index, (mark, _) in own:
            if is_overruled(mark.text):
                self._set_mention(index, mark.start, mark.end, "kept")
            elif any(other.why == "once" for other in self._plan(index).marks):
                self._change(index, marks=_without_once(self._plan(index), mark.start, mark.end))

    def _other_names(self) -> str:
        indices = range(len(self._review.proposals))
        hidden = (mark for index in indices for mark in self._review.hidden(index))
        return "\n\n".join({mark.text for mark in hidden if mark.entity != self._action.entity})

    def _set_mention(self, index: int, start: int, end: int, state: str) -> None:
        plan, text = self._plan(index), self._review.proposals[index].source.text
        if not 0 <= start < end <= len(text):
            raise DataError(_MALFORMED)
        marks = _without_once(plan, start, end)
        kept = [span for span in plan.kept if span[1] <= start or end <= span[0]]
        if state == "kept":
            kept.append((start, end))
        else:
            marks.append(Mark(start, end, text[start:end], self._action.label, 1.0, "once"))
        self._change(index, marks=marks, kept=kept)

    def _toggle_box(self) -> None:
        """Draws a box, or removes it if it is there."""
        boxes = set(self._plan(self._action.document).boxes) ^ {Box.checked(self._action.box)}
        self._change(self._action.document, boxes=sorted(boxes))

    def _mentions(self) -> Iterator[tuple[int, Mention]]:
        for index, mentions in enumerate(self._review.mentions):
            yield from ((index, m) for m in mentions if m.mark.entity == self._action.entity)

    def _plan(self, index: int) -> Plan:
        proposals = self._review.proposals
        if not (0 <= index < len(proposals) and isinstance(proposals[index].plan, Plan)):
            raise DataError("that document has no copy, so there is nothing to decide")
        return self._plans.get(index) or self._review.plan(index)

    def _change(self, index: int, **changes: Any) -> None:
        self._plans[index] = replace(self._plan(index), **changes)


def _without_once(plan: Plan, start: int, end: int) -> list[Mark]:
    return [m for m in plan.marks if m.why != "once" or m.end <= start or end <= m.start]
