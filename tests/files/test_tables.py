"""A table comes back as a table, with only what a reader saw."""

import csv
import zipfile
from datetime import datetime
from io import BytesIO, StringIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.text.replacements import replaced
from tests.files.sheets_and_mail import copy_of, counts, opened, replacements_of


def saved(book):
    book.save(file := BytesIO())
    return file.getvalue()


def unzipped(content):
    with zipfile.ZipFile(BytesIO(content)) as packed:
        return "".join(packed.read(name).decode() for name in packed.namelist())


def values(content):
    book = openpyxl.load_workbook(BytesIO(content))
    return {sheet.title: [list(row) for row in sheet.values] for sheet in book}


def test_each_cell_is_read_under_its_heading_and_in_its_column():
    source = opened("table_without_text_column.csv")
    assert source.text.split("\n\n")[:2] == [
        "member\nphone\nplan\nremark",
        "member: Corwin Adeyemi\nphone: 020 7946 0381\nplan: monthly\nremark: asked for a refund",
    ]
    heading, cells = source.columns[0]
    assert heading == "member"
    assert [source.text[slice(*cell)] for cell in cells] == ["Corwin Adeyemi", "Beatrix Lunde"]
    assert source.locate(source.columns[1].cells[1]) == "row 3, column 2"
    assert {source.text[slice(*span)] for span in source.fixed} >= {"\n\nmember: ", "\nphone: "}


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("Our staff,,\n,,\nWho,Age,Town\nOla,7,Oslo", "Our staff\n\nWho\nAge\nTown\n\nWho: Ola"),
        ("Ola,555-0100\nMara,555-0101", "Ola\n555-0100\n\nMara\n555-0101"),
        ("Name:,Ola Fenn\nBorn:,3 May", "Name: Ola Fenn\n\nBorn: 3 May"),
        ("Who,2023,2024\nOla,5,6", "Who\n2023\n2024\n\nWho: Ola\n2023: 5"),
    ],
)
def test_a_title_a_first_record_and_a_form_are_no_headings(content, text):
    assert opened("a.csv", content.encode()).text.startswith(text)


def test_a_heading_that_is_a_name_is_hidden_wherever_the_text_repeats_it():
    source = opened("a.csv", b"Day,Ola Fenn\nMonday,early\nFriday,late\n")
    text = replaced(source.text, source.with_repeats(replacements_of(source, "Ola Fenn")))
    assert "Ola" not in text and text.endswith("Day: Friday\n[X 1]: late")
    assert copy_of(source, "Ola Fenn") == b"Day,[X 1]\nMonday,early\nFriday,late\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'n,who\n007,"Fenn, Ola"\n\n,,x\n'),
        ("a.csv", "\ufeffwho;sum\r\nOla;1,50\r\n"),
        ("a.csv", '"who","note"\r\n"Ola","two\nlines ""here"""\r\n'),
        ("a.csv", "sep=|\nwho|n\nOla|1\n"),
        ("a.csv", "who\nOla, and others\n"),
        ("a.tsv", "who\tnote\nOla\ta, b\n"),
    ],
)
def test_a_csv_comes_back_as_it_was_saved(name, content):
    copy = copy_of(opened(name, content.encode()), "Ola")
    assert copy.decode() == content.replace("Ola", "[X 1]")


def test_a_csv_in_another_encoding_comes_back_so_that_excel_reads_it():
    content = "姓名,城市\n邱喆,杭州\n".encode("gb18030")
    with pytest.raises(Refusal, match="--encoding"):
        opened("a.csv", content)
    copy = copy_of(opened("a.csv", content, encoding="gb18030"), "邱喆")
    assert copy.decode() == "\ufeff姓名,城市\n[X 1],杭州\n"


CELLS = st.lists(st.sampled_from(["Ola", "a", " ", ",", '"', "\n", "\r", "7", ":"])).map("".join)


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=4))
def test_any_cells_come_back_in_their_places(rows):
    rows = [["who", "note"], *rows]
    csv.writer(stream := StringIO()).writerows(rows)
    copy = copy_of(opened("a.csv", stream.getvalue().encode()), "Ola").decode()
    expected = [[cell.replace("Ola", "[X 1]") for cell in row] for row in rows]
    assert list(csv.reader(StringIO(copy, newline=""))) == expected


def test_a_workbook_comes_back_with_every_sheet():
    source = opened("workbook_of_people.xlsx")
    assert "Payroll no: 7305162" in source.text
    assert source.locate(source.columns[-1].cells[0]) == "sheet 2, row 2, column 2"
    assert values(copy_of(source, "Tobias Renwick", "7305162", "Lunde")) == {
        "Staff": [
            ["Employee", "Born", "Payroll no", "Outcome"],
            ["[X 1]", "1984-02-19", "[X 2]", "warning given"],
            ["Priya Castellan", "1991-10-03", 7305188, "no action taken"],
        ],
        "Calls": [["Caller", "About"], ["Beatrix [X 3]", "rang about the rota"]],
    }


