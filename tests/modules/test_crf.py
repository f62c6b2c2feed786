"""The CRF against an enumeration of every well-formed path."""

from itertools import product

import pytest
import torch
from allennlp.common.checks import ConfigurationError

from ner_reasoning.corpus.tags import parse_tag, spans_to_tags, tags_to_spans
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.hierarchical_crf import HierarchicalCrfDecoder
from ner_reasoning.modules.tag_set import TagSet
from tests.helpers import assert_same_values_and_gradients, layout_of, randomised

TAGS = TagSet(["A", "Z"])
NAMES = ["O"] + [f"{letter}-{label}" for label in TAGS.labels for letter in "BMES"]
LENGTHS = [3, 1, 4, 2]


def spans_of(path):
    return tags_to_spans([parse_tag(NAMES[tag]) for tag in path])


def well_formed_paths(length):
    return [
        path
        for path in product(range(len(NAMES)), repeat=length)
        if spans_to_tags(spans_of(path), length, "BMES") == [NAMES[tag] for tag in path]
    ]


PATHS = {length: well_formed_paths(length) for length in LENGTHS}


def path_scores(crf, emissions):
    return torch.stack(
        [
            crf.start[path[0]]
            + sum(emissions[i, tag] for i, tag in enumerate(path))
            + sum(crf.transitions[path[i - 1], path[i]] for i in range(1, len(path)))
            + crf.end[path[-1]]
            for path in PATHS[len(emissions)]
        ]
    )


@pytest.mark.parametrize(("scale", "temperature"), [(1, 1), (2, 1), (3, 2.5), (30, 1)])
def test_loss_best_path_and_span_marginals_equal_enumeration(scale, temperature):
    torch.manual_seed(scale)
    crf = randomised(CrfDecoder(TAGS, 5, reference_dim=2, temperature=temperature))
    encoded = (scale * torch.randn(sum(LENGTHS), 5).double()).requires_grad_()
    reference = torch.randn(sum(LENGTHS), 2).double()
    emissions = crf.emission(encoded) + reference @ crf.reference_weight
    loss, gold, best, marginals = 0, [], [], []
    for sentence in emissions.split(LENGTHS):
        paths, scores = PATHS[len(sentence)], path_scores(crf, sentence)
        chosen = int(torch.randint(len(paths), ()))
        gold += paths[chosen]
        loss = loss + scores.logsumexp(0) - scores[chosen]
        best += paths[scores.argmax()]
        for span in spans_of(paths[scores.argmax()]):
            has_span = torch.tensor([span in spans_of(path) for path in paths])
            marginals.append((scores / temperature).softmax(0)[has_span].sum().item())

    layout = layout_of(LENGTHS)
    decoding = crf.decode(crf.prepare(encoded, layout), layout, reference, torch.tensor(gold))

    assert decoding.tags.tolist() == best
    assert_same_values_and_gradients(decoding.loss, loss, [encoded, *crf.parameters()])
    assert marginals
    assert decoding.confidences(TAGS.decode(decoding.tags)).tolist() == pytest.approx(marginals)


@pytest.mark.parametrize("decoder", [CrfDecoder, HierarchicalCrfDecoder])
@pytest.mark.parametrize("temperature", [0, -1, float("nan")])
def test_the_temperature_must_be_positive(decoder, temperature):
    with pytest.raises(ConfigurationError, match="temperature must be above 0"):
        decoder(TAGS, 5, temperature=temperature)


def test_huge_scores_for_forbidden_tags_stay_finite():
    crf, layout = CrfDecoder(TAGS, 1), layout_of([2000])
    scores = torch.zeros(2000, len(TAGS))
    scores[::2, NAMES.index("B-A")] = scores[1::2, NAMES.index("E-Z")] = 1e4
    decoding = crf.decode(scores.requires_grad_(), layout, gold=torch.zeros(2000).long())
    decoding.loss.backward()
    assert decoding.loss.isfinite() and scores.grad.isfinite().all()


@pytest.mark.parametrize("attention", ["sentence", "position"])
def test_hierarchical_emissions_are_eq_11_on_each_sentence_alone(attention):
    lengths = [90, 3, 1, 5, 2]
    decoder = randomised(HierarchicalCrfDecoder(TAGS, 5, 0, 3, 4, attention))
    encoded = torch.randn(sum(lengths), 5).double().requires_grad_()
    joined = torch.cat([decoder.tag_lstm(sentence[None])[0] for sentence in encoded.split(lengths)])
    leaves = [encoded, *decoder.tag_lstm.parameters(), *decoder.emission.parameters()]
    actual = decoder.prepare(encoded, layout_of(lengths))
    assert_same_values_and_gradients(actual, decoder.emission(joined), leaves)


def test_the_margin_is_a_cost_on_each_missed_token_in_training_alone():
    crf, layout = randomised(CrfDecoder(TAGS, 5, margin=2)), layout_of([3])
    encoded, gold = torch.randn(3, 5).double().requires_grad_(), (1, 3, 0)
    scores = path_scores(crf, crf.emission(encoded))
    right = scores[PATHS[3].index(gold)]
    misses = torch.tensor([path[:2].count(0) for path in PATHS[3]])
    loss = crf(encoded, layout, torch.tensor(gold))[0].loss
    expected = (scores + 2 * misses).logsumexp(0) - right
    assert_same_values_and_gradients(loss, expected, [encoded, crf.transitions])
    plain = crf.eval()(encoded, layout, torch.tensor(gold))[0].loss
    torch.testing.assert_close(plain, scores.logsumexp(0) - right)
