"""The one way in for texts to tag."""

import json
import sys
import zipfile

import openpyxl
import pytest

from ner_reasoning import Document
from ner_reasoning.tagging.texts import Texts
from tests.helpers import cli, read_jsonl, write, write_jsonl

TEXT = "Mara Quill, of Tromsø"


def read(path, **options):
    return [line.record() for line in Texts(path, **options).lines()]


def word_file(path):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    runs = "".join(
        f'<w:r><w:t xml:space="preserve">{run}</w:t></w:r>' for run in (TEXT[:7], TEXT[7:])
    )
    with zipfile.ZipFile(path, "w") as packed:
        body = f'<w:document xmlns:w="{namespace}"><w:body><w:p>{runs}</w:p></w:body></w:document>'
        packed.writestr("word/document.xml", body)


def pdf_file(path, text=TEXT):
    import pypdf
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def dictionary(**entries):
        values = (NameObject(v) if isinstance(v, str) else v for v in entries.values())
        return DictionaryObject(zip((NameObject(f"/{k}") for k in entries), values, strict=True))

    writer, content = pypdf.PdfWriter(), ContentStream(None, None)
    page = writer.add_blank_page(300, 300)
    font = dictionary(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"
    )
    page[NameObject("/Resources")] = dictionary(Font=dictionary(F=font))
    content.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode("cp1252"))
    page.replace_contents(content)
    writer.write(path)


def sheet_file(path):
    book = openpyxl.Workbook()
    for row in (["Our export"], [], ["id", "Text"], [7, TEXT]):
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
    "semicolons.csv": (f"Export\n\nn;Body\n1;{TEXT}\n", {"column": "body"}),
    "hinted.csv": (f"sep=|\ntext|n\n{TEXT}|1\n", {}),
    "a.tsv": (f"n\ttext\n1\t{TEXT}\n".encode("utf-16"), {}),
    "a.html": ("<style>p {}</style><p>Mara <b>Quill</b>, of Troms&oslash;<script>x</script>", {}),
    "saved_page": (f"<!DOCTYPE html><p>{TEXT}", {}),
    "a.docx": (word_file, {}),
    "a.PDF": (pdf_file, {}),
    "a.xlsx": (sheet_file, {}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_text(tmp_path, name):
    content, options = FORMS[name]
    content(tmp_path / name) if callable(content) else write(tmp_path / name, content)
    assert [record["text"].strip() for record in read(tmp_path / name, **options)] == [TEXT]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "title,body\na,b\n", "--column, among ['title', 'body']"),
        ("a.csv", "text\none, two\n", "it has 2 cells, and the header 1"),
        ("a.csv", 'text\n"one\ntwo\n', "not valid CSV"),
        ("a.xml", "<a>b</a>", "a .xml file cannot be tagged"),
        ("a.txt", "%PDF-1.4", "this is a PDF"),
        ("a.txt", "{\\rtf1 a}", "this is RTF"),
        ("a.txt", "Li B-PER\nwon O\n", "a labelled corpus"),
        ("a.txt", TEXT.encode("cp1252"), "--encoding"),
        ("a.docx", "nonsense", "damaged, encrypted or misnamed"),
        ("a.pdf", lambda path: pdf_file(path, ""), "a scan needs OCR"),
    ],
)
def test_anything_else_gives_an_error_that_names_its_file(tmp_path, name, content, cause):
    content(tmp_path / name) if callable(content) else write(tmp_path / name, content)
    (line,) = Texts(tmp_path / name).lines()
    assert line.where.startswith(str(tmp_path / name)) and cause in line.record()["error"]


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    assert "the extra `documents`" in read(write(tmp_path / "a.pdf", ""))[0]["error"]


def test_every_command_takes_a_csv_and_passes_its_columns_on(tmp_path, english_run):
    source = write(tmp_path / "a.csv", f'id,body,author,n\nk1,"{TEXT}",Ola,3\n')
    names, model = write(tmp_path / "names.tsv", "Tromsø\tLOC"), english_run.archive
    for arguments in (
        ("tag", model, source),
        ("select", model, source),
        ("label", source, "--names", names),
    ):
        assert (
            cli(*arguments, "--column", "body", "--keep", "author", "-o", tmp_path / "out").status
            == 0
        )
        (row,) = read_jsonl(tmp_path / "out")
        assert (row["id"], row["text"], row["author"], "n" in row) == ("k1", TEXT, "Ola", False)
    assert cli("report", model, source, "--column", "body", "-o", tmp_path / "out").status == 0
    assert json.dumps(Document(TEXT).text) in (tmp_path / "out").read_text(encoding="utf-8")


def test_skipped_files_are_reported_and_failure_keeps_the_old_output(tmp_path, english_run):
    write(tmp_path / "in" / "README.md", "About")
    write(tmp_path / "in" / "a.png", b"\x89PNG")
    old = write_jsonl(tmp_path / "out", [{"text": "kept"}])
    outcome = cli("tag", english_run.archive, tmp_path / "in", "-o", old)
    assert outcome.status == 1 and read_jsonl(old) == [{"text": "kept"}]
    assert (
        "README.md: it is hidden, a README" in outcome.err and "a.png: a .png file" in outcome.err
    )
