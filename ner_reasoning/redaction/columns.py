"""Judges a table's column as a whole, since a bare cell gives a model little to go by."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ner_reasoning.files.source_file import TableColumn
from ner_reasoning.redaction.context import Context
from ner_reasoning.redaction.overlaps import apart
from ner_reasoning.redaction.plan import SURE, Mark, Plan
from ner_reasoning.redaction.recognisers import RECOGNISERS
from ner_reasoning.redaction.recognising import recognise
from ner_reasoning.text.characters import trim


def judge_columns(text: str, plan: Plan, columns: Iterable[TableColumn]) -> Plan:
    """Marks every cell of a column in which half of the cells are names or identifiers."""
    if not (columns := list(columns)):
        return plan
    labels = [""] * len(text)
    for mark in apart(text, (mark for mark in plan.marks if mark.confidence >= SURE)):
        labels[mark.start : mark.end] = [mark.label] * len(mark.text)
    context, marks = Context(text), list(plan.marks)
    for heading, cells in columns:
        cells = [cell for cell in (trim(text, *cell) for cell in cells) if cell[0] < cell[1]]
        votes = Counter(
            _label_of_cell(labels[start:end]) or _label_by_heading(heading, text[start:end])
            for start, end in cells
        )
        label = max(filter(None, votes), key=votes.__getitem__, default="")
        if label and 2 * votes[label] >= len(cells):
            for start, end in cells:
                if label == "BIRTH_DATE" or not context.is_ordinary(start, end):
                    marks.append(Mark(start, end, text[start:end], label, SURE, "column"))
    return replace(plan, marks=marks)


def _label_of_cell(labels: Sequence[str]) -> str:
    """Gives the label that covers most of a cell, so that a remark with a name in it has none."""
    label, count = Counter(labels).most_common(1)[0]
    return label if 3 * count >= 2 * len(labels) else ""


def _label_by_heading(heading: str, cell: str) -> str:
    """Reads a cell as if its heading stood before it, as "Date of birth" may before a date."""
    line = f"{heading}: {cell}"
    spans = recognise(line, (recogniser for recogniser in RECOGNISERS if recogniser.cue))
    return next((span.label for span in spans if span[:2] == (len(heading) + 2, len(line))), "")
