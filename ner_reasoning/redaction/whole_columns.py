"""Judges a table's column as a whole, since a bare cell gives a model little to go by."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ner_reasoning.files.source_file import TableColumn
from ner_reasoning.redaction.mark_overlaps import apart, outside
from ner_reasoning.redaction.plan import SURE, Mark, Plan
from ner_reasoning.redaction.recognisers import RECOGNISERS
from ner_reasoning.redaction.recognising import recognise
from ner_reasoning.redaction.text_context import Context
from ner_reasoning.text.characters import trim

_LINE = re.compile(r"[^\n]*\n?")
# A cell ends at a tab, a bar, two spaces, or a comma or semicolon with no space after it.
_CELL = re.compile(r'"[^"\n]*"|[^\s|,;](?:[^\s|,;]| (?=[^\s|])|[,;](?= \S)|(?<=\d),(?=\d{3}\b))*')
_RULED_LINE = re.compile(r"[ |+]*[-=][-=|+: ]*\s*")
_MIN_ROWS = 2
_MAX_CELL_LENGTH = 60  # What is longer is more often prose that happens to line up.


def columns_in(text: str) -> Iterator[TableColumn]:
    """Yields the columns of tables that are typed as plain text, with a heading above each."""
    lines = (line for line in _LINE.finditer(text) if not _RULED_LINE.fullmatch(line[0]))
    rows = ([cell.span() for cell in _CELL.finditer(text, *line.span())] for line in lines)
    for width, table in groupby(rows, len):
        headings, *body = table
        if width > 1 and len(body) >= _MIN_ROWS:
            for (start, end), *cells in zip(headings, *body, strict=True):
                short = [cell for cell in cells if cell[1] - cell[0] <= _MAX_CELL_LENGTH]
                yield TableColumn(text[start:end], short)


def judge_columns(text: str, plan: Plan, columns: Iterable[TableColumn]) -> Plan:
    """Marks every cell of a column in which half of the cells are names or identifiers."""
    if not (columns := list(columns)):
        return plan
    labels = [""] * len(text)
    for mark in apart(text, (mark for mark in plan.marks if mark.confidence >= SURE)):
        labels[mark.start : mark.end] = [mark.label] * len(mark.text)
    whole_cells = []
    for heading, cells in columns:
        cells = [(s, e) for s, e in (trim(text, *cell) for cell in cells) if s < e]
        votes = Counter(
            _label_of_cell(labels[start:end]) or _label_by_heading(heading, text[start:end])
            for start, end in cells
        )
        label = max(filter(None, votes), key=votes.__getitem__, default="")
        if label and 2 * votes[label] >= len(cells):
            whole_cells += [Mark(s, e, text[s:e], label, SURE, "column") for s, e in cells]
    # What is marked already keeps its own mark, since a cell may hold two names.
    context = Context(text)
    added = [
        mark
        for mark in outside(whole_cells, bytearray(map(bool, labels)))
        if mark.label == "BIRTH_DATE" or not context.is_ordinary(mark.start, mark.end)
    ]
    return replace(plan, marks=[*plan.marks, *added])


def _label_of_cell(labels: Sequence[str]) -> str:
    """Gives the label that covers most of a cell, so that a remark with a name in it has none."""
    label, count = Counter(labels).most_common(1)[0]
    return label if 3 * count >= 2 * len(labels) else ""


def _label_by_heading(heading: str, cell: str) -> str:
    """Reads a cell as if its heading stood before it, as "Date of birth" may before a date."""
    line = f"{heading}: {cell}"
    spans = recognise(line, (recogniser for recogniser in RECOGNISERS if recogniser.cue))
    return next((span.label for span in spans if span[:2] == (len(heading) + 2, len(line))), "")
