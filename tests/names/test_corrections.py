import pytest

import ner_reasoning
from ner_reasoning import DataError, Document, load
from ner_reasoning.inference.tagging.rows import answer_records
from ner_reasoning.names import user_patterns as patterns
from ner_reasoning.names.corrections import Corrections
from ner_reasoning.names.rules import read_rules
from ner_reasoning.text.document import Span
from ner_reasoning.text.splitting import Splitter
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


def marked_by(text, *rules):
    return [e.text for e in Corrections(read_rules(rules), [])(Splitter()(Document(text))).entities]


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        ("[0-9]{3}-[A-Z]", "号码１２３－Ｂ和456\u2011C", ["１２３－Ｂ", "456\u2011C"]),
        (
            "（[0-9]{4}）京[0-9]+号",
            "（２０２０）京１号，(2021)京2号",
            ["（２０２０）京１号", "(2021)京2号"],
        ),
        (r"(?i)\bcase (?P<entity>\d+)|none", "Case 12, none", ["12"]),
        (r"(\d)(?P<letter>[A-Z])(?P=letter)", "1AA 2AB", ["1AA"]),
        (r"(?<=no\. )\d+(?!\d|%)", "no. 12 and no. 34%", ["12"]),
    ],
)
def test_patterns(pattern, text, found):
    assert marked_by(text, ("pattern", "X", pattern)) == found


def test_a_pattern_cannot_hang(monkeypatch):
    capitals = "THE PARTIES HEREBY AGREE TO THE FOLLOWING TERMS, with Kelby Oil Ltd"
    assert marked_by(capitals, ("pattern", "X", r"([A-Z][A-Za-z]*\s?)+ Ltd")) == ["Kelby Oil Ltd"]
    monkeypatch.setattr(patterns, "SECONDS", 0.01)
    tagger = load(EXPORT, corrections=[("pattern", "X", r"(a|aa)+\1$")])
    slow, quick = answer_records(tagger, [{"id": 1, "text": "a" * 80 + "!"}, {"text": "aa"}])
    assert slow["id"] == 1 and r"the rule `pattern (a|aa)+\1$` took over" in slow["error"]
    assert quick["entities"][0]["label"] == "X"


def test_rules_match_in_any_typography():
    text = "They thanked Niall O’Dervan and Anne\u2011Lise Dorrow for it."
    rules = [("always", "STAFF", "Niall O'Dervan"), ("always", "STAFF", "Anne-Lise Dorrow")]
    assert marked_by(text, *rules) == ["Niall O’Dervan", "Anne\u2011Lise Dorrow"]
    anyone = ("pattern", "X", r"O.Dervan")
    assert marked_by(text, anyone) and not marked_by(text, anyone, ("never", "*", "O'Dervan"))


def test_rules_from_a_spreadsheet_are_read_as_meant_or_warned_of(tmp_path, caplog):
    lines = ["always\tORG\tNorvane Energy\tnote", 'always\tORG\t"Smith, Jones"']
    lines += ["never\tPerson\tAnna Marlow", "Always\torg\tKelby", 'pattern\tX\t"a,b"']
    rules = read_rules(write(tmp_path / "rules.tsv", "\n".join(lines)))
    document = Splitter()(Document('Norvane Energy sued Smith, Jones and Kelby for "a,b".'))
    assert named(Corrections(rules, [["ORG", "PER"]])(document)) == [
        *((name, "ORG") for name in ("Norvane Energy", "Smith, Jones", "Kelby")),
        ('"a,b"', "X"),
    ]
    assert "`never Person Anna Marlow` can remove nothing" in caplog.text
    assert "line 5: this pattern must match its quotation marks" in caplog.text


@pytest.mark.parametrize(("model", "suffix"), [(EXPORT, ""), (ARCHIVE, ".tar.gz")])
def test_they_are_saved_in_a_copy_and_explained(tmp_path, model, suffix):
    once, twice = tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    text = demo_texts("chinese", "input")[0] + "Case 77."
    first = load(model, explain=True)(text).to_json()["entities"][0]
    del first["runner_up"]  # a rule has no rival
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


def test_a_match_keeps_what_is_inside_it_only_if_its_label_nests():
    rules = ("always", "PER", "Ann Lee"), ("always", "ORG", "May")
    flat = named(corrected(*rules))
    nesting = named(corrected(*rules, groups=[["ORG", "PER", "LOC"], ["PER"], ["ORG"]]))
    assert flat == [("Bank of Oslo", "ORG"), ("Ann Lee", "PER"), ("345", "LOC"), ("May", "ORG")]
    assert nesting == [flat[0], ("Ann", "PER"), *flat[1:]]
