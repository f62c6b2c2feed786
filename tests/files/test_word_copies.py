import io
import re

import pytest
from PIL import Image, PngImagePlugin

from tests.files.test_word import RICH
from tests.helpers import INPUTS
from tests.word_files import (
    copied,
    drawing,
    field,
    holding,
    members_of,
    opened,
    paragraph,
    run,
    sentences,
    table,
    text_box,
    write_word,
    xml,
)

DEFAULTS = INPUTS / "defaults"
SIGNED = "Mr [PER] signed the lease on Monday."


def picture(form, **metadata):
    Image.new("RGB", (4, 4), "red").save(saved := io.BytesIO(), form, **metadata)
    return saved.getvalue()


def planted(path):
    """Voskell is in all that is shown. Fennimore is only where no model would be shown him."""
    by = 'w:id="1" w:author="Fennimore" w:date="2021-03-04T10:00:00Z"'
    body = [
        paragraph(run("Mira Vos", "<w:b/>"), run("ke"), "ll signed.", text_box("Voskell")),
        paragraph("Mira", "<w:r><w:br/></w:r>", "Voskell"),
        paragraph('<w:r><w:footnoteReference w:id="2"/><w:endnoteReference w:id="2"/></w:r>'),
        paragraph('<w:r><w:commentReference w:id="2"/></w:r>'),
        paragraph(f"<w:del {by}><w:r><w:delText>Fennimore</w:delText></w:r></w:del>"),
        paragraph(f"<w:moveFrom {by}>{run('Fennimore')}</w:moveFrom>"),
        paragraph(f"<w:ins {by}>{run('Voskell', f'<w:rPrChange {by}/>')}</w:ins>"),
        f"<w:tbl><w:tr><w:trPr><w:del {by}/></w:trPr>"
        f"<w:tc>{paragraph('Fennimore')}</w:tc></w:tr></w:tbl>",
        paragraph(run("Fennimore", "<w:vanish/>"), run("Fennimore", '<w:rStyle w:val="Aside"/>')),
        paragraph(f"<w:r><w:ruby><w:rt>{run('Fennimore')}</w:rt>"
                  f"<w:rubyBase>{run('base')}</w:rubyBase></w:ruby></w:r>"),
        paragraph(field('HYPERLINK "mailto:fennimore@example.org"', "mail"), field("PAGE", "7")),
        paragraph(f'<w:fldSimple w:instr="XE Fennimore">{run("index")}</w:fldSimple>'),
        paragraph(f'<w:hyperlink r:id="web" w:tooltip="Fennimore">{run("web")}</w:hyperlink>'),
        paragraph('<w:bookmarkStart w:id="1" w:name="_Fennimore"/><w:permStart w:ed="Fennimore"/>'),
        paragraph(f'<w:hyperlink w:anchor="_Fennimore">{run("up")}</w:hyperlink>'),
        paragraph(
            '<w:sdt><w:sdtPr><w:alias w:val="Fennimore"/><w:dropDownList><w:listItem'
            f' w:value="Fennimore"/></w:dropDownList></w:sdtPr><w:sdtContent>{run("Voskell")}'
            "</w:sdtContent></w:sdt>"
        ),
        paragraph('<w:smartTag w:element="Fennimore"><w:smartTagPr>'
                  '<w:attr w:val="Fennimore"/></w:smartTagPr></w:smartTag>'),
        paragraph(drawing('<a:blip r:embed="Fennimore1"/>', 'name="Fennimore" descr="Fennimore"')),
        paragraph(drawing('<a:blip r:embed="photo" r:link="web"/>', 'title="Fennimore"')),
        paragraph(drawing('<a:blip r:embed="svg"/>'), drawing('<c:chart r:id="chart"/>')),
        paragraph('<w:r><w:object><o:OLEObject r:id="ole"/></w:object></w:r>'),
        paragraph('<w:r><w:pict><v:shape id="Fennimore" alt="Fennimore" o:gfxdata="Fennimore">'
                  '<v:textpath string="For Voskell"/></v:shape></w:pict></w:r>'),
        paragraph('<w:pPr><w:pStyle w:val="Fennimore"/></w:pPr><!-- Fennimore -->',
                  run("styled", '<w:rFonts w:ascii="Fennimore Sans"/>')),
        '<firm:client firm:name="Fennimore">Fennimore</firm:client>Fennimore',
        '<w:altChunk r:id="html"/>',
        paragraph('<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'),
        paragraph('<w:new w:val="Fennimore"/>'),
        paragraph('<w:pPr><w:jc w:val="Fennimore"/><w:ind w:who="Fennimore"/></w:pPr>'),
        paragraph('<w:r><w:pict><v:rect style="top:0;owner:Fennimore;font-family:Fennimore"'
                  ' class="Fennimore"/></w:pict></w:r>'),
        paragraph(drawing('<a:gd name="Fennimore" fmla="*/ w Fennimore 2"/>')),
        '<w:sectPr><w:headerReference r:id="header"/><w:footerReference r:id="footer"/>'
        '<w:printerSettings r:id="print"/></w:sectPr>',
    ]  # fmt: skip

    def notes(kind):
        shown = f'<w:{kind} w:id="2" w:author="Fennimore">{paragraph("Voskell")}</w:{kind}>'
        unused = f'<w:{kind} w:id="3">{paragraph("Fennimore")}</w:{kind}>'
        return kind, f"{kind}s", f"{kind}s.xml", xml(f"w:{kind}s", shown + unused)

    styles = (
        '<w:style w:styleId="Fennimore" w:customStyle="1"><w:name w:val="Fennimore"/></w:style>'
        '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Aside"><w:basedOn w:val="Secret"/></w:style>'
        '<w:style w:styleId="VoskellBody"><w:name w:val="Voskell Body"/></w:style>'
    )
    settings = '<w:docVars><w:docVar w:val="Fennimore"/></w:docVars><w:attachedTemplate r:id="a"/>'
    level = '<w:lvl><w:lvlText w:val="%1 Voskell %2"/></w:lvl>'
    numbering = (
        f'<w:abstractNum w:abstractNumId="1"><w:name w:val="Fennimore"/>{level}</w:abstractNum>'
        '<w:abstractNum w:abstractNumId="2"><w:lvlText w:val="Fennimore %1"/></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
    )
    series = '<c:f>Fennimore!A1</c:f><c:numFmt formatCode="0 Fennimore"/><c:v>Voskell</c:v>'
    text_chunk = PngImagePlugin.PngInfo()
    text_chunk.add_text("Author", "Fennimore")
    exif = Image.Exif()
    exif[0x013B] = "Fennimore"  # the artist
    parts = [
        *map(notes, ["footnote", "endnote", "comment"]),
        ("header", "header", "Fennimore.xml", xml("w:hdr", paragraph("VOSKELL"))),
        ("footer", "footer", "footer1.xml", xml("w:ftr", paragraph("voskell"))),
        ("styles", "styles", "styles.xml", xml("w:styles", styles)),
        ("settings", "settings", "settings.xml", xml("w:settings", settings)),
        ("numbering", "numbering", "numbering.xml", xml("w:numbering", numbering)),
        ("theme", "theme", "theme/theme1.xml", xml("a:theme", "", 'name="Fennimore"')),
        ("web", "hyperlink", "https://example.org/Ulric%20Fennimore", None),
        ("Fennimore1", "image", "media/Fennimore.png", picture("PNG", pnginfo=text_chunk)),
        ("photo", "image", "media/b.jpg", picture("JPEG", exif=exif, comment="Fennimore")),
        ("svg", "image", "media/c.svg", "<svg><text>Fennimore</text></svg>"),
        ("chart", "chart", "charts/a.xml", xml("c:chartSpace", series)),
        ("ole", "oleObject", "embeddings/a.bin", "Fennimore".encode("utf-16")),
        ("print", "printerSettings", "printer.bin", "Fennimore"),
        ("people", "people", "people.xml", "<people>Fennimore</people>"),
        ("custom", "customXml", "item1.xml", "<client>Fennimore</client>"),
        ("glossary", "glossaryDocument", "glossary/a.xml", xml("w:a", paragraph("Fennimore"))),
        ("html", "aFChunk", "a.html", "<p title=Fennimore>Dear Mira Voskell</p>"),
    ]
    members = {f"docProps/{name}": "Fennimore" for name in ("core.xml", "thumbnail.jpeg")}
    return write_word(path, "".join(body), parts, members, 'xmlns:firm="http://fennimore.example"')


