import io
import re
import zipfile

import pytest
from PIL import Image, PngImagePlugin

from ner_reasoning import DataError
from ner_reasoning.files.word import word_text
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.redaction.word import redact_word
from ner_reasoning.redaction.word.checking import check_word
from tests.files.test_word import RICH
from tests.redaction.helpers import labelled
from tests.word_files import field, paragraph, run, text_box, write_word, xml


def redact(path, keep_pictures=True, **labels):
    """The members of the redacted file, its text, and the counts."""
    document = labelled(word_text(path)[0], **labels)
    content, shown, counts = redact_word(path, Redactor()(document), keep_pictures)
    check_word(content, shown)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
        return {name: archive.read(name) for name in archive.namelist()}, shown.text, counts


def holding(members, pattern):
    """The members that hold the pattern in their name, their bytes, or their text without tags."""
    forms = {n: n.encode() + c + re.sub(rb"<[^>]*>|\0", b"", c) for n, c in members.items()}
    return [name for name, form in forms.items() if re.search(pattern, form, re.I)]


def picture(form, **metadata):
    Image.new("RGB", (4, 4), "red").save(saved := io.BytesIO(), form, **metadata)
    return saved.getvalue()


def drawing(content, properties=""):
    return (
        f'<w:r><w:drawing><wp:inline><wp:docPr id="1" {properties}/>{content}</wp:inline>'
        "</w:drawing></w:r>"
    )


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
                  run("styled", '<w:rFonts w:ascii="Voskell Sans"/>')),
        '<firm:client firm:name="Fennimore">Fennimore</firm:client>Fennimore',
        '<w:altChunk r:id="html"/>',
        '<w:sectPr><w:headerReference r:id="header"/><w:printerSettings r:id="print"/></w:sectPr>',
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
    numbering = f'<w:abstractNum><w:name w:val="Fennimore"/>{level}</w:abstractNum>'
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
        ("chart", "chart", "charts/a.xml", xml("c:chartSpace", "<c:v>Fennimore</c:v>")),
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
    with zipfile.ZipFile(path) as archive:
        before = {name: archive.read(name) for name in archive.namelist()}
    assert len(holding(before, rb"voskell|fennimore")) >= 20

    members, text, counts = redact(path, PER=["Mira Voskell"])
    assert holding(members, rb"mira|voskell|fennimore|2021") == []
    assert text.split("\n\n") == [
        *["[PER 1]", "[PER 1] signed.", "[PER 1]", "[PER 1]", "[PER 1]", "base", "mail7", "index"],
        *["web", "up", "[PER 1]", "For [PER 1]", "styled", "Dear [PER 1]", *["[PER 1]"] * 4],
        " [PER 1] ",
    ]
    assert counts == {
        "tracked deletions removed": 3,
        "pieces of hidden text removed": 2,
        "phonetic guides removed": 1,
        "unused notes removed": 3,
        "embedded documents kept as plain text": 1,
        "embedded objects removed": 1,
        "charts and diagrams removed": 1,
        "links' targets removed": 1,
        "pictures removed": 1,
        "pictures kept": 2,
    }
    body = members["word/document.xml"].decode()
    assert '<w:b/></w:rPr><w:t xml:space="preserve">[PER 1]</w:t>' in body
    assert re.findall("<w:instrText>(.*?)<", body) == ["PAGE"]
    assert re.findall('w:(?:name|anchor)="(.*?)"', body) == ["_1", "_1"]
    assert 'w:val="%1 [PER 1] %2"' in members["word/numbering.xml"].decode()
    assert Image.open(io.BytesIO(members["word/media/image1.png"])).getpixel((0, 0)) == (255, 0, 0)
    links = members["word/_rels/document.xml.rels"].decode()
    assert all(f'Id="{id}"' in links for id in re.findall(' r:[a-z]+="(.*?)"', body))
    assert all(f"word/{target}" in members for target in re.findall('Target="(.*?)"', links))


def test_a_file_that_libreoffice_saved_keeps_no_name_and_no_picture_on_request():
    people = ["Mira Voskell", "Anne Dorrow", "Joren Talbeck"]
    members, text, _ = redact(RICH, keep_pictures=False, PER=people, ORG=["Oskway Holdings"])
    assert holding(members, rb"voskell|dorrow|talbeck|oskway|fennimore|quillon|7946|media/") == []
    assert "The tenant, [PER 1], lives in Tarnwick." in text


def test_a_name_over_two_cells_leaves_both_cells(tmp_path):
    cells = "".join(f"<w:tc>{paragraph(word)}</w:tc>" for word in ("Mira", "Voskell"))
    path = write_word(tmp_path / "a.docx", f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")
    assert redact(path, PER=["Mira\n\nVoskell"])[1] == "[PER 1]\n\n[PER 1]"


def test_a_name_in_markup_that_we_do_not_know_refuses_the_file(tmp_path):
    path = write_word(tmp_path / "a.docx", paragraph('<w:new w:val="Voskell"/>', "Mira Voskell"))
    with pytest.raises(DataError, match="a hidden name is in the file's formatting"):
        redact(path, PER=["Mira Voskell"])


def test_a_name_that_the_format_also_uses_is_no_leak(tmp_path):
    look = '<w:rFonts w:ascii="Times New Roman"/><w:highlight w:val="darkGreen"/>'
    body = paragraph(run("Roman Green Page ", look), field("PAGE", "7"))
    members, text, _ = redact(write_word(tmp_path / "a.docx", body), PER=["Roman Green Page"])
    assert text == "[PER 1] 7"
    assert look in members["word/document.xml"].decode()
