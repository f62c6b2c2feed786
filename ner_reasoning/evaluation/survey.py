"""What a split corpus is like: the figures behind `check-data` and `init-config`."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import median
from typing import Any

from ner_reasoning.corpus.alignment import align, keep_longest
from ner_reasoning.corpus.document import Document
from ner_reasoning.evaluation.consistency import repeated_strings

_EXAMPLES = 5
_OUTLIER_FACTOR = 8


def findings(examples: Sequence[str]) -> dict[str, Any]:
    return {"count": len(examples), "examples": list(examples[:_EXAMPLES])}


def name_of(document: Document, number: int) -> str:
    return f"document {number if document.id is None else document.id}"


def fingerprint(document: Document) -> str:
    return "".join(document.text.split())


def repeat_share(documents: Sequence[Document]) -> float:
    """The share of mentions whose text an earlier mention of the document already had."""
    total = sum(len(document.entities) for document in documents)
    distinct = sum(len({e.text.lower() for e in document.entities}) for document in documents)
    return 1 - distinct / total if total else 0.0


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
    nested = [document for document in documents if keep_longest(document.spans())[1]]
    alone = overlap_losses(nested, [[label] for label in sizes])
    clashes = {
        frozenset(pair)
        for pair in combinations(sizes, 2)
        if any(n > 0.02 * sizes[x] for x, n in (overlap_losses(nested, [pair]) - alone).items())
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
    lengths = [(name, len(s)) for name, d in named for s in d.sentences or []]
    usual = median([length for _, length in lengths] or [0])
    labels = Counter(entity.label for document in documents for entity in document.entities)
    firsts: dict[str, int] = {}
    originals = [firsts.setdefault(fingerprint(d), index) for index, d in enumerate(documents)]
    return {
        "labels": dict(labels.most_common()),
        "repeated_mentions": repeat_share(documents),
        "lost_to_overlap": dict(overlap_losses(documents, [list(labels)])),
        "unreachable": findings(
            [
                f"{name}: {entity.text!r} at {entity.start}"
                for name, document in named
                for entity in align(document.entities, document.sentences or [])[1]
            ]
        ),
        "length_outliers": findings(
            [
                f"{name}: a sentence of {length} tokens, where the median is {usual:g}"
                for name, length in sorted(lengths, key=lambda pair: -pair[1])
                if length > _OUTLIER_FACTOR * usual
            ]
        ),
        "duplicates": findings(
            [
                f"{named[i][0]} repeats {named[first][0]}"
                for i, first in enumerate(originals)
                if i != first
            ]
        ),
        "inconsistent": findings(
            [
                f"{name}: {text!r} is {dict(Counter(own))}"
                for name, document in named
                for text, own in repeated_strings(document).items()
                if len(set(own)) > 1
            ]
        ),
    }
