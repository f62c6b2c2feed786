import pytest

import ner_reasoning
from ner_reasoning import DataError, load, read_documents
from ner_reasoning.labelling import first_labels as labelling
from tests.helpers import (
    EXPORT,
    cli,
    demo_texts,
    named,
    read_jsonl,
    texts_file,
    write,
)


def test_a_list_alone_is_partial_and_beside_a_model_it_wins(tmp_path):
    text = demo_texts("chinese", "input")[0]
    texts = texts_file(tmp_path / "in.jsonl", [text + "Widgets, widgets"])
    names = write(tmp_path / "n.tsv", "Widgets\tPRODUCT\n晴川能源集团\tPER\n")
    assert cli("label", texts, "--names", names, "-o", tmp_path / "a.jsonl").status == 0
    (alone,) = read_documents(tmp_path / "a.jsonl")
    assert named(alone) == [("晴川能源集团", "PER"), ("Widgets", "PRODUCT")]
    assert alone.partial == {"PER": 0.5, "PRODUCT": 0.5}

    ner_reasoning.label(texts, tmp_path / "b.jsonl", names=names, model=EXPORT)
    (both,) = read_documents(tmp_path / "b.jsonl")
    assert ("晴川能源集团", "ORG") in named(load(EXPORT)(both.text))
    assert named(both)[1:3] == [("梁书怡", "PER"), ("晴川能源集团", "PER")]
    assert both.partial == {"PRODUCT": 0.5} and both.model_labelled == "n.tsv, format1"
    with pytest.raises(DataError, match=r"names \['FIRM'\], but the sources give"):
        ner_reasoning.label(texts, tmp_path / "c.jsonl", names=names, labels=["FIRM"])


def test_labelling_goes_on_after_an_interrupt(tmp_path, monkeypatch):
    texts = texts_file(tmp_path / "in.jsonl", [f"Leeds {'x ' * 6000}{n}" for n in range(9)])
    arguments = (
        "label",
        texts,
        "--names",
        write(tmp_path / "n", "Leeds\tLOC"),
        "-o",
        tmp_path / "o",
    )
    merged, sizes = labelling.merged, []

    def counted(documents, *rest):
        sizes.append(len(documents))
        if len(sizes) == 2:
            raise KeyboardInterrupt
        return merged(documents, *rest)

    monkeypatch.setattr(labelling, "merged", counted)
    assert (cli(*arguments).status, cli(*arguments).status) == (130, 0)
    assert sum(sizes) - sizes[1] == 9
    assert [row["id"] for row in read_jsonl(tmp_path / "o")] == list(range(9))
