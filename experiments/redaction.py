"""How much of a labelled corpus `redact` hides, with any model or another tool's labelled file.

    python -m experiments.redaction tab_test.jsonl.gz base-en runs/tab --cache runs
    python -m experiments.redaction tab_test.jsonl.gz presidio.jsonl --as-given

A mention is covered when every letter and digit of it is hidden. Tokens are runs of letters and
digits, or Chinese characters, and one that is partly hidden counts as hidden.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from ner_reasoning import Document, read_documents
from ner_reasoning.redaction.finders import finder_of
from ner_reasoning.redaction.people import is_person
from ner_reasoning.redaction.redactor import Redactor

_TOKEN = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


def marked(text: str, spans: Iterable[Any]) -> np.ndarray:
    is_marked = np.zeros(len(text), bool)
    for span in spans:
        is_marked[span.start : span.end] = True
    return is_marked


def count(gold: Document, hidden_spans: Iterable[Any]) -> Counter[str]:
    is_hidden, is_gold = marked(gold.text, hidden_spans), marked(gold.text, gold.entities)
    counts: Counter[str] = Counter()
    for entity in gold.entities:
        tokens = _TOKEN.finditer(gold.text, entity.start, entity.end)
        is_covered = all(is_hidden[token.start() : token.end()].all() for token in tokens)
        for kind in ["entities", "people"] if is_person(entity.label) else ["entities"]:
            counts.update({kind: 1, f"{kind} covered": int(is_covered)})
    for token in _TOKEN.finditer(gold.text):
        within = slice(*token.span())
        counts.update(hidden=int(is_hidden[within].any()), gold=int(is_gold[within].any()))
    return counts


def hidden_by(model: str, gold: Sequence[Document], **arguments: Any) -> list[Sequence[Any]]:
    finder, redactor = finder_of(model, arguments), Redactor()
    found = (finder.find([Document(document.text)])[0] for document in gold)
    return [[] if isinstance(d, str) else redactor(d).replacements for d in found]


def row(name: str, gold: Sequence[Document], hidden: Iterable[Sequence[Any]]) -> list[Any]:
    counts = sum(map(count, gold, hidden), Counter[str]())
    shares = [
        f"{100 * counts[f'{kind} covered'] / max(counts[kind], 1):.1f}%"
        f" ({counts[f'{kind} covered']} of {counts[kind]})"
        for kind in ("people", "entities")
    ]
    return [name, *shares, f"{counts['hidden'] / counts['gold']:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--as-given", action="store_true", help="score labelled files unchanged")
    parser.add_argument("--threshold", type=float, help="in place of the default")
    parser.add_argument("--cache", type=Path, help="a folder for the encoder's states")
    args = parser.parse_args()
    gold = read_documents(args.corpus)
    arguments = {} if args.threshold is None else {"threshold": args.threshold}
    if args.cache:
        from experiments.shared_cache import shared_cache

    rows = []
    with shared_cache(args.cache) if args.cache else nullcontext():
        for model in args.models:
            if args.as_given:
                by_text = {document.text: document.entities for document in read_documents(model)}
                rows.append(row(model, gold, [by_text[document.text] for document in gold]))
            else:
                rows.append(row(model, gold, hidden_by(model, gold, **arguments)))
    print(tabulate(rows, ["", "people covered", "entities covered", "hidden / gold tokens"]))


if __name__ == "__main__":
    main()
