import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageSequence

from ner_reasoning.files import scan
from ner_reasoning.files.pages import paged_file
from ner_reasoning.files.pages.scanned_lines import character_rects
from ner_reasoning.files.source_file import Refusal
from tests.files.pages import (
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
    saved,
)
from tests.files.test_pdf import INPUTS, SIGNATURE

pytestmark = needs_readers

LINES = ["The lease was signed by Helen Marsh", "and the keys were handed over today."]
TEXT = "\n".join(LINES)


@pytest.fixture(scope="module")
def page():
    return poppler_picture(pdf(lines(*LINES) + SIGNATURE)).convert("L")


def as_pdf(picture, content=""):
    pixels = picture.tobytes().hex()
    image = f"BI /W {picture.width} /H {picture.height} /BPC 8 /CS /G /F /AHx ID {pixels}> EI"
    return pdf(f"q 300 0 0 200 0 0 cm {image} Q {content}")


@pytest.mark.parametrize(
    ("suffix", "format"), [(".png", "PNG"), (".jpg", "JPEG"), (".tif", "TIFF")]
)
def test_a_scan_comes_back_in_its_format_with_only_the_words_that_stay(page, suffix, format):
    exif = Image.Exif()
    exif[0x013B] = "Quigley"  # the artist
    source = opened(saved(page, format, exif=exif), f"a{suffix}")
    assert source.text == TEXT
    content = redacted(source, "Helen Marsh")
    copy = Image.open(BytesIO(content))
    assert (copy.format, copy.size) == (format, page.size) and b"Quigley" not in content
    seen = ocr_text(copy)
    assert "keys were handed over" in seen and not re.search("Helen|Marsh", seen)
    assert darkest(page, 140, 10, 280, 100) == 0 and darkest(copy, 140, 10, 280, 100) > 190
    assert counts(source)


def test_a_scan_is_read_however_it_was_saved(page):
    exif = Image.Exif()
    exif[0x0112] = 6  # A camera says that the picture is to be turned.
    on_nothing = Image.new("RGBA", page.size)
    on_nothing.putalpha(page.point(lambda level: 255 - level))
    for content in [
        saved(Image.fromarray(np.asarray(page).astype(np.uint16) * 200 + 9000), "PNG"),
        saved(on_nothing, "PNG"),
        saved(page.rotate(90, expand=True), "JPEG", exif=exif),
    ]:
        assert opened(content, "a.png").text == TEXT


def test_every_page_of_a_tiff_is_copied_and_a_turned_one_is_read(page):
    turned = page.rotate(90, expand=True)
    source = opened(saved(page, "TIFF", save_all=True, append_images=[turned]), "a.tiff")
    assert source.text == f"{TEXT}\n{TEXT}"
    copy = Image.open(BytesIO(redacted(source, "Helen Marsh")))
    _, second = (frame.copy() for frame in ImageSequence.Iterator(copy))
    seen = ocr_text(second.rotate(-90, expand=True))
    assert "keys were handed over" in seen and not re.search("Helen|Marsh", seen)


def test_a_scanned_pdf_is_read_from_its_pixels_and_not_from_an_old_text_layer(page):
    covered = "10 152 250 14 re f "
    source = opened(as_pdf(page, covered + lines("Exhibit 4", y=20) + "3 Tr " + lines(*LINES)))
    assert source.text == f"Exhibit 4\n{LINES[0]}"
    copy = redacted(source, "Helen Marsh")
    assert poppler_text(copy) == "Exhibit 4 The lease was signed by [PER]"
    assert darkest(poppler_picture(copy), 140, 10, 280, 100) > 190


def test_a_stamp_does_not_make_a_scan_a_page_of_text(monkeypatch):
    content = (INPUTS / "stamped_scan.pdf").read_bytes()
    assert counts(opened(content)) == ["1 scanned page could be read only in part, or not at all"]
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Refusal, match=r"needs Tesseract\. Install it: .*install"):
        opened(content)


def test_a_font_that_lies_about_its_letters_is_read_by_ocr():
    names = "/".join("HelenMarsh")
    lies = "1 begincodespacerange<00><ff>endcodespacerange 1 beginbfrange<01><0a><0021>endbfrange"
    font = f"/Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[1/{names}]>>/ToUnicode 3 0 R"
    content = pdf(
        lines(r"\1\2\3\4\5 \6\7\10\11\12"),
        entries=f"/Resources<</Font<</F<</Type/Font{font}>>>>>>",
        streams=[("", lies)],
    )
    assert opened(content).text == "Helen Marsh"


def test_chinese_characters_get_their_true_places_from_rough_guesses():
    picture = Image.new("1", (500, 40))
    for index in range(12):  # Each has two halves, as 联 does, and is 30 pixels wide.
        for start, end in [(1, 11), (14, 28)]:
            ImageDraw.Draw(picture).rectangle(
                (20 + 30 * index + start, 5, 20 + 30 * index + end, 33), 1
            )
    true_ends = 50 + 30 * np.arange(12)
    guesses = true_ends + np.random.default_rng(0).integers(-30, 60, 12)
    guesses[1] += 200
    found = character_rects(["联"] * 12, list(guesses), np.asarray(picture), (0, 0, 500, 40))
    assert [rect[2] for rect, _ in found] == pytest.approx(true_ends, abs=2)


def test_a_copy_whose_boxes_are_missing_is_not_kept(page, monkeypatch):
    monkeypatch.setattr(paged_file, "_hide", lambda *_: [])
    with pytest.raises(Refusal, match="a hidden word is still in its copy"):
        redacted(opened(saved(page, "PNG"), "a.png"), "Helen Marsh")


def test_too_many_pixels_are_refused(page, monkeypatch):
    monkeypatch.setattr(scan, "MAX_FILE_PIXELS", 1000)
    with pytest.raises(Refusal, match="pixels on a page"):
        opened(saved(page, "PNG"), "a.png")


def test_the_cells_of_a_tightly_ruled_table_are_read():
    cells = [["Beatrix", "keeper", "120"], ["Lundequist", "driver", "905"], ["Fenn", "cook", "47"]]
    content = lines(*LINES)
    for row, texts in enumerate(cells):
        for column, text in enumerate(texts):
            x, y = 20 + 62 * column, 110 - 14 * row
            content += f"0.7 w {x} {y} 62 14 re S " + lines(text, x=x + 1, y=y + 3)
    picture = poppler_picture(pdf(content)).convert("L")
    picture = picture.rotate(1, Image.Resampling.BICUBIC, fillcolor=255)
    words = re.findall(r"\w+", opened(saved(picture, "PNG"), "a.png").text)
    assert [text for texts in cells for text in texts if text not in words] == []
