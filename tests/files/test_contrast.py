"""A web page and a workbook judge a colour on a background as Word and PowerPoint do."""

from io import BytesIO

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill

from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions


def page(ink, paper):
    return f'<p>Seen<p style="color:#{ink};background:#{paper}">Voskell'.encode()


def workbook(ink, paper):
    book, saved = Workbook(), BytesIO()
    book.active["A1"], book.active["A2"] = "Seen", "Voskell"
    book.active["A2"].font = Font(color=ink)
    book.active["A2"].fill = PatternFill("solid", fgColor=paper)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(("make", "name"), [(page, "a.html"), (workbook, "a.xlsx")])
@pytest.mark.parametrize(
    ("ink", "paper", "is_read"),
    [
        ("FFFFFF", "FFFFFF", False),
        ("EBEBEB", "FFFFFF", False),
        ("000000", "404040", False),
        ("EAEAEA", "FFFFFF", True),
        ("000000", "414141", True),
        ("FFFFFF", "000080", True),
    ],
)
def test_text_is_read_only_if_it_stands_out(make, name, ink, paper, is_read):
    (source,) = open_documents(BytesIO(make(ink, paper)), name, FileOptions())
    assert ("Seen" in source.text, "Voskell" in source.text) == (True, is_read)
