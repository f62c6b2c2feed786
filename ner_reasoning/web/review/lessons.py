"""Saves what a review can teach: gold for `fit`, and corrections for the next folder."""

import csv
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import replacing
from ner_reasoning.names.index import fullest
from ner_reasoning.names.rules import ANY_LABEL, Rule
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.wording import counted
from ner_reasoning.web.review.reviewing import Review


def save_lessons(review: Review, gold_path: Path, corrections_path: Path) -> list[str]:
    """Writes both files, for their owner alone, and says what they hold."""
    review.catch_up()
    gold, rules, table = list(_gold(review)), list(_corrections(review)), StringIO()
    with replacing(gold_path, 0o600) as file:
        file.writelines(json_line(document.to_json()).encode() for document in gold)
    csv.writer(table, delimiter="\t", lineterminator="\n").writerows(rules)
    with replacing(corrections_path, 0o600) as file:
        file.write(table.getvalue().encode(errors="replace"))
    return [
        f"{gold_path} has {counted(len(gold), 'checked document')}, for `fit --train`.",
        f"{corrections_path} has {counted(len(rules), 'correction')}, for the next folder.",
        "Both hold the names: keep them private.",
    ]


def _gold(review: Review) -> Iterator[Document]:
    for index, (source, _) in enumerate(review.proposals):
        if review.plan(index).is_checked:
            document = Document(source.text, id=source.where)
            document.add_entities(Span(m.start, m.end, m.label) for m in review.hidden(index))
            yield document


def _corrections(review: Review) -> Iterator[Rule]:
    """Writes no `never` for a word that would have shown anyway, or for a name's short form.

    Either may be somebody's name in the next folder.
    """
    yield from (Rule("always", label, name) for name, label in review.decisions.hide.items())
    kept: dict[str, list[str]] = {}
    hidden = set()
    for index, mentions in enumerate(review.mentions):
        for mark, state in mentions:
            if state == "hidden":
                hidden.add(mark.entity)
            elif mark.why != "once" and mark.confidence >= review.plan(index).threshold:
                kept.setdefault(mark.entity, []).append(" ".join(mark.text.split()))
    for entity, forms in kept.items():
        if entity not in hidden:
            yield Rule("never", ANY_LABEL, fullest(forms))
