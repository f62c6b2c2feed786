"""Every file of fixtures/inputs gives its right result, and so do others of its kind."""

import json
import re

import pytest
import spacy
from spacy.training import Example

from ner_reasoning import DataError, check_data, load, read_documents, score
from ner_reasoning.names.name_list import read_names
from ner_reasoning.names.word_lists import read_entries
from tests.helpers import INPUTS, cli, named, write, write_jsonl

REPORTED = INPUTS / "reported"
EXPECTED = json.loads((REPORTED / "expected.json").read_bytes())
MARA, PLACE, OLA = ("Mara Quill", "PER"), ("Tromsø", "LOC"), ("Ola", "PER")
MIRA = [("Mira Voskell", "PER"), ("Tarnwick", "LOC")]
LIN = [("林小舟", "PER"), ("杭州", "LOC")]
REVIEWED = {"reviewed": True}
WORDS = ["北京", "云杉科技"]

# Each file's entities by document, its options, and what it must warn of.
READ = {
    "tables/columns_get_false_spaces.tsv": ([[("한도윤", "PER"), ("가람시", "LOC")]], {}, ""),
    "tables/comment_with_a_tab.tsv": ([MIRA, []], {}, ""),
    "tools/hint_names_predictions.jsonl": ([MIRA], {}, ""),
    "tools/label_under_other_key.jsonl": ([MIRA], {}, ""),
    "tools/nested_offsets_dropped.json": ([MIRA], {}, ""),
    "tools/offset_and_length.jsonl": ([MIRA], {}, ""),
    "tools/label_studio_crlf.csv": (
        [
            [("Anna", "PER"), ("Oslo", "LOC")],
            [("Anna Marlow", "PER"), ("Leeds", "LOC")],
            [("Anna Marlow", "PER"), ("York", "LOC"), ("Tom", "PER"), ("Leeds", "LOC")],
            [],
            [("England", "LOC"), ("Leeds", "LOC")],
            [],
            [("Tom", "PER"), ("Oslo", "LOC")],
        ],
        {},
        "",
    ),
    "tables/cr_cr_lf.txt": ([[MARA], [("Bergen", "LOC")]], {}, ""),
    "tables/id_before_token.csv": ([[MARA]], {}, ""),
    "tables/nested_key.jsonl": ([[("Mara", "PER")]], {"fields": {"entities": "annotation"}}, ""),
    "tables/offsets_in_a_string.jsonl": ([LIN[:1]], {"fields": {"text": "context"}}, ""),
    "tables/sentence_a_row.csv": ([[MARA, ("Bergen", "LOC")], [OLA]], {}, ""),
    "tables/sentence_then_token.csv": ([[("Mara", "PER")]], {}, ""),
    "tables/sentiment_column.csv": ([[MARA]], {}, ""),
    "tables/tags_as_string.jsonl": ([[("Mara", "PER")]], {}, ""),
    "tools/brat_adjacent_fragments": ([LIN[:1]], {}, ""),
    "tools/brat_bom": ([[MARA]], {}, ""),
    "tools/brat_event_trigger": ([[MARA, OLA]], {}, ""),
    "tools/brat_missing_ann": ([[MARA]], {}, "b.txt: it has no .ann"),
    "tools/conllu_misc.conllu": ([[MARA]], {}, ""),
    "tools/docbin_other_span_key.spacy": ([[MARA]], {"fields": {"entities": "ruler"}}, ""),
    "tools/docbin_unlabelled_span.spacy": (
        [[("Mara Quill", "sc")]],
        {"fields": {"entities": "sc"}},
        "",
    ),
    "tools/doccano_1_2_label_ids.jsonl": (
        [[MARA]],
        {"tag_names": ["", "", "", "PER"], **REVIEWED},
        "",
    ),
    "tools/doccano_comment.jsonl": ([[MARA], []], {"reviewed": True}, ""),
    "tools/doccano_two_users": ([[MARA], [], [], [("Ola Fenn", "PER")]], REVIEWED, "merge them"),
    "tools/doccano_utf16.jsonl": ([[MARA, PLACE]], {"offsets": "utf-16", **REVIEWED}, ""),
    "tools/doccano_utf16_chinese.jsonl": ([LIN], {"offsets": "utf-16", **REVIEWED}, ""),
    "tools/germeval_style.tsv": ([[("Mara", "PER")], [OLA]], {}, ""),
    "tools/hf_fewnerd_hyphen.jsonl": ([[("Mara Quill", "person-artist")]], {}, ""),
    "tools/hf_fewnerd_style.jsonl": (
        [[("Mara Quill", "person")]],
        {"tag_names": ["O", "person"]},
        "",
    ),
    "tools/hf_tags_and_spans.jsonl": ([[MARA]], {}, ""),
    "tools/ls_data_has_entities.json": ([[MARA]], {}, ""),
    "tools/ls_data_has_spans.json": ([[MARA]], {}, ""),
    "tools/ls_empty_label.json": ([[MARA]], {}, ""),
    "tools/ls_min_two_controls.json": ([[MARA, PLACE]], {}, ""),
    "tools/ls_min_unlabelled_task.json": ([[MARA]], {}, "has no annotation"),
    "tools/ls_newline_in_span.json": ([[("Mara\nQuill", "PER")]], {}, ""),
    "tools/ls_taxonomy.json": ([[("Mara Quill", "Person/Author")]], {}, ""),
    "tools/prodigy_binary_teach.jsonl": ([[MARA], [PLACE]], {}, "different entities"),
    "tools/prodigy_span_rejected.jsonl": ([[MARA]], {}, ""),
    "tools/spacy_doc_to_json.jsonl": ([[MARA]], {}, ""),
    "tools/tags_under_label.jsonl": ([LIN], {}, ""),
    "tools/token_offsets_with_text.jsonl": ([[MARA]], {"offsets": "tokens"}, ""),
}
REFUSED = {
    "reported/annotations_silently_dropped.json": '"completions.0.result" holds the entities',
    "tables/nested_key.jsonl": '{entities: "annotation.entities"}',
    "reported/label_studio_other_span_types.json": "line 1: its hypertextlabels",
    "tables/offsets_in_a_string.jsonl": "['context', 'entities']; `fields`",
    "tools/docbin_other_span_key.spacy": '{entities: "ruler"}',
    "tools/docbin_unlabelled_span.spacy": "a span has no label",
    "tools/doccano_1_2_label_ids.jsonl": "`tag_names`",
    "tools/doccano_two_users": "set `reviewed`",
    "tools/doccano_export.zip": "unpack it",
    "tools/ls_min_two_annotators.json": "export only one",
    "tools/ls_predictions_only.json": "the corpus is empty, with 1 record skipped",
    "tools/ls_text_is_upload_path.json": "and not the text",
    "tools/token_offsets_with_text.jsonl": "set `offsets`",
}
LISTS = {
    **{
        f"tables/list_{kind}.csv": WORDS
        for kind in ("id_first", "quoted_header", "sep_line", "typed")
    },
    "tools/jieba_idf.txt": ["云杉", "林小舟"],
    "tools/jieba_userdict.txt": [
        "云杉科技",
        "林小舟",
        "North Quay",
        "Blue Harbor基金",
        "iPhone",
        "杭州东站",
    ],
    "tools/sgns.word.bz2": ["的"],
    "tools/vec_cut_utf8.txt": ["the", "of"],
    "reported/hanlp_dictionary.txt": EXPECTED["hanlp_dictionary"]["words"],
}
REFUSED_LISTS = {
    "tools/glove.zip": "unpack it",
    "tools/vec_truncated.vec": "line 1: the header says 2,000 rows",
    "tools/word2vec.bin": "binary format",
}


