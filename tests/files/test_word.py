import zipfile

import pytest

from ner_reasoning.files.source_file import Refusal
from tests.helpers import INPUTS, ROOT
from tests.word_files import (
    NAMESPACES,
    copied,
    drawing,
    field,
    holding,
    opened,
    paragraph,
    run,
    sentences,
    table,
    text_box,
    write_word,
    xml,
)

RICH = ROOT / "fixtures" / "word" / "rich.docx"


def paragraphs(path):
    return [line.strip() for line in opened(path).text.split("\n\n")]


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
    text = opened(INPUTS / "reported" / f"docx_{name}.docx").text
    assert [piece for piece in expected if piece not in text] == []


def test_a_file_that_libreoffice_saved_is_read_in_order():
    assert paragraphs(RICH) == [
        "Confidential: Oskway Holdings",
        "VOSKELL v OSKWAY HOLDINGS",
        "The tenant, Mira Voskell, lives in Tarnwick. She paid on time.",
        "The witness was Joren Talbeck.",
        "Write to m.voskell@example.org, or see her page and the title.",
        "The client is Mira Voskell, and the agent is Anne Dorrow.",
        *["Mira Voskell\tAnne Dorrow", "tenant\tagent"],
        "The box stands beside this sentence.",
        "Served on Joren Talbeck",
        "Yours sincerely,\nAnne Dorrow\t+44 20 7946 0958",
        "As Joren Talbeck testified.",
        "Mr Talbeck kept the receipts.",
        "Drafted by Anne Dorrow, page 1",
        "Ask Mira Voskell about this.",
    ]


def test_a_span_is_located():
    source = opened(RICH)
    starts = [source.text.index(words) for words in ("Confidential", "The tenant", "Ask Mira")]
    assert [source.locate((start, start + 3)) for start in starts] == [
        "a header, paragraph 1",
        "the body, paragraph 2",
        "the comments, paragraph 1",
    ]


def test_a_table_gives_its_rows_and_columns():
    source = opened(INPUTS / "redaction" / "table_cells_hidden.docx")
    assert "Volunteer\tTask\tTrained\tRemarks\n\nCorwin Adeyemi\tParking\tPending\t" in source.text
    columns = {
        name: [source.text[slice(*cell)] for cell in cells] for name, cells in source.columns
    }
    assert columns["Volunteer"] == ["Corwin Adeyemi", "Beatrix Lunde"]
    assert columns["Remarks"] == ["Mornings only", "Needs a chair"]


RAISED = '<w:vertAlign w:val="superscript"/>'
WIDE = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>'
WITHOUT_END = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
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
        (paragraph("Vos", run("secret", "<w:vanish/>"), "kell"), ["Voskell"]),
        (paragraph("A", run("B", '<w:vanish w:val="0"/>')), ["AB"]),
        (paragraph(f"<w:moveFrom>{run('A')}</w:moveFrom><w:moveTo>{run('B')}</w:moveTo>"), ["B"]),
        (
            paragraph(WITHOUT_END, "V") + paragraph(WITHOUT_END, "os") + paragraph("kell"),
            ["Voskell"],
        ),
        (
            paragraph("Voskell", run("2", RAISED), ", ", run("a", RAISED), "Mira"),
            ["Voskell 2, a Mira"],
        ),
        (paragraph("1", run("st", RAISED), " m", run("2", RAISED)), ["1st m2"]),
        (paragraph(field("SYMBOL 0x20AC", None), field("GOTOBUTTON a Go on", None)), ["€Go on"]),
        (paragraph(field(r"EQ \* jc2 \o\ad(\s\up 9(zhang),张)", None)), ["张"]),
        (
            paragraph(
                field(f"IF </w:instrText></w:r>{field('A', 'secret')}<w:r><w:instrText>", "B")
            ),
            ["B"],
        ),
        (
            table([WIDE + paragraph("A"), "B"], ["", paragraph("C") + paragraph("D"), "E"]),
            ["A\t\tB", "C\nD\tE"],
        ),
    ],
)
def test_what_word_shows(tmp_path, body, expected):
    assert paragraphs(write_word(tmp_path / "a.docx", body)) == expected


WHITE = '<w:color w:val="FFFFFF"/>'
DARK = '<w:shd w:val="clear" w:fill="000000"/>'
STYLES = (
    f'<w:style w:styleId="Ghost"><w:rPr>{WHITE}</w:rPr></w:style>'
    '<w:style w:styleId="Heir"><w:basedOn w:val="Ghost"/></w:style>'
    f'<w:style w:styleId="Banner"><w:pPr>{DARK}</w:pPr><w:rPr>{WHITE}</w:rPr></w:style>'
    '<w:style w:styleId="Grid">'
    f'<w:tblStylePr w:type="firstRow"><w:tcPr>{DARK}</w:tcPr></w:tblStylePr>'
    f'<w:tblStylePr w:type="band2Horz"><w:tcPr>{DARK}</w:tcPr></w:tblStylePr></w:style>'
)
IN_WHITE = paragraph(run("words", WHITE))


