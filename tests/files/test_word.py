import re
import zipfile

import pytest

from ner_reasoning import DataError
from ner_reasoning.files.word import word_text
from ner_reasoning.files.word.package import open_package
from ner_reasoning.files.word.text import CHARACTERS, read_text
from tests.helpers import INPUTS, ROOT
from tests.word_files import NAMESPACES, field, paragraph, run, text_box, write_word, xml

RICH = ROOT / "fixtures" / "word" / "rich.docx"


def paragraphs(path):
    return [line.strip() for line in word_text(path)[0].split("\n\n")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("embedded_html", ["Mira Voskell"]),
        ("headers_and_notes", ["The lease was renewed.", "Oskway Holdings", "Mira Voskell"]),
        ("line_break", ["Yours sincerely,\nMira Voskell\nOskway Holdings\nTarnwick"]),
        ("simple_field", ["Dear Mira Voskell, your flat in Tarnwick is ready."]),
    ],
)
def test_reported_files_are_read_whole(name, expected):
    text, losses = word_text(INPUTS / "reported" / f"docx_{name}.docx")
    assert [piece for piece in expected if piece not in text] == losses == []


def test_a_file_that_libreoffice_saved_is_read_in_order():
    assert paragraphs(RICH) == [
        "Confidential: Oskway Holdings",
        "VOSKELL v OSKWAY HOLDINGS",
        "The tenant, Mira Voskell, lives in Tarnwick. She paid on time.",
        "The witness was Joren Talbeck.",
        "Write to m.voskell@example.org, or see her page and the title.",
        "The client is Mira Voskell, and the agent is Anne Dorrow.",
        *["Mira Voskell", "Anne Dorrow", "tenant", "agent"],
        "The box stands beside this sentence.",
        "Served on Joren Talbeck",
        "Yours sincerely,\nAnne Dorrow\t+44 20 7946 0958",
        "As Joren Talbeck testified.",
        "Mr Talbeck kept the receipts.",
        "Drafted by Anne Dorrow, page 1",
        "Ask Mira Voskell about this.",
        "Ulric Fennimore\n Settle with Quillon Marsh.",
    ]


def test_each_character_maps_to_its_place():
    with open_package(RICH) as package:
        read = read_text(package)
    rebuilt = ["\n"] * read.shown_length
    for start, place in zip(read.starts, read.places, strict=True):
        saved = place.element.text or CHARACTERS[place.element.tag.split("}")[1]]
        rebuilt[start : start + len(saved)] = saved
    assert "".join(rebuilt) == read.text[: read.text.index("\n\nUlric")]


DROP_CAPITAL = '<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>'
DROP_DOWN = (
    '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/>'
    '<w:listEntry w:val="Elderby"/><w:listEntry w:val="Tarnwick"/></w:ddList></w:ffData>'
    "</w:fldChar></w:r>"
)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (paragraph("Mira ", text_box("Tarnwick"), "Voskell"), ["Mira Voskell", "Tarnwick"]),
        (paragraph(DROP_CAPITAL, "M") + paragraph("ira") + paragraph("x"), ["Mira", "x"]),
        (paragraph("Anne", "<w:r><w:noBreakHyphen/></w:r>", "Lise"), ["Anne-Lise"]),
        (paragraph("Vos", "<w:r><w:softHyphen/></w:r>", "kell"), ["Voskell"]),
        (paragraph("A", "<w:r><w:cr/></w:r>", "B", "<w:r><w:ptab/></w:r>", "C"), ["A\nB\tC"]),
        (paragraph('<w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr>', "A"), ["A"]),
        (paragraph("Dear ", field("MERGEFIELD Name", "Mira")), ["Dear Mira"]),
        (paragraph("In ", DROP_DOWN), ["In Tarnwick"]),
        (paragraph("<m:oMath><m:r><m:t>Voskell</m:t></m:r></m:oMath>"), ["Voskell"]),
        (paragraph('<w:r><w:pict><v:textpath string="Oskway"/></w:pict></w:r>'), ["Oskway"]),
        (paragraph("Vos", run("secret", "<w:vanish/>"), "kell"), ["Voskell", "secret"]),
        (paragraph("A", run("B", '<w:vanish w:val="0"/>')), ["AB"]),
        (
            paragraph(f"<w:moveFrom>{run('A')}</w:moveFrom><w:moveTo>{run('B')}</w:moveTo>"),
            ["B", "A"],
        ),
    ],
)
def test_what_word_shows(tmp_path, body, expected):
    assert paragraphs(write_word(tmp_path / "a.docx", body)) == expected


