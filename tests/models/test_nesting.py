"""Entities inside one of their own label."""

import random
from itertools import product

import pytest

from ner_reasoning import Document, export, fit, load
from ner_reasoning.evaluation.overlaps import choose_label_groups, share_out
from ner_reasoning.inference.decoding.uncertainty import disputes
from ner_reasoning.text.document import Span
from tests.helpers import assert_same_entities, write_jsonl

TEXT = "We left the Leeds office for York"
FLAT = [Span(8, 24, "ORG"), Span(29, 33, "ORG")]
NESTED = sorted([*FLAT, Span(12, 17, "ORG")])


def document_of(spans, text=TEXT):
    document = Document(text)
    document.add_entities(spans)
    return document


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_groups_hold_the_outermost_then_the_innermost_and_then_those_between(depth):
    rng, outermost, innermost, between = random.Random(depth), [], [], []
    for at in range(0, 2000, 20):
        nest = [Span(at + level, at + 9 - level, "A") for level in range(rng.randint(1, depth))]
        outermost += [nest[0], Span(at + 15, at + 17, "B")]
        innermost.append(nest[-1])
        between += nest[1:-1]
    document = document_of(outermost + innermost + between, "x" * 2000)
    groups = choose_label_groups([document])
    assert groups == [["A", "B"]] + [["A"]] * (depth - 1)
    assert share_out(document.spans(), groups) == ([outermost, innermost, between][:depth], [])


def test_labels_that_nest_in_every_way_need_only_two_groups():
    spans = []
    for at, (outer, inner) in enumerate(product("ABC", repeat=2)):
        spans += [Span(10 * at, 10 * at + 9, outer), Span(10 * at + 2, 10 * at + 4, inner)]
    groups = choose_label_groups([document_of(spans, "x" * 90)])
    assert groups == [["A", "B", "C"]] * 2
    assert share_out(spans, groups) == ([spans[::2], spans[1::2]], [])


def test_a_flat_model_grows_to_find_them_and_exports(tmp_path):
    for name, spans in (("flat", FLAT), ("nested", NESTED)):
        rows = [{"text": TEXT + " ." * n, "entities": spans} for n in range(12)]
        write_jsonl(tmp_path / f"{name}.jsonl", rows)
    flat = fit(tmp_path / "flat.jsonl", tmp_path / "flat", encoder="none", epochs=6)
    assert flat(TEXT).spans() == FLAT

    grown = fit(
        tmp_path / "nested.jsonl", tmp_path / "grown", from_model=tmp_path / "flat", epochs=12
    )
    assert grown.backend.label_groups == [["ORG"], ["ORG"]]
    assert grown(TEXT).spans() == NESTED
    assert not list(disputes(grown.backend, [document_of(NESTED)]))
    (dispute,) = disputes(grown.backend, [document_of(FLAT)])
    assert dispute.mistake == ("spurious", None, Span(12, 17, "ORG"))
    assert len(list(disputes(grown.backend, [document_of(NESTED[:2])]))) == 1  # Both find York.

    export(tmp_path / "grown", tmp_path / "export")
    assert_same_entities([load(tmp_path / "export")(TEXT)], [grown(TEXT)])
