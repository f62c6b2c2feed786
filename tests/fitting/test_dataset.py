"""Which documents are learned from, and which are scored."""

import pytest

from ner_reasoning import DataError, read_documents
from ner_reasoning.fitting.dataset import count_tokens, make_dataset
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.folds import halved, make_folds
from ner_reasoning.fitting.recipe import make_recipe
from tests.helpers import DEMO, INPUTS, read_jsonl, write_jsonl

ENGLISH, STRESS = DEMO / "english", INPUTS / "stress"
ROWS = read_jsonl(ENGLISH / "train.jsonl")


def texts(documents):
    return sorted(document.text for document in documents)


def test_mails_with_one_footer_are_all_learned_from_and_only_gold_is_scored():
    dataset = make_dataset(Options.of([STRESS / "mail_old.jsonl", STRESS / "mail_guess.jsonl"]))
    assert len(dataset.train) == 90
    held_out = [document for fold in make_folds(dataset) for document in fold.dev]
    assert texts(held_out) == texts(read_documents(STRESS / "mail_old.jsonl"))


def test_a_guess_is_left_out_only_for_the_same_text_and_is_counted(tmp_path, caplog):
    guesses = [{**row, "model_labelled": "m"} for row in ROWS[8:12]]
    dataset = make_dataset(Options.of(write_jsonl(tmp_path / "a.jsonl", ROWS[:10] + guesses)))
    assert [bool(document.model_labelled) for document in dataset.train] == [False] * 10 + [
        True
    ] * 2
    assert "leaves out 2 model-labelled documents" in caplog.text


def test_each_document_is_held_out_once_and_never_beside_its_copy(tmp_path):
    dataset = make_dataset(Options.of(write_jsonl(tmp_path / "a.jsonl", ROWS[:12] * 2)))
    folds = make_folds(dataset)
    assert texts(d for fold in folds for d in fold.dev) == texts(dataset.train)
    for fold in folds:
        assert set(texts(fold.train)).isdisjoint(texts(fold.dev))
        assert count_tokens(halved(fold).train) / count_tokens(fold.train) == pytest.approx(
            0.5, 0.3
        )


def test_one_long_document_is_held_out_by_sections(tmp_path):
    row = {"text": "", "entities": []}
    for article in ROWS[:12]:
        at = len(row["text"])
        row["entities"] += [
            [at + e["start"], at + e["end"], e["label"]] for e in article["entities"]
        ]
        row["text"] += article["text"] + "\n\n"
    dataset = make_dataset(Options.of(write_jsonl(tmp_path / "a.jsonl", [row])))
    folds = make_folds(dataset)
    assert len(folds) == 3
    assert sum(count_tokens(fold.dev) for fold in folds) == count_tokens(dataset.train)


def test_a_text_that_is_trained_on_is_not_scored(tmp_path, caplog):
    splits = {"train": ROWS[:10], "dev": ROWS[7:15], "test": ROWS[:2] + ROWS[14:20]}
    files = {name: write_jsonl(tmp_path / name, rows) for name, rows in splits.items()}
    dataset = make_dataset(Options.of(**files))
    assert texts(dataset.dev + dataset.test) == sorted(row["text"] for row in ROWS[10:20])
    assert "3 of the 8 dev documents" in caplog.text and "3 of the 8 test documents" in caplog.text


def test_a_label_that_two_files_spell_differently_is_refused(tmp_path):
    lower = write_jsonl(tmp_path / "b.jsonl", [{"text": "Li won", "entities": [[0, 2, "per"]]}])
    with pytest.raises(DataError, match="labels"):
        make_dataset(Options.of([ENGLISH / "dev.jsonl", lower]))


def test_entities_that_cannot_be_learned_are_counted_before_training(tmp_path, caplog):
    nested = {"text": "Leeds Town", "entities": [[0, 10, "LOC"], [0, 5, "LOC"]]}
    options = Options.of(write_jsonl(tmp_path / "a.jsonl", [*ROWS, nested]), encoder="none")
    make_recipe(options, make_dataset(options))
    assert "1 entity overlaps a longer one" in caplog.text
