"""Entities inside one of their own label."""

import random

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
def test_each_depth_gets_a_group_that_holds_just_that_depth(depth):
    rng, by_depth = random.Random(depth), [[] for _ in range(depth)]
    for start in range(0, 2000, 20):
        by_depth[0].append(Span(start + 15, start + 17, "B"))
        for level in range(rng.randint(1, depth)):
            by_depth[level].append(Span(start + level, start + 9 - level, "A"))
    document = document_of([span for spans in by_depth for span in spans], "x" * 2000)
    groups = choose_label_groups([document])
    assert groups == [["A", "B"]] + [["A"]] * (depth - 1)
    assert share_out(document.spans(), groups) == (list(map(sorted, by_depth)), [])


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

    export(tmp_path / "grown", tmp_path / "export")
    assert_same_entities([load(tmp_path / "export")(TEXT)], [grown(TEXT)])
