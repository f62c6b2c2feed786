import json
import re

import pytest

from ner_reasoning import DataError, read_documents
from tests.helpers import named, write, write_jsonl

TEXT = "Li Na won in Oslo"
ENTITIES = [("Li Na", "PER"), ("Oslo", "LOC")]
SPANS = [{"start": 0, "end": 5, "label": "PER"}, {"start": 13, "end": 17, "label": "LOC"}]
TAGS = ["B-PER", "I-PER", "O", "O", "B-LOC"]
STUDIO = [{"start": s["start"], "end": s["end"], "labels": [s["label"]]} for s in SPANS]
RESULT = [{"type": "labels", "value": value} for value in STUDIO] + [{"type": "relation"}]

RECORDS = {
    "ours": ({"text": TEXT, "entities": SPANS}, {}),
    "doccano with an empty list": ({"text": TEXT, "entities": [], "label": SPANS}, {}),
    "doccano": ({"text": TEXT, "label": [[0, 6, "PER"], [13.0, "17", "LOC"]]}, {}),
    "doccano with relations": (
        {
            "text": TEXT,
            "entities": [
                {"label": s["label"], "start_offset": s["start"], "end_offset": s["end"]}
                for s in SPANS
            ],
            "relations": [{"from_id": 0, "to_id": 1}],
        },
        {},
    ),
    "label studio": (
        {
            "data": {"text": TEXT},
            "annotations": [{"result": RESULT}, {"result": [], "was_cancelled": True}],
        },
        {},
    ),
    "label studio, short": ({"text": TEXT, "label": STUDIO}, {}),
    "prodigy": (
        {
            "text": TEXT,
            "tokens": [{"text": t} for t in TEXT.split()],
            "spans": SPANS,
            "answer": "accept",
        },
        {},
    ),
    "hugging face": ({"tokens": TEXT.split(), "ner_tags": TAGS}, {}),
    "hugging face, numbered": (
        {"tokens": TEXT.split(), "ner_tags": [1, 2, 0, 0, 3]},
        {"tag_names": ["O", "B-PER", "I-PER", "B-LOC"]},
    ),
    "cluener": (
        {"text": TEXT, "label": {"PER": {"Li Na": [[0, 4]]}, "LOC": {"Oslo": [[13, 16]]}}},
        {},
    ),
    "other keys": (
        {
            "body": TEXT,
            "marks": [{"a": s["start"], "z": s["end"], "is": s["label"]} for s in SPANS],
        },
        {"fields": {"text": "body", "entities": "marks", "start": "a", "end": "z", "label": "is"}},
    ),
}
LAYOUTS = {
    "lines": lambda record: f"{json.dumps(record)}\n" * 2,
    "windows lines": lambda record: "\ufeff" + f"{json.dumps(record)}\r\n\r\n" * 2,
    "array": lambda record: json.dumps([record, record]),
    "indented array": lambda record: json.dumps([record, record], indent=2),
    "indented objects": lambda record: f"{json.dumps(record, indent=2)}\n" * 2,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("tool", RECORDS)
def test_every_tool_gives_the_same_document(tmp_path, tool, layout):
    record, options = RECORDS[tool]
    documents = read_documents(write(tmp_path / "export", LAYOUTS[layout](record)), **options)
    assert [(d.text, named(d)) for d in documents] == [(TEXT, ENTITIES)] * 2


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ([1], "expected a JSON object"),
        ({"body": TEXT}, 'expected "text", "sentence", "tokens" or "sentences"'),
        ({"text": 5}, '"text" must be a string'),
        ({"text": TEXT, "entities": [[0, 99, "X"]]}, "the entity 0-99 is not inside a text of 17"),
        ({"text": TEXT, "entities": [[0, 2.5, "X"]]}, "an entity's offsets must be whole numbers"),
        ({"text": TEXT, "entities": [[0, 2, 7]]}, "the entity at 0 needs a name as its label"),
        ({"text": TEXT, "spans": [{**SPANS[0], "text": "Li"}]}, "the entity 0-5 quotes 'Li'"),
        ({"text": TEXT, "marks": SPANS}, 'if "marks" holds the entities'),
        ({"tokens": ["a", "b"], "bio": ["O", "B-X"]}, 'if "bio" holds the tags'),
        ({"tokens": ["a", "b"], "entities": [[0, 1, "X"]]}, 'with no "text", offsets could count'),
        ({"tokens": ["a", "b"], "ner": [1, 0]}, 'if "ner" holds the tags'),
        ({"text": "a b c", "tags": ["O", "B-X"]}, '"tags" has 2 tags for 3 words or 5 characters'),
        ({"sentences": [["a"]], "ner": [[[0, 0, "X"]]]}, 'if "ner" holds the entities'),
        ({"tokens": ["a"], "ner_tags": [0]}, "the tags are numbers; set `tag_names`"),
        ({"tokens": ["a"], "ner_tags": ["O", "O"]}, '"ner_tags" has [2] tags for [1] tokens'),
        ({"text": "a b", "tokens": ["a"]}, "the tokens end at 1"),
        ({"text": TEXT, "annotations": [{"result": RESULT}, {"result": []}]}, "this task has 2"),
    ],
)
def test_a_bad_record_is_named_or_on_request_skipped(tmp_path, caplog, record, cause):
    path = write_jsonl(tmp_path / "a.jsonl", [RECORDS["ours"][0], record])
    with pytest.raises(DataError, match=re.escape(f"a.jsonl, line 2: {cause}")):
        read_documents(path)
    assert list(map(named, read_documents(path, skip_bad_records=True))) == [ENTITIES]
    assert f"line 2: {cause}" in caplog.text


