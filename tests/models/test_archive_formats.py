"""Archives of every released format, trained on either stack, predict as they did when made."""

from itertools import product

import pytest

from ner_reasoning import load
from ner_reasoning.models.archive_format import FORMAT_VERSION
from ner_reasoning.predictors.archive import open_archive
from tests.helpers import ROOT, read_jsonl, tiny_config, train, write

FOLDER = ROOT / "fixtures" / "archives"


@pytest.mark.parametrize(
    ("version", "name"),
    [
        *product([1], ["english", "chinese", "groups"]),
        *product(range(2, FORMAT_VERSION + 1), ["exportable"]),
    ],
)
def test_an_archive_predicts_as_it_did(version, name):
    rows = read_jsonl(FOLDER / f"format{version}_{name}.jsonl")
    tagger = load(FOLDER / f"format{version}_{name}.tar.gz")
    found = [entity.to_json() for row in rows for entity in tagger(row["text"]).entities]
    assert found
    assert found == [pytest.approx(entity, abs=1e-4) for row in rows for entity in row["entities"]]


def test_an_old_model_keeps_its_splitting_and_a_new_one_learns_from_raw_text(tmp_path, english_run):
    old, text = FOLDER / "format1_english.tar.gz", "Li(2)\nQuill"
    corpus = write(tmp_path / "a.txt", "Li(2) O\n\nQuill B-PER\n\n-DOCSTART- O\n")
    expected = [
        (old, [["Li(2", ")", "Quill"]], [["Li(2)"], ["Quill"]]),
        (english_run.archive, *[[["Li", "(", "2", ")"], ["Quill"]]] * 2),
    ]
    for archive, of_text, of_corpus in expected:
        reader = open_archive(archive).dataset_reader
        assert load(archive)(text).tokens() == of_text
        assert reader.text_to_instance(text)["documents"].document.tokens() == of_text
        assert next(reader.read(corpus))["documents"].document.tokens() == of_corpus


def test_a_model_on_an_old_vocabulary_trains_and_predicts_with_its_rules(tmp_path):
    vocabulary = {"type": "from_files", "directory": FOLDER / "format1_english.tar.gz"}
    settings = {**tiny_config("english", trainer__num_epochs=1), "vocabulary": vocabulary}
    run = train(settings, tmp_path)
    assert load(run.archive).backend.splitter.rules == 1