def test_numbering_and_charts_are_read(tmp_path):
    levels = '<w:lvlText w:val="Oskway Exhibit %1."/><w:lvlText w:val="%1.%2"/>'
    series = "<c:strCache><c:v>Tarnwick</c:v></c:strCache><c:numCache><c:v>4</c:v></c:numCache>"
    parts = [
        ("a", "numbering", "numbering.xml", xml("w:numbering", levels)),
        ("b", "chart", "chart.xml", xml("c:chartSpace", series)),
    ]
    path = write_word(tmp_path / "a.docx", paragraph("A"), parts)
    assert paragraphs(path) == ["A", "Oskway Exhibit", "Tarnwick"]


def test_the_strict_dialect_is_read(tmp_path):
    strict = xml("w:document", paragraph("Mira", "<w:r><w:br/></w:r>", "Voskell")).replace(
        NAMESPACES["w"], "http://purl.oclc.org/ooxml/wordprocessingml/main"
    )
    path = write_word(tmp_path / "a.docx", "", members={"word/document.xml": strict})
    assert paragraphs(path) == ["Mira\nVoskell"]


MHT = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    "Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>Zo=C3=AB Vos=\nkell</p>\n--b--\n"
)


def test_embedded_documents_are_read_in_their_place(tmp_path):
    inner = write_word(tmp_path / "inner.docx", paragraph("Oskway")).read_bytes()
    chunks = {"a.mht": MHT, "b.docx": inner, "c.txt": "a <b> Tarnwick"}
    body = "".join(f'<w:altChunk r:id="{name}"/>' for name in chunks) + paragraph("End")
    parts = [(name, "aFChunk", name, content) for name, content in chunks.items()]
    path = write_word(tmp_path / "a.docx", body, parts)
    assert paragraphs(path) == ["Zoë Voskell", "Oskway", "a <b> Tarnwick", "End"]


def test_what_is_not_read_is_reported(tmp_path):
    sheet = [("a", "package", "embeddings/a.xlsx", b"PK")]
    assert "it has 1" in word_text(write_word(tmp_path / "a.docx", paragraph("A"), sheet))[1][0]
    scan = [("a", "image", "media/a.png", b"")]
    assert "OCR" in word_text(write_word(tmp_path / "b.docx", "", scan))[1][0]
    rtf = [("a", "aFChunk", "a.rtf", r"{\rtf1 Mira}")]
    with pytest.raises(DataError, match="embeds text in a form that is not read"):
        word_text(write_word(tmp_path / "c.docx", '<w:altChunk r:id="a"/>', rtf))


@pytest.mark.parametrize(("piece", "count"), [(" " * 100, 600_000), ("<w:p/>", 2_100_000)])
def test_a_small_file_that_unpacks_to_too_much_is_refused_unparsed(tmp_path, piece, count):
    # The stray tag would make it a damaged file, if it were parsed.
    path = write_word(tmp_path / "a.docx", "</stray>" + piece * count)
    assert path.stat().st_size < 200_000
    with pytest.raises(DataError, match=re.escape(f"{path}: its text unpacks to over 50 MB")):
        word_text(path)


def test_damaged_files_are_refused_without_being_quoted(tmp_path):
    entity = '<!DOCTYPE d [<!ENTITY e "Voskell">]>' + xml("w:document", paragraph("&e;"))
    paths = [
        write_word(tmp_path / "a.docx", "<Voskell>"),
        write_word(tmp_path / "b.docx", "", members={"word/document.xml": entity}),
        write_word(tmp_path / "c.docx", "", members={"word/document.xml": "<workbook/>"}),
        tmp_path / "cut.docx",
        tmp_path / "empty.docx",
    ]
    paths[3].write_bytes(RICH.read_bytes()[:3000])
    zipfile.ZipFile(paths[4], "w").close()
    for path in paths:
        with pytest.raises(DataError, match="damaged, encrypted or not a Word file") as refusal:
            word_text(path)
        assert "Voskell" not in str(refusal.value)
