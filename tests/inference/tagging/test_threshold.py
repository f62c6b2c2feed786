import json
import shutil

import pytest

from ner_reasoning import Document, load
from ner_reasoning.inference.tagging.tuning import Coverage, Tuning
from ner_reasoning.text.errors import DataError
from tests.helpers import (
    ARCHIVE,
    DEMO,
    EXPORT,
    ROOT,
    assert_same_entities,
    cli,
    demo_texts,
    read_jsonl,
)

THRESHOLDS = [0.9, 0.51, 0.2, 0.02]
DOCUMENTS = [Document(text) for text in demo_texts("chinese")]


@pytest.fixture(scope="module")
def tagger():
    return load(EXPORT)


def entities_of(documents):
    return {(n, e.span): e.confidence for n, d in enumerate(documents) for e in d.entities}


def test_a_lower_threshold_only_adds_entities_and_they_have_the_usual_confidences(tagger):
    usual, higher = entities_of(tagger.pipe(DOCUMENTS)), {}
    for threshold in THRESHOLDS:
        found = entities_of(tagger.using(threshold=threshold).pipe(DOCUMENTS))
        assert found.keys() > higher.keys() and min(found.values()) >= threshold
        reaching = {key: value for key, value in usual.items() if value >= threshold}
        assert {key: found[key] for key in reaching} == pytest.approx(reaching)
        higher = found
    assert entities_of(tagger.pipe(DOCUMENTS)) == usual


def test_a_sweep_runs_the_model_once_and_equals_tagging_with_each_threshold(tagger, monkeypatch):
    expected = [tagger.using(threshold=t).tag_batch(DOCUMENTS) for t in THRESHOLDS]
    calls, analyse = [], tagger.backend.analyse
    monkeypatch.setattr(tagger.backend, "analyse", lambda *a: calls.append(1) or analyse(*a))
    assert tagger.sweep(DOCUMENTS, THRESHOLDS) == expected
    assert calls == [1]


def test_each_entity_of_a_threshold_is_explained(tagger):
    rows = [d.to_json() for d in tagger.using(threshold=0.1, explain=True).pipe(DOCUMENTS)]
    entities = [e for row in rows for e in row["entities"] if "correction" not in e]
    doubtful = [entity for entity in entities if entity["confidence"] < 0.2]
    assert all("runner_up" in entity for entity in entities)
    assert any(entity["first_pass_label"] is None for entity in doubtful)


def test_the_flag_is_the_argument(tagger, tmp_path):
    texts = DEMO / "chinese" / "test.jsonl"
    cli("tag", EXPORT, texts, "--threshold", 0.1, "--workers", 1, "-o", tmp_path / "out.jsonl")
    expected = tagger.using(threshold=0.1).pipe(DOCUMENTS)
    found = [
        [(e["start"], e["end"], e["label"]) for e in row["entities"]]
        for row in read_jsonl(tmp_path / "out.jsonl")
    ]
    assert found == [document.spans() for document in expected]


@pytest.mark.parametrize("threshold", [0, 1e-9, 1.5, float("nan"), "0.5", True])
def test_a_threshold_is_a_probability(tagger, threshold):
    with pytest.raises(DataError, match=r"`threshold` must be a number from 0\.001 to 1"):
        tagger.using(threshold=threshold)


def test_what_changes_the_model_cannot_change_for_one_call(tagger):
    with pytest.raises(DataError, match=r"after loading, not \['names'\]"):
        tagger.using(names={})


def test_an_archive_gives_what_its_export_gives(tagger):
    found = load(ARCHIVE, threshold=0.05).tag_batch(DOCUMENTS)
    assert_same_entities(found, tagger.using(threshold=0.05).tag_batch(DOCUMENTS))


def test_the_lstm_decoder_is_refused_by_name():
    with pytest.raises(DataError, match="the decoder `lstm` does not"):
        load(ROOT / "fixtures" / "archives" / "format1_english.tar.gz", threshold=0.5)


def test_tuning_travels_from_the_config_to_the_export(tagger, tmp_path):
    from ner_reasoning import export

    tuning = Tuning(True, (Coverage(0.1, 0.97, 1.2), Coverage(0.5, 0.9, 1.0)))
    shutil.unpack_archive(ARCHIVE, tmp_path / "run")
    config = json.loads((path := tmp_path / "run" / "config.json").read_text())
    config["model"]["tuning"] = tuning.to_json()
    path.write_text(json.dumps(config))
    export(tmp_path / "run", tmp_path / "export")
    assert load(tmp_path / "export").backend.tuning == tuning
    assert tagger.backend.tuning == Tuning(False, ())


def test_a_lower_threshold_uncovers_nothing_after_spreading_either(tagger):
    higher = set()
    for documents in tagger.using(spread=True).sweep(DOCUMENTS, THRESHOLDS):
        covered = {(n, at) for n, span in entities_of(documents) for at in range(*span[:2])}
        assert covered > higher
        higher = covered