def cases(*checks):
    names = [name for name, case in EXPECTED.items() if case["check"] in checks]
    return pytest.mark.parametrize("case", [EXPECTED[name] for name in names], ids=names)


def test_no_file_is_left_out():
    files = {f"{path.parent.name}/{path.name}" for path in INPUTS.glob("[t]*/*")}
    assert files <= {*READ, *REFUSED, *LISTS, *REFUSED_LISTS}


@pytest.mark.parametrize("name", READ)
def test_a_corpus_is_read(caplog, name):
    expected, options, warning = READ[name]
    assert list(map(named, read_documents(INPUTS / name, **options))) == expected
    assert warning in caplog.text and bool(warning) == bool(caplog.text)


@pytest.mark.parametrize("name", REFUSED)
def test_a_corpus_is_refused_with_what_to_do(name):
    with pytest.raises(DataError, match=f"{name}.*{re.escape(REFUSED[name])}"):
        read_documents(INPUTS / name)


@pytest.mark.parametrize("name", ["doccano_utf16.jsonl", "doccano_utf16_chinese.jsonl"])
def test_an_emoji_in_doccano_leaves_the_unit_open(name):
    with pytest.raises(DataError, match="set `offsets` to utf-16"):
        read_documents(INPUTS / "tools" / name, reviewed=True)


@pytest.mark.parametrize("name", LISTS)
def test_a_word_never_takes_in_its_columns(name):
    assert [entry.word for entry in read_entries(INPUTS / name)] == LISTS[name]
    if "list_" in name or "jieba" in name:
        types = ["LOC", "ORG"] if "typed" in name else ["NAME"] * len(LISTS[name])
        assert [row[:2] for row in read_names(INPUTS / name)] == list(
            zip(LISTS[name], types, strict=True)
        )


