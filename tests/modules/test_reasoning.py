"""NE-Reasoner's decoder, pool and reasoner against plain loops over its equations."""

import math

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError

from ner_reasoning.modules.decoders import TagDecoder
from ner_reasoning.modules.decoders.lstm import LstmDecoder
from ner_reasoning.modules.reasoners import CandidatePool
from ner_reasoning.modules.reasoners.dot import DotReasoner
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import Span
from tests.helpers import assert_same_values_and_gradients, layout_of, randomised
from tests.modules.test_crf import NAMES, PATHS, spans_of

TAGS = TagSet(["A", "Z"])
LENGTHS, DOCUMENTS = [3, 1, 4, 2, 4], [4, 4, 6]
TOKENS, DIM = sum(LENGTHS), 6
GOLD = TAGS.encode([Span(0, 2, "A"), Span(3, 4, "Z"), Span(10, 13, "Z")], TOKENS)


def loop_decoder(decoder, encoded, reference):
    """Eq. 1, 3 and 9, a token at a time."""
    log_probabilities, token = [], 0
    for length in LENGTHS:
        hidden = cell = torch.zeros(decoder.output.in_features).double()
        previous = torch.zeros(len(TAGS)).double()
        for _ in range(length):
            gates = decoder.from_input(encoded[token])
            gates = gates + decoder.from_previous(torch.cat([hidden, previous]))
            if reference is not None:
                gates = gates + reference[token] @ decoder.reference_weight
            i, f, o, candidate = gates.chunk(4)
            cell = candidate.tanh() * i.sigmoid() + cell * f.sigmoid()
            hidden = o.sigmoid() * cell.tanh()
            previous = decoder.output(hidden).softmax(0)
            log_probabilities.append(previous.log())
            token += 1
    return torch.stack(log_probabilities)


def best_well_formed(log_probabilities):
    return [
        tag
        for rows in log_probabilities.split(LENGTHS)
        for tag in max(PATHS[len(rows)], key=lambda path: rows[range(len(rows)), path].sum())
    ]


def loop_reasoner(encoded, spans):
    """Eq. 4 to 8."""
    forward, backward = encoded.chunk(2, dim=1)
    rows, start = [], 0
    for size in DOCUMENTS:
        pool = [
            (forward[s.start], backward[s.start], forward[s.end - 1], backward[s.end - 1])
            for s in spans
            if start <= s.start < start + size
        ]
        for token in range(start, start + size):
            queries = (forward[token], backward[token], forward[token], backward[token])
            row = [
                max(((query @ facts[k]).sigmoid() for facts in pool), default=encoded.new_zeros(()))
                for k, query in enumerate(queries)
            ]
            rows.append(torch.stack(row))
        start += size
    return torch.stack(rows)


def reasoning(**settings):
    params = Params({"type": "reasoning", "decoder": "lstm", **settings})
    return TagDecoder.from_params(params, tag_set=TAGS, input_dim=DIM)


@pytest.fixture
def encoded():
    return torch.randn(TOKENS, DIM).double().requires_grad_()


def test_lstm_decoder_equals_the_loop(encoded):
    decoder = randomised(LstmDecoder(TAGS, DIM, reference_dim=4, hidden_size=5))
    layout, reference = layout_of(LENGTHS), torch.rand(TOKENS, 4).double().requires_grad_()
    expected = loop_decoder(decoder, encoded, reference)

    decoding = decoder.decode(decoder.prepare(encoded, layout), layout, reference, GOLD)

    loss = -expected[range(TOKENS), GOLD].sum()
    assert_same_values_and_gradients(
        decoding.loss, loss, [encoded, reference, *decoder.parameters()]
    )
    tags = best_well_formed(expected)
    assert decoding.tags.tolist() == tags != expected.argmax(1).tolist()
    products = [
        math.prod(expected[i, tags[i]].exp().item() for i in range(span.start, span.end))
        for span in spans_of(tags)
    ]
    assert products
    assert decoding.confidences(TAGS.decode(decoding.tags)).tolist() == pytest.approx(products)


def test_pool_and_dot_reasoner_equal_the_loop(encoded):
    pool = CandidatePool(TAGS.decode(GOLD), layout_of(LENGTHS, DOCUMENTS), max_size=10)
    actual = DotReasoner(TAGS, DIM)(encoded, pool)
    assert pool.sizes == [2, 0, 1]
    assert not actual[4:8].any()
    expected = loop_reasoner(encoded, spans_of(GOLD.tolist()))
    assert_same_values_and_gradients(actual, expected, [encoded])
    scaled = DotReasoner(TAGS, DIM, scale=0.25)(encoded, pool)
    torch.testing.assert_close(scaled, loop_reasoner(encoded / 2, spans_of(GOLD.tolist())))


def test_a_full_pool_keeps_entities_spread_over_the_document():
    tags = torch.full((12,), NAMES.index("S-A"))
    pool = CandidatePool(TAGS.decode(tags), layout_of([10, 2], [10, 2]), max_size=3)
    assert pool.spans.first.tolist() == [0, 3, 6, 10, 11]


@pytest.mark.parametrize(
    ("passes", "share_weights", "loss"),
    [(1, True, "last"), (2, True, "last"), (3, True, "all"), (3, False, "all")],
)
def test_layers_equal_eq_9_to_11(encoded, passes, share_weights, loss):
    module = randomised(reasoning(passes=passes, share_weights=share_weights, loss=loss))
    reference, losses, tags = None, [], []
    for number in range(passes):
        scores = loop_decoder(module.decoders[0 if share_weights else number], encoded, reference)
        losses.append(-scores[range(TOKENS), GOLD].sum())
        tags.append(best_well_formed(scores))
        reference = loop_reasoner(encoded, spans_of(tags[-1]))

    decodings = module(encoded, layout_of(LENGTHS, DOCUMENTS), GOLD)

    assert [decoding.tags.tolist() for decoding in decodings] == tags
    actual = sum(decoding.loss for decoding in decodings if decoding.loss is not None)
    expected = sum(losses) if loss == "all" else losses[-1]
    assert_same_values_and_gradients(actual, expected, [encoded, *module.parameters()])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"share_weights": False, "loss": "last"}, "separate weights"),
        ({"passes": 0}, "at least 1"),
        ({"decoder": {"type": "reasoning", "decoder": "crf"}}, "one-pass decoder"),
    ],
)
def test_senseless_settings_are_refused(settings, message):
    with pytest.raises(ConfigurationError, match=message):
        reasoning(**settings)
