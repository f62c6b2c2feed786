import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

import ner_reasoning
from ner_reasoning import Document, read_documents
from ner_reasoning.evaluation.comparison import find_mistakes
from ner_reasoning.evaluation.consistency import repeated_strings
from ner_reasoning.text.document import Span
from tests.helpers import DEMO, cli, write, write_jsonl

TEXT = "Li Na met Tao in Oslo and Tao left"
GOLD = [[0, 5, "PER"], [10, 13, "PER"], [17, 21, "LOC"], [26, 29, "PER"]]
FOUND = [[0, 2, "PER"], [10, 13, "PER"], [26, 29, "LOC"], [30, 34, "LOC"]]


def corpus(path, entities):
    return write_jsonl(path, [{"text": TEXT, "entities": own} for own in entities])


def test_scores_errors_and_consistency(tmp_path):
    files = corpus(tmp_path / "gold", [GOLD]), corpus(tmp_path / "found", [FOUND])
    result = json.loads(cli("score", *files, "--json").out)
    assert result["overall"] == {"precision": 0.25, "recall": 0.25, "f1": 0.25, "gold": 4}
    assert result["labels"]["PER"] == {"precision": 0.5, "recall": 1 / 3, "f1": 0.4, "gold": 3}
    assert result["errors"] == {"boundary": 1, "label": 1, "missed": 1, "spurious": 1}
    assert result["confusion"] == {
        "PER": {"PER": 1, "LOC": 1, "(boundary)": 1},
        "LOC": {"(none)": 1},
        "(none)": {"LOC": 1},
    }
    assert result["consistency"] == {"gold": 1, "predicted": 0}
    assert "PER      50.00  33.33  40.00       3" in cli("score", *files).out


def test_the_bootstrap_interval_is_that_of_the_binomial(tmp_path):
    """With one entity a document, F1 is the share that is right."""
    right, wrong = GOLD[:1], FOUND[:1]
    systems = {"gold": [right] * 100, "a": [wrong] * 100, "b": [right] * 30 + [wrong] * 70}
    gold, a, b = (corpus(tmp_path / name, rows) for name, rows in systems.items())
    test = json.loads(cli("score", gold, a, b, "--json").out)["bootstrap"]
    assert test["difference"] == 0.3 and test["p"] < 0.002
    assert test["interval"] == pytest.approx(binom.ppf([0.025, 0.975], 100, 0.3) / 100, abs=0.015)
    assert "+0.00 (95% interval +0.00 to +0.00, p = 1.000" in cli("score", gold, b, b).out


def test_texts_may_be_spaced_differently_but_not_differ(tmp_path):
    gold = write(tmp_path / "gold.txt", "( O\nLi B-PER\nNa I-PER\n) O\n")
    found = write_jsonl(tmp_path / "a", [{"text": "(Li Na)", "entities": [[1, 6, "PER"]]}])
    assert json.loads(cli("score", gold, found, "--json").out)["overall"]["f1"] == 1
    assert "document 1 has another text" in cli("score", gold, corpus(tmp_path / "b", [[]])).err
    assert "2 documents, and the gold 1" in cli("score", gold, corpus(tmp_path / "c", [[], []])).err


def test_unseen_entities_are_those_that_training_never_labels(tmp_path):
    files = corpus(tmp_path / "gold", [GOLD]), corpus(tmp_path / "found", [[*FOUND, GOLD[2]]])
    train = write(tmp_path / "train.txt", "TAO B-LOC\nOslo O\nLiNa B-PER\n")
    result = json.loads(cli("score", *files, files[0], "--train", train, "--json").out)
    # Oslo is left of the gold, and Li, Oslo and "left" of the predictions.
    assert result["unseen"] == {"precision": 1 / 3, "recall": 1, "f1": 0.5, "gold": 1}
    assert result["other"]["unseen"]["f1"] == 1
    assert "unseen   33.33  100.00  50.00       1" in cli("score", *files, "--train", train).out


def confident(spans, confidences):
    keys = ("start", "end", "label", "confidence")
    return [dict(zip(keys, (*s, c), strict=True)) for s, c in zip(spans, confidences, strict=True)]


@pytest.mark.parametrize("text", [TEXT, TEXT + " "])
def test_calibration_error_weighs_each_bin_by_its_size(tmp_path, text):
    gold = corpus(tmp_path / "gold", [GOLD])
    entities = confident(FOUND, [0.92, 1, 0.25, 0.5])  # only the second is right
    found = write_jsonl(tmp_path / "found", [{"text": text, "entities": entities}])
    error = json.loads(cli("score", gold, found, "--json").out)["calibration_error"]
    assert error == pytest.approx((2 * (0.96 - 0.5) + 0.25 + 0.5) / 4)
    assert f"calibration error: {error:.3f}" in cli("score", gold, found).out
    assert [e.confidence for e in read_documents(found)[0].entities] == [None] * 4


@pytest.mark.parametrize("last", [None, 97, "high", True, float("nan")])
def test_there_is_no_calibration_error_unless_each_confidence_is_a_probability(tmp_path, last):
    gold = corpus(tmp_path / "gold", [GOLD])
    found = corpus(tmp_path / "found", [confident(FOUND, [0.9, 0.9, 0.9, last])])
    assert json.loads(cli("score", gold, found, "--json").out)["calibration_error"] is None


SPANS = st.sets(
    st.builds(
        lambda a, n, x: Span(a, a + n, x),
        st.integers(0, 9),
        st.integers(1, 3),
        st.sampled_from("XY"),
    )
)


@given(SPANS, SPANS)
def test_every_wrong_span_is_in_exactly_one_mistake(gold, predicted):
    mistakes = find_mistakes(gold, predicted)
    assert sorted(m.gold for m in mistakes if m.gold) == sorted(gold - predicted)
    assert sorted(m.predicted for m in mistakes if m.predicted) == sorted(predicted - gold)


def test_a_string_inside_a_word_or_a_longer_entity_is_no_occurrence():
    document = Document("Tao, Taos, Tao Inc, Tao. 北京和北京")
    document.add_entities([Span(0, 3, "PER"), Span(11, 18, "ORG"), Span(25, 27, "LOC")])
    assert repeated_strings(document) == {"Tao": ["PER", "O"], "北京": ["LOC", "O"]}


def test_labels_are_chosen_on_both_sides(tmp_path):
    gold = corpus(tmp_path / "gold", [GOLD])
    overall = json.loads(cli("score", gold, gold, "--labels", "PER=P", "--json").out)["overall"]
    assert (overall["f1"], overall["gold"]) == (1, 3)


def test_python_callers_get_what_the_commands_print(tmp_path):
    corpus, copy = DEMO / "english" / "dev.jsonl", tmp_path / "copy.txt"
    assert len(ner_reasoning.convert(corpus, copy, scheme="BIOUL")) == 15
    assert ner_reasoning.check_data(copy) == json.loads(cli("check-data", copy, "--json").out)
    scores = ner_reasoning.score(corpus, copy, labels=["PER"])
    assert scores == json.loads(cli("score", corpus, copy, "--labels", "PER", "--json").out)
    assert scores["overall"]["f1"] == 1 and list(scores["labels"]) == ["PER"]
