"""The inputs that an earlier release got wrong, with the shipped English model."""

import json
import re

import pytest
from lxml import etree

from ner_reasoning import load, redact
from ner_reasoning.inference.tagging.texts import Texts
from tests.helpers import INPUTS, read_jsonl
from tests.redaction.helpers import ScriptedTagger, hidden_by
from tests.word_files import members_of

EXPECTED = json.loads((INPUTS / "redaction" / "expected.json").read_text("utf-8"))
# The Chinese model needs a download, so it is played by one that knows just these names.
CHINESE_NAMES = "宁波景澄包装有限公司|裴景澄|闻人舒|滕雁"


@pytest.fixture(scope="module")
def tagger():
    return load("base-en")


def rows_of(tagger, name, tmp_path):
    summary = redact(tagger, next(INPUTS.rglob(name)), tmp_path / "out.jsonl", workers=1)
    return summary, read_jsonl(tmp_path / "out.jsonl")


def paragraphs_of(path):
    """Gives each paragraph of a Word copy as a line, without the package's own reader."""
    parts = (content for name, content in members_of(path).items() if name.endswith(".xml"))
    paragraphs = (p for part in parts for p in etree.fromstring(part).iter("{*}p"))
    return "".join("".join(p.itertext()) + "\n" for p in paragraphs)


@pytest.mark.parametrize("name", EXPECTED)
def test_what_must_go_is_hidden_and_what_must_stay_is_kept(name, tagger, tmp_path):
    expected = EXPECTED[name]
    if name.endswith(".docx"):
        redact(tagger, INPUTS / "redaction" / name, tmp_path / name, workers=1)
        copy = paragraphs_of(tmp_path / name)
    elif expected["language"] == "en":
        copy = "\n".join(row["text"] for row in rows_of(tagger, name, tmp_path)[1])
    else:
        text = (INPUTS / "redaction" / name).read_text("utf-8")
        found = dict.fromkeys(re.findall(CHINESE_NAMES, text), ("PER", 0.9))
        copy = hidden_by(ScriptedTagger(found, "zh"), text)
    assert [words for words in expected["hidden"] if words in copy] == []
    assert [words for words in expected["kept"] if words not in copy] == []


def test_each_person_has_a_placeholder_and_no_word_is_swallowed(tagger, tmp_path):
    _, (row,) = rows_of(tagger, "words_swallowed.txt", tmp_path)
    assert "[PER 3] not liable. Not [PER 1] but [PER 2] did it." in row["text"]
    assert "[PER 4] owes [PER 2] the rent." in row["text"]


def test_wrapped_numbers_are_hidden_with_no_model():
    (text,) = (item.text for item in Texts(next(INPUTS.rglob("wrapped_numbers.pdf"))).inputs())
    assert re.findall(r"\[(\w+) \d]", copy := hidden_by(ScriptedTagger(), text)) == [
        *("ACCOUNT", "CARD", "PHONE", "PHONE", "ID", "EMAIL")
    ]
    assert not re.search(r"\d\d|water", copy)


def test_another_language_is_refused_with_the_cause(tagger, tmp_path):
    summary = redact(tagger, INPUTS / "defaults" / "other_language.txt", tmp_path / "out")
    assert "not in English" in summary.refused[1]


def test_a_labelled_file_stands_in_for_a_model_though_a_button_is_now_read(tmp_path):
    labelled = next(INPUTS.rglob("labelled.jsonl"))
    _, (row,) = rows_of(labelled, "fields_without_result_vanish.docx", tmp_path)
    assert row["text"].startswith("Mr [PER 1] signed") and row["text"].endswith("Not applicable")
