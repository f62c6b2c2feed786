import math

import pytest
import torch
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder

from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm
from ner_reasoning.modules.seq2seq_encoders.tag_lstm import TagLstm
from tests.helpers import assert_same_values_and_gradients, randomised

LENGTHS = [3, 5, 1]
MASK = torch.arange(5) < torch.tensor(LENGTHS)[:, None]


# The fused kernel runs only in float32.
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("layers", [1, 2])
def test_fused_bilstm_equals_allennlps_packed_lstm(layers, dtype):
    fused = FusedBiLstm(4, 3, layers).to(dtype)
    stock = LstmSeq2SeqEncoder(4, 3, layers, bidirectional=True).to(dtype)
    for suffix, direction in (("", fused.forwards), ("_reverse", fused.backwards)):
        for layer, lstm in enumerate(direction):
            for name, parameter in lstm.named_parameters():
                setattr(stock._module, f"{name[:-1]}{layer}{suffix}", parameter)
    inputs = torch.randn(3, 5, 4, dtype=dtype, requires_grad=True)
    leaves = [inputs, *fused.parameters()]
    assert_same_values_and_gradients(fused(inputs, MASK), stock(inputs, MASK), leaves)


def loop_tag_lstm(module, sentence, attention):
    """AMMNHT eq. 9 and 10."""
    hidden = cell = sentence.new_zeros(module.to_tag.in_features)
    tag, states = module.to_tag.bias, []
    for token in sentence:
        gates = module.from_input(token) + module.from_hidden(hidden) + module.from_tag(tag)
        i, f, candidate, o = gates.chunk(4)
        cell = cell * f.sigmoid() + candidate.tanh() * i.sigmoid()
        hidden = o.sigmoid() * cell.tanh()
        tag = module.to_tag(hidden)
        states.append(torch.cat([hidden, tag]))
    rows = []
    for token, own in zip(sentence, states, strict=True):
        query = module.context if attention == "sentence" else module.query(own) / math.sqrt(6)
        weights = torch.stack([query @ module.key(state).tanh() for state in states]).softmax(0)
        r = sum(weight * state for weight, state in zip(weights, states, strict=True)).tanh()
        rows.append(torch.cat([token, r]))
    return torch.stack(rows)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("attention", ["sentence", "position"])
def test_folded_tag_lstm_equals_the_loop(attention, dtype):
    module = randomised(TagLstm(4, 3, tag_dim=2, attention_dim=6, attention=attention)).to(dtype)
    inputs = torch.randn(3, 5, 4, dtype=dtype, requires_grad=True)
    rows = [loop_tag_lstm(module, inputs[i, :n], attention) for i, n in enumerate(LENGTHS)]
    leaves = [inputs, *module.parameters()]
    assert_same_values_and_gradients(module(inputs, MASK)[MASK], torch.cat(rows), leaves)
