import json
import subprocess

import pytest

import ner_reasoning
from ner_reasoning.files.copying import write_checked
from ner_reasoning.text.replacements import Replacement
from tests.helpers import ROOT, cli, command
from tests.redaction.test_redactor import KnowingTagger
from tests.word_files import opened

TEXTS = {"a.txt": "Mira Voskell of Oskway Ltd. Voskell left.", "b.txt": "Joren Talbeck, Oskway Ltd"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)


def redact(inputs=tuple(TEXTS), output="out", model=None, **options):
    ner_reasoning.redact(model or KnowingTagger(), inputs, output, key="key", workers=1, **options)


def restored(text, *flags):
    with open("summary.txt", "w", encoding="utf-8") as file:
        file.write(text)
    return cli("restore", "key", "summary.txt", *flags)


@pytest.mark.parametrize("style", ["placeholder", "mask", "fake"])
def test_an_unedited_copy_comes_back_exactly(style):
    redact(style=style)
    assert [cli("restore", "key", f"out/000{n}.txt").out for n in (1, 2)] == list(TEXTS.values())


def test_it_asks_for_the_document_only_where_a_placeholder_is_ambiguous():
    redact()
    assert restored("About [org 1].").out == "About Oskway Ltd."
    asked = restored("**[PER 1]** left.")
    assert asked.status == 1 and not asked.out and "--document:\n1 a.txt\n2 b.txt" in asked.err
    answered = restored("**[PER 1]** left [ORG 2].", "--document", 2)
    assert answered.out == "**Joren Talbeck** left [ORG 2]."
    assert answered.err == "1 name was put back.\n1 placeholder is not in the key.\n"
    assert "no redacted document 3" in restored("", "--document", 3).err


def test_a_run_that_was_numbered_as_one_needs_no_document(tmp_path):
    (tmp_path / "c.txt").write_text("Talbeck agreed.")
    redact([*TEXTS, "c.txt"], numbering="run")
    assert restored("[PER 2] and [PER 1]").out == "Joren Talbeck and Mira Voskell"


def test_a_text_may_come_from_standard_input():
    redact(["b.txt"])
    printed = subprocess.check_output(command("restore", "key", "-"), input=b"Hi [per 1]")
    assert printed == b"Hi Joren Talbeck"


def test_an_edited_copy_with_masks_is_refused():
    redact(["a.txt"], style="mask")
    assert "masks all look alike" in restored("So █████ of █████. █████ left.").err


def test_each_row_is_restored_from_the_document_with_its_id(tmp_path):
    redact(output="rows.jsonl")
    rows = map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines())
    (tmp_path / "s.jsonl").write_text("\n".join(json.dumps({**r, "by": "[PER 1]"}) for r in rows))
    assert list(map(json.loads, cli("restore", "key", "s.jsonl").out.splitlines())) == [
        {"id": 1, "text": TEXTS["a.txt"], "by": "Mira Voskell"},
        {"id": 2, "text": TEXTS["b.txt"], "by": "Joren Talbeck"},
    ]


def test_an_edited_word_file_stays_a_word_file(tmp_path):
    original = sorted((ROOT / "fixtures" / "word" / "english").glob("*.docx"))[0]
    redact(original, "copy.docx", "base-en")
    copy = opened(tmp_path / "copy.docx")
    assert "[PER 1]" in copy.text and copy.text[0].isalpha()
    with open("edited.docx", "w+b") as file:
        write_checked(copy, [Replacement(0, 1, copy.text[0], "", f"Draft {copy.text[0]}")], file)
    assert cli("restore", "key", "edited.docx", "-o", "named.docx").status == 0
    assert opened(tmp_path / "named.docx").text.split() == ["Draft", *opened(original).text.split()]
    assert "--force" in cli("restore", "key", "edited.docx", "-o", "named.docx").err
    assert "OUT must end in" in cli("restore", "key", "edited.docx", "-o", "named.xlsx").err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'Owner,Firm\r\nMira Voskell,Oskway Ltd\r\nJoren Talbeck,"a, b"\r\n'),
        ("t.html", "<html><p>Ask <b>Mira Voskell</b> of Oskway Ltd.</p></html>"),
        ("t.eml", "Subject: Mira Voskell\nMIME-Version: 1.0\n\nAsk Joren Talbeck.\n"),
    ],
)
def test_other_kinds_of_file_come_back_as_their_kind(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    redact(name, f"copy_{name}")
    assert cli("restore", "key", f"copy_{name}", "-o", f"named_{name}").status == 0
    assert b"Voskell" in (tmp_path / f"named_{name}").read_bytes()
    named, original = (cli("restore", "key", file).out for file in (f"named_{name}", name))
    assert named == original and "Mira Voskell" in named


def test_the_key_of_the_first_release_and_that_of_a_redactor_serve(tmp_path):
    entry = {"start": 3, "end": 10, "placeholder": "[PER 1]", "label": "PER", "text": "Mira"}
    refused = {"id": 1, "source": "a.docx", "source_id": None}
    rows = [refused, {**refused, "id": 2, "file": None, "replacements": [entry]}]
    (tmp_path / "key").write_text("\n".join(map(json.dumps, rows)))
    assert restored("So [PER 1] wrote.").out == "So Mira wrote."
    redactor = ner_reasoning.Redactor(KnowingTagger())
    for text in ("Voskell", "Mira Voskell, Joren Talbeck"):
        redactor.redact(text)
    redactor.save("key")
    assert restored("[PER 2], [PER 1]").out == "Joren Talbeck, Mira Voskell"


def test_a_file_that_is_no_key_is_refused_with_its_line(tmp_path):
    for line in ("Hello", '{"id": 1, "text": "x"}', '{"id": 1, "replacements": [{}]}', "[]"):
        (tmp_path / "key").write_text(line)
        assert "key, line 1: this is no row of a key" in restored("x").err
