"""Describes a split corpus, with the figures behind `check-data` and `init-config`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any

from ner_reasoning.corpus.alignment import align
from ner_reasoning.evaluation.consistency import repeated_strings
from ner_reasoning.evaluation.copies import digest
from ner_reasoning.evaluation.overlaps import choose_label_groups, overlap_losses, share_out
from ner_reasoning.text.document import Document

_EXAMPLES = 5
_OUTLIER_FACTOR = 8
_MAX_SHORT_FORM = 40  # This counts characters.


def first_examples(examples: Sequence[str]) -> dict[str, Any]:
    return {"count": len(examples), "examples": list(examples[:_EXAMPLES])}


def examples_with_places(examples: Iterable[tuple[Document, str]]) -> dict[str, Any]:
    """Gives the count and the first examples, with the file and the line of each."""
    pairs = list(examples)
    places = [document.place for document, _ in pairs[:_EXAMPLES]]
    return {**first_examples([example for _, example in pairs]), "places": places}


def name_of(document: Document, number: int) -> str:
    return f"document {number if document.id is None else document.id}"


def repeat_share(documents: Sequence[Document]) -> float:
    """Gives the share of mentions whose text an earlier mention of the document already had."""
    total = sum(len(document.entities) for document in documents)
    distinct = sum(len({e.text.lower() for e in document.entities}) for document in documents)
    return 1 - distinct / total if total else 0.0


def short_form_share(documents: Sequence[Document]) -> float:
    """Gives the share of mentions that repeat an earlier one, or its start or its end."""
    recurring = total = 0
    for document in documents:
        seen: set[str] = set()
        for name in (entity.text.lower() for entity in document.entities):
            recurring, total = recurring + (name in seen), total + 1
            for length in range(2, min(len(name), _MAX_SHORT_FORM)):
                seen.update((name[:length], name[-length:]))
            seen.add(name)
    return recurring / total if total else 0.0


def survey(documents: Sequence[Document]) -> dict[str, Any]:
    named = [(name_of(d, number), d) for number, d in enumerate(documents, start=1)]
    lengths = [(name, len(s), d) for name, d in named for s in d.sentences or []]
    usual = median([length for _, length, _ in lengths] or [0])
    labels = Counter(entity.label for document in documents for entity in document.entities)
    firsts: dict[int, int] = {}
    originals = [firsts.setdefault(digest(d.text), index) for index, d in enumerate(documents)]
    groups = choose_label_groups(documents)
    return {
        "labels": dict(labels.most_common()),
        "repeated_mentions": repeat_share(documents),
        "lost_to_overlap": dict(overlap_losses(documents, [list(labels)])),
        "label_groups": groups,
        "nested_in_label": examples_with_places(
            (document, f"{name}: {document.text[span.start : span.end]!r} {span.label}")
            for name, document in named
            for span in share_out(document.spans(), groups)[1]
        ),
        "unreachable": examples_with_places(
            (document, f"{name}: {entity.text!r} at {entity.start}")
            for name, document in named
            for entity in align(document.entities, document.sentences or [])[1]
        ),
        "length_outliers": examples_with_places(
            (document, f"{name}: a sentence of {length} tokens, where the median is {usual:g}")
            for name, length, document in sorted(lengths, key=lambda row: -row[1])
            if length > _OUTLIER_FACTOR * usual
        ),
        "duplicates": examples_with_places(
            (documents[i], f"{named[i][0]} repeats {named[first][0]}")
            for i, first in enumerate(originals)
            if i != first
        ),
        "inconsistent": examples_with_places(
            (document, f"{name}: {text!r} is {dict(Counter(given))}")
            for name, document in named
            for text, given in repeated_strings(document).items()
            if len(set(given)) > 1
        ),
    }
