"""Paints a page's copy: its rules and shading, the words that were read, and the boxes."""

from contextlib import suppress
from functools import cache, reduce
from typing import NamedTuple, Union

from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps, ImageStat

from ner_reasoning.files.pages.page import Page, Rect, padded

_BLANK = (212, 212, 212)
# Text keeps few shades, which makes the copy small.
_SHADES = [round(level / 85) * 85 for level in range(256)]
# The faint shades of a scan are paper, or what shows through it.
_SCAN_SHADES = [0 if level < 64 else _SHADES[min(255, level * 5 // 4)] for level in range(256)]
_CHINESE_FONTS = ("NotoSansCJK-Regular.ttc", "wqy-microhei.ttc", "msyh.ttc", "Songti.ttc")


class Rendering(NamedTuple):
    shown: Image.Image  # This is what a reader sees.
    background: Image.Image  # This is the same without its typed text.

    def contrast(self) -> Image.Image:
        """Gives how far the typed text stands out at each pixel."""
        difference = ImageChops.difference(self.shown, self.background)
        return reduce(ImageChops.lighter, difference.split())


def cleaned(page: Page, rendering: Rendering, keep_pictures: bool) -> Image.Image:
    """Paints the background, and on it only the characters that are in the page's text."""
    canvas, is_read = rendering.background.copy(), Image.new("L", page.size)
    for _, rect, _ in page.stretches(r"\S+", 0, len(page.text)):
        is_read.paste(255, padded(rect, 1))
    ink = ImageChops.darker(rendering.contrast(), is_read)
    has_ink = ink.point([0] * 16 + [255] * 240, "1")
    text = rendering.shown.convert("YCbCr").point(_SHADES + 2 * list(range(256)))
    canvas.paste(text.convert("RGB"), mask=has_ink)
    blanks = page.unsure_words + ([] if keep_pictures else page.blanks)
    if page.is_scan and not keep_pictures:
        canvas.paste("white", (0, 0, *page.size))
    for rect in blanks:
        canvas.paste(_BLANK, rect)
    # Words that stood on a picture are written anew in black, so nothing of it is left.
    ink = ink.point(_SHADES)
    for rect in page.scanned_words:
        word = ImageOps.autocontrast(rendering.shown.crop(rect).convert("L"))
        is_on_light = ImageStat.Stat(word).median[0] > 110
        ink.paste((ImageOps.invert(word) if is_on_light else word).point(_SCAN_SHADES), rect)
    for rect in [(0, 0, *page.size)] if page.is_scan and not keep_pictures else blanks:
        canvas.paste("black", rect, ink.crop(rect))
    return canvas


def write_label(canvas: Image.Image, label: str, rect: Rect, angle: int) -> None:
    """Writes in white on a box, along its line, and narrowed if need be."""
    left, top, right, bottom = rect
    turn = round(angle / 90) * 90
    width, height = (bottom - top, right - left) if turn % 180 else (right - left, bottom - top)
    font = label_font(max(6, min(60, height * 3 // 4)), label.isascii())
    strip = Image.new("L", (max(width, int(font.getlength(label)) + 6), height))
    ImageDraw.Draw(strip).text((strip.width / 2, height / 2), label, 255, font, anchor="mm")
    strip = strip.resize((width, height)).rotate(turn, expand=True)
    canvas.paste("white", rect, strip.point(_SHADES))


@cache
def label_font(size: int, is_ascii: bool) -> Union[ImageFont.FreeTypeFont, ImageFont.ImageFont]:
    for name in () if is_ascii else _CHINESE_FONTS:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)
