"""What NE-Reasoner's second pass gains with each pool: python -m experiments.pools CORPUS RUN...

The runs are one config's, a seed each. The last lines trade the first pass's precision for recall.
"""

import random
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import torch
from more_itertools import chunked, map_reduce

import ner_reasoning
from ner_reasoning import Document, Tagger
from ner_reasoning.corpus.alignment import align
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import TokenSpan
from ner_reasoning.text.splitting import Splitter

_BATCH_SENTENCES = 16  # the paper's Table 1
_SAMPLES = 2000
FIRST_PASS = "first pass"


class Sentence(NamedTuple):
    document: int
    words: list[str]
    gold: list[TokenSpan]


def main(corpus: str, *runs: str) -> None:
    sentences = sentences_of(list(map(Splitter(), ner_reasoning.read_documents(corpus))))
    report([count_each_way(ner_reasoning.load(run), sentences) for run in runs])


def sentences_of(documents: Sequence[Document]) -> list[Sentence]:
    sentences = []
    for number, document in enumerate(documents):
        spans, _ = align(document.entities, document.sentences or [])
        sentences += [
            Sentence(number, *pair) for pair in zip(document.tokens(), spans, strict=True)
        ]
    return sentences


def count_each_way(tagger: Tagger, sentences: list[Sentence]) -> dict[str, np.ndarray]:
    """The counts with each pool, and then with none. The tagger's model is left changed."""
    documents = list(map_reduce(sentences, lambda sentence: sentence.document).values())
    decoder: Any = cast(ModelBackend, tagger.backend).model.decoders[0]
    counts = {}
    if isinstance(decoder, ReasoningDecoder):
        shuffled = random.Random(13).sample(sentences, len(sentences))
        counts["shuffled batch"] = count(tagger, chunked(shuffled, _BATCH_SENTENCES))
        counts["batch in order"] = count(tagger, chunked(sentences, _BATCH_SENTENCES))
        counts["document"] = count(tagger, documents)
        # A gain that survives this control does not come from the pool.
        decoder.reasoner.register_forward_hook(_without_information)
        counts["mean reference"] = count(tagger, documents)
        decoder.passes = 1
        decoder = decoder.decoders[0]
    counts[FIRST_PASS] = count(tagger, documents)
    for shift in (1, 2):
        decoder.output.bias.data[0] -= 1  # the first tag is O
        counts[f"{FIRST_PASS}, O lower by {shift}"] = count(tagger, documents)
    return counts


def _without_information(_reasoner: Any, _inputs: Any, reference: torch.Tensor) -> torch.Tensor:
    """Gives every token the same reference, which is the mean over its batch."""
    return reference.mean(0).expand_as(reference)


def count(tagger: Tagger, pools: Iterable[list[Sentence]]) -> np.ndarray:
    """The right, found and gold entities of the corpus's documents, shape: (documents, 3)."""
    pools = list(pools)
    counts = np.zeros((1 + max(s.document for pool in pools for s in pool), 3), dtype=int)
    texts = (Document.from_tokens(sentence.words for sentence in pool) for pool in pools)
    for pool, tagged in zip(pools, tagger.pipe(texts), strict=True):
        spans, _ = align(tagged.entities, tagged.sentences or [])
        for (document, _, gold), found in zip(pool, spans, strict=True):
            counts[document] += len(set(found) & set(gold)), len(found), len(gold)
    return counts


def f1(counts: np.ndarray) -> np.ndarray:
    """In percent, from the shape (..., documents, 3) to (...)."""
    right, found, gold = np.moveaxis(counts.sum(-2), -1, 0)
    return 200 * right / (found + gold)


def gain(before: np.ndarray, after: np.ndarray) -> tuple[float, float, float]:
    """The seeds' mean gain and its 95% interval, from counts of the shape (seeds, documents, 3).

    Every seed gets the same resampled documents, so more seeds do not pass for more text.
    """
    documents = before.shape[1]
    samples = np.random.default_rng(13).integers(documents, size=(_SAMPLES, documents))
    gains = [(f1(after[:, rows]) - f1(before[:, rows])).mean() for rows in samples]
    low, high = np.percentile(gains, [2.5, 97.5])
    return (f1(after) - f1(before)).mean(), low, high


def report(runs: Sequence[dict[str, np.ndarray]]) -> None:
    counts = {name: np.array([run[name] for run in runs]) for name in runs[0]}
    for name, table in counts.items():
        right, found, gold = table.sum((0, 1))
        seeds = ", ".join(f"{score:.2f}" for score in f1(table))
        mean, low, high = gain(counts[FIRST_PASS], table)
        print(
            f"{name}: P {100 * right / found:.2f}, R {100 * right / gold:.2f},"
            f" F1 {f1(table).mean():.2f} ({seeds}), gain {mean:+.2f} ({low:+.2f} to {high:+.2f})"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
