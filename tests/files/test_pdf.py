import re
import zlib
from pathlib import Path

import pytest

from ner_reasoning.commands.main import main
from ner_reasoning.files.pages import paged_file
from ner_reasoning.files.pdf import PdfFile
from ner_reasoning.files.source_file import Box, Refusal
from tests.files.pages import (
    FONTS,
    counts,
    darkest,
    lines,
    needs_readers,
    ocr_text,
    opened,
    pdf,
    poppler_picture,
    poppler_text,
    redacted,
)

INPUTS = Path(__file__).parents[2] / "fixtures" / "inputs" / "pdf"
CLAIM = lines("Helen Marsh brought the claim.")
SECRET = lines("Quigley paying", y=100)
FORM = "/Type/XObject/Subtype/Form/BBox[0 0 100 20]"
SIGNATURE = "2 w 150 40 m 170 90 190 0 210 60 c 220 90 240 10 270 50 c S "


@pytest.mark.parametrize(
    ("name", "text", "hidden"),
    [
        ("text_under_a_box", "Helen Marsh brought the claim.", 11),
        (
            "pdf_blacked_out_text_revealed",
            "The pupil was moved to another class because\nHer marks have since improved.",
            8,
        ),
        ("pdf_redaction_note_revealed", "The test showed that\nand it was repeated.", 4),
    ],
)
def test_an_earlier_redaction_is_not_undone(name, text, hidden):
    source = opened((INPUTS / f"{name}.pdf").read_bytes())
    assert source.text == text
    assert counts(source) == [f"{hidden} covered or invisible words were left out"]


HIDING = {
    "white": ("1 g " + SECRET, ""),
    "black on black": ("10 90 200 30 re f " + SECRET, ""),
    "descenders show": (SECRET + "10 99.5 200 14 re f", ""),
    "under a picture": (SECRET + "200 0 0 30 10 90 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI", ""),
    "off the page": (lines("Quigley paying", x=400), ""),
    "clipped": ("0 0 5 5 re W n " + SECRET, ""),
    "tiny": (lines("Quigley paying", y=100, size=1), ""),
    "invisible, over other text": ("3 Tr " + lines("Quigley paying"), ""),
    "transparent, over other text": ("/Clear gs " + lines("Quigley paying"), ""),
    "redact": (SECRET, "<</Subtype/Redact/Rect[10 90 200 120]>>"),
    "square": (SECRET, "<</Subtype/Square/Rect[10 90 200 120]/IC[0 0 0]/Contents(Quigley)>>"),
    "highlight": (
        SECRET,
        "<</Subtype/Highlight/Rect[10 90 200 120]/C[0 0 0]"
        "/QuadPoints[10 120 200 120 10 90 200 90]>>",
    ),
}


@pytest.mark.parametrize("way", HIDING)
def test_only_what_a_reader_sees_is_read(way):
    content, annotations = HIDING[way]
    source = opened(pdf(CLAIM + content, annotations=annotations))
    assert source.text == "Helen Marsh brought the claim."
    assert counts(source) == ["2 covered or invisible words were left out"]


def test_a_layer_that_is_turned_off_is_not_read():
    content = pdf(
        f"{CLAIM}/OC /L BDC {SECRET}EMC",
        entries=f"/Resources<</Font<<{FONTS}>>/Properties<</L 3 0 R>>>>",
        catalog="/OCProperties<</OCGs[3 0 R]/D<</OFF[3 0 R]>>>>",
        streams=[("/Type/OCG/Name(Notes)", None)],
    )
    assert opened(content).text == "Helen Marsh brought the claim."


def test_text_that_was_typed_over_is_not_read():
    correction = "1 g 10 90 200 30 re f 0 g " + lines("Someone owing", y=100)
    assert opened(pdf(SECRET + correction)).text == "Someone owing"