def test_a_name_that_is_planted_everywhere_is_found_nowhere(tmp_path):
    path = planted(tmp_path / "a.docx")
    assert len(holding(members_of(path), "voskell|fennimore")) >= 20

    source = opened(path, keep_pictures=True)
    members, text = copied(source, r"(Mira\s)?Voskell")
    assert holding(members, "mira|voskell|fennimore|2021") == []
    assert text.split("\n\n") == [
        *["[PER]", "[PER] signed.", "[PER]", "[PER]", "[PER]", "base", "mail7", "index", "web"],
        *["up", "[PER]", "For [PER]", "styled", "Dear [PER]", *["[PER]"] * 5, " [PER] "],
    ]
    assert sentences(source) == {
        "3 tracked deletions were left out",
        "2 pieces of hidden text were left out",
        "1 phonetic guide was left out",
        "3 unused headers, footers or notes were left out",
        "1 diagram or embedded document became plain text",
        "1 embedded object was left out",
        "2 links' targets were left out",
        "1 picture became a blank",
        "2 pictures were kept unread",
    }
    body = members["word/document.xml"].decode()
    assert '<w:b/></w:rPr><w:t xml:space="preserve">[PER]</w:t>' in body
    assert re.findall("<w:instrText>(.*?)<", body) == ["PAGE"]
    bookmark, link = re.findall('w:(?:name|anchor)="(.*?)"', body)
    assert bookmark == link
    assert 'w:val="%1 [PER] %2"' in members["word/numbering.xml"].decode()
    assert Image.open(io.BytesIO(members["word/media/image1.png"])).getpixel((0, 0)) == (255, 0, 0)


