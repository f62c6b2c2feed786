"""The CPU time of redaction's own stages: beside a model's, and on rosters of growing length.

python -m benchmarks.redaction MODEL CORPUS
"""

import argparse
import random
import string
import time

from ner_reasoning import Document, load, read_documents
from ner_reasoning.redaction.finders import ModelFinder
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.text.document import Span


def seconds_to_hide(documents: list[Document]) -> float:
    started = time.process_time()
    for redacted in map(Redactor(), documents):
        redacted.check(redacted.text)
    return time.process_time() - started


def roster(size: int) -> Document:
    letters = random.Random(size).choices(string.ascii_lowercase, k=14 * size)
    words = ["".join(letters[start : start + 7]).title() for start in range(0, len(letters), 7)]
    names = (f"{given} {surname}" for given, surname in zip(words[::2], words[1::2], strict=True))
    document = Document(", ".join(names))
    document.add_entities(Span(17 * number, 17 * number + 15, "PER") for number in range(size))
    return document


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus")
    args = parser.parse_args()
    tagger = load(args.model)
    documents = [Document(document.text) for document in read_documents(args.corpus)]
    tagger(documents[0])

    started = time.process_time()
    list(tagger.pipe(documents))
    tagged = time.process_time()
    found = [d for d in ModelFinder(tagger).find(documents) if isinstance(d, Document)]
    finding = time.process_time() - tagged
    print(f"tag: {tagged - started:.2f} s")
    print(f"redact: {finding:.2f} s to find, and {seconds_to_hide(found):.2f} s to hide and check")
    for size in (5_000, 20_000):
        print(f"a roster of {size:,} names: {seconds_to_hide([roster(size)]):.2f} s")


if __name__ == "__main__":
    main()