@pytest.mark.parametrize(
    "content",
    [
        "10 160 250 30 re f 1 g " + CLAIM,
        "0.7 g " + CLAIM,
        "1 Tr " + CLAIM,
        CLAIM + CLAIM,
        CLAIM + "10 174 m 250 174 l S",
        lines("Helen Marsh brought the claim.", size=4),
    ],
)
def test_unusual_text_that_shows_is_read(content):
    assert opened(pdf(content)).text == "Helen Marsh brought the claim."


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_sideways_lines_and_turned_pages_are_read_in_order(rotation):
    sideways = "q 0 -1 1 0 80 150 cm " + lines("Filed by", "Ola Fenn") + "Q"
    content = pdf(lines("One line", "and the next line") + sideways, entries=f"/Rotate {rotation}")
    assert opened(content).text == "One line\nand the next line\nFiled by\nOla Fenn"


def test_the_reported_sideways_page_is_read_in_order():
    text = opened((INPUTS / "pdf_sideways_lines_reversed.pdf").read_bytes()).text
    assert "and she\nlocked the store room before the alarm\nwas set" in text


def test_two_columns_are_read_in_turn_however_they_were_written():
    left = [f"the left column has its line number {n}" for n in range(4)]
    right = [f"the right column has its line number {n}" for n in range(4)]
    title = "A title that runs across both of the columns of this page"
    content = "".join(
        lines(right[n], x=160, y=150 - 9 * n, size=7) + lines(left[n], y=150 - 9 * n, size=7)
        for n in range(4)
    )
    assert opened(pdf(content + lines(title, size=9))).text.split("\n") == [title, *left, *right]


def test_a_table_is_read_by_rows_and_a_wrapped_cell_stays_whole():
    cells = lines("Helen", "Marsh") + lines("tenant", x=150)
    cells += lines("Ola Fenn", y=130) + lines("agent", x=150, y=130)
    assert opened(pdf(cells)).text == "Helen\nMarsh\ntenant\nOla Fenn\tagent"


def test_a_field_follows_its_label_and_a_hidden_one_is_not_read():
    fields = "".join(
        f"<</Subtype/Widget/FT/Tx/F {flags}/Rect[100 {y} 200 {y + 20}]/AP<</N {number} 0 R>>>>"
        for number, y, flags in [(3, 165, 4), (4, 151, 4), (5, 100, 2), (5, 50, 32)]
    )
    values = [(FORM, lines(value, x=2, y=5)) for value in ("Ola Fenn", "Leeds", "Quigley")]
    content = pdf(lines("Name", "Town"), annotations=fields, streams=values)
    assert opened(content).text == "Name\tOla Fenn\nTown\tLeeds"


@needs_readers
def test_a_comment_is_read_but_not_copied():
    note = "<</Subtype/Text/Rect[0 0 20 20]/T(Ola)/Contents(Ask Mara)>>"
    source = opened(pdf(lines("Lease"), annotations=note))
    assert source.text == "Lease\n\nOla\n\nAsk Mara"
    assert poppler_text(redacted(source, "Mara")) == "Lease"
    assert counts(source) == ["1 comment was left out"]


@needs_readers
@pytest.mark.parametrize("rotation", [0, 90])
def test_no_outside_reader_finds_a_hidden_name(rotation):
    text = lines("The lease was signed by Helen", "Marsh, and then by Mira Vos-", "kell in May.")
    entries = f"/Rotate {rotation}/CropBox[10 10 290 190]"
    source = opened(pdf(text + "1 g " + SECRET, entries=entries, catalog="/Lang(Marsh)"))
    copy = redacted(source, r"Helen\sMarsh", "Mira Voskell")
    assert poppler_text(copy) == "The lease was signed by [PER] , and then by [PER] in May."
    picture = poppler_picture(copy)
    assert picture.size == poppler_picture(pdf("", entries=entries.replace("Crop", "Media"))).size
    seen = ocr_text(picture.rotate(rotation, expand=True))
    assert "lease was signed" in seen and not re.search("Helen|Marsh|Mira|Vos|kell", seen)
    streams = re.findall(rb"stream\n(.*?)\nendstream", copy, re.S)
    assert not re.search(b"Marsh|Quigley", copy + b"".join(map(zlib.decompress, streams)))


