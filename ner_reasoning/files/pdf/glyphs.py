"""Sorts a page's typed characters into those that its pixels show and those that they do not."""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from pypdfium2 import raw

from ner_reasoning.files.pages.page import Glyph, Rect, enclosing, is_slanted
from ner_reasoning.files.pages.painting import Rendering
from ner_reasoning.files.pdf.flat_page import FlatPage, address
from ner_reasoning.files.pdf.letter_shapes import is_comparable, is_misnamed

_MIN_CONTRAST = 40  # This is out of 255.
_MIN_SIZE = 5  # It is in pixels, for the longer side of a character's cell.
UNKNOWN = "\ufffd"


class Typed(NamedTuple):
    glyph: Glyph
    ink: Rect  # This is the tight rectangle.
    colour: int  # It stands for the text object that draws the character.
    font: int


def read_glyphs(flat: FlatPage) -> tuple[list[tuple[Glyph, bool]], Rendering]:
    """Gives each character, and whether it is seen.

    It is seen if the page looks different without text all across its place, and those pixels are
    not another text's. To tell, the page is drawn once more with a colour for each text object.
    """
    colours: dict[int, int] = {}
    characters = list(_characters(flat, colours))
    shown = flat.render()
    if not characters:
        return [], Rendering(shown, flat.render_background())
    transparent = {colours.get(address(text)) for text in flat.texts if not _dye(text, colours)}
    owners = np.asarray(flat.render(smooth_text=False).convert("RGBX")).view("<u4")[..., 0]
    rendering = Rendering(shown, flat.render_background())
    contrast = rendering.contrast()
    stands_out = np.asarray(contrast) >= _MIN_CONTRAST
    all_colours = np.array(list(colours.values()))

    def is_seen(typed: Typed) -> bool:
        (left, top, right, bottom), cell = typed.ink, typed.glyph.rect
        if typed.font in flat.copy_fonts:
            return True
        if typed.colour in transparent or max(cell[2] - cell[0], cell[3] - cell[1]) < _MIN_SIZE:
            return False
        ink, drawn_by = stands_out[top:bottom, left:right], owners[top:bottom, left:right]
        rows, columns = ink.nonzero()
        if not rows.size or 2 * (rows[-1] - rows[0] + 2) < bottom - top:
            return False
        if 2 * (columns.max() - columns.min() + 2) < right - left:
            return False
        return (drawn_by == typed.colour).any() or not np.isin(drawn_by[ink], all_colours).any()

    seen = [each.glyph.character == " " or is_seen(each) for each in characters]
    drawn = (each for each in compress(characters, seen) if each.font not in flat.copy_fonts)
    misnamed = _misnamed_fonts(drawn, contrast)
    glyphs = []
    for glyph, _, _, font in characters:
        is_unknown = font in misnamed and glyph.character != " "
        glyphs.append(glyph._replace(character=UNKNOWN) if is_unknown else glyph)
    return list(zip(glyphs, seen, strict=True)), rendering


def _misnamed_fonts(characters: Iterable[Typed], contrast: Image.Image) -> set[int]:
    pictures: dict[int, dict[str, Image.Image]] = defaultdict(dict)
    for (character, _, angle), ink, _, font in characters:
        if character not in pictures[font] and is_comparable(character):
            pictures[font][character] = contrast.crop(ink).rotate(-angle, expand=True)
    return {font for font in pictures if is_misnamed(pictures[font])}


def remove_slanted_text(flat: FlatPage) -> None:
    colours: dict[int, int] = {}
    slanted = {each.colour for each in _characters(flat, colours) if is_slanted(each.glyph.angle)}
    for text in flat.texts:
        colour = colours.get(address(text))  # A text that has none is a second print of another.
        raw.FPDFPageObj_SetIsActive(text, colour is not None and colour not in slanted)


def _characters(flat: FlatPage, colours: dict[int, int]) -> Iterator[Typed]:
    text_page = flat.page.get_textpage()
    handle, matrix, loose, rotation = (
        text_page.raw,
        raw.FS_MATRIX(),
        raw.FS_RECTF(),
        flat.page.get_rotation(),
    )
    left, right, bottom, top = (ctypes.c_double() for _ in range(4))
    found, rects = [], []
    for index in range(text_page.count_chars()):
        raw.FPDFText_GetCharBox(handle, index, left, right, bottom, top)
        raw.FPDFText_GetLooseCharBox(handle, index, loose)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        rects.append((left.value, bottom.value, right.value, top.value))
        rects.append((loose.left, loose.bottom, loose.right, loose.top))
        angle = round((math.degrees(math.atan2(matrix.b, matrix.a)) - rotation) / 5) * 5 % 360
        text = raw.FPDFText_GetTextObject(handle, index)
        owner, font = address(text), address(raw.FPDFTextObj_GetFont(text))
        # Multiplying scatters the colours, so that a blend of two is hardly ever a third.
        colour = colours.setdefault(owner, (len(colours) + 1) * 0x9E3779 % 2**24 | 0xFF000000)
        found.append((_character(handle, index), angle, colour, font))
    text_page.close()
    pixels = flat.in_pixels(rects)
    for (character, angle, *drawn_by), ink, cell in zip(
        found, pixels[::2], pixels[1::2], strict=True
    ):
        glyph = Glyph(" ") if character == " " else Glyph(character, enclosing([ink, cell]), angle)
        if character:
            yield Typed(glyph, ink, *drawn_by)


def _character(text_page: Any, index: int) -> str:
    """PDFium gives an emoji or a rare Chinese character in halves, and the second gives none."""
    code = raw.FPDFText_GetUnicode(text_page, index)
    if 0xD800 <= code < 0xDC00:
        halves = chr(code) + chr(raw.FPDFText_GetUnicode(text_page, index + 1) & 0xFFFF)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")[0]
    if 0xDC00 <= code < 0xE000:
        return ""
    if code == 2 and raw.FPDFText_IsHyphen(text_page, index):
        return "-"
    if raw.FPDFText_HasUnicodeMapError(text_page, index) or code > 0x10FFFF:
        return UNKNOWN
    character = chr(code)
    if character.isspace():
        return " "
    return UNKNOWN if code < 32 or 0xE000 <= code < 0xF900 else character


def _dye(text: Any, colours: dict[int, int]) -> bool:
    """Gives a text object its own colour, and tells whether it paints anything."""
    *_, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    mode = raw.FPDFTextObj_GetTextRenderMode(text)
    is_outline = mode == raw.FPDF_TEXTRENDERMODE_STROKE
    (raw.FPDFPageObj_GetStrokeColor if is_outline else raw.FPDFPageObj_GetFillColor)(
        text, *channels
    )
    if colour := colours.get(address(text)):
        for set_colour in (raw.FPDFPageObj_SetFillColor, raw.FPDFPageObj_SetStrokeColor):
            set_colour(text, *colour.to_bytes(4, "little")[:3], alpha.value)
    else:  # PDFium reads a text only once if it is printed twice to look bold.
        raw.FPDFPageObj_SetIsActive(text, False)
    return mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE and alpha.value > 0
