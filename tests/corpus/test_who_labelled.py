"""What nobody labelled never becomes gold."""

import csv
import json

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ner_reasoning import DataError, convert, read_documents
from tests.helpers import EXPORT, cli, named, read_jsonl, write, write_jsonl

TEXT = "Mara left Oslo"
MARA, OSLO = {"start": 0, "end": 4, "label": "PER"}, {"start": 10, "end": 14, "label": "LOC"}
GUESSED = {"text": TEXT, "entities": [MARA], "model_labelled": "m", "partial": {"LOC": 0}}


def regions(*spans):
    return [{"start": s["start"], "end": s["end"], "labels": [s["label"]]} for s in spans]


def annotation(*spans, **more):
    return {"result": [{"type": "labels", "value": region} for region in regions(*spans)], **more}


def read_back(tmp_path, rows, **options):
    documents = read_documents(write_jsonl(tmp_path / "back.jsonl", rows), **options)
    return [(len(document.entities), document.model_labelled) for document in documents]


@pytest.fixture
def task(tmp_path):
    convert(write_jsonl(tmp_path / "a.jsonl", [GUESSED]), tmp_path / "a.json", to="label-studio")
    return json.loads((tmp_path / "a.json").read_bytes())[0]


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        ([annotation(MARA, lead_time=None)], (1, "m")),
        ([annotation(MARA, lead_time=2.5)], (1, None)),
        ([annotation(MARA, OSLO)], (2, None)),
        ([annotation(MARA, OSLO, lead_time=9), annotation(MARA)], (2, None)),
    ],
)
def test_prelabels_stay_a_models_until_someone_has_seen_them(tmp_path, task, annotations, expected):
    assert read_back(tmp_path, [{**task, "annotations": annotations}]) == [expected]
    short = [
        {**task["data"], "id": 1, "annotator": 1, "annotation_id": number}
        | {"label": [r["value"] for r in it["result"]], "lead_time": it.get("lead_time")}
        for number, it in enumerate(annotations)
    ]
    assert read_back(tmp_path, short) == [expected]
    assert (
        read_back(
            tmp_path, [{**task, "annotations": annotations}], reviewed=True, last_annotation=True
        )[0][1]
        is None
    )


def test_a_models_labels_go_out_as_predictions_and_unreviewed_stay_its_own(tmp_path, task):
    assert "annotations" not in task and task["predictions"][0]["model_version"]
    assert read_back(tmp_path, [task]) == [(1, "m")]
    assert read_back(tmp_path, [{**task, "annotations": []}, {"text": "a"}]) == [(0, None)]


def test_the_output_of_tag_is_model_labelled(tmp_path):
    cli(
        "tag", EXPORT, write(tmp_path / "a.txt", TEXT), "-o", tmp_path / "out.jsonl", "--workers", 1
    )
    assert read_documents(tmp_path / "out.jsonl")[0].model_labelled == "ner-reasoning"


def test_a_corrected_row_keeps_who_is_who(tmp_path):
    entities = [{**MARA, "entity_id": 3, "link": "Q1"}, {**OSLO, "entity_id": "T2"}]
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": TEXT, "entities": entities}])
    found = [(entity.entity_id, entity.link) for entity in read_documents(path)[0].entities]
    assert found == [(3, "Q1"), (None, None)]


def test_untouched_prelabels_stay_partial(tmp_path, task):
    path = write_jsonl(tmp_path / "b.jsonl", [{**task, "annotations": [annotation(MARA)]}])
    assert read_documents(path)[0].partial == {"LOC": 0}


@pytest.mark.parametrize("name", ["a.json", "a.csv", "a.tsv"])
def test_imported_entities_do_not_fill_an_empty_annotation(tmp_path, name):
    row = {"annotation_id": 1, "annotator": 1, "text": TEXT, "model_labelled": "m", "lead_time": 3}
    with open(tmp_path / name, "w", newline="") as file:
        if name == "a.json":
            json.dump([{**row, "entities": [MARA]}], file)
        else:
            rows = [[*row, "entities"], [*row.values(), json.dumps([MARA])]]
            csv.writer(file, delimiter="," if name == "a.csv" else "\t").writerows(rows)
    (document,) = read_documents(tmp_path / name)
    assert (document.entities, document.model_labelled) == ([], None)


def test_annotations_that_differ_name_the_option(tmp_path):
    later, earlier = annotation(MARA, OSLO, updated_at="2026"), annotation(MARA, updated_at="2025")
    task = {"data": {"doc": {"body": TEXT}}, "annotations": [later, earlier]}
    fields = {"text": "doc.body"}
    with pytest.raises(DataError, match="`last_annotation`"):
        read_back(tmp_path, [task], fields=fields)
    assert read_back(tmp_path, [task], fields=fields, last_annotation=True) == [(2, None)]
    task["annotations"] = [annotation(MARA), annotation({**MARA, "end": 5})]
    assert read_back(tmp_path, [task], fields=fields) == [(1, None)]


