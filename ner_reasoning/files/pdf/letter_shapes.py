"""Notices a font that says its glyphs are other letters than they look like.

A name in such a font is read as other words, so it would not be found and would stay visible.
"""

import string
from functools import cache
from statistics import median

import numpy as np
import pypdfium2
from PIL import Image, ImageDraw, ImageFont, ImageOps

from ner_reasoning.files.pages.painting import label_font

_LATIN = string.ascii_letters + string.digits
_CHINESE = "的一是不了人在有我他这中大来上国个到说们为子和你地出道也时年得就那要下"
# PDFium has these fonts built in.
_FONTS = (
    *("Helvetica", "Helvetica-Bold", "Helvetica-Oblique", "Courier", "Courier-Oblique"),
    *("Times-Roman", "Times-Bold", "Times-Italic", "Times-BoldItalic"),
)
_SIZE, _CELL, _GRID = 24, 40, (12, 12)  # in pixels
_MIN_LETTERS, _MAX_LETTERS = 4, 40
# A wrong letter is beaten by half of its rivals on average, and a right one by hardly any.
_MAX_BEATEN = 0.12


def is_comparable(character: str) -> bool:
    """Chinese is compared only where the system has a font for it."""
    if "\u4e00" <= character <= "\u9fff":
        font = label_font(_SIZE, False)
        return isinstance(font, ImageFont.FreeTypeFont) and isinstance(font.path, str)
    return character in _LATIN


def is_misnamed(pictures: dict[str, Image.Image]) -> bool:
    """Takes the ink of a font's glyphs, by the characters that they are said to be."""
    sample = list(pictures.items())[:_MAX_LETTERS]
    return len(sample) >= _MIN_LETTERS and median(_beaten(*each) for each in sample) > _MAX_BEATEN


def _beaten(character: str, picture: Image.Image) -> float:
    """Gives the share of characters that a glyph is more like than the one it is said to be."""
    shape = _shape(picture)
    if character.isascii():
        rivals = (_latin_shapes() @ shape).max(axis=0)
        # A font of small capitals draws each letter as its capital.
        likeness = max(rivals[_LATIN.index(form)] for form in (character, character.upper()))
    else:
        rivals = np.array(list(map(_chinese_shape, _CHINESE))) @ shape
        likeness = _chinese_shape(character) @ shape
    return (rivals > likeness).mean()


def _shape(picture: Image.Image) -> np.ndarray:
    """Gives a vector whose product with another is the correlation of the two glyphs."""
    ink = picture.crop(picture.getbbox())
    width = max(ink.width, ink.height // 2)  # A stroke such as "l" would fill the whole grid.
    left = (ink.width - width) // 2
    levels = np.asarray(ink.crop((left, 0, left + width, ink.height)).resize(_GRID), float).ravel()
    levels -= levels.mean()
    return levels / (np.linalg.norm(levels) or 1)


@cache
def _latin_shapes() -> np.ndarray:
    """Gives the shape of each letter in each font, from a page that has them in a column."""
    content = f"BT/F {_SIZE} Tf {_CELL} TL 8 {len(_LATIN) * _CELL + 12} Td"
    content += "".join(f"({letter})'" for letter in _LATIN) + " ET"
    shapes = []
    for font in _FONTS:
        with pypdfium2.PdfDocument(
            "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
            "2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n"
            f"3 0 obj<</Type/Page/MediaBox[0 0 {_CELL} {len(_LATIN) * _CELL}]/Contents 4 0 R"
            f"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/{font}>>>>>>>>endobj\n"
            f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\n"
            "trailer<</Root 1 0 R>>".encode()
        ) as pdf:
            column = ImageOps.invert(pdf[0].render(grayscale=True).to_pil())
        tops = range(0, column.height, _CELL)
        shapes.append([_shape(column.crop((0, top, _CELL, top + _CELL))) for top in tops])
    return np.array(shapes)


@cache
def _chinese_shape(character: str) -> np.ndarray:
    picture = Image.new("L", (_CELL, _CELL))
    ImageDraw.Draw(picture).text((8, 0), character, 255, label_font(_SIZE, False))
    return _shape(picture)