def old_shape(attributes, content=""):
    box = f"<v:textbox><w:txbxContent>{content}</w:txbxContent></v:textbox>"
    return paragraph(f"<w:r><w:pict><v:rect {attributes}>{box}</v:rect></w:pict></w:r>")


def floating(content="", fill="FFFFFF", x=0, y=0, height=100, depth=1, behind=0):
    """Makes a box that is anchored in its paragraph. Lengths are in points."""
    place = "".join(
        f'<wp:position{axis} relativeFrom="{origin}"><wp:posOffset>{at * 12700}</wp:posOffset>'
        f"</wp:position{axis}>"
        for axis, origin, at in (("H", "page", x), ("V", "paragraph", y))
    )
    paint = f'<a:solidFill><a:srgbClr val="{fill}"/></a:solidFill>' if fill else "<a:noFill/>"
    return drawing(
        f'{place}<wp:extent cx="1270000" cy="{height * 12700}"/><wp:wrapNone/>'
        "<a:graphic><a:graphicData><wps:wsp>"
        f'<wps:spPr><a:prstGeom prst="rect"/>{paint}</wps:spPr><wps:txbx><w:txbxContent>{content}'
        "</w:txbxContent></wps:txbx></wps:wsp></a:graphicData></a:graphic>",
        placing=f'anchor behindDoc="{behind}" relativeHeight="{depth}"',
    )


def styled(*rows, look=""):
    return table(*rows, properties=f'<w:tblPr><w:tblStyle w:val="Grid"/>{look}</w:tblPr>')


WORDS, FILLER = paragraph("words"), paragraph("A")
BANNER = paragraph(floating(fill="204080", height=40, behind=1))
A4 = '<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>'


@pytest.mark.parametrize(
    ("body", "is_seen"),
    [
        (paragraph(run("words", '<w:color w:val="FDFDFD"/>')), False),
        (paragraph(run("words", '<w:rStyle w:val="Heir"/>')), False),
        (paragraph(run("words", '<w:sz w:val="2"/>')), False),
        (paragraph(run("words", "<w14:textFill><w14:noFill/></w14:textFill>")), False),
        (paragraph(run("words", f'<w:color w:val="222222"/>{DARK}')), False),
        (paragraph(run("words", '<w:color w:val="FFFF00"/><w:highlight w:val="yellow"/>')), False),
        (table([IN_WHITE]), False),
        (old_shape("", IN_WHITE), False),
        (
            paragraph(
                drawing(f"<w:txbxContent>{paragraph('words')}</w:txbxContent>", 'hidden="1"')
            ),
            False,
        ),
        (paragraph(run("words", '<w:highlight w:val="yellow"/>')), True),
        (paragraph(run("words", DARK)), True),
        (paragraph(run("words", f'{WHITE}<w:highlight w:val="black"/>')), True),
        (paragraph('<w:pPr><w:pStyle w:val="Banner"/></w:pPr>', "words"), True),
        (table([f"<w:tcPr>{DARK}</w:tcPr>{IN_WHITE}"]), True),
        (styled([IN_WHITE], ["A"]), True),
        (styled([IN_WHITE], ["A"], look='<w:tblLook w:val="04A0" w:firstRow="0"/>'), False),
        (styled(["A"], [IN_WHITE]), False),
        (styled(["A"], ["A"], [IN_WHITE]), True),
        (styled(["A"], ["A"], [IN_WHITE], look='<w:tblLook w:val="0620"/>'), False),
        (old_shape('fillcolor="#204080"', IN_WHITE), True),
        (BANNER + FILLER + IN_WHITE, True),
        (BANNER + 5 * FILLER + IN_WHITE, False),
        (IN_WHITE + BANNER, False),
        (BANNER + paragraph('<w:r><w:br w:type="page"/></w:r>') + IN_WHITE, False),
        (paragraph(floating(fill="FAFAFA", behind=1)) + IN_WHITE, False),
        (paragraph(floating(IN_WHITE, fill=None)), False),
        (paragraph(floating(fill="204080"), floating(IN_WHITE, fill=None, depth=2)), True),
        (paragraph(floating(WORDS, x=550)) + A4, True),
        (paragraph(floating(WORDS, x=600)) + A4, False),
        (paragraph(floating(WORDS, x=600).replace("wrapNone", "wrapSquare")) + A4, True),
        (paragraph(floating(WORDS, x=-120)) + A4, False),
        (paragraph(floating(WORDS, y=900)) + A4, False),
        (old_shape('style="position:absolute;margin-left:-20in;width:90pt"', WORDS) + A4, False),
        (paragraph(floating(WORDS), floating(depth=2)), False),
        (paragraph(floating(WORDS, depth=3), floating(depth=2)), True),
        (paragraph(floating(WORDS), floating(fill=None, depth=2)), True),
        (paragraph(floating(WORDS), floating(x=60, depth=2)), True),
    ],
)
def test_text_is_kept_only_if_it_can_be_seen(tmp_path, body, is_seen):
    styles = [("a", "styles", "styles.xml", xml("w:styles", STYLES))]
    source = opened(write_word(tmp_path / "a.docx", body, styles))
    assert ("words" in source.text, source.left_out.total()) == (is_seen, 0 if is_seen else 1)
    assert bool(holding(copied(source)[0], "words")) == is_seen


