"""What each splitting puts out of reach, and its cost: python -m experiments.splitting."""

import os
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

from ner_reasoning.corpus.adapting import splitter_for
from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.text.document import Document
from ner_reasoning.text.splitting import Splitter

_SMALL = (
    "german_legal",
    "korean",
    "meddocan",
    "tab",
    "ncbi",
    "litbank",
    "wikigold",
    "peoples_daily",
)
# The first file decides how much finer to go, and both are counted.
CORPORA = {
    **{name: (f"small/{name}_train.*", f"small/{name}_test.*") for name in _SMALL},
    "conll": ("small/conll_train.*", "conll2003/test.*"),
    "redocred": ("redocred/dev.*", "redocred/test.*"),
    "uner_zh": ("uner_zh/train.*", "uner_zh/test.*"),
}
_ROUNDS = 7


def main() -> None:
    rows = []
    for name, patterns in CORPORA.items():
        folder = Path(os.environ["NER_DATA"])
        train, test = (read_documents(next(folder.glob(pattern))) for pattern in patterns)
        new = splitter_for(train)
        splitters = [Splitter(new.language, rules=2), new]
        seconds = [[_seconds(each, train + test) for each in splitters] for _ in range(_ROUNDS)]
        for splitter, min_seconds in zip(splitters, np.min(seconds, axis=0), strict=True):
            figures = _figures(list(map(splitter.as_raw, train + test)))
            rows.append(
                [name, splitter.rules, *figures, 1000 * min_seconds, " ".join(splitter.finer)]
            )
    headers = ["corpus", "splitting", "unreachable %", "tokens", "a sentence", "CPU ms", "finer"]
    print(tabulate(rows, headers, floatfmt=".2f"))


def _seconds(splitter: Splitter, documents: list[Document]) -> float:
    start = time.process_time()
    for document in documents:
        splitter.as_raw(document)
    return time.process_time() - start


def _figures(documents: list[Document]) -> tuple[float, int, float]:
    lost = sum(len(align(each.entities, each.sentences or [])[1]) for each in documents)
    entities = sum(len(each.entities) for each in documents)
    lengths = [len(sentence) for each in documents for sentence in each.sentences or []]
    return 100 * lost / entities, sum(lengths), sum(lengths) / len(lengths)


if __name__ == "__main__":
    main()
