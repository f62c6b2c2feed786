"""Offsets and labels that the data shows to be wrong are refused, with the option to set."""

import pytest

from ner_reasoning import DataError, read_documents
from ner_reasoning.corpus.reading import refuse_respelled_labels
from tests.helpers import named, write, write_jsonl

NAMES = [("Mara Quill", "PER"), ("Bergen", "LOC")]


def spans_in(text, size=len, less=0):
    starts = [(text.index(name), name, label) for name, label in NAMES]
    return [[size(text[:at]), size(text[:at] + name) - less, label] for at, name, label in starts]


@pytest.mark.parametrize("end", ["", " by the late train."])
@pytest.mark.parametrize(
    ("start", "counting", "options", "advice"),
    [
        ("", {"less": 1}, {"inclusive_ends": True}, "set `inclusive_ends`"),
        (
            "😀 ",
            {"size": lambda s: len(s.encode("utf-16-le")) // 2},
            {"offsets": "utf-16"},
            "utf-16",
        ),
        ("Zoë, ", {"size": lambda s: len(s.encode())}, {"offsets": "bytes"}, "`offsets` to bytes"),
    ],
)
def test_another_counting_is_refused_and_then_read(tmp_path, start, end, counting, options, advice):
    text = f"{start}Mara Quill left Bergen{end}"
    path = write_jsonl(
        tmp_path / "a.jsonl", [{"text": text, "entities": spans_in(text, **counting)}]
    )
    with pytest.raises(DataError, match=f"line 1: .*{advice}"):
        read_documents(path)
    assert named(read_documents(path, **options)[0]) == NAMES


def test_right_offsets_pass_in_silence_and_the_unit_overrules_the_check(tmp_path, caplog):
    text = "😀 Mara Quill left Bergen for the Germans"
    rows = [{"text": text, "entities": [*spans_in(text), [33, 39, "MISC"]]}]
    assert named(read_documents(write_jsonl(tmp_path / "a.jsonl", rows))[0])[2][0] == "German"
    path = write_jsonl(tmp_path / "b.jsonl", [{"text": "Germans", "entities": [[0, 6, "MISC"]]}])
    assert named(read_documents(path, offsets="code-points")[0]) == [("German", "MISC")]
    assert not caplog.text


CITIES = ["北京", "上海", "广州", "成都", "武汉", "西安", "昆明", "厦门"]


def cities_before(endings, less=0):
    return [
        {"text": f"她去过{city}{ending}", "entities": [[3, 5 - less, "LOC"]]}
        for city, ending in zip(CITIES, endings, strict=True)
    ]


@pytest.mark.parametrize("ending", ["。", "", "\n很久"])
def test_inclusive_ends_in_chinese_show_by_the_punctuation(tmp_path, ending):
    path = write_jsonl(tmp_path / "a.jsonl", cities_before([ending] * 8, less=1))
    with pytest.raises(DataError, match=r"line 1: .*set `inclusive_ends`"):
        read_documents(path)
    assert [d.entities[0].text for d in read_documents(path, inclusive_ends=True)] == CITIES
    assert read_documents(path, offsets="code-points")[0].entities[0].text == "北"


@pytest.mark.parametrize(
    ("text", "name"),
    [("原告张建国。", "张建国"), ("周海涛在北京工作", "周海涛"), ("她去过杭州", "杭州")],
)
def test_one_chinese_entity_can_show_its_inclusive_end(tmp_path, text, name):
    start, end = text.index(name), text.index(name) + len(name)
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": text, "entities": [[start, end - 1, "X"]]}])
    with pytest.raises(DataError, match="set `inclusive_ends`"):
        read_documents(path)
    write_jsonl(path, [{"text": text, "entities": [[start, end, "X"]]}])
    assert named(read_documents(path)[0]) == [(name, "X")]


def test_chinese_ends_that_nothing_confirms_are_not_guessed(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", cities_before(["很多地方"] * 8, less=1))
    with pytest.raises(DataError, match="set `inclusive_ends`"):
        read_documents(path)


def test_right_chinese_offsets_may_end_one_character_before_punctuation(tmp_path):
    template = cities_before(["吗?"] * 8)
    mixed = cities_before([f"{letter}。" for letter in "吗吧呢了啊呀啦嘛"]) + cities_before(
        "。" * 8
    )
    for rows in (template, mixed):
        documents = read_documents(write_jsonl(tmp_path / "a.jsonl", rows))
        assert {document.entities[0].text for document in documents} == set(CITIES)


@pytest.mark.parametrize("counted", ["\n", "\r\n"])
def test_a_csv_may_have_gained_its_crlf_after_it_was_labelled(tmp_path, counted):
    text = "Dear all,\n\nMara Quill left Bergen today"
    spans = str(spans_in(text.replace("\n", counted)))
    path = write(tmp_path / "a.csv", f'text,label\n"{text}","{spans}"\n'.replace("\n", "\r\n"))
    assert named(read_documents(path)[0]) == NAMES


def test_respelled_labels_are_refused_across_files(tmp_path):
    documents = []
    for label in ("PER", "ORG", "per"):
        rows = [{"text": "Mara", "entities": [[0, 4, label]]}]
        documents += read_documents(write_jsonl(tmp_path / f"{len(documents)}.jsonl", rows))
    refuse_respelled_labels(documents[:2])
    refuse_respelled_labels(documents, ["PER", "per"])
    with pytest.raises(DataError, match=r"2\.jsonl, line 1: .* set to PER,ORG,per=PER"):
        refuse_respelled_labels(documents)
