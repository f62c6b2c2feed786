"""Scores a ready model on PER, ORG and LOC: python -m experiments.no_documents MODEL OUTPUT."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from experiments.shared_cache import shared_cache
from ner_reasoning import Document, Tagger, load, read_documents
from ner_reasoning.evaluation.comparison import compare, paired_bootstrap
from ner_reasoning.evaluation.coverage import covered_share
from ner_reasoning.inference.decoding.tag_ids import spans_of

_LABELS = ("PER", "ORG", "LOC")
_CORPORA = {
    "en": ["conll2003/test.txt.gz", "wikigold/all.txt.gz"],
    "zh": ["small/peoples_daily_test.jsonl.gz"],
}


def _of_three_labels(document: Document) -> Document:
    return replace(document, entities=[e for e in document.entities if e.label in _LABELS])


def _by_pass(tagger: Tagger, text: str) -> list[Document]:
    """Gives what the network itself finds in its first pass, and in its second."""
    passes = [Document(text), Document(text)]
    for analysis in tagger.backend.analyse([tagger.backend.splitter(Document(text))]):
        (group,) = analysis.groups
        for document, tags in zip(passes, group.tags, strict=True):
            document.add_entities(
                analysis.tokens.in_text(s)[1] for s in spans_of(tags, group.labels)
            )
    return list(map(_of_three_labels, passes))


def _report(tagger: Tagger, corpus: str) -> None:
    gold = list(map(_of_three_labels, read_documents(Path(os.environ["NER_DATA"], corpus))))
    found = list(map(_of_three_labels, tagger.pipe(document.text for document in gold)))
    scores = compare(gold, found)
    by_label = ", ".join(f"{k} {100 * row['f1']:.1f}" for k, row in scores["labels"].items())
    first, second = zip(*(_by_pass(tagger, document.text) for document in gold), strict=True)
    gain = paired_bootstrap(gold, first, second, samples=2000, seed=13)
    low, high = (100 * end for end in gain["interval"])
    print(
        f"{corpus}: F1 {100 * scores['overall']['f1']:.2f} ({by_label}),"
        f" {covered_share(gold, found):.1%} covered. The second pass adds"
        f" {100 * gain['difference']:.2f} ({low:.2f} to {high:.2f}).",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("output", type=Path, help="a folder for a frozen encoder's states")
    args = parser.parse_args()
    with shared_cache(args.output):
        tagger = load(args.model)
        for corpus in _CORPORA[tagger.backend.splitter.language or "en"]:
            _report(tagger, corpus)


if __name__ == "__main__":
    main()