def test_a_file_that_libreoffice_saved_keeps_no_name_and_no_picture():
    names = "Mira Voskell|voskell|dorrow|talbeck|oskway|7946"
    members, text = copied(opened(RICH), names)
    assert holding(members, f"{names}|fennimore|quillon") == []
    assert [name for name in members if "/media/" in name] == ["word/media/blank.png"]
    assert "The tenant, [PER], lives in Tarnwick." in text


@pytest.mark.parametrize(
    ("name", "expected", "gone", "count"),
    [
        ("altchunk_hidden_html_shown", f"{SIGNED}\n\nFrom [PER]", "vexbury", 2),
        ("blacked_out_and_white_text", "Helen Marsh sued.\n\nShe is ███ ", "HIV p|informer", 2),
        ("conflict_deletion_kept", f"{SIGNED}\n\nkept", "secret", 1),
        ("deleted_paragraph_mark", f"{SIGNED}\n\nIt was [PER] who paid.", "beck", 0),
        ("hidden_text_box", "Helen Marsh sued.", "secret", 1),
        ("unused_header", "Helen Marsh sued.", "divorce", 1),
        ("words_in_compat_settings", "Helen Marsh sued.\n\nx", "quill", 0),
        ("words_in_vml_attributes", "Helen Marsh sued.", "quill", 0),
        ("png_16_bit_turns_white", SIGNED, "quill", 1),
        (
            "watermark_and_person_called_mark",
            "DRAFT\n\n[PER] rented a flat.\n\nThe rent is due.",
            "Mark Z",
            0,
        ),
    ],
)
def test_a_copy_holds_only_what_a_reader_saw(name, expected, gone, count):
    source = opened(DEFAULTS / f"{name}.docx")
    members, text = copied(source, r"\b(Quillon |Mark )?Zarbeck\b")
    assert (text, source.left_out.total()) == (expected, count)
    assert holding(members, f"zarbeck|{gone}") == []


def test_a_name_before_a_raised_letter_is_a_whole_word():
    source = opened(DEFAULTS / "superscript_letter_after_name.docx")
    members, text = copied(source, r"\b(Zarbeck|Vexbury)\b")
    assert holding(members, "zarbeck|vexbury") == []
    assert "of [PER]iv and then dried. The [PER]c protocol" in text


def test_fields_without_a_result_stay():
    members, text = copied(opened(DEFAULTS / "fields_without_result_vanish.docx"))
    codes = re.findall("<w:instrText[^>]*> (.*?) <", members["word/document.xml"].decode())
    assert codes == [*[r"LISTNUM NumberDefault \l 4"] * 2, "AUTONUMLGL", r"EQ \f(1,3)"]
    assert text.endswith("Fee: £500; share ; Not applicable")


@pytest.mark.parametrize("name", ["page_footer_simple_field", "page_footer_becomes_placeholder"])
def test_a_page_number_is_never_hidden(name):
    source = opened(DEFAULTS / f"{name}.docx")
    assert [source.text[start:end] for start, end in source.fixed] == ["Page 1 of 1"]
    members, text = copied(source, "Zarbeck|Voskell")
    assert text.endswith("Page 1 of 1")
    assert re.findall(r'instr=" (\w+)', members["word/footer1.xml"].decode()) == [
        "PAGE",
        "NUMPAGES",
    ]


def test_a_picture_of_16_bits_looks_as_it_did():
    path = DEFAULTS / "png_16_bit_turns_white.docx"
    before = Image.open(io.BytesIO(members_of(path)["word/media/a.png"]))
    members, _ = copied(opened(path, keep_pictures=True))
    after = Image.open(io.BytesIO(members["word/media/image1.png"])).convert("L")
    for point in [(x, before.height // 2) for x in range(before.width)]:
        assert after.getpixel(point) == pytest.approx(before.getpixel(point) / 257, abs=1)


def test_what_is_cropped_off_a_picture_is_not_kept(tmp_path):
    body = paragraph(
        "A", drawing('<a:blipFill><a:blip r:embed="a"/><a:srcRect l="50000"/></a:blipFill>')
    )
    path = write_word(tmp_path / "a.docx", body, [("a", "image", "a.png", picture("PNG"))])
    kept = Image.open(
        io.BytesIO(copied(opened(path, keep_pictures=True))[0]["word/media/image1.png"])
    )
    assert [kept.getpixel((x, 0)) for x in range(4)] == [(255, 255, 255)] * 2 + [(255, 0, 0)] * 2


def test_a_name_over_two_cells_leaves_both_cells(tmp_path):
    path = write_word(tmp_path / "a.docx", table(["Mira", "Voskell", "tenant"]))
    assert copied(opened(path), "Mira\tVoskell")[1] == "[PER]\t\ttenant"


def test_a_name_that_the_format_also_uses_changes_no_formatting(tmp_path):
    look = '<w:rFonts w:ascii="Times New Roman"/><w:highlight w:val="darkGreen"/>'
    body = paragraph(run("Roman Green Page ", look), field("PAGE", "7"))
    members, text = copied(opened(write_word(tmp_path / "a.docx", body)), "Roman Green Page")
    assert text == "[PER] 7"
    assert look in members["word/document.xml"].decode()