@pytest.mark.parametrize("name", REFUSED_LISTS)
def test_a_vector_file_is_refused_with_what_to_do(name):
    with pytest.raises(DataError, match=REFUSED_LISTS[name]):
        list(read_entries(INPUTS / name))


@cases("read", "reachable")
def test_a_reported_corpus(case):
    if f"reported/{case['file']}" in REFUSED:
        assert case["refusal_is_right_too"]
        return
    documents = read_documents(REPORTED / case["file"], **case.get("options", {}))
    assert [list(pair) for own in documents for pair in named(own)] == case["entities"]
    if case["check"] == "reachable":
        assert check_data(REPORTED / case["file"])[0]["unreachable"]["count"] == 0


def test_the_stops_of_other_scripts_end_sentences():
    case = EXPECTED["stops_of_other_scripts"]
    assert check_data(REPORTED / case["file"])[0]["sentences"] == case["sentences"]


def test_check_data_counts_what_fit_will_lose_of_a_column_file(tmp_path):
    columns = REPORTED / EXPECTED["check_data_hides_resplit"]["file"]
    rows = [document.to_json() for document in read_documents(columns)]
    raw = write_jsonl(tmp_path / "raw.jsonl", rows)
    assert [check_data(path)[0]["unreachable"]["count"] for path in (columns, raw)] == [0, 0]

    train = write_jsonl(tmp_path / "train.jsonl", [{"text": "Li", "entities": [[0, 2, "PER"]]}])
    test = write(tmp_path / "test.txt", "Unfinished B-WORK\n. I-WORK\nSecond I-WORK\n")
    for keep_tokens, lost in ((False, 1), (True, 0)):
        report = check_data([train, test], keep_tokens=keep_tokens)[1]
        assert report["unreachable"]["count"] == lost
    (alone,) = check_data(test)
    assert (alone["finer"], alone["unreachable"]["count"]) == (["stops"], 0)


@cases("same_spans", "whole_words")
def test_a_reported_text(demo_folder, case):
    first, second = load(demo_folder(case["model"])).pipe(read_documents(REPORTED / case["file"]))
    assert first.entities
    if case["file"] == "all_capitals.jsonl":
        # In capitals, a model with nothing pretrained can only guess which unknown words are names.
        # test_fit.py scores that over a whole test set, so only the names that it knows count here.
        assert {("LEEDS", "LOC"), ("GLASGOW", "LOC")} <= set(named(second))
    elif case["check"] == "same_spans":
        assert first.spans() == second.spans()
    for document in (first, second):
        pairs = (document.text[at - 1 : at + 1] for span in document.spans() for at in span[:2])
        assert not any(re.fullmatch("[A-Za-z]{2}", pair) for pair in pairs)


def test_a_file_with_no_breaks_is_split_at_its_stops():
    (document,) = read_documents(REPORTED / "no_sentence_breaks.csv")
    assert set(map(tuple, document.tokens())) == {("Mira", "left", "Tarnwick", "today", ".")}


def test_strict_applies_to_predictions():
    files = [REPORTED / EXPECTED["strict_ignores_predictions"][key] for key in ("gold", "file")]
    assert score(*files)["overall"]["f1"] == 1
    with pytest.raises(DataError, match=r"predictions\.txt, line 1: .* not well-formed IOB2"):
        score(*files, strict=True)


def test_spacy_keeps_earlier_entities_and_has_labels_and_scores(demo_folder):
    case = json.loads((REPORTED / "spacy_wipes_earlier_entities.json").read_bytes())
    nlp = spacy.blank(case["language"])
    nlp.add_pipe("entity_ruler").add_patterns(
        [*case["patterns"], {"label": "X", "pattern": "Mira"}]
    )
    ours = nlp.add_pipe("ner_reasoning", config={"archive": str(demo_folder("english"))})
    found = [(span.text, span.label_) for span in nlp(case["text"]).ents]
    assert found == [("Mira", "X"), ("qx", "SKU"), ("Leeds", "LOC")]
    assert {"LOC", "ORG", "PER"} <= set(ours.labels)
    example = Example.from_dict(nlp.make_doc(case["text"]), {"entities": [(26, 31, "LOC")]})
    scores = nlp.evaluate([example])
    assert (scores["ents_p"], scores["ents_r"]) == (pytest.approx(1 / 3), 1)


