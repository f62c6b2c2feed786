"""How much of a labelled corpus `redact` hides, with any model; or what another tool hides.

    python -m experiments.redaction tab_test.jsonl.gz base-en runs/tab --cache runs
    python -m experiments.redaction tab_test.jsonl.gz presidio.jsonl --as-given

A mention is covered when every letter and digit of it is hidden, under any label.
"""

import argparse
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from tabulate import tabulate

from ner_reasoning import Document, Entity, read_documents
from ner_reasoning.evaluation.coverage import covered_share, hidden_ratio
from ner_reasoning.redaction.finders import finder_of
from ner_reasoning.redaction.people import is_person
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.text.splitting import Splitter

_TITLES = re.compile(r"((Mr|Mrs|Ms|Miss|Dr|Sir|Lord|Lady|Judge|Justice|Professor)\.?\s+)+")


def hidden_in(found: Document) -> Document:
    """The document with what `redact` replaces as its entities."""
    replacements = Redactor()(found).replacements
    return Document(found.text, [Entity(r.start, r.end, r.text, r.label) for r in replacements])


def hidden_by(model: str, gold: Sequence[Document], **arguments: Any) -> list[Document]:
    finder = finder_of(model, arguments)
    print(f"{model}: threshold {finder.settings.threshold}. {finder.expectation}")
    hidden = []
    for document in gold:
        (found,) = finder.find([Document(document.text)])
        hidden.append(hidden_in(found) if isinstance(found, Document) else Document(document.text))
    return hidden


def without_title(person: Entity) -> Entity:
    """Some corpora mark "Mr" as part of a name, and a tool that leaves it has leaked no name."""
    title = _TITLES.match(person.text)
    return replace(person, start=person.start + title.end()) if title else person


def scores(gold: Sequence[Document], hidden: Sequence[Document]) -> list[str]:
    people = [Document(d.text, [e for e in d.entities if is_person(e.label)]) for d in gold]
    untitled = [Document(d.text, list(map(without_title, d.entities))) for d in people]
    cells = []
    for wanted in (people, untitled, gold):
        share, total = covered_share(wanted, hidden), sum(len(d.entities) for d in wanted)
        cells.append(f"{share:.1%} ({round(share * total)} of {total})")
    return [*cells, f"{hidden_ratio(gold, hidden):.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--as-given", action="store_true", help="score labelled files unchanged")
    parser.add_argument("--threshold", type=float, help="in place of the default")
    parser.add_argument("--cache", type=Path, help="a folder for the encoder's states")
    args = parser.parse_args()
    gold = list(map(Splitter(), read_documents(args.corpus)))
    arguments = {} if args.threshold is None else {"threshold": args.threshold}
    if args.cache:
        from experiments.shared_cache import shared_cache

    rows = []
    with shared_cache(args.cache) if args.cache else nullcontext():
        for model in args.models:
            hidden = read_documents(model) if args.as_given else hidden_by(model, gold, **arguments)
            rows.append([model, *scores(gold, hidden)])
    print(tabulate(rows, ["", "people", "titles aside", "entities", "hidden / gold tokens"]))


if __name__ == "__main__":
    main()
