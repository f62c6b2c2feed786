"""The one way in for texts to tag."""

import json

import openpyxl
import pytest

from ner_reasoning import Document
from ner_reasoning.inference.tagging.texts import Texts
from tests.files.pages import lines, pdf
from tests.helpers import cli, read_jsonl, write, write_jsonl
from tests.word_files import paragraph, write_word

TEXT = "Mara Quill, of Tromsø"


def read(path, **options):
    return [item.text for item in Texts(path, **options).inputs()]


def sheet_file(path):
    book = openpyxl.Workbook()
    for row in ([], ["id", "Text"], [7, TEXT]):
        book.active.append(row)
    book.save(path)


FORMS = {
    "a.txt": (TEXT, {}),
    "latin.txt": (TEXT.encode("cp1252"), {"encoding": "cp1252"}),
    "a.json": (json.dumps([{"text": TEXT}], indent=2), {}),
    "strings.json": (json.dumps([TEXT]), {}),
    "a.jsonl": (
        json.dumps({"post": {"body": TEXT}, "text": "no"}),
        {"fields": {"text": "post.body"}},
    ),
    "a.csv": (f'\ufeffid,text\r\n1,"{TEXT}"\r\n,\r\n', {}),
    "semicolons.csv": (f"\nn;Body\n1;{TEXT}\n", {"column": "body"}),
    "hinted.csv": (f"sep=|\ntext|n\n{TEXT}|1\n", {}),
    "a.tsv": (f"n\ttext\n1\t{TEXT}\n".encode("utf-16"), {}),
    "a.html": ("<style>p {}</style><p>Mara <b>Quill</b>, of Troms&oslash;<script>x</script>", {}),
    "saved_page": (f"<!DOCTYPE html><p>{TEXT}", {}),
    "a.docx": (lambda path: write_word(path, paragraph(TEXT[:7], TEXT[7:])), {}),
    "a.PDF": (pdf(lines(TEXT)), {}),
    "a.xlsx": (sheet_file, {}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_text(tmp_path, name):
    content, options = FORMS[name]
    content(tmp_path / name) if callable(content) else write(tmp_path / name, content)
    assert [text.strip() for text in read(tmp_path / name, **options)] == [TEXT]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,text\n1,one, two\n", "it has 3 cells, and the header 2"),
        ("a.csv", 'id,text\n1,"one\n', "not valid CSV"),
        ("a.xml", "<a>b</a>", "a .xml file is not read"),
        ("a.txt", "%PDF-1.4", "this is a PDF"),
        ("a.txt", "{\\rtf1 a}", "this is RTF"),
        ("a.txt", "Li B-PER\nwon O\n", "a labelled corpus"),
        ("a.txt", TEXT.encode("cp1252"), "--encoding"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.odt", b"PK\x03\x04", "soffice --headless --convert-to docx *.odt"),
        ("a.rtf", "{\\rtf1 a}", "save it as .docx"),
        ("a.docx", "nonsense", "damaged, encrypted"),
        ("a.pdf", pdf(""), "no text could be read"),
    ],
)
def test_anything_else_gives_an_error_that_names_its_file(tmp_path, name, content, cause):
    content(tmp_path / name) if callable(content) else write(tmp_path / name, content)
    (item,) = Texts(tmp_path / name).inputs()
    assert item.where.startswith(str(tmp_path / name)) and cause in str(item.refusal)
    assert str(tmp_path) not in item.refusal.cause


def test_every_command_takes_a_csv_and_passes_its_columns_on(tmp_path, english_run):
    source = write(tmp_path / "a.csv", f'id,body,author,n\nk1,"{TEXT}",Ola,3\n')
    names, model = write(tmp_path / "names.tsv", "Tromsø\tLOC"), english_run.archive
    for arguments in (
        ("tag", model, source),
        ("select", model, source),
        ("label", source, "--names", names),
    ):
        flags = ("--column", "body", "--keep", "author", "-o", tmp_path / "out", "--force")
        assert cli(*arguments, *flags).status == 0
        (row,) = read_jsonl(tmp_path / "out")
        assert (row["id"], row["text"], row["author"], "n" in row) == ("k1", TEXT, "Ola", False)
    assert cli("report", model, source, "--column", "body", "-o", tmp_path / "a.html").status == 0
    assert json.dumps(Document(TEXT).text) in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_skipped_files_are_reported_and_failure_keeps_the_old_output(tmp_path, english_run):
    write(tmp_path / "in" / ".notes", "About")
    write(tmp_path / "in" / "a.mp3", b"ID3")
    old = write_jsonl(tmp_path / "out", [{"text": "kept"}])
    outcome = cli("tag", english_run.archive, tmp_path / "in", "-o", old, "--force")
    assert outcome.status == 1 and read_jsonl(old) == [{"text": "kept"}]
    assert ".notes: it is hidden" in outcome.err and "a.mp3: a .mp3 file" in outcome.err
