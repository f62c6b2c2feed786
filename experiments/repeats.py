"""Whether the second pass holds where a document repeats itself.

python -m experiments.repeats MODEL GOLD [--documents N]
"""

import argparse
from collections.abc import Iterable, Sequence

from ner_reasoning import Document, load, read_documents
from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.inference.decoding.entities import find_entities
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.text.document import Span

# A stretch of text, with its label if it is an entity.
Stretch = tuple[str, str]


def stretches(document: Document) -> list[Stretch]:
    found, at = [], 0
    for entity in document.entities:
        if entity.start >= at:
            found += [(document.text[at : entity.start], ""), (entity.text, entity.label)]
            at = entity.end
    return [*found, (document.text[at:] + "\n\n", "")]


def joined(parts: Iterable[Stretch]) -> Document:
    text, spans = "", []
    for stretch, label in parts:
        spans += [Span(len(text), len(text) + len(stretch), label)] if label else []
        text += stretch
    document = Document(text)
    document.add_entities(spans)
    return document


def copied(document: Document, times: int) -> Document:
    return joined(stretches(document) * times)


def as_clauses(document: Document, times: int) -> Document:
    """Copies in which each sentence that has a full stop ends differently."""
    return joined(
        (stretch if label else stretch.replace(".", f" under clause {number + 1}."), label)
        for number in range(times)
        for stretch, label in stretches(document)
    )


def with_same_parties(documents: Sequence[Document], first: int) -> Document:
    """Different sentences, with one name for each label and number of words."""
    names: dict[tuple[str, int], str] = {}
    return joined(
        (names.setdefault((label, len(stretch.split())), stretch) if label else stretch, label)
        for document in [*documents[first:], *documents[:first]]
        for stretch, label in stretches(document)
    )


def scores(tagger: Tagger, gold: Sequence[Document]) -> str:
    first, last = SpanCounts(), SpanCounts()
    split = list(map(tagger.backend.splitter, gold))
    for right, found in zip(gold, find_entities(tagger.backend, split, explain=True), strict=True):
        row = found.to_json()
        before = [Span(e["start"], e["end"], e["first_pass_label"]) for e in row["entities"]]
        before += [Span(e["start"], e["end"], e["label"]) for e in row["withdrawn"]]
        first.add(right.spans(), [span for span in before if span.label])
        last.add(right.spans(), found.spans())
    return f"{100 * first.score().f1:.1f} | {100 * last.score().f1:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold")
    parser.add_argument("--documents", type=int, default=15)
    args = parser.parse_args()
    tagger, gold = load(args.model), read_documents(args.gold)[: args.documents]
    cases = {
        "As they are": gold,
        "Twice": [copied(document, 2) for document in gold],
        "20 times": [copied(document, 20) for document in gold],
        "Once, as clauses": [as_clauses(document, 1) for document in gold],
        "20 times, as clauses": [as_clauses(document, 20) for document in gold],
        "Joined, with the same parties": [with_same_parties(gold, first) for first in range(5)],
    }
    print("| Documents | First pass | Second pass |\n| --- | --- | --- |")
    for name, documents in cases.items():
        print(f"| {name} | {scores(tagger, documents)} |")


if __name__ == "__main__":
    main()
