import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_reasoning import DataError, load, read_documents
from tests.helpers import demo_texts, load_predictor, named, tiny_config, train, write_jsonl

SENTENCE = "Irene Whitlock has been elected chair"


@pytest.fixture(scope="module")
def predictor(english_run):
    return load_predictor(english_run.archive)


def test_every_form_of_input_gives_the_same_row(predictor):
    tokens = SENTENCE.split()
    forms = [
        {"text": SENTENCE},
        {"sentence": SENTENCE},
        {"tokens": tokens},
        {"sentences": [tokens]},
    ]
    rows = [predictor.predict_json({"id": 7, **form}) for form in forms]
    name = {"start": 0, "end": 14, "text": "Irene Whitlock", "label": "PER"}
    confidence = rows[0]["entities"][0]["confidence"]
    row = {"id": 7, "text": SENTENCE, "entities": [{**name, "confidence": confidence}]}
    assert rows == [{**row, "model_labelled": "ner-reasoning"}] * 4
    assert 0 < confidence <= 1


@pytest.mark.parametrize(
    "record", [{"text": ""}, {"text": " \n"}, {"tokens": []}, {"sentences": [[]]}]
)
def test_empty_text_has_no_entities(predictor, record):
    row = predictor.predict_json(record)
    assert (row["id"], row["entities"]) == (None, [])


def test_a_bad_line_gives_an_error_in_its_place(predictor):
    good = json.dumps({"text": SENTENCE})
    lines = ["\ufeff" + good, "{oops", "[1]", '{"id": "x", "tokens": [1]}', "[" * 99_999, good]
    rows = predictor.predict_batch_json([predictor.load_line(line) for line in lines])
    assert rows[0]["entities"][0]["text"] == rows[5]["entities"][0]["text"] == "Irene Whitlock"
    assert [sorted(row) for row in rows[1:5]] == [["error", "id"]] * 4
    assert rows[3] == {"id": "x", "error": '"tokens" must be a list of strings'}


def test_a_document_above_the_limit_is_refused_in_its_own_line(english_run):
    predictor = load_predictor(english_run.archive, max_characters=10)
    records = [{"text": "a" * 10}, {"text": "a" * 11}, {"tokens": ["abcde"] * 2}]
    assert ["error" in row for row in predictor.predict_batch_json(records)] == [False, True, True]
    with pytest.raises(DataError, match="over 10 characters"):
        load(english_run.archive, max_characters=10)("a" * 11)


def test_output_with_or_without_tokens_is_training_data(english_run, tmp_path):
    for include_tokens in (False, True):
        predictor = load_predictor(english_run.archive, include_tokens=include_tokens)
        row = predictor.predict_json({"text": SENTENCE})
        (document,) = read_documents(write_jsonl(tmp_path / "out.jsonl", [row]))
        assert named(document) == [("Irene Whitlock", "PER")]
    assert row["tokens"] == [SENTENCE.split()]
    assert row["tags"] == [["B-PER", "E-PER", "O", "O", "O", "O"]]


def test_chinese_is_written_as_it_is_and_a_lone_surrogate_escaped(predictor, monkeypatch):
    row = {"text": "北京\ud800\u2028"}
    monkeypatch.setattr("locale.getpreferredencoding", lambda _: "UTF-8")
    assert predictor.dump_line(row) == '{"text": "北京\\ud800\\u2028"}\n'
    monkeypatch.setattr("locale.getpreferredencoding", lambda _: "ascii")
    assert predictor.dump_line(row) == json.dumps(row) + "\n"


ODD = st.sampled_from(
    ["😀", "\u200b", "e\u0301", "\u00a0", "\u3000", "\n", "\ud800", "\0", "\ufffd"]
)


@pytest.mark.parametrize(
    ("language", "name"), [("english", " Irene Whitlock has "), ("chinese", "。周海涛在北京")]
)
@settings(max_examples=40)
@given(data=st.data())
def test_offsets_hold_for_any_unicode_text(request, language, name, data):
    pieces = st.lists(ODD | st.text(max_size=4) | st.just(name))
    text = "".join(data.draw(pieces)) + "\n\n" + demo_texts(language, "dev")[0]
    entities = request.getfixturevalue(f"{language}_tagger")(text).entities
    assert entities
    assert all(text[e.start : e.end] == e.text == e.text.strip() for e in entities)


@pytest.mark.parametrize("gap", ["\u00a0", "\u3000", " \u200b"])
def test_any_gap_within_a_line_may_stand_inside_a_name(english_tagger, gap):
    found = english_tagger("  " + SENTENCE.replace(" ", gap, 1))
    assert named(found) == [(f"Irene{gap}Whitlock", "PER")]


def test_full_width_forms_get_the_same_tags(english_tagger):
    text = demo_texts("english", "dev")[0]
    wide = "".join(c if c == " " else chr(ord(c) + 0xFEE0) for c in text)
    found = [[(e.span, e.confidence) for e in english_tagger(t).entities] for t in (text, wide)]
    assert found[0] == found[1] != []


def test_nothing_is_truncated(english_tagger, chinese_tagger):
    clause = "".join(filter(str.isalpha, demo_texts("chinese", "dev")[0]))
    text = clause * (5000 // len(clause) + 1)
    assert chinese_tagger(text).entities[-1].end > len(text) - len(clause)
    assert ("Irene Whitlock", "PER") in named(english_tagger(f"{'x' * 10_000}\n\n{SENTENCE}"))


def test_the_way_a_model_splits_is_saved_with_it(tmp_path, english_tagger):
    config = tiny_config("english", trainer__num_epochs=1)
    config["dataset_reader"]["split_on_newline"] = True
    assert load(train(config, tmp_path).archive)("a\nb").tokens() == [["a"], ["b"]]
    assert english_tagger("a\nb").tokens() == [["a", "b"]]
