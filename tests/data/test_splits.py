import random
from collections import Counter
from itertools import combinations

import pytest
from allennlp.common.checks import ConfigurationError
from hypothesis import given, strategies

from ner_reasoning import Document, read_documents
from ner_reasoning.data.splits import read_split
from ner_reasoning.evaluation.overlaps import choose_label_groups, overlap_losses
from ner_reasoning.evaluation.survey import short_form_share
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.text.document import Span
from ner_reasoning.text.splitting import Splitter
from tests.helpers import DEMO, named

DEV = DEMO / "english" / "dev.jsonl"


def read(path, _=False):
    return list(map(Splitter(), read_documents(path)))


@given(strategies.integers(1, 60))
def test_cutting_keeps_every_sentence_and_entity(size):
    whole = read(DEV)
    whole[0].add_entities([Span(0, len(whole[0].text), "ACROSS")])
    parts = cut_documents(whole, size)
    assert [s for d in parts for s in d.tokens()] == [s for d in whole for s in d.tokens()]
    assert [e for d in parts for e in named(d)] == [e for d in whole for e in named(d)]
    assert all(d.text[e.start : e.end] == e.text for d in parts for e in d.entities)
    assert all(sum(map(len, d.sentences[1:])) <= size for d in parts)


def test_one_book_is_split_into_parts_that_share_nothing():
    book = Splitter()(Document(" ".join(f"Sentence {n} closes." for n in range(200))))
    spec = {"path": "book", "dev_section_tokens": 40}
    train, dev = (
        read_split({**spec, "part": p}, lambda *_: [book], Splitter()) for p in ("train", "dev")
    )
    numbers = [int(words[1]) for document in train + dev for words in document.tokens()]
    assert (len(train), len(dev)) == (18, 2) and sorted(numbers) == list(range(200))


def test_copies_in_another_case_keep_their_offsets():
    document = Splitter()(Document("Straße in İzmir"))
    document.add_entities([Span(10, 15, "LOC")])
    parts = read_split({"path": ["a", "b"], "case_copies": 1}, lambda *_: [document], Splitter())
    assert [d.text for d in parts[2:]] == ["STRAßE IN İZMIR", "straße in İzmir"]
    assert named(parts[2]) == [("İZMIR", "LOC")]


@pytest.mark.parametrize("keys", [{"part": "test"}, {"section_tokens": 0}, {"sections": 5}])
def test_a_bad_data_path(keys):
    with pytest.raises(ConfigurationError, match="a data path is"):
        read_split({"path": DEV, **keys}, read, Splitter())


@pytest.mark.parametrize("seed", range(5))
def test_no_two_labels_of_a_group_cost_each_other_much(seed):
    rng, document = random.Random(seed), Document("x" * 20_000)
    spans = []
    for start in range(0, 20_000, 20):
        outer, inner = rng.choices("ABCDEF", [40, 20, 10, 4, 2, 1], k=2)
        nested = [Span(start + 2, start + 4, inner)] if rng.random() < 0.1 else []
        spans += [Span(start, start + 9, outer), *nested][: 1 + (outer != inner)]
    document.add_entities(spans)
    sizes = Counter(entity.label for entity in document.entities)

    def clashes(pair):
        return any(n > 0.02 * sizes[x] for x, n in overlap_losses([document], [pair]).items())

    groups = choose_label_groups([document])
    assert not any(clashes(pair) for group in groups for pair in combinations(group, 2))
    assert all(any(clashes((own, x)) for x in groups[0]) for group in groups[1:] for own in group)
    assert len(groups) > 1


def test_a_short_form_counts_as_recurring():
    document = Document("Anna Berg, Berg, Oslo, Anna")
    document.add_entities(Span(*at, "X") for at in [(0, 9), (11, 15), (17, 21), (23, 27)])
    assert short_form_share([document]) == 0.5