@pytest.mark.parametrize("content", ['{"text": "a"}\n\n{"text": ', '[\n{"text": "a"},\n{"text": '])
def test_broken_json_names_its_line(tmp_path, content):
    with pytest.raises(DataError, match="line 3: not valid JSON"):
        read_documents(write(tmp_path / "a.json", content))


def test_a_rejected_prodigy_task_is_left_out_and_listed(tmp_path, caplog):
    rows = [{"text": "a", "answer": "reject"}, {"text": "b", "answer": "accept"}]
    assert [d.text for d in read_documents(write_jsonl(tmp_path / "a.jsonl", rows))] == ["b"]
    assert "line 1: its answer is 'reject'" in caplog.text


def test_a_label_studio_task_that_nobody_labelled_is_left_out_and_listed(tmp_path, caplog):
    annotations = [[], [{"result": [], "was_cancelled": True}], [{"result": []}]]
    rows = [{"id": n, "data": {"text": "a"}, "annotations": a} for n, a in enumerate(annotations)]
    assert [d.id for d in read_documents(write_jsonl(tmp_path / "a.jsonl", rows))] == [2]
    assert caplog.text.count("this task has no annotation") == 2


def test_rows_are_grouped_into_documents_by_an_id(tmp_path):
    rows = [{"doc": doc, "text": TEXT, "entities": SPANS} for doc in "ABA"]
    first, second = read_documents(write_jsonl(tmp_path / "a.jsonl", rows), group_by="doc")
    assert (first.id, first.text, named(first)) == ("A", f"{TEXT}\n\n{TEXT}", ENTITIES * 2)
    assert (second.id, named(second)) == ("B", ENTITIES)


def test_docbin(tmp_path):
    import spacy
    from spacy.tokens import DocBin

    doc = spacy.blank("en")(TEXT)
    doc.ents = [doc.char_span(0, 5, "PER"), doc.char_span(13, 17, "LOC")]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert [(d.text, named(d)) for d in read_documents(tmp_path / "a.spacy")] == [(TEXT, ENTITIES)]


def brat(tmp_path, text, annotations):
    write(tmp_path / "annotation.conf", "[entities]\nPER\n")
    write(tmp_path / "one.txt", text)
    write(tmp_path / "one.ann", annotations)
    return read_documents(tmp_path)


@pytest.mark.parametrize(
    ("text", "offsets", "name"),
    [
        ("Li\nNa won", "0 2;3 5", "Li\nNa"),
        ("Li\r\nNa won", "0 2;4 6", "Li\r\nNa"),
        ("Li\r\nNa won", "0 2;3 5", "Li\nNa"),
    ],
)
def test_brat_joins_fragments_that_a_line_wrap_separates(tmp_path, text, offsets, name):
    (document,) = brat(tmp_path, text, f"T1\tPER {offsets}\tLi Na\nR1\tKnows Arg1:T1 Arg2:T1\n")
    assert (document.id, named(document)) == ("one", [(name, "PER")])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T1\tPER 0 2;6 9\tLi won", "'Li won' is in pieces"),
        ("T1\tPER 1 3\tLi", "the entity 1-3 quotes 'Li'"),
        ("T1 PER", "expected 'T1<tab>"),
    ],
)
def test_brat_checks_each_span(tmp_path, line, cause):
    with pytest.raises(DataError, match=re.escape(f"one.ann, line 1: {cause}")):
        brat(tmp_path, TEXT, line)
