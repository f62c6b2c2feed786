"""Whether a second pass uses its pool: python -m experiments.pools CORPUS RUN... [--against RUN...]

Each run tags the documents as they are, and again with their sentences shuffled among them, which
leaves a sentence only the entities of strangers. The runs are one config's, with a seed each.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ner_reasoning import Document, load, read_documents
from ner_reasoning.inference.decoding.tag_ids import spans_of
from ner_reasoning.text.document import Span

_SAMPLES, _SEED = 2000, 13


class Mention(NamedTuple):
    document: int
    span: Span


def tag(run: Path, documents: list[Document], shuffled: bool) -> list[set[Mention]]:
    """Gives the mentions of each pass."""
    backend = load(run, include_package="experiments.pool_reasoners").backend
    sentences = [(n, s) for n, document in enumerate(documents) for s in document.sentences or []]
    if shuffled:
        random.Random(_SEED).shuffle(sentences)
    remaining, passes = iter(sentences), dict[int, set[Mention]]()
    for document in documents:
        taken = list(islice(remaining, len(document.sentences or [])))
        words = [[documents[n].text[start:end] for start, end in tokens] for n, tokens in taken]
        places = [(n, offsets) for n, tokens in taken for offsets in tokens]
        (analysis,) = backend.analyse([Document.from_tokens(words)])
        (group,) = analysis.groups
        for number, tags in enumerate(group.tags):
            for start, end, label in spans_of(tags, group.labels):
                span = Span(places[start][1][0], places[end - 1][1][1], label)
                passes.setdefault(number, set()).add(Mention(places[start][0], span))
    return list(passes.values())


class Scorer:
    """Scores the mentions that `counts` accepts. Every score uses the same resampled documents."""

    def __init__(self, documents: list[Document], counts: Callable[[Mention], bool]) -> None:
        self._counts, size = counts, len(documents)
        every = (Mention(n, span) for n, d in enumerate(documents) for span in d.spans())
        self.gold = set(filter(counts, every))
        drawn = np.random.default_rng(_SEED).multinomial(size, [1 / size] * size, _SAMPLES)
        self._weights = np.vstack([np.ones(size), drawn])  # shape: (1 + samples, documents)

    def f1(self, by_seed: list[set[Mention]]) -> np.ndarray:
        """Gives the mean F1 of the seeds, on the documents and then on each sample of them."""
        scores = []
        for mentions in by_seed:
            found = set(filter(self._counts, mentions))
            sizes = self._sum(found) + self._sum(self.gold)
            scores.append(200 * self._sum(found & self.gold) / sizes)
        return np.mean(scores, axis=0)

    def _sum(self, mentions: set[Mention]) -> np.ndarray:
        numbers = [mention.document for mention in mentions]
        return self._weights @ np.bincount(numbers, minlength=self._weights.shape[1])


def scorers(documents: list[Document], training: list[Document]) -> dict[str, Scorer]:
    seen = {entity.text.lower() for document in training for entity in document.entities}
    names = [Counter(entity.text.lower() for entity in d.entities) for d in documents]

    def is_unseen_and_recurs(mention: Mention) -> bool:
        name = documents[mention.document].text[mention.span.start : mention.span.end].lower()
        return name not in seen and names[mention.document][name] > 1

    return {
        "all mentions": Scorer(documents, lambda _: True),
        "unseen names that recur": Scorer(documents, is_unseen_and_recurs),
    }


def _gain(gains: np.ndarray) -> str:
    low, high = np.percentile(gains[1:], [2.5, 97.5])
    return f"{gains[0]:+.2f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.txt.gz and the split")
    parser.add_argument("runs", type=Path, nargs="+")
    parser.add_argument("--against", type=Path, nargs="+", default=[], help="runs of one pass")
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    gold, training = (read_documents(args.corpus / f"{s}.txt.gz") for s in (args.split, "train"))
    as_given = [tag(run, gold, shuffled=False) for run in args.runs]
    found = {
        "first pass": [passes[0] for passes in as_given],
        "shuffled pool": [tag(run, gold, shuffled=True)[-1] for run in args.runs],
        "own pool": [passes[-1] for passes in as_given],
    }
    if args.against:
        found["one pass"] = [tag(run, gold, shuffled=False)[0] for run in args.against]
    for title, scorer in scorers(gold, training).items():
        f1s = {name: scorer.f1(by_seed) for name, by_seed in found.items()}
        print(f"On {title} ({len(scorer.gold)}):")
        for name, by_seed in found.items():
            seeds = ", ".join(f"{scorer.f1([each])[0]:.2f}" for each in by_seed)
            print(f"  {name}: {f1s[name][0]:.2f} ({seeds})")
        print(f"  own over shuffled: {_gain(f1s['own pool'] - f1s['shuffled pool'])}")
        for name in ("own pool", "shuffled pool") if args.against else ():
            print(f"  {name} over one pass: {_gain(f1s[name] - f1s['one pass'])}")


if __name__ == "__main__":
    main()
