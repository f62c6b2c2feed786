import pytest

import ner_reasoning
from ner_reasoning import DataError, Document, load
from ner_reasoning.corpus.document import Span
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.lexicon.corrections import Corrections, read_rules
from tests.helpers import ARCHIVE, EXPORT, cli, demo_texts, named, write, write_jsonl

TEXT = "Bank of Oslo sued Ann Lee in case 12/345-B, said Oslo and May."
FOUND = [("Bank of Oslo", "ORG"), ("Ann", "PER"), ("345", "LOC"), ("May", "PER")]


def corrected(*rules, groups=(("ORG", "PER", "LOC"),)):
    document = Splitter()(Document(TEXT))
    document.add_entities(Span(TEXT.index(n), TEXT.index(n) + len(n), x) for n, x in FOUND)
    return Corrections(read_rules(rules), groups)(document)


def test_each_kind_of_rule_and_its_marks():
    document = corrected(
        ("always", "PER", "Ann Lee"),
        ("always", "LOC", "Oslo"),
        ("always", "ORG", "Bank of Oslo"),
        ("never", "*", "May"),
        ("pattern", "CASE", r"\d+/\d+-[A-Z]|z*"),
    )
    assert [(e.text, e.label, e.correction) for e in document.entities] == [
        ("Bank of Oslo", "ORG", None),
        ("Ann Lee", "PER", "always"),
        ("12/345-B", "CASE", "pattern"),
        ("Oslo", "LOC", "always"),
    ]
    assert [row["text"] for row in document.to_json()["removed"]] == ["Ann", "345", "May"]


def test_labels_groups_and_later_rules():
    assert named(corrected(("never", "ORG", "May"))) == FOUND
    assert named(corrected(("never", "*", "May"), ("always", "DATE", "May")))[-1] == ("May", "DATE")
    assert named(corrected(("always", "DATE", "May"), ("never", "*", "May"))) == FOUND[:3]
    nested = corrected(("always", "LOC", "Oslo"), groups=[["ORG", "PER"], ["LOC"]])
    assert named(nested)[:2] == [("Bank of Oslo", "ORG"), ("Oslo", "LOC")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("always PER Li", "expected"),
        ("always\t*\tLi", "expected"),
        ("pattern\tX\t(", "not a regular"),
    ],
)
def test_a_bad_rule(tmp_path, line, message):
    with pytest.raises(DataError, match=f"rules, line 2: {message}"):
        read_rules(write(tmp_path / "rules", f"# a comment\n{line}\n"))


@pytest.mark.parametrize(("model", "suffix"), [(EXPORT, ""), (ARCHIVE, ".tar.gz")])
def test_they_are_saved_in_a_copy_and_explained(tmp_path, model, suffix):
    once, twice = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    text = demo_texts("chinese", "input")[0] + "Case 77."
    first = load(model, explain=True)(text).to_json()["entities"][0]
    rules = write(tmp_path / "rules", f"always\tNEW\t{first['text']}\n")
    assert cli("correct", model, rules, "-o", once).status == 0
    ner_reasoning.correct(once, [("pattern", "N", r"Case \d+")], twice)
    rules.unlink()

    row = load(twice, explain=True)(text).to_json()

    changes = {"label": "NEW", "confidence": 1.0, "correction": "always", "evidence": []}
    assert row["entities"][0] == {**first, **changes}
    assert (row["entities"][-1]["text"], row["entities"][-1]["label"]) == ("Case 77", "N")
    assert row["removed"][0]["label"] == first["label"]
    texts = write_jsonl(tmp_path / "in.jsonl", [{"text": text}])
    cli("report", twice, texts, "-o", tmp_path / "r.html")
    assert '"correction":"always"' in (tmp_path / "r.html").read_text()
