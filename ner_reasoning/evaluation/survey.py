"""What a split corpus is like: the figures behind `check-data` and `init-config`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import Any

from more_itertools import map_reduce

from ner_reasoning.corpus.alignment import align, keep_longest
from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.evaluation.consistency import repeated_strings

TOLERATED_LOSS = 0.02  # of a label's entities, to the other labels of its group
_EXAMPLES = 5
_OUTLIER_FACTOR = 8
_LONGEST_SHORT_FORM = 40  # characters


def findings(examples: Sequence[str]) -> dict[str, Any]:
    return {"count": len(examples), "examples": list(examples[:_EXAMPLES])}


def placed_findings(examples: Iterable[tuple[Document, str]]) -> dict[str, Any]:
    """The findings, with the file and the line of each example's document."""
    pairs = list(examples)
    places = [document.place for document, _ in pairs[:_EXAMPLES]]
    return {**findings([example for _, example in pairs]), "places": places}


def name_of(document: Document, number: int) -> str:
    return f"document {number if document.id is None else document.id}"


def fingerprint(document: Document) -> str:
    return "".join(document.text.split())


def repeat_share(documents: Sequence[Document]) -> float:
    """The share of mentions whose text an earlier mention of the document already had."""
    total = sum(len(document.entities) for document in documents)
    distinct = sum(len({e.text.lower() for e in document.entities}) for document in documents)
    return 1 - distinct / total if total else 0.0


def short_form_share(documents: Sequence[Document]) -> float:
    """The share of mentions that repeat an earlier one of the document, or its start or its end."""
    recurring = total = 0
    for document in documents:
        seen: set[str] = set()
        for name in (entity.text.lower() for entity in document.entities):
            recurring, total = recurring + (name in seen), total + 1
            for length in range(2, min(len(name), _LONGEST_SHORT_FORM)):
                seen.update((name[:length], name[-length:]))
            seen.add(name)
    return recurring / total if total else 0.0


def overlap_losses(documents: Sequence[Document], groups: Sequence[Sequence[str]]) -> Counter[str]:
    """How many entities of each label give way to a longer one of their group."""
    return Counter(
        span.label
        for document in documents
        for group in groups
        for span in keep_longest(s for s in document.spans() if s.label in group)[1]
    )


def choose_label_groups(documents: Sequence[Document]) -> list[list[str]]:
    """Few groups in which no label loses more than 2% of its entities to another label."""
    sizes = Counter(entity.label for document in documents for entity in document.entities)
    lost: Counter[tuple[str, str]] = Counter()  # a label's entities that another's would hide
    for document in documents:
        by_label = map_reduce(document.spans(), lambda span: span.label).values()
        hidden: set[tuple[Span, str]] = set()
        open_spans: list[Span] = []
        for span in sorted(span for spans in by_label for span in keep_longest(spans)[0]):
            open_spans = [other for other in open_spans if other.end > span.start]
            for other in open_spans:
                (winner,), (loser,) = keep_longest([span, other])
                hidden.add((loser, winner.label))
            open_spans.append(span)
        lost.update((span.label, label) for span, label in hidden)
    clashes = {
        frozenset(pair) for pair, count in lost.items() if count > TOLERATED_LOSS * sizes[pair[0]]
    }
    groups: list[list[str]] = []
    for label in sorted(sizes, key=lambda label: (-sizes[label], label)):
        free = (g for g in groups if all(frozenset((label, other)) not in clashes for other in g))
        if (group := next(free, None)) is None:
            groups.append([label])
        else:
            group.append(label)
    return groups


def survey(documents: Sequence[Document]) -> dict[str, Any]:
    named = [(name_of(d, number), d) for number, d in enumerate(documents, start=1)]
    lengths = [(name, len(s), d) for name, d in named for s in d.sentences or []]
    usual = median([length for _, length, _ in lengths] or [0])
    labels = Counter(entity.label for document in documents for entity in document.entities)
    firsts: dict[str, int] = {}
    originals = [firsts.setdefault(fingerprint(d), index) for index, d in enumerate(documents)]
    return {
        "labels": dict(labels.most_common()),
        "repeated_mentions": repeat_share(documents),
        "lost_to_overlap": dict(overlap_losses(documents, [list(labels)])),
        "nested_in_label": placed_findings(
            (document, f"{name}: {document.text[span.start : span.end]!r} {span.label}")
            for name, document in named
            for spans in map_reduce(document.spans(), lambda span: span.label).values()
            for span in keep_longest(spans)[1]
        ),
        "unreachable": placed_findings(
            (document, f"{name}: {entity.text!r} at {entity.start}")
            for name, document in named
            for entity in align(document.entities, document.sentences or [])[1]
        ),
        "length_outliers": placed_findings(
            (document, f"{name}: a sentence of {length} tokens, where the median is {usual:g}")
            for name, length, document in sorted(lengths, key=lambda row: -row[1])
            if length > _OUTLIER_FACTOR * usual
        ),
        "duplicates": placed_findings(
            (documents[i], f"{named[i][0]} repeats {named[first][0]}")
            for i, first in enumerate(originals)
            if i != first
        ),
        "inconsistent": placed_findings(
            (document, f"{name}: {text!r} is {dict(Counter(given))}")
            for name, document in named
            for text, given in repeated_strings(document).items()
            if len(set(given)) > 1
        ),
    }
