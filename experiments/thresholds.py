"""The best path against thresholds: python -m experiments.thresholds MODEL GOLD [--documents N]."""

import argparse
from collections.abc import Sequence

from ner_reasoning import Document, load, read_documents
from ner_reasoning.evaluation.scoring import SpanCounts

THRESHOLDS = [0.6, 0.5, 0.4, 0.3, 0.1]


def scores(gold: Sequence[Document], found: Sequence[Document]) -> str:
    counts = SpanCounts()
    for right, predicted in zip(gold, found, strict=True):
        counts.add(right.spans(), predicted.spans())
    return " | ".join(f"{100 * value:.1f}" for value in counts.score())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold")
    parser.add_argument("--documents", type=int)
    args = parser.parse_args()
    tagger, gold = load(args.model, spread=False), read_documents(args.gold)[: args.documents]
    texts = [Document(document.text) for document in gold]
    print("| Decoding | Precision | Recall | F1 |\n| --- | --- | --- | --- |")
    print(f"| Best path | {scores(gold, list(tagger.pipe(texts)))} |")
    for threshold, found in zip(THRESHOLDS, tagger.sweep(texts, THRESHOLDS), strict=True):
        print(f"| {threshold} | {scores(gold, found)} |")


if __name__ == "__main__":
    main()
