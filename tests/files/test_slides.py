import zipfile

import pytest

from ner_reasoning.files.source_file import Refusal
from tests.helpers import INPUTS, ROOT
from tests.word_files import NAMESPACES, copied, holding, members_of, opened, sentences, xml

REVIEW = ROOT / "fixtures" / "slides" / "review.pptx"
PRESENTATION = 'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
NAMES = "Mira Voskell|Joren Talbeck|Voskell|Talbeck|Oskway"


def edited(folder, *edits):
    """An edit is the start of some members' names, the markup in them, and what replaces it."""
    with zipfile.ZipFile(folder / "a.pptx", "w") as archive:
        for name, content in members_of(REVIEW).items():
            for start, old, new in edits:
                if name.startswith(start):
                    content = content.replace(old.encode(), new.encode())
            archive.writestr(name, content)
    return folder / "a.pptx"


def test_slides_are_read_with_their_masters_notes_tables_and_charts():
    source = opened(REVIEW)
    assert source.text.split("\n\n") == [
        *["Review of Mira Voskell", "Voskell was readmitted", "Oskway Holdings\npaid late"],
        *["Served by Talbeck", "Prepared for Oskway", "Ask Joren Talbeck why.", "Hours and staff"],
        *["Name\tTask\tHours", "Mira Voskell\tParking\t4", "Joren Talbeck\tTickets\t6"],
        *["White on blue", "Oskway", "Voskell", "Talbeck", "Other", "Voskell", "Talbeck"],
        "Shown text",
    ]
    starts = [source.text.index(words) for words in ("Ask Joren", "Shown text")]
    assert [source.locate((start, start + 3)) for start in starts] == [
        "the notes of slide 1, paragraph 1",
        "slide 3, paragraph 1",
    ]


@pytest.mark.parametrize("path", [REVIEW, REVIEW.with_stem("review_libreoffice")])
def test_a_copy_holds_only_what_an_audience_saw(path):
    assert len(holding(members_of(path), "fennimore")) >= 5
    source = opened(path)
    members, text = copied(source, NAMES)
    assert holding(members, f"{NAMES}|fennimore|xlsx") == []
    assert "Ask [PER] why." in text
    assert b"<c:v>6</c:v>" in members["ppt/charts/chart1.xml"].replace(b"6.0", b"6")
    assert members["ppt/presentation.xml"].count(b"<p:sldId ") == 3
    assert sentences(source) == {
        "1 hidden slide was left out",
        "3 hidden shapes were left out",
        "1 piece of hidden text was left out",
        "1 link's target was left out",
        "1 picture became a blank",
    }


def test_the_reported_file_comes_back_with_its_notes():
    source = opened(INPUTS / "redaction" / "slides_refused.pptx")
    members, text = copied(source, "Corwin Adeyemi|Priya Castellan")
    assert holding(members, "adeyemi|castellan") == []
    assert text.endswith("[PER] was readmitted after a fall\n\nAsk [PER] why the handover was late")


def test_a_master_that_no_slide_shows_loses_its_words(tmp_path):
    path = edited(tmp_path, ("ppt/slides/", "<p:sld ", '<p:sld showMasterSp="0" '))
    assert holding(copied(opened(path))[0], "prepared for") == []


def test_a_black_box_over_part_of_a_text_is_refused(tmp_path):
    path = edited(tmp_path, ("ppt/slides/slide3", 'cx="3840480"', 'cx="900000"'))
    with pytest.raises(Refusal, match="a black box is drawn over its text"):
        opened(path)


def test_a_diagram_becomes_its_words(tmp_path):
    # The chart's part stands in for the diagram's data.
    words = f'<a:p xmlns:a="{NAMESPACES["a"]}"><a:t>Dorrow</a:t></a:p><c:chart>'
    path = edited(
        tmp_path,
        ("ppt/charts/chart", "<c:chart>", words),
        ("ppt/slides/slide2", "<c:chart ", "<c:relIds "),
        ("ppt/slides/slide2", " r:id=", " r:dm="),
    )
    assert "\t6\n\n[PER]\n\nWhite on blue" in copied(opened(path), "Dorrow")[1]


def frame(x, y, width, height, more=""):
    return f'<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>{more}'


def filled(colour):
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>' if colour else ""


def words(colour):
    return f"<a:p><a:r><a:rPr>{filled(colour)}</a:rPr><a:t>Dorrow</a:t></a:r></a:p>"


def box(fill=None, ink=None, x=0, size=1_000_000):
    look = f'<a:xfrm>{frame(x, 0, size, size)}</a:xfrm><a:prstGeom prst="rect"/>{filled(fill)}'
    return f"<p:sp><p:spPr>{look}</p:spPr><p:txBody>{words(ink) if ink else ''}</p:txBody></p:sp>"


def group(*shapes, x=0):
    """Draws its shapes at half their size."""
    inner = '<a:chOff x="0" y="0"/><a:chExt cx="2000000" cy="2000000"/>'
    look = f"<p:grpSpPr><a:xfrm>{frame(x, 0, 1_000_000, 1_000_000, inner)}</a:xfrm></p:grpSpPr>"
    return f"<p:grpSp>{look}{''.join(shapes)}</p:grpSp>"


STYLE = "{11111111-1111-1111-1111-111111111111}"


def in_table(row):
    """Has white words in one row of a table whose style gives the first row a colour."""
    cells = (words(WHITE) if number == row else "" for number in (1, 2))
    rows = "".join(f"<a:tr><a:tc><a:txBody>{cell}</a:txBody></a:tc></a:tr>" for cell in cells)
    look = f'<a:tblPr firstRow="1"><a:tableStyleId>{STYLE}</a:tableStyleId></a:tblPr>'
    return (
        f"<p:graphicFrame><p:xfrm>{frame(0, 0, 900_000, 900_000)}</p:xfrm><a:graphic>"
        f"<a:graphicData><a:tbl>{look}{rows}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
    )


BLUE, WHITE = "204080", "FFFFFF"


@pytest.mark.parametrize(
    ("shapes", "is_seen"),
    [
        (group(box(ink=BLUE), box(WHITE)), False),
        (group(box(WHITE), box(ink=BLUE)), True),
        (group(group(box(ink=BLUE))) + box(WHITE, size=260_000), False),
        (box(ink=BLUE) + group(box(WHITE)), True),
        (box(ink=BLUE) + group(box(WHITE, size=2_000_000)), False),
        (group(box(ink=BLUE, x=-3_000_000), box(WHITE)), False),
        (group(box(ink=WHITE)), False),
        (group(box(BLUE), box(ink=WHITE)), True),
        (box(BLUE, x=900_000) + box(ink=WHITE), False),
        (box(BLUE) + box(WHITE) + box(ink=WHITE), False),
        (in_table(1), True),
        (in_table(2), False),
    ],
)
def test_text_on_a_slide_is_kept_only_if_it_can_be_seen(tmp_path, shapes, is_seen):
    members = members_of(REVIEW)
    slide = xml("p:sld", f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>", PRESENTATION)
    heading = f"<a:firstRow><a:tcStyle><a:fill>{filled(BLUE)}</a:fill></a:tcStyle></a:firstRow>"
    styles = xml("a:tblStyleLst", f'<a:tblStyle styleId="{STYLE}">{heading}</a:tblStyle>')
    members |= {"ppt/slides/slide3.xml": slide, "ppt/tableStyles.xml": styles}
    with zipfile.ZipFile(tmp_path / "a.pptx", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    source = opened(tmp_path / "a.pptx")
    assert ("Dorrow" in source.text) == bool(holding(copied(source)[0], "Dorrow")) == is_seen
