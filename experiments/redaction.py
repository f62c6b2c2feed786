"""How much of a labelled corpus `redact` hides, with any model; or what another tool hides.

    python -m experiments.redaction tab_test.jsonl.gz base-en runs/tab --cache runs
    python -m experiments.redaction business/english.jsonl.gz base-en -o hidden.jsonl
    python -m experiments.redaction tab_test.jsonl.gz presidio.jsonl --as-given

A mention is covered when every letter and digit of it is hidden, under any label. Titles name
nobody, so they are not counted. Each document is redacted by itself, unless --pool is given.
"""

import argparse
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from ner_reasoning import Document, Entity, read_documents
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.evaluation.coverage import covered_share, hidden_ratio
from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.plan import Plan
from ner_reasoning.redaction.proposing import proposer_of
from ner_reasoning.text.splitting import Splitter

_TITLES = re.compile(r"((Mr|Mrs|Ms|Miss|Dr|Sir|Lord|Lady|Judge|Justice|Professor)\.?\s+)+")


def hidden_by(model: str, gold: Sequence[Document], args: argparse.Namespace) -> list[Document]:
    """Gives the documents with what `redact` hides as their entities. A refused one has none."""
    arguments = {} if args.threshold is None else {"threshold": args.threshold}
    proposer, pool, plans = proposer_of(model, arguments, labels=args.labels), NamePool(), []
    for document in gold:
        (plan,) = proposer.propose([Document(document.text)])
        if not isinstance(plan, Plan):
            print(f"{document.id} is refused: {plan}")
            plan = Plan()
        plans.append(plan)
        if args.pool:
            pool.add(plan)
    decider = Decider(pool)
    return [
        Document(d.text, [Entity(*mark[:5]) for mark in decider.decide(d.text, plan)], d.id)
        for d, plan in zip(gold, plans, strict=True)
    ]


def without_title(person: Entity) -> Entity:
    """Some corpora mark "Mr" as part of a name, and a tool that leaves it has leaked no name."""
    title = _TITLES.match(person.text)
    return replace(person, start=person.start + title.end()) if title else person


def scores(gold: Sequence[Document], hidden: Sequence[Document]) -> list[str]:
    untitled = [Document(d.text, list(map(without_title, d.entities))) for d in gold]
    people = [
        Document(d.text, [e for e in d.entities if kind_of(e.label) is Kind.PERSON])
        for d in untitled
    ]
    cells = []
    for wanted in (people, untitled):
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
    parser.add_argument("--labels", nargs="+", help="in place of the default")
    parser.add_argument("--pool", action="store_true", help="redact the documents as one run")
    parser.add_argument("-o", "--output", type=Path, help="for the last model's hidden spans")
    args = parser.parse_args()
    gold = list(map(Splitter(), read_documents(args.corpus)))
    if args.cache:
        from experiments.shared_cache import shared_cache

    rows = []
    with shared_cache(args.cache) if args.cache else nullcontext():
        for model in args.models:
            hidden = read_documents(model) if args.as_given else hidden_by(model, gold, args)
            rows.append([model, *scores(gold, hidden)])
    if args.output:
        args.output.write_text("".join(json_line(d.to_json()) for d in hidden), encoding="utf-8")
    print(tabulate(rows, ["", "people", "entities", "hidden / gold tokens"]))


if __name__ == "__main__":
    main()
