"""Every word of a real document is read, and what cannot be read gets an error row."""

import gzip
import zipfile
from email.message import EmailMessage

import openpyxl
import pytest

from ner_reasoning.files import sandbox as isolation
from ner_reasoning.inference.tagging.texts import Texts
from tests.files.pages import lines, pdf
from tests.helpers import INPUTS, write


def read(paths, **options):
    """Each row's text, or its error after an exclamation mark."""
    inputs = Texts(paths, **options).inputs()
    return [f"!{item.refusal}" if item.refusal else item.text for item in inputs]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


RIGHT = {
    "html_after_closing_tag.html": [
        "The parcel left today.\n\nSent for Mira Voskell by Oskway Holdings."
    ],
    "html_declared_charset.html": ["Zoë Voskell’s office is in Tarnwick."],
    "html_inline_tags.html": ["Mira Voskell joined Oskway Holdings in Tarnwick."],
    "html_table_cells.html": [
        "Buyer\n\nSeller\n\nMira Voskell\n\nAnne Dorrow\n\nTarnwick\n\nElderby"
    ],
    "font.html": ["".join(f"Line {number}.\n" for number in range(400)) + "THE END"],
    "mail_taken_for_plain_text.mbox": [
        "From: desk@example.org\n\nSubject: Visit\n\nThe keys for the new depot will be handed"
        " over on Friday by Zoë Voskell."
    ],
    "pdf_aes_no_password.pdf": ["Mira Voskell moved to Tarnwick."],
    "pdf_form_fields.pdf": ["Claim form\nName of claimant:\tMira Voskell\nTown:\tTarnwick"],
    "pdf_line_end_hyphen.pdf": [
        "The harbour trust agreed on Monday to appoint Mira Voskell as its chair, and to open a"
        " second depot near Tarnwick before the winter. The plan was drawn up by Anne-Lise Dorrow,"
        " who leaves in May."
    ],
    "xlsx_escaped_characters.xlsx": ["Called Mira Voskell\r\nShe is in Tarnwick\r\nNo reply"],
    "one2.csv": ["Anna left; Owen came.", "Plain."],
    "quote.tsv": [
        "Anna left.",
        '"Great, said Owen Nair.',
        "Leeds won.",
        'He is 6 foot 2"',
        "Oslo.",
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_reported_file_gives_its_whole_text(name):
    assert read(INPUTS / "documents" / name) == RIGHT[name]


@pytest.mark.parametrize(("name", "rows"), [("quote.csv", 4), ("bad.csv", 23)])
def test_a_stray_quote_or_byte_costs_one_row(name, rows):
    found = read(INPUTS / "documents" / name)
    assert (len(found), sum(text.startswith("!") for text in found)) == (rows, 1)


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "For Mara,Quill\nid,text\n1,Oslo\n", ["For Mara\n\nQuill", "Oslo"]),
        ("a.csv", 'text\nMara, Ola\n"Oslo, Bergen"\n', ["Mara, Ola", "Oslo, Bergen"]),
        ("a.csv", "id,text\nMara Quill\n", ["!it ends before the column 'text'"]),
        ("a.tsv", 'id\ttext\n1\t"Mara\nQuill"\n2\t"Oslo\n', ["Mara\nQuill", '"Oslo']),
        ("a.html", "<div>" * 3000 + "Mara", ["Mara"]),
        ("a.html.gz", gzip.compress(b"<input value=Mara><img alt=Ola>"), ["Mara\n\nOla"]),
        ("a.html", '<meta charset="gbk">周海涛'.encode("gbk"), ["周海涛"]),
        ("a.html", '<meta charset="windows-1252">Zoë', ["Zoë"]),
        ("a.pdf", pdf(lines("Ban Ki-moon, Ban Ki-", "moon")), ["Ban Ki-moon, Ban Ki-moon"]),
        ("memo.txt", "From: Mara\nTo: Ola\n\na=3D", ["From: Mara\nTo: Ola\n\na=3D"]),
        (
            "1042",
            "To: a@b.c (=?utf-8?q?Zo=C3=AB?=)\nContent-Transfer-Encoding: base64\n\nTWFyYQ==",
            ["To: a@b.c (Zoë)\n\nMara"],
        ),
        (
            "a.mbox",
            "".join(f"From a@b Mon Mar 4 09:00 2024\nTo: {n}\n\nFrom Oslo\n\n" for n in "AB"),
            ["To: A\n\nFrom Oslo", "To: B\n\nFrom Oslo"],
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_others_of_each_kind(tmp_path, name, content, texts):
    assert read(write(tmp_path / name, content)) == texts


def test_a_page_in_an_undeclared_charset_is_not_garbled(tmp_path):
    path = write(tmp_path / "a.html", "<p>Zoë".encode("cp1252"))
    assert "--encoding" in read(path)[0] and read(path, encoding="cp1252") == ["Zoë"]


def test_every_sheet_is_read_and_an_unsaved_formula_is_no_empty_text(tmp_path):
    path = workbook(
        tmp_path / "a.xlsx",
        Cover=[["For Mara", 7]],
        May=[["n", "text"], ["=1+1", "Oslo"], [2, "=B2"]],
        June=[["Text"], ["Bergen"]],
    )
    texts = read(path)
    assert texts.pop(2).startswith("!a formula has no saved value")
    assert texts == ["For Mara\n\n7", "Oslo", "Bergen"]
    assert list(Texts(path).inputs())[-1].document.id == f"{path}, sheet June, line 2"


def test_the_notes_of_a_workbook_are_one_more_document(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", May=[["text"], ["Oslo"]]))
    book["May"]["A2"].comment = openpyxl.comments.Comment("Ask Mara", "Ola")
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == ["Oslo", "Ask Mara"]


def test_a_mail_has_its_people_one_body_and_its_attachments(tmp_path):
    inner = EmailMessage()
    inner["From"] = "Ola Fenn <o@b.c>"
    inner.set_content("Tromsø", charset="latin-1")
    mail = EmailMessage()
    mail["Cc"], mail["Message-ID"] = "Zoë Voskell <z@b.c>", "<1@b.c>"
    mail.set_content("Dear Mara")
    mail.add_alternative("<p>Dear <b>Mara</b> Quill", "html")
    mail.add_attachment(pdf(lines("Bergen")), "application", "pdf", filename="lease.pdf")
    mail.add_attachment(b"\x89PNG", "image", "png", filename="scan.png")
    mail.add_attachment(inner)
    text, error = read(write(tmp_path / "a.eml", bytes(mail)))
    assert text.split("\n\n") == [
        "Cc: Zoë Voskell <z@b.c>",
        "Dear Mara Quill",
        "Attachment: lease.pdf",
        "Bergen",
        "Attachment: scan.png",
        "From: Ola Fenn <o@b.c>",
        "Tromsø",
    ]
    assert error.startswith("!1 attachment was left out")


def test_a_file_that_unfolds_past_the_memory_limit_costs_one_row(tmp_path, monkeypatch):
    pytest.importorskip("resource")
    monkeypatch.setattr(isolation, "MAX_MEMORY", 300 << 20)
    # Each paragraph gets a copy of every bold tag that is still open.
    opened = "".join(f"<b id={number}>" for number in range(3000))
    write(tmp_path / "a.html", f"<p>{opened}" + "<p>x" * 3000)
    write(tmp_path / "b.html", "Mara")
    with zipfile.ZipFile(tmp_path / "c.xlsx", "w") as packed:
        packed.writestr("nothing", "")
    huge, text, damaged = read(tmp_path)
    assert "over 300 MB of memory" in huge and text == "Mara" and "damaged" in damaged


def test_a_reader_that_is_left_halfway_does_not_spoil_the_next(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=[["text"], *[["Oslo"]] * 50])
    assert next(Texts(path).inputs()).text == "Oslo"
    assert read(write(tmp_path / "b.html", "Mara")) == ["Mara"]
