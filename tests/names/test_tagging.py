import json

import pytest

from ner_reasoning import DataError, load
from tests.helpers import EXPORT, cli, read_jsonl, write, write_jsonl

# A pattern finds the name only once, whatever the model makes of this text.
TEXT = "Party: Joren Talbeck. TALBECK and Joren signed. Anna Lee did not."
RULES = [("pattern", "PARTY", r"Party: (?P<entity>\w+ \w+)")]


def parties(document):
    return [(e.text, e.entity_id, e.link) for e in document.entities if e.label == "PARTY"]


def test_each_stage_is_off_until_it_is_asked_for_even_for_one_call():
    tagger = load(EXPORT, corrections=[*RULES, ("never", "*", "Joren")])
    assert parties(tagger(TEXT)) == [("Joren Talbeck", None, None)]
    document = tagger.using(spread=True, entity_ids=True)(TEXT)
    first, second = parties(document)
    assert (first[0], second[0]) == ("Joren Talbeck", "TALBECK") and first[1] == second[1] > 0
    with pytest.raises(DataError, match="`spread` must be true or false"):
        tagger.using(spread="no")


def test_a_spread_mention_is_not_explained_as_the_models_own():
    row = load(EXPORT, corrections=RULES, spread=True, explain=True)(TEXT).to_json()
    added = [entity for entity in row["entities"] if entity["label"] == "PARTY"][1:]
    assert [(e["text"], e["first_pass_label"]) for e in added] == [
        ("TALBECK", None),
        ("Joren", None),
    ]


def test_a_model_may_spread_by_default():
    tagger = load(EXPORT, corrections=RULES)
    tagger.backend.tuning = tagger.backend.tuning._replace(spread=True)
    assert [len(parties(t(TEXT))) for t in (tagger, tagger.using(spread=False))] == [3, 1]


def test_flags_links_and_a_rows_names(tmp_path):
    listed = write(tmp_path / "names.csv", "name,type,id\nJoren Talbeck,PER,c1\n")
    arguments = json.dumps({"corrections": RULES, "known_names": str(listed)})
    rows = [{"text": TEXT, "known_names": {"Anna Lee": "PARTY"}}, {"text": TEXT}]
    texts = write_jsonl(tmp_path / "in.jsonl", [*rows, {"text": TEXT, "known_names": 3}])

    flags = ("--spread", "--entity-ids", "--predictor-args", arguments, "--workers", 1)
    cli("tag", EXPORT, texts, *flags, "-o", tmp_path / "out.jsonl")

    first, second, third = read_jsonl(tmp_path / "out.jsonl")
    found = [[e for e in row["entities"] if e["label"] == "PARTY"] for row in (first, second)]
    assert [[e.get("link") for e in row] for row in found] == [["c1"] * 3 + [None], ["c1"] * 3]
    assert found[0][1]["spread_from"] == [7, 20] and len({e["entity_id"] for e in found[0]}) == 2
    assert "known_names" in third["error"]


def test_a_list_with_ids_suits_a_model_that_has_no_list(tmp_path):
    model = EXPORT.with_name("format1_encoder")
    listed = write(tmp_path / "names.tsv", "name\tid\nJoren Talbeck\tc1\n")
    tagger = load(model, corrections=RULES, names=listed)
    assert parties(tagger(TEXT)) == [("Joren Talbeck", None, "c1")]
    with pytest.raises(DataError, match="trained with --names"):
        load(model, names={"Joren Talbeck": "PER"})
