import pytest
import torch

from ner_reasoning import load
from ner_reasoning.modules.reasoners import CandidatePool
from ner_reasoning.modules.reasoners.dot import DotReasoner
from ner_reasoning.modules.reasoners.typed import TypedReasoner
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.text.document import Span
from tests.helpers import demo_texts, layout_of, load_predictor


def test_a_changed_decision_names_the_mention_behind_it(cue_run):
    predictor = load_predictor(cue_run.archive, explain=True)
    rows = predictor.predict_batch_json([{"text": f"see Ax\n\n{cue} Ax"} for cue in ("mr", "in")])
    assert [[e["label"] for e in row["entities"]] for row in rows] == [["PER"] * 2, ["LOC"] * 2]
    # The first pass sees the same sentence in both, so it is wrong in one of them at least.
    changed = [e for row in rows for e in row["entities"] if e["first_pass_label"] != e["label"]]
    assert changed
    for entity in changed:
        assert entity["start"] == 4
        assert entity["evidence"] == [
            {"start": 11, "end": 13, "text": "Ax", "label": entity["label"]}
        ]


def test_the_explanation_gives_back_the_first_pass(english_run):
    predictor = load_predictor(english_run.archive, explain=True)
    records = [{"text": text} for text in demo_texts("english", "train")]
    rows = predictor.predict_batch_json(records)
    predictor._model.decoders[0].passes = 1
    first_pass = predictor.predict_batch_json(records)
    assert any(row["withdrawn"] for row in rows)
    for row, first in zip(rows, first_pass, strict=True):
        kept = [(e["start"], e["end"], e["first_pass_label"]) for e in row["entities"]]
        gone = [(e["start"], e["end"], e["label"]) for e in row["withdrawn"]]
        expected = [(e["start"], e["end"], e["label"]) for e in first["entities"]]
        assert sorted(span for span in kept + gone if span[2]) == expected


def test_lexicon_matches_come_with_their_attention_at_each_pass(chinese_run):
    text = "好。他在北京工作了很长时间，一直没有离开。"
    predictor = load_predictor(chinese_run.archive, explain=True)
    plain = load_predictor(chinese_run.archive).predict_json({"text": text})
    row = predictor.predict_json({"text": text})
    assert [e["text"] for e in row["entities"]] == [e["text"] for e in plain["entities"]]
    empty, sentence = row["lexicon"]
    assert (empty["matches"], sentence["start"], sentence["end"]) == ([], 2, len(text))
    assert [m["token"] for m in sentence["matches"] if m["text"] == "北京"] == [[4, 5], [5, 6]]
    for match in sentence["matches"]:
        rivals = [m["attention"] for m in sentence["matches"] if m["token"] == match["token"]]
        totals = [sum(weights) for weights in zip(*rivals, strict=True)]
        assert totals == pytest.approx([1] * sentence["passes"], abs=1e-3)


def test_evidence_is_another_mention_of_the_same_document():
    tags = TagSet(["A", "Z"])
    spans = [Span(0, 1, "A"), Span(1, 2, "A"), Span(2, 3, "Z"), Span(3, 4, "A"), Span(5, 6, "A")]
    layout = layout_of([5, 1], [5, 1], ["x", "y", "x", "z", "-", "x"])
    pool = CandidatePool(tags.decode(tags.encode(spans, 6)), layout, max_size=9)
    encoded = torch.tensor([[1.0, 0], [0, 1], [3, 1], [1, 0.1], [0, 0], [9, 0]]).repeat(1, 2)
    assert DotReasoner(tags, 4).evidence(encoded, pool, spans[0]) == [spans[2]]
    assert TypedReasoner(tags, 4).evidence(encoded, pool, Span(2, 3, "A")) == [spans[0]]
    assert TypedReasoner(tags, 4).evidence(encoded, pool, spans[0]) == [spans[3]]
    assert TypedReasoner(tags, 4, cosines=False).evidence(encoded, pool, spans[0]) == []


def test_python_gets_the_explanation(cue_run):
    document = load(cue_run.archive, explain=True)("mr Ax")
    (entity,), (row,) = document.entities, document.to_json()["entities"]
    other = document.runners_up[entity.span]
    assert row["runner_up"]["probability"] == other.probability
    assert other[:3] != entity.span and 0 < other.probability <= 1 - entity.confidence + 1e-9
