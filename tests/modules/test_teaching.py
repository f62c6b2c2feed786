"""A CRF that learns a teacher's probabilities."""

import pytest
import torch

from ner_reasoning import DataError, Document, read_documents
from ner_reasoning.inference.decoding.sections import Section, cut_documents
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import Span, TokenSpan
from ner_reasoning.text.splitting import Splitter
from tests.helpers import (
    assert_same_values_and_gradients,
    layout_of,
    randomised,
    trained,
    write_jsonl,
)

TAGS = TagSet(["A", "B"])


def loss(crf, encoded, spans, probable=None):
    layout = layout_of([4, 2])
    layout.probable = probable
    return crf(encoded, layout, TAGS.encode(spans, 6))[0].loss


def test_the_loss_is_the_mean_of_those_of_the_teachers_readings():
    crf, encoded = randomised(CrfDecoder(TAGS, 4)), torch.randn(6, 4).double()
    sure = TokenSpan(4, 5, "B")
    readings = {TokenSpan(0, 3, "A"): 0.5, TokenSpan(0, 3, "B"): 0.2, TokenSpan(1, 3, "A"): 0.1}
    expected = sum(p * loss(crf, encoded, [span, sure]) for span, p in readings.items())
    expected = expected + 0.2 * loss(crf, encoded, [sure])
    actual = loss(crf, encoded, [], {**readings, sure: 1.0, TokenSpan(0, 1, "other"): 0.9})
    assert_same_values_and_gradients(actual, expected, trained(crf))


def test_nested_spans_are_learned_as_certain():
    crf, encoded = randomised(CrfDecoder(TAGS, 4)), torch.randn(6, 4).double()
    outer, inner = TokenSpan(0, 3, "A"), TokenSpan(1, 2, "A")
    assert loss(crf, encoded, [outer], {outer: 0.9, inner: 0.8}) == loss(crf, encoded, [outer])


def test_the_probabilities_reach_their_tokens_through_a_file_and_a_cut(tmp_path):
    probable = [[0, 3, "A", 0.75], [1, 3, "A", 0.1], [18, 21, "B", 0.25]]
    row = {"text": "Ann ran off. Then Bob sat.", "entities": [[0, 3, "A"]], "probable": probable}
    path = write_jsonl(tmp_path / "taught.jsonl", [{**row, "model_labelled": "teacher"}])
    gold = Document("Cy sat.")
    gold.add_entities([Span(0, 2, "A")])
    documents = cut_documents(list(map(Splitter(), [*read_documents(path), gold])), 4)
    tokens = Tokens([Section(n, d, d.sentences) for n, d in enumerate(documents)])
    assert tokens.probable == {(0, 1, "A"): 0.75, (5, 6, "B"): 0.25, (8, 9, "A"): 1}
    assert read_documents(path, reviewed=True)[0].probable == {}

    write_jsonl(path, [{**row, "model_labelled": "teacher", "probable": [[0, 3, "A", 7]]}])
    with pytest.raises(DataError, match=r"line 1.*\[start, end, label, probability\]"):
        read_documents(path)