def test_hidden_rows_and_sheets_are_left_out_and_counted():
    source = opened("hidden_rows.xlsx")
    everything = source.text + unzipped(copy_of(source))
    assert "Helen Marsh" in everything
    assert not any(word in everything for word in ("HIV", "settle", "Fennimore"))
    assert [counts(source)[kind] for kind in ("hidden row", "hidden sheet")] == [1, 1]


def test_cells_keep_their_types_and_formats():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append([datetime(1984, 2, 19), 0.25, True, "=not a formula", 1234567, "a_x000D_b", 82501])
    sheet["G1"].number_format = "[$£-809]#,##0.00"
    sheet["B1"].number_format, sheet["E1"].number_format = '0.0 "kg"', "000\\-00\\-0000"
    sheet["D1"].data_type = "s"
    sheet["A1"].font, sheet["A1"].fill = Font("Arial", b=True), PatternFill("solid", "FFEE00")
    sheet.merge_cells("A2:C2")
    sheet.column_dimensions["A"].width, sheet.freeze_panes = 33, "B2"
    source = opened("a.xlsx", saved(book))
    assert source.text.startswith(
        "1984-02-19\n0.25\nTrue\n=not a formula\n001-23-4567\na\rb\n£82,501.00"
    )

    copy = openpyxl.load_workbook(BytesIO(copy_of(source))).active
    for old, new in zip(sheet[1], copy[1], strict=True):
        assert (new.value, new.data_type) == (old.value, old.data_type)
        assert (new.number_format, new.font.b) == (old.number_format, old.font.b)
    assert (copy["A1"].font.name, copy["A1"].fill.fgColor.rgb) == ("Arial", "00FFEE00")
    assert (str(copy.merged_cells), copy.freeze_panes) == ("A2:C2", "B2")
    assert copy.column_dimensions["A"].width == 33


def test_no_corner_of_a_workbook_keeps_a_name():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = book.properties.creator = book.properties.title = "Quill"
    sheet.append(["Quill", '=IF(A1="Quill",1,2)', 5, "Zarbeck", "Zarbeck", "Zarbeck", "Zarbeck"])
    sheet["A1"].comment = Comment("Ask Quill", "Zarbeck")
    sheet["A1"].hyperlink = "https://example.org/Zarbeck"
    sheet["A1"].font = Font("Zarbeck Sans")
    sheet["C1"].number_format = '0 "for Quill"'
    sheet["D1"].comment = Comment("Zarbeck", "")
    sheet.column_dimensions["D"].hidden = True
    sheet["E1"].number_format = ";;;"
    sheet["F1"].font = Font(color="FFFFFF")
    sheet["G1"].fill = PatternFill("solid", "000000")
    sheet.oddFooter.left.text = "Zarbeck"
    book.defined_names["Zarbeck"] = DefinedName("Zarbeck", attr_text="Quill!$A$1")
    source = opened("a.xlsx", saved(book))
    copy = copy_of(source, "Quill")

    assert "Zarbeck" not in source.text + unzipped(copy) and "Quill" not in unzipped(copy)
    assert values(copy) == {"(X 1)": [["[X 1]", None, 5]]}
    assert openpyxl.load_workbook(BytesIO(copy)).active["A1"].comment.text == "Ask [X 1]"
    assert [counts(source)[kind] for kind in ("hidden column", "invisible cell")] == [1, 3]
    assert [kind.is_unread for kind in source.left_out if "formula" in kind.singular] == [True]


def test_a_header_that_is_white_on_its_tables_style_stays_readable():
    book = openpyxl.Workbook()
    for row in (["Who"], ["Ola"], ["Zarbeck"]):
        book.active.append(row)
    book.active["A1"].font = book.active["A3"].font = Font(color="FFFFFF")
    book.active.add_table(Table(displayName="Zarbeck", ref="A1:A3"))
    copy = copy_of(opened("a.xlsx", saved(book)))
    assert values(copy) == {"Sheet": [["Who"], ["Ola"]]} and "Zarbeck" not in unzipped(copy)
    assert openpyxl.load_workbook(BytesIO(copy)).active["A1"].font.color is None


@pytest.mark.parametrize("name", ["table_without_text_column.csv", "workbook_of_people.xlsx"])
def test_a_table_past_the_limit_is_refused(name):
    with pytest.raises(Refusal, match="over 50 characters"):
        opened(name, max_characters=50)
