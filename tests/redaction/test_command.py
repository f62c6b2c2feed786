"""A whole run: its outputs, its key, and what it leaves when it fails."""

import json
import os
import re
import shutil
import stat

import openpyxl
import pytest

import ner_reasoning
from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.inference.decoding import budget
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.redaction import proposals
from ner_reasoning.redaction.key import restore
from ner_reasoning.redaction.outputs import Output
from ner_reasoning.text.replacements import Replacement
from tests.files.test_word import RICH
from tests.helpers import EXPORT, cli, demo_texts, read_jsonl, write, write_jsonl
from tests.redaction.helpers import labelled
from tests.word_files import opened

LETTER = "Dear Mira Voskell,\r\n\r\n[PER 1] is not you, VOSKELL. Call +44 20 7946 0958.\r\n"
NAMES = {"PER": ["Mira Voskell"]}
RUN = ("redact", "checked.jsonl", "Voskell", "-o", "out", "--key", "key.jsonl")


@pytest.fixture
def case(tmp_path, monkeypatch):
    """A folder of files that are named after their people, and a labelled file for them."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "Voskell/b Voskell.txt", LETTER)
    shutil.copy(RICH, tmp_path / "Voskell/a Voskell.docx")
    rows = [labelled(text, **NAMES).to_json() for text in (opened(RICH).text, LETTER)]
    write_jsonl(tmp_path / "checked.jsonl", rows)
    return tmp_path


def listing(folder):
    return sorted(path.name for path in folder.iterdir())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copies(folder, documents, **options):
    """Redacts a text file for each document, which marks its own names."""
    for number, document in enumerate(documents):
        write(folder / f"in/{number}.txt", document.text)
    checked = write_jsonl(folder / "checked.jsonl", [each.to_json() for each in documents])
    ner_reasoning.redact(checked, folder / "in", folder / "out", force=True, **options)
    return [path.read_text(encoding="utf-8") for path in sorted((folder / "out").iterdir())]


def test_a_folder_comes_back_numbered_and_its_key_restores_it(case):
    outcome = cli(*RUN)
    assert outcome.status == 0 and "2 documents redacted, 0 refused;" in outcome.err
    assert re.search(r"1 picture .* \(document 1\)\.", outcome.err)
    assert listing(case / "out") == ["0001.docx", "0002.txt"]
    texts = [opened(case / "out/0001.docx").text, (case / "out/0002.txt").read_bytes().decode()]
    assert texts[1] == "Dear [PER 2],\r\n\r\n[PER 1] is not you, [PER 2]. Call [PHONE 1].\r\n"

    key = read_jsonl(case / "key.jsonl")
    assert {stat.S_IMODE(file.stat().st_mode) for file in case.glob("key*")} == {0o600}
    assert [row["source"] for row in key] == ["Voskell/a Voskell.docx", "Voskell/b Voskell.txt"]
    assert list(map(restore, texts, key)) == [opened(RICH).text, LETTER]
    with pytest.raises(ner_reasoning.DataError, match="for another text"):
        restore(texts[0], key[1])


def test_a_key_of_an_earlier_release_restores_and_a_refused_row_says_why_not():
    entry = {"start": 3, "end": 10, "placeholder": "[PER 1]", "label": "PER", "text": "Mira"}
    row = {"id": 1, "source": "a.txt", "source_id": "a.txt"}
    assert restore("Hi [PER 1].", {**row, "file": None, "replacements": [entry]}) == "Hi Mira."
    with pytest.raises(ner_reasoning.DataError, match="document 1 was refused"):
        restore("", row)


def test_no_name_is_in_the_rows_or_on_screen_and_nothing_else_is_kept(case):
    write(case / "Voskell/.Voskell.txt", "skipped")
    write(case / "Voskell/c Voskell.docx", "Voskell")
    write(case / "Voskell/d Voskell.doc", "Voskell")
    write(case / "Voskell/e Voskell.txt", "Voskell, in a text that nobody labelled")
    rows = [{"id": "Voskell", "text": LETTER, "author": "Voskell"}, {"Voskell": ["Voskell"]}]
    write_jsonl(case / "Voskell/f Voskell.jsonl", rows)
    outcome = cli("redact", "checked.jsonl", "Voskell", "-o", "out.jsonl")
    everything = outcome.out + outcome.err + (case / "out.jsonl").read_text()
    assert outcome.status == 1 and "voskell" not in everything.lower()
    assert "document 3 is refused: it is damaged" in outcome.err
    assert "document 4 is refused: a .doc file is not read. Open it and save it as" in outcome.err
    assert "document 5 is refused: the labelled file has no document with this text" in outcome.err
    assert "document 7 is refused: line 2: it is not a document" in outcome.err
    assert "1 hidden or lock file went unread" in outcome.err
    assert [(row.pop("id"), *row) for row in read_jsonl(case / "out.jsonl")] == list(
        enumerate(["text", "text", "error", "error", "error", "text", "error"], start=1)
    )
    assert listing(case) == ["Voskell", "checked.jsonl", "out.jsonl"]


@pytest.mark.parametrize("is_exact", [True, False])
def test_a_copy_that_still_holds_a_name_is_refused(tmp_path, is_exact):
    source = opened(RICH)
    start = source.text.index("Voskell")
    hidden = [Replacement(start, start + 7, "Voskell", "PER", "[PER 1]")]
    write_all, source.is_exact = source.write, is_exact
    source.write = lambda replacements, target: write_all([], target)
    with open(tmp_path / "a", "w+b") as copy, pytest.raises(Refusal, match="it was not kept"):
        write_checked(source, hidden, copy)


def test_a_second_run_replaces_nothing_unasked_and_a_failed_one_nothing_at_all(case):
    assert cli(*RUN).status == 0
    write(case / "bad.txt", b"\xff")
    before = contents(case)
    assert "--force" in cli(*RUN).err
    assert "key.jsonl: this exists" in cli(*RUN[:4], "other", *RUN[5:]).err
    assert "Nothing was written" in cli(*RUN[:2], "bad.txt", *RUN[3:], "--force").err
    assert contents(case) == before
    assert cli(*RUN[:2], "Voskell/b Voskell.txt", *RUN[3:], "--force").status == 0
    assert listing(case / "out") == ["0001.txt"] and len(read_jsonl(case / "key.jsonl")) == 1


def test_nothing_is_moved_into_out_from_outside_it(case, monkeypatch):
    """OUT may be a mount point, into which nothing can be renamed."""
    moves, move = [], os.replace
    monkeypatch.setattr(os, "replace", lambda *pair: (moves.append(pair), move(*pair)))
    (case / "out/lost+found").mkdir(parents=True)
    assert cli(*RUN).status == 0
    into = [source for source, target in moves if str(target).startswith(str(case / "out"))]
    assert len(into) == 2 and all(source.is_relative_to(case / "out") for source in into)


def test_a_stopped_run_holds_no_names_on_disk_and_goes_on(case, monkeypatch):
    before, left = contents(case), {}

    def stop(output):
        left.update(contents(case))  # A kill would leave just this.
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Output, "refuse", lambda *_: stop(None))
        write(case / "Voskell/c.txt", b"\xff")
        assert cli(*RUN).status == 130
    new = b"".join(content for path, content in left.items() if path not in before)
    assert b"[PER 2]" in new and b"voskell" not in new.lower()
    assert listing(case) == ["Voskell", "checked.jsonl", "out"]

    monkeypatch.setattr(proposals, "_propose", lambda *_: 1 / 0)  # Nothing is proposed again.
    assert "2 documents redacted, 1 refused" in cli(*RUN).err
    assert listing(case / "out") == ["0001.docx", "0002.txt"]


def test_old_copies_never_stand_beside_a_new_key(case, monkeypatch):
    def stop(output):
        raise KeyboardInterrupt

    cli(*RUN)
    monkeypatch.setattr(Output, "publish", stop)
    assert cli(*RUN[:2], "Voskell/b Voskell.txt", *RUN[3:], "--force").status == 130
    assert len(read_jsonl(case / "key.jsonl")) == 1 and not list(case.glob("out/0*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "Voskell", "--force"], "a folder of its own"),
        (["-o", "checked.jsonl", "--force"], "also an input"),
        (["-o", "out", "--key", "out/key.jsonl"], "not in OUT"),
        (["-o", "out", "--plan", "out/plan.jsonl"], "not in OUT"),
        (["-o", "one.txt"], "several documents"),
        (["-o", "out.zip"], "OUT must end in"),
        (["-o", "out", "--labels", "PERSON"], "but the labels here are"),
        (["-o", "out", "--threshold", "0.1"], "a labelled file takes only"),
    ],
)
def test_mistakes_are_refused_and_nothing_is_written(case, arguments, message):
    outcome = cli("redact", "checked.jsonl", "Voskell", *arguments)
    assert (outcome.status, message in outcome.err) == (1, True)
    assert listing(case) == ["Voskell", "checked.jsonl"]


def test_one_file_comes_back_as_its_own_kind_or_as_text(case):
    one = ("redact", "checked.jsonl", "Voskell/a Voskell.docx", "-o")
    assert "its copy is a .docx file" in cli(*one, "a.html").err
    assert cli(*one, "a.docx").status == cli(*one, "a.txt").status == 0
    assert cli(*one, "texts", "--as-text").status == 0
    for file in ("a.txt", "texts/0001.txt"):
        assert (case / file).read_bytes().decode() == opened(case / "a.docx").text
    assert not (case / "a.html").exists()


def test_a_heading_that_is_a_name_is_hidden_in_each_row_of_a_tables_text(tmp_path):
    table = write(tmp_path / "a.csv", "Day,Mira Voskell\nMonday,early\nTuesday,late\n")
    (item,) = Texts(table).inputs()
    checked = write_jsonl(tmp_path / "checked.jsonl", [labelled(item.text, **NAMES).to_json()])
    ner_reasoning.redact(checked, table, tmp_path / "a.txt", key=tmp_path / "key")
    text = (tmp_path / "a.txt").read_text()
    assert "Voskell" not in text and restore(text, *read_jsonl(tmp_path / "key")) == item.text


RUN_OF_TWO = [
    labelled("Ola Fenn wrote to Mira Voskell.\nFenn waited.", PER=["Ola Fenn", "Mira Voskell"]),
    labelled("Nobody marked Mira Voskell of Oskway Ltd.", ORG=["Oskway Ltd"]),
]


def test_a_name_is_hidden_in_every_file_and_numbered_by_document_or_by_run(tmp_path):
    first = "[PER 1] wrote to [PER 2].\n[PER 1] waited."
    assert copies(tmp_path, RUN_OF_TWO) == [first, "Nobody marked [PER 1] of [ORG 1]."]
    by_run = copies(tmp_path, RUN_OF_TWO, numbering="run")
    assert by_run == [first, "Nobody marked [PER 2] of [ORG 1]."]


def test_the_index_has_a_row_for_each_person_and_organisation(tmp_path):
    copies(tmp_path, RUN_OF_TWO, key=tmp_path / "key.jsonl", numbering="run")
    _, *rows = openpyxl.load_workbook(tmp_path / "key.index.xlsx").active.values
    places = "0001.txt (0.txt) as [PER 2]: line 1\n0002.txt (1.txt) as [PER 2]: line 1"
    assert rows == [
        ("Mira Voskell", "PER", None, "[PER 2]", 2, places),
        ("Ola Fenn", "PER", "Fenn", "[PER 1]", 2, "0001.txt (0.txt) as [PER 1]: line 1; line 2"),
        ("Oskway Ltd", "ORG", None, "[ORG 1]", 1, "0002.txt (1.txt) as [ORG 1]: line 1"),
    ]


def test_the_rows_of_a_table_are_numbered_together(tmp_path):
    rows = [labelled(f"{name} came.", PER=[name]) for name in ("Ola Fenn", "Mira Voskell")]
    table = write(tmp_path / "a.csv", "text\n" + "".join(f"{row.text}\n" for row in rows))
    checked = write_jsonl(tmp_path / "checked.jsonl", [row.to_json() for row in rows])
    ner_reasoning.redact(checked, table, tmp_path / "out.jsonl")
    texts = [row["text"] for row in read_jsonl(tmp_path / "out.jsonl")]
    assert texts == ["[PER 1] came.", "[PER 2] came."]


def test_invented_names_keep_their_form_and_are_none_of_the_runs(tmp_path):
    from faker.providers.person.en_US import Provider

    text = "Mira Voskell rang +44 20 7946 0958. VOSKELL left, and M. Voskell wrote to 周海涛."
    crowd = labelled("We met " + " and ".join(list(Provider.last_names)[:990]))
    documents = [labelled(text, PER=["Mira Voskell", "周海涛"]), crowd]
    copy = copies(tmp_path, documents, style="fake", key=tmp_path / "key")[0]
    form = (
        r"(\w)\w+ (\w+) rang \+\d\d \d\d \d{4} \d{4}\. (\w+) left, and \1\. \2 wrote to (\w{2,})\."
    )
    _, surname, in_capitals, chinese = re.fullmatch(form, copy).groups()
    assert in_capitals == surname.upper() and surname not in crowd.text.split()
    assert not chinese.isascii() and not re.search("Mira|Voskell|7946 0958|海涛", copy)
    assert restore(copy, read_jsonl(tmp_path / "key")[0]) == text


def test_an_unchanged_plan_gives_the_same_copies_and_a_changed_one_is_followed(tmp_path):
    plan = tmp_path / "plan.jsonl"
    first = copies(tmp_path, RUN_OF_TWO, plan=plan)
    assert stat.S_IMODE(plan.stat().st_mode) == 0o600
    assert copies(tmp_path, [labelled(each.text) for each in RUN_OF_TWO], plan=plan) == first
    decisions, *rows = read_jsonl(plan)
    write_jsonl(plan, [{**decisions, "keep": ["Mira Voskell"], "hide": {"Nobody": "PER"}}, *rows])
    assert copies(tmp_path, RUN_OF_TWO, plan=plan)[1] == "[PER 1] marked Mira Voskell of [ORG 1]."
    write(plan, json.dumps({"keep": "Mira"}))
    with pytest.raises(ner_reasoning.DataError, match=r"plan\.jsonl, line 1"):
        copies(tmp_path, RUN_OF_TWO, plan=plan)


def test_workers_give_the_same_rows_and_hide_all_that_the_model_tags(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "_BATCH_BYTES", 500)
    texts = demo_texts("chinese")[:8]
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    for workers in (1, 2):
        output, key = tmp_path / f"{workers}.jsonl", tmp_path / f"key{workers}"
        ner_reasoning.redact(EXPORT, source, output, key=key, workers=workers)
    redacted = [row["text"] for row in read_jsonl(output)]
    assert read_jsonl(tmp_path / "1.jsonl") == read_jsonl(output)
    assert list(map(restore, redacted, read_jsonl(key))) == texts
    for text, document in zip(redacted, ner_reasoning.load(EXPORT).pipe(texts), strict=True):
        assert [e.text for e in document.entities if len(e.text) > 1 and e.text in text] == []