@needs_readers
def test_a_chinese_copy_can_be_searched():
    codes = "甲方委托周海涛签订本合同".encode("utf-16-be").hex()
    source = opened(pdf(f"BT /Z 14 Tf 20 170 Td <{codes}> Tj ET"))
    assert source.text == "甲方委托周海涛签订本合同"
    assert poppler_text(redacted(source, "周海涛")) == "甲方委托[PER]签订本合同"


@needs_readers
def test_a_watermark_with_a_name_goes_and_the_text_under_it_stays():
    watermark = "BT /F 24 Tf .7 .7 -.7 .7 30 50 Tm (For Ola Fenn) Tj ET"
    source = opened(pdf(CLAIM + watermark))
    assert source.text == "Helen Marsh brought the claim.\nFor Ola Fenn"
    picture = poppler_picture(redacted(source, "Ola Fenn"))
    assert darkest(picture, 0, 0, 300, 160) == 255
    assert ocr_text(picture) == "Helen Marsh brought the claim."
    assert counts(source) == ["1 watermark with a name was left out"]
    assert darkest(poppler_picture(redacted(source)), 0, 0, 300, 160) == 0


@needs_readers
def test_the_reported_numbers_are_hidden_by_the_command(tmp_path):
    main(["redact", "base-en", str(INPUTS / "wrapped_numbers.pdf"), "-o", str(tmp_path / "out")])
    copy = (tmp_path / "out" / "0001.pdf").read_bytes()
    for seen in (poppler_text(copy), ocr_text(poppler_picture(copy))):
        assert "the deposit into" in seen and not re.search(r"\d{3}|Marsh|berg|water", seen)


DRAWN = {
    "signature": SIGNATURE,
    "picture": "120 0 0 60 150 20 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI",
    "shape of a clip": "150 20 m 270 50 l 160 80 l W n 0 0 300 200 re f",
    "bar code": "".join(f"{150 + 2.5 * n} 20 1 50 re f " for n in range(40)),
}


@needs_readers
@pytest.mark.parametrize("kind", DRAWN)
def test_what_is_drawn_is_blanked_unless_pictures_are_kept(kind):
    content = pdf(CLAIM + "20 120 100 30 re S " + DRAWN[kind])
    source = opened(content)
    picture = poppler_picture(redacted(source))
    assert darkest(picture, 140, 10, 280, 100) > 200
    assert darkest(picture, 15, 125, 25, 145) < 100  # The frame stays.
    assert counts(source) == ["1 picture, signature or drawing was blanked"]
    source = opened(content, keep_pictures=True)
    assert darkest(poppler_picture(redacted(source)), 140, 10, 280, 100) < 130
    assert counts(source) == ["1 picture was kept unread"]


@needs_readers
def test_a_span_has_boxes_and_a_drawn_box_takes_its_words_away():
    source = opened(pdf(lines("Cover"), lines("Paid to Helen", "Marsh today")))
    span = re.search(r"Helen\sMarsh", source.text).span()
    first, second = source.boxes_of(span)
    assert source.locate(span) == "page 2" and source.page_picture(2).size == (834, 556)
    # In Helvetica, "Paid to " is 40.7 points wide, and "Helen" is 31.4.
    assert first == pytest.approx(Box(2, 60.7 / 300, 0.1, 92.1 / 300, 0.16), abs=0.01)
    source.boxes = [second, Box(1, 0.5, 0.5, 1, 1)]
    copy = redacted(source)
    assert poppler_text(copy) == "Cover Paid to Helen today"
    assert darkest(poppler_picture(copy), 160, 10, 290, 90) == 0


def test_a_long_file_is_read_whole_and_only_once_with_a_cache(tmp_path, monkeypatch):
    content = pdf(*(lines(f"Page {number}") for number in range(25)))
    text = opened(content, cache=tmp_path).text
    assert text.split("\n") == [f"Page {number}" for number in range(25)]
    monkeypatch.delattr(PdfFile, "read_page")
    monkeypatch.setattr(paged_file.PagedFile, "read_page", None)
    assert opened(content, cache=tmp_path).text == text


