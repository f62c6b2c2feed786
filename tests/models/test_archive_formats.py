"""Archives of every released format, trained on either stack, predict as they did when made."""

import pytest

from ner_reasoning import load
from ner_reasoning.models.archive_format import FORMAT_VERSION
from tests.helpers import ROOT, read_jsonl

FOLDER = ROOT / "fixtures" / "archives"


@pytest.mark.parametrize("name", ["english", "chinese", "groups"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_an_archive_predicts_as_it_did(version, name):
    rows = read_jsonl(FOLDER / f"format{version}_{name}.jsonl")
    tagger = load(FOLDER / f"format{version}_{name}.tar.gz")
    found = [entity.to_json() for row in rows for entity in tagger(row["text"]).entities]
    assert found
    assert found == [pytest.approx(entity, abs=1e-4) for row in rows for entity in row["entities"]]
