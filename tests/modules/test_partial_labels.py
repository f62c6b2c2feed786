import itertools
import math

import pytest
import torch

from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import TokenSpan
from tests.helpers import assert_same_values_and_gradients, layout_of, randomised, trained


@pytest.mark.parametrize("shares", [{"B": 0}, {"A": 0.5, "B": 0.25}])
def test_the_loss_sums_over_the_paths_that_agree(shares):
    tags, layout = TagSet(["A", "B"]), layout_of([3, 2])
    layout.partial = [(3, shares), (2, {})]
    crf, encoded = randomised(CrfDecoder(tags, 4)), torch.randn(5, 4).double()
    marked = [{TokenSpan(0, 1, "A")}, set()]
    opens, follows, closes = tags.allowed()

    def loss(emissions, gold, open_labels):
        every, agreeing = [], []
        for path in itertools.product(range(len(tags)), repeat=len(emissions)):
            pairs = list(itertools.pairwise(path))
            if opens[path[0]] and closes[path[-1]] and all(follows[pair] for pair in pairs):
                score = (
                    crf.start[path[0]] + crf.end[path[-1]] + sum(crf.transitions[p] for p in pairs)
                )
                every.append(score + emissions[range(len(path)), path].sum())
                spans = set(tags.listed(tags.decode(torch.tensor(path))))
                if gold <= spans and all(span.label in open_labels for span in spans - gold):
                    agreeing.append(
                        every[-1] + sum(math.log(1 - open_labels[s.label]) for s in spans - gold)
                    )
        return torch.stack(every).logsumexp(0) - torch.stack(agreeing).logsumexp(0)

    expected = sum(map(loss, crf.emission(encoded).split([3, 2]), marked, [shares, {}]))
    (actual,) = crf(encoded, layout, tags.encode(marked[0], 5))
    assert_same_values_and_gradients(actual.loss, expected, trained(crf))


@pytest.mark.parametrize("allowed", [("A", "B"), ("O", "B")])
def test_a_stretch_may_have_any_of_its_alternatives(allowed):
    tags, layout = TagSet(["A", "B"]), layout_of([3])
    layout.partial = [(3, {})]
    layout.alternatives = [TokenSpan(1, 3, label) for label in allowed]
    crf, encoded = randomised(CrfDecoder(tags, 4)), torch.randn(3, 4).double()
    opens, follows, closes = tags.allowed()
    label_of_tag = ["O", *"AAAABBBB"]

    every, agreeing = [], []
    for path in itertools.product(range(len(tags)), repeat=3):
        pairs = list(itertools.pairwise(path))
        if opens[path[0]] and closes[path[-1]] and all(follows[pair] for pair in pairs):
            moves = crf.start[path[0]] + crf.end[path[-1]] + sum(crf.transitions[p] for p in pairs)
            every.append(moves + crf.emission(encoded)[range(3), path].sum())
            if path[0] == 0 and all(label_of_tag[tag] in allowed for tag in path[1:]):
                agreeing.append(every[-1])
    expected = torch.stack(every).logsumexp(0) - torch.stack(agreeing).logsumexp(0)
    (actual,) = crf(encoded, layout, tags.encode([], 3))
    assert_same_values_and_gradients(actual.loss, expected, trained(crf))
