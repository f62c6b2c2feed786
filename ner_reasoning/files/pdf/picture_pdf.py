"""Writes a PDF whose every page is one picture with invisible text, and that has nothing else."""

import math
import zlib
from io import BytesIO
from typing import IO, Any, Optional

import numpy as np
from more_itertools import chunked
from PIL import Image, ImageFont

from ner_reasoning.files.pages.page import Rect
from ner_reasoning.files.pages.paged_file import PageCopy

COPY_FONT = "TextOfRedactedCopy"
_CATALOG, _PAGES, _FONT = 1, 2, 3  # These objects are written last.


class PdfWriter:
    """Writes each page at once, where PDF libraries keep them all in memory until the end."""

    def __init__(self, target: IO[bytes]) -> None:
        self._target = target
        self._offsets = [0] * _FONT
        self._pages: list[str] = []
        self._codes: dict[str, int] = {}  # One font serves every script, as it is never drawn.
        target.write(b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n")

    def add_page(self, copy: PageCopy, points: tuple[float, float], has_pictures: bool) -> None:
        width, height = copy.picture.size
        words = "".join(self._word(text, rect, angle, height) for text, rect, angle in copy.words)
        content = (
            f"{points[0] / width:.6f} 0 0 {points[1] / height:.6f} 0 0 cm"
            f" q {width} 0 0 {height} 0 0 cm /I Do Q BT 3 Tr /F 1 Tf\n{words}ET"
        )
        page = (
            f"/Type/Page/Parent {_PAGES} 0 R/MediaBox[0 0 {points[0]:.2f} {points[1]:.2f}]"
            f"/Contents {self._stream(content.encode())}/Resources<</Font<</F {_FONT} 0 R>>"
            f"/XObject<</I {self._picture(copy.picture, has_pictures)}>>>>"
        )
        self._pages.append(self._object(page))

    def finish(self) -> None:
        self._font()
        kids = " ".join(self._pages)
        self._object(f"/Type/Pages/Count {len(self._pages)}/Kids[{kids}]", number=_PAGES)
        self._object(f"/Type/Catalog/Pages {_PAGES} 0 R", number=_CATALOG)
        size, rows = len(self._offsets) + 1, "".join(f"{at:010} 00000 n \n" for at in self._offsets)
        self._target.write(
            f"xref\n0 {size}\n0000000000 65535 f \n{rows}trailer\n<</Size {size}"
            f"/Root {_CATALOG} 0 R>>\nstartxref\n{self._target.tell()}\n%%EOF\n".encode()
        )

    def _word(self, text: str, rect: Rect, angle: int, page_height: int) -> str:
        """Stretches a word over its rectangle. Each character of the font is half a unit wide."""
        left, top, right, bottom = rect
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        length, size = (right - left, bottom - top)[:: 1 if abs(cos) > abs(sin) else -1]
        x = (left + right - length * cos) / 2 + 0.3 * size * sin
        y = page_height - (top + bottom + length * sin) / 2 - 0.3 * size * cos
        stretch = 2 * length / len(text)
        matrix = (stretch * cos, stretch * sin, -size * sin, size * cos, x, y)
        codes = (
            self._codes.setdefault(character, len(self._codes) + 1) for character in text + " "
        )
        string = "".join(f"{code:04x}" for code in codes)
        return f"{' '.join(f'{number:.1f}' for number in matrix)} Tm<{string}>Tj\n"

    def _picture(self, picture: Image.Image, has_pictures: bool) -> str:
        entries = f"/Subtype/Image/Width {picture.width}/Height {picture.height}"
        if has_pictures:
            jpeg = BytesIO()
            picture.save(jpeg, "JPEG", quality=70)
            entries += "/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
            return self._object(entries, jpeg.getvalue())
        indexed = picture.quantize(16, Image.Quantize.FASTOCTREE)
        # Faint shades are merged with the paper, which would then be not quite white.
        levels = (255 if level > 245 else level for level in indexed.getpalette() or ())
        bits = 2 if np.asarray(indexed).max() < 4 else 4
        palette = bytes(levels).ljust(48, b"\0")[: 3 << bits].hex()
        entries += (
            f"/ColorSpace[/Indexed/DeviceRGB {2**bits - 1}<{palette}>]/BitsPerComponent {bits}"
        )
        return self._stream(indexed.tobytes("raw", f"P;{bits}"), entries)

    def _font(self) -> None:
        blocks = []
        for block in chunked(self._codes.items(), 100):
            pairs = "".join(
                f"<{code:04x}><{text.encode('utf-16-be').hex()}>\n" for text, code in block
            )
            blocks.append(f"{len(block)} beginbfchar\n{pairs}endbfchar\n")
        to_unicode = (
            "/CIDInit/ProcSet findresource begin 12 dict begin begincmap/CMapName/Text def"
            f"/CMapType 2 def 1 begincodespacerange<0000><ffff>endcodespacerange\n{''.join(blocks)}"
            "endcmap CMapName currentdict/CMap defineresource pop end end"
        )
        # Viewers warn of a font that is not embedded, so Pillow's own stands in, with a thin glyph.
        font: Any = ImageFont.load_default(10)
        program = self._stream(font.font_bytes, f"/Length1 {len(font.font_bytes)}")
        glyphs = self._stream(b"\0\4" * (len(self._codes) + 1))
        descriptor = self._object(
            f"/Type/FontDescriptor/FontName/{COPY_FONT}/Flags 4/FontBBox[0 -200 500 800]"
            f"/ItalicAngle 0/Ascent 800/Descent -200/CapHeight 700/StemV 80/FontFile2 {program}"
        )
        descendant = self._object(
            f"/Type/Font/Subtype/CIDFontType2/BaseFont/{COPY_FONT}/DW 500"
            f"/FontDescriptor {descriptor}/CIDToGIDMap {glyphs}"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>"
        )
        self._object(
            f"/Type/Font/Subtype/Type0/BaseFont/{COPY_FONT}/Encoding/Identity-H"
            f"/DescendantFonts[{descendant}]/ToUnicode {self._stream(to_unicode.encode())}",
            number=_FONT,
        )

    def _stream(self, content: bytes, entries: str = "") -> str:
        return self._object(f"{entries}/Filter/FlateDecode", zlib.compress(content, 8))

    def _object(self, entries: str, stream: bytes = b"", number: Optional[int] = None) -> str:
        """Writes a dictionary, with its stream if it has one, and gives a reference to it."""
        if number is None:
            self._offsets.append(0)
            number = len(self._offsets)
        self._offsets[number - 1] = self._target.tell()
        if stream:
            entries, stream = f"{entries}/Length {len(stream)}", b"stream\n%b\nendstream\n" % stream
        self._target.write(f"{number} 0 obj\n<<{entries}>>\n".encode() + stream + b"endobj\n")
        return f"{number} 0 R"
