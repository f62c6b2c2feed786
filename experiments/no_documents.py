"""A base model with no training, on PER, ORG and LOC: python -m experiments.no_documents OUTPUT."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from experiments.shared_cache import shared_cache
from ner_reasoning import Document, load, read_documents
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.evaluation.coverage import covered_share

_LABELS = ("PER", "ORG", "LOC")
_ENGLISH = ["conll2003/test.txt.gz", "wikigold/all.txt.gz"]
_CORPORA = {
    "base-en": _ENGLISH,
    "base-en-fast": _ENGLISH,
    "base-zh": ["small/peoples_daily_test.jsonl.gz"],
}


def _of_three_labels(document: Document) -> Document:
    return replace(document, entities=[e for e in document.entities if e.label in _LABELS])


def _report(model: str, corpus: str) -> None:
    documents = read_documents(Path(os.environ["NER_DATA"], corpus))
    gold = list(map(_of_three_labels, documents))
    found = list(map(_of_three_labels, load(model).pipe(d.text for d in gold)))
    scores = compare(gold, found)
    by_label = ", ".join(f"{k} {100 * row['f1']:.1f}" for k, row in scores["labels"].items())
    print(
        f"{model} on {corpus}: F1 {100 * scores['overall']['f1']:.2f} ({by_label}),"
        f" {covered_share(gold, found):.1%} covered",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a folder for the encoder's states")
    parser.add_argument("--model", choices=_CORPORA, help="only this one")
    args = parser.parse_args()
    with shared_cache(args.output):
        for model in [args.model] if args.model else _CORPORA:
            for corpus in _CORPORA[model]:
                _report(model, corpus)


if __name__ == "__main__":
    main()