def test_doccano_rows_that_nobody_touched(tmp_path, caplog):
    convert(write_jsonl(tmp_path / "a.jsonl", [GUESSED]), tmp_path / "d.jsonl", to="doccano")
    row = {**read_jsonl(tmp_path / "d.jsonl")[0], "Comments": []}
    rows = [row, {"text": "Ola", "label": [], "Comments": []}]
    assert read_back(tmp_path, rows) == [(1, "m")]
    assert "line 2: doccano does not say" in caplog.text
    rows.insert(1, {"text": TEXT, "label": [[0, 4, "PER"]], "Comments": []})  # Oslo is missing.
    with pytest.raises(DataError, match=r"line 2: .* finished labelling .* set `reviewed`"):
        read_back(tmp_path, rows)
    assert read_back(tmp_path, rows, reviewed=True) == [(1, None), (1, None), (0, None)]


@pytest.mark.parametrize(
    ("answered", "unanswered"),
    [
        ({"annotation": [MARA, OSLO]}, {"text": TEXT, "prediction": [MARA], "annotation": None}),
        ({"q.responses": [[MARA, OSLO]]}, {"text": TEXT, "q.suggestion": [MARA]}),
        (
            {"responses": {"q": [{"value": [MARA, OSLO]}], "topic": [{"value": "news"}]}},
            {"fields": {"text": TEXT}, "suggestions": {"q": {"value": [MARA]}}, "responses": {}},
        ),
    ],
)
def test_argilla_gives_responses_and_never_suggestions(tmp_path, answered, unanswered):
    assert read_back(tmp_path, [unanswered, {**unanswered, **answered}]) == [(2, None)]


def test_a_docbin_keeps_only_its_annotated_sentences(tmp_path, caplog):
    words, starts = ["Mara", "left", "Ola", "came"], [True, False, True, False]
    docs = [
        Doc(Vocab(), words, ents=["B-PER", "O", None, "O"], sent_starts=starts),
        Doc(Vocab(), words),
        Doc(Vocab(), ["Rain"], ents=["O"]),
    ]
    DocBin(docs=docs).to_disk(tmp_path / "a.spacy")
    found = [(d.text.strip(), named(d)) for d in read_documents(tmp_path / "a.spacy")]
    assert found == [("Mara left", [("Mara", "PER")]), ("Rain", [])]
    assert "document 1: 1 of its 2 sentences" in caplog.text
    assert len(read_documents(tmp_path / "a.spacy", reviewed=True)) == 3


def test_a_group_with_a_models_row_is_a_models(tmp_path):
    rows = [{"text": "Rain", "doc": 1}, {**GUESSED, "doc": 1}]
    assert read_back(tmp_path, rows, group_by="doc") == [(1, "m")]


def test_a_label_that_brat_respells_comes_back_as_it_was(tmp_path):
    rows = [{"text": TEXT, "entities": [{**MARA, "label": "PER.NAM"}]}]
    convert(write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "brat", to="brat")
    path = tmp_path / "brat/1.ann"
    write(path, path.read_text() + "T2\tPER_NAM 10 14\tOslo\n")
    assert named(read_documents(tmp_path / "brat")[0]) == [("Mara", "PER.NAM"), ("Oslo", "PER.NAM")]


@pytest.mark.parametrize("name", ["a.conll", "a.csv", "a.spacy", "brat/"])
def test_every_format_itself_says_who_labelled(tmp_path, name):
    gold = {"text": "Oslo,  at last.", "entities": [{**OSLO, "start": 0, "end": 4}]}
    bare = {"text": "It rained.\nAll\u200b day.", "entities": [], "model_labelled": "n"}
    output = f"{tmp_path}/{name}"
    convert(write_jsonl(tmp_path / "a.jsonl", [GUESSED, gold, bare]), output)
    assert not list(tmp_path.rglob(".*"))

    marks = [(d.model_labelled, d.partial) for d in read_documents(output)]
    assert marks == [("m", {"LOC": 0}), (None, {}), ("n", {})]
    assert not any(d.model_labelled for d in read_documents(output, reviewed=True))

    convert(tmp_path / "a.jsonl", output, reviewed=True, force=True)
    assert not any(d.model_labelled for d in read_documents(output))


def test_a_document_that_was_corrected_in_brat_is_gold(tmp_path):
    rows = [GUESSED, {**GUESSED, "text": "Mara left Bern"}]
    convert(write_jsonl(tmp_path / "a.jsonl", rows), tmp_path / "brat", to="brat")
    write(tmp_path / "brat/1.ann", "T1\tPER 0 4\tMara\nT2\tLOC 10 14\tOslo\n")
    assert [d.model_labelled for d in read_documents(tmp_path / "brat")] == [None, "m"]


@pytest.mark.parametrize(
    ("name", "to", "notes"),
    [("a.conll", "columns", ".a.conll.prelabels"), ("brat", "brat", "brat/.prelabels")],
)
def test_a_file_with_the_hidden_notes_of_an_earlier_release_is_refused(tmp_path, name, to, notes):
    gold = write_jsonl(tmp_path / "a.jsonl", [{"text": TEXT, "entities": [MARA]}])
    convert(gold, tmp_path / name, to=to)
    write(tmp_path / notes, "{}")
    with pytest.raises(DataError, match="some of its labels are a model's"):
        read_documents(tmp_path / name)
    assert len(read_documents(tmp_path / name, reviewed=True)[0].entities) == 1
