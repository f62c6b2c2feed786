import numpy as np
import pytest

from experiments.pools import count, gain, sentences_of
from ner_reasoning import load, read_documents
from tests.helpers import DEMO, EXPORT


def test_documents_as_pools_count_as_the_scorer_does():
    tagger = load(EXPORT)
    gold = list(map(tagger.backend.splitter, read_documents(DEMO / "chinese" / "dev.jsonl")[:4]))
    sentences = sentences_of(gold)
    pools = [[s for s in sentences if s.document == number] for number in range(len(gold))]

    counts = count(tagger, pools[::-1])

    expected = [
        [len(set(a.spans()) & set(b.spans())), len(b.entities), len(a.entities)]
        for a, b in zip(gold, tagger.pipe(gold), strict=True)
    ]
    assert counts[:, 0].all()
    assert counts.tolist() == expected


def test_the_interval_is_over_documents_however_many_seeds_there_are():
    # With two documents, a quarter of the samples hold only the first, and a quarter the second.
    before = np.array([[[5, 10, 10], [5, 10, 10]]])
    after = np.array([[[4, 10, 10], [8, 10, 10]]])

    assert gain(before, after) == pytest.approx((10, -10, 30))
    assert gain(before.repeat(9, 0), after.repeat(9, 0)) == pytest.approx((10, -10, 30))
