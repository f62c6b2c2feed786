import csv
import json
from xml.etree import ElementTree

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from ner_reasoning import DataError, convert, read_documents
from tests.helpers import cli, named, write_jsonl

TEXT = " 😀😀 Mara\r\nQuill of  A&B <Oslo> paid =SUM(A1) to @li, 007 '-x.\n\nIn 𠮷野家\tnow "
NAMES = [
    ("Mara\r\nQuill", "PER"),
    ("A&B <Oslo>", "ORG"),
    ("Oslo", 'L"<C'),
    ("@li", "PER"),
    ("𠮷野", "ORG"),
]


@pytest.fixture
def corpus(tmp_path):
    spans = [[TEXT.index(name), TEXT.index(name) + len(name), label] for name, label in NAMES]
    rows = [{"id": "a", "text": TEXT, "entities": spans}, {"id": 7, "text": "Nobody."}]
    return write_jsonl(tmp_path / "in.jsonl", rows)


@pytest.mark.parametrize(
    ("name", "to"),
    [("a.json", "label-studio"), ("a.jsonl", "doccano"), ("a.spacy", None), ("a/", None)],
)
def test_texts_and_entities_come_back_exactly(tmp_path, corpus, name, to):
    convert(corpus, f"{tmp_path}/{name}", to=to)
    before, after = read_documents(corpus), read_documents(tmp_path / name)
    assert [(d.text, d.entities) for d in after] == [(d.text, d.entities) for d in before]
    assert to is None or [document.id for document in after] == ["a", 7]


def test_csv_keeps_tokens_and_entities_and_holds_no_formula(tmp_path, corpus):
    documents = convert(corpus, path := tmp_path / "a.csv")
    back = read_documents(path)

    def bare(document):
        return "".join(document.text.split()), [("".join(t.split()), x) for t, x in named(document)]

    assert list(map(bare, back)) == list(map(bare, documents))
    with open(path, encoding="utf-8-sig", newline="") as stream:
        tokens = [row["token"] for row in csv.DictReader(stream)]
    assert {"'@", "'007"} <= set(tokens) and not any(token[0] in "=+-@" for token in tokens)


def test_each_tool_gets_its_own_unit(tmp_path, corpus):
    convert(corpus, tmp_path / "d", to="doccano")
    row = json.loads((tmp_path / "d").read_bytes().splitlines()[0])
    units = TEXT.encode("utf-16-le")
    assert [(units[2 * s : 2 * e].decode("utf-16-le"), x) for s, e, x in row["label"]] == NAMES
    del row["offsets"]
    assert named(read_documents(write_jsonl(tmp_path / "e", [row]), offsets="utf-16")[0]) == NAMES

    outcome = cli(
        "convert", corpus, tmp_path / "l.json", "--to", "label-studio", "--as-predictions"
    )
    results = json.loads((tmp_path / "l.json").read_bytes())[0]["predictions"][0]["result"]
    assert [TEXT[r["value"]["start"] : r["value"]["end"]] for r in results] == [n for n, _ in NAMES]
    labels = ElementTree.parse(tmp_path / "l.json.xml").iter("Label")
    assert {own.get("value") for own in labels} == {label for _, label in NAMES}
    assert "l.json.xml" in outcome.out


def test_a_tool_offers_a_chosen_label_that_no_document_has_yet(tmp_path):
    corpus = write_jsonl(tmp_path / "a.jsonl", [{"text": "Anna", "entities": [[0, 4, "P"]]}])
    convert(corpus, tmp_path / "l.json", to="label-studio", labels={"P": "PER", "DRUG": "DRUG"})
    offered = ElementTree.parse(tmp_path / "l.json.xml").iter("Label")
    assert [label.get("value") for label in offered] == ["DRUG", "PER"]
    convert(corpus, tmp_path / "brat", to="brat", labels=["P", "DRUG"])
    assert (tmp_path / "brat" / "annotation.conf").read_text().startswith("[entities]\nDRUG\nP\n[")


def test_spacy_reads_its_own_format(tmp_path, corpus):
    convert(corpus, tmp_path / "a.spacy")
    doc = next(DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab()))
    assert doc.text == TEXT and [(span.text, span.label_) for span in doc.spans["sc"]] == NAMES
    assert [span.text for span in doc.ents] == [name for name, _ in NAMES if name != "Oslo"]


def test_what_cannot_be_written_is_refused(tmp_path, corpus):
    with pytest.raises(DataError, match=r"no \.xlsx file"):
        convert(corpus, tmp_path / "a.xlsx")
    with pytest.raises(DataError, match=r"--force|also an input"):
        convert(corpus, tmp_path, to="brat")