TEXT = "Mara Quill left"
SPAN = {"start": 0, "end": 10, "label": "PER"}


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.txt", "Mara\u3000B-PER\nQuill\u3000I-PER\nleft\u3000O\n", {}),
        ("a.tsv", f"{TEXT}\tB-PER I-PER O\n", {}),
        ("a.csv", "t1,Mara,B-PER\nt2,Quill,I-PER\nt3,left,O\n", {}),
        ("a.csv", "tokens,tags\n\"['Mara', 'Quill']\",\"['B-PER', 'I-PER']\"\n", {}),
        ("a.csv", f"id;Text;entities\n1;{TEXT};[(0, 10, 'PER')]\n", {}),
        ("a.csv", f"ID;TEXT;LABEL\n1;{TEXT};[(0, 10, 'PER')]\nTotal;;\n", {}),
        ("a.txt", "0 Mara (PER*\n1 Quill *)\n2 left *\n", {"token_column": 1, "tag_column": 2}),
        ("a.jsonl", [[TEXT, {"entities": [[0, 10, "PER"]]}]] * 1, {}),
        ("a.json", [{"classes": ["PER"], "annotations": [[TEXT, {"entities": [SPAN]}], None]}], {}),
        ("a.jsonl", [{"text": TEXT, "entities": [[0, 9, "PER"]]}], {"inclusive_ends": True}),
        ("a.jsonl", [{"text": f"é {TEXT}", "entities": [[3, 13, "PER"]]}], {"offsets": "bytes"}),
        ("a.jsonl", [{"text": TEXT, "spans": [{**SPAN, "end": 9, "mention": MARA[0]}]}], {}),
        (
            "a.jsonl",
            [{"doc": {"body": TEXT}, "gold": {"ner": [SPAN]}}],
            {"fields": {"text": "doc.body", "entities": "gold.ner"}},
        ),
    ],
)
def test_others_of_each_kind(tmp_path, name, content, options):
    path = (write if isinstance(content, str) else write_jsonl)(tmp_path / name, content)
    assert list(map(named, read_documents(path, **options))) == [[MARA]]


@pytest.mark.parametrize(
    ("more", "key"),
    [
        ({"gold": {"round2": {"marks": [SPAN]}}}, "gold.round2.marks"),
        ({"entities": [], "reviews": [{"by": "a", "found": [[0, 10, "PER"]]}]}, "reviews.0.found"),
        ({"notes": [{"at": {"begin": 0, "end": 4}, "is": "PER"}]}, "notes"),
        ({"marks": json.dumps([SPAN])}, "marks"),
        ({"mentions": [{"offset": "0", "kind": "PER"}]}, "mentions"),
    ],
)
def test_unread_spans_never_pass_for_none(tmp_path, more, key):
    with pytest.raises(DataError, match=f'line 1: if "{key}" holds the entities'):
        read_documents(write_jsonl(tmp_path / "a.jsonl", [{"text": TEXT, **more}]))


@pytest.mark.parametrize("found", [[{"name": "Mara", "type": "person"}], [["Mara", "PER"]]])
def test_names_with_no_offsets_never_pass_for_none(tmp_path, found):
    with pytest.raises(DataError, match='"ner" may hold entities; give each a start'):
        read_documents(write_jsonl(tmp_path / "a.jsonl", [{"text": TEXT, "ner": found}]))


def test_other_things_with_numbers_are_no_spans(tmp_path):
    meta = {"page": 1, "line": 2, "posted": "2020-01-02", "seen": [{"by": "a", "n": 1, "of": 2}]}
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": TEXT, "meta": meta, "title": "[{1}] O"}])
    assert read_documents(path)[0].entities == []


def test_comments_give_the_text_and_the_id(tmp_path):
    content = "# newdoc id = n7\n# text = Li's won.\nLi B-PER\n's O\nwon O\n. O\n\nYes O\n! O\n"
    (document,) = read_documents(write(tmp_path / "a.txt", content))
    assert (document.id, document.text, named(document)) == (
        "n7",
        "Li's won.\nYes !",
        [("Li", "PER")],
    )


def test_check_data_gives_lines_and_what_nests_in_one_label(tmp_path):
    nested = {"text": TEXT, "entities": [[0, 10, "PER"], [5, 10, "PER"], [0, 4, "ORG"]]}
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "a"}, nested])
    (report,) = check_data(path)
    assert report["label_groups"] == [["ORG", "PER"], ["ORG", "PER"]]
    assert report["nested_in_label"]["count"] == 0
    plain = {"text": TEXT, "entities": [[0, 10, "PER"]]}
    write_jsonl(path, [plain, nested, *[plain] * 60])
    assert check_data(path)[0]["nested_in_label"]["count"] == 1
    assert f"document 2: 'Quill' PER ({path}, line 2)" in cli("check-data", path).out


def test_a_flag_given_twice_is_never_silently_dropped():
    path = INPUTS / "tools" / "doccano_comment.jsonl"
    assert "--seed is given twice" in cli("score", path, path, "--seed", 1, "--seed", 2).err
    with pytest.raises(SystemExit) as stop:
        cli("score", "gold", "predicted", "--train", "a", "--train", "b")
    assert stop.value.code == 2