def test_refusals_name_their_cause(monkeypatch):
    with pytest.raises(Refusal, match="no text could be read"):
        opened(pdf(""))
    with pytest.raises(Refusal, match="over 10 characters"):
        opened(pdf(CLAIM), max_characters=10)
    monkeypatch.setattr(paged_file, "MAX_PAGES", 2)
    with pytest.raises(Refusal, match="over 2 pages"):
        opened(pdf(CLAIM, CLAIM, CLAIM))


def with_font(content, font, *streams):
    """Adds the font /G, whose `streams` are numbered from 3."""
    resources = f"/Resources<</Font<<{FONTS}/G<</Type/Font{font}>>>>>>"
    return pdf(content, entries=resources, streams=streams)


def said_to_be(meanings):
    pairs = "".join(f"<{ord(a):02x}><{b.encode('utf-16-be').hex()}>" for a, b in meanings.items())
    ranges = "1 begincodespacerange<00><ff>endcodespacerange"
    return "", f"begincmap {ranges} {len(meanings)} beginbfchar{pairs}endbfchar endcmap"


def in_font(text, size=12):
    return lines(text, y=100, size=size).replace("/F", "/G")


PROSE = lines(*3 * ["The court heard the claim in the spring."])


@needs_readers
@pytest.mark.parametrize(("drawn", "said"), [("Quigley", "Another"), ("MARSH", "TODAY")])
def test_a_name_in_a_font_that_says_it_is_other_letters_does_not_stay_visible(drawn, said):
    font = "/Subtype/Type1/BaseFont/Times-Roman/ToUnicode 3 0 R"
    meanings = said_to_be(dict(zip(drawn, said, strict=True)))
    source = opened(with_font(PROSE + in_font(drawn), font, meanings))
    assert said not in source.text
    assert darkest(poppler_picture(redacted(source)), 20, 95, 90, 112) == 255
    assert counts(source) == ["1 word in a font that cannot be read was left out"]
    assert opened(with_font(in_font(drawn), font, meanings)).text == drawn  # OCR reads this page.


@pytest.mark.parametrize("font", ["Times-Italic", "Times-BoldItalic", "Courier-Oblique"])
@pytest.mark.parametrize("text", ["Quigley", "MARSH", "Ilka Little, 1974"])
def test_a_font_that_tells_the_truth_is_read(font, text):
    content = with_font(PROSE + in_font(text, 8), f"/Subtype/Type1/BaseFont/{font}")
    assert opened(content).text.endswith(text)


@needs_readers
def test_an_emoji_and_a_rare_chinese_character_are_whole():
    font = "/Subtype/Type1/BaseFont/Helvetica/ToUnicode 3 0 R"
    source = opened(with_font(CLAIM + in_font("a b"), font, said_to_be({"a": "👍", "b": "𠮷"})))
    assert poppler_text(redacted(source, "Helen Marsh")) == "[PER] brought the claim. 👍 𠮷"


def test_a_small_glyph_that_is_no_text_is_counted():
    source = opened(pdf(CLAIM + f"/Span<</ActualText<FEFF0001>>>BDC {lines('o', y=100)} EMC"))
    redacted(source)
    assert counts(source) == ["1 picture, signature or drawing was blanked"]


@needs_readers
def test_a_copy_is_read_with_its_placeholders_and_can_be_redacted_again():
    copy = opened(redacted(opened(pdf(CLAIM + lines("Mr Quigley's rent", y=150))), "Helen Marsh"))
    assert (copy.text, counts(copy)) == ("[PER] brought the claim.\nMr Quigley's rent", [])
    again = redacted(copy, "Quigley")
    assert poppler_text(again).startswith("[PER] brought the claim. Mr [PER]")
    seen = ocr_text(poppler_picture(again))
    assert "brought the claim" in seen and not re.search("Qu|gl|ey", seen)