@pytest.mark.parametrize("colour", ["black", "white"])
def test_a_box_over_the_text_is_refused_and_a_line_is_not(tmp_path, colour):
    def boxed(height):
        style = f"position:absolute;height:{height}pt"
        box = old_shape(f'fillcolor="{colour}" stroked="f" style="{style}"')
        return opened(write_word(tmp_path / "a.docx", box + paragraph("A")))

    assert boxed(1.5).text == "A"
    with pytest.raises(Refusal, match=f"a {colour} box is drawn over its text"):
        boxed(14)


def test_a_section_shows_the_header_that_it_inherits(tmp_path):
    kinds = ("default", "first", "even")
    references = "".join(f'<w:headerReference w:type="{kind}" r:id="{kind}"/>' for kind in kinds)
    body = paragraph(f"<w:pPr><w:sectPr>{references}</w:sectPr></w:pPr>", "A")
    parts = [(kind, "header", f"{kind}.xml", xml("w:hdr", paragraph(kind))) for kind in kinds]
    path = write_word(tmp_path / "a.docx", f"{body}<w:sectPr><w:titlePg/></w:sectPr>", parts)
    assert paragraphs(path) == ["default", "first", "A"]


def test_charts_and_diagrams_are_read(tmp_path):
    def chart(shown):
        labels = "<c:tx><c:v>Oskway</c:v></c:tx><c:cat><c:v>Tarnwick</c:v></c:cat>"
        series = f"<c:ser>{labels}<c:val><c:v>4</c:v></c:val></c:ser>"
        content = f"<c:chart><c:autoTitleDeleted/>{series}{shown}</c:chart>"
        parts = [
            ("a", "chart", "chart.xml", xml("c:chartSpace", content)),
            ("b", "diagramData", "data.xml", xml("dgm:dataModel", "<a:p><a:t>Mira</a:t></a:p>")),
        ]
        body = paragraph("A", drawing('<c:chart r:id="a"/>'), drawing('<dgm:relIds r:dm="b"/>'))
        return paragraphs(write_word(tmp_path / "a.docx", body, parts))

    assert chart("<c:legend/>") == ["A", "Mira", "Oskway", "Tarnwick"]
    assert chart("<c:catAx/>") == ["A", "Mira", "Tarnwick"]
    assert chart("<c:catAx><c:delete/></c:catAx>") == ["A", "Mira"]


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
    sheet = paragraph("A", '<w:r><w:object><o:OLEObject r:id="a"/></w:object></w:r>')
    source = opened(write_word(tmp_path / "a.docx", sheet))
    assert sentences(source) == {"1 embedded object was left out"}
    assert all(kind.is_unread for kind in source.left_out)
    with pytest.raises(Refusal, match="pictures and no text; save it as PDF"):
        opened(write_word(tmp_path / "b.docx", paragraph(drawing('<a:blip r:embed="a"/>'))))
    rtf = [("a", "aFChunk", "a.rtf", r"{\rtf1 Mira}")]
    with pytest.raises(Refusal, match="embeds text in a form that is not read"):
        opened(write_word(tmp_path / "c.docx", '<w:altChunk r:id="a"/>', rtf))


@pytest.mark.parametrize(("piece", "count"), [(" " * 100, 600_000), ("<w:p/>", 2_100_000)])
def test_a_small_file_that_unpacks_to_too_much_is_refused_unparsed(tmp_path, piece, count):
    # The stray tag would make it a damaged file, if it were parsed.
    path = write_word(tmp_path / "a.docx", "</stray>" + piece * count)
    assert path.stat().st_size < 200_000
    with pytest.raises(Refusal, match="its text unpacks to over 50 MB"):
        opened(path)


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
        with pytest.raises(Refusal, match="damaged, encrypted or misnamed") as refusal:
            opened(path)
        assert "Voskell" not in str(refusal.value)
