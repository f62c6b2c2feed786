"""Makes the fields, stamps and other annotations of a PDF's page part of its content."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pypdfium2
from PIL import Image
from pypdfium2 import raw

from ner_reasoning.files.pages.page import DPI, MAX_PIXELS, Rect
from ner_reasoning.files.pdf.picture_pdf import COPY_FONT

_MAX_DEPTH = 64  # PDFium draws no form that is nested more deeply.
_NO_COMMENT = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)
_ICONS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FILEATTACHMENT, raw.FPDF_ANNOT_LINK)


class FlatPage:
    """Rendering it changes its objects, so it serves for one reading or one copy."""

    def __init__(self, pdf: pypdfium2.PdfDocument, index: int) -> None:
        self.page = pdf[index]
        self.points = width, height = self.page.get_size()
        self.scale = min(DPI / 72, math.sqrt(MAX_PIXELS / (width * height)))
        self.size = math.ceil(width * self.scale), math.ceil(height * self.scale)
        self.comments: list[str] = []
        self.is_form, self.removed_words, self.attached_files = False, 0, 0
        self._redacted: list[Sequence[float]] = []
        for position in reversed(range(raw.FPDFPage_GetAnnotCount(self.page))):
            annotation = raw.FPDFPage_GetAnnot(self.page, position)
            is_drawn = self._read_annotation(annotation)
            raw.FPDFPage_CloseAnnot(annotation)
            if not is_drawn:
                raw.FPDFPage_RemoveAnnot(self.page, position)
        if raw.FPDFPage_GetAnnotCount(self.page):
            self.page.render(0.01)  # This gives an appearance to the annotations that lack one.
            self.page.set_cropbox(*self.page.get_bbox())  # Flattening ignores an inherited box.
            if raw.FPDFPage_Flatten(self.page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_FAIL:
                raise pypdfium2.PdfiumError("a page's annotations cannot be drawn")
            self.page.close()
            self.page = pdf[index]
        self.objects = list(self.page.get_objects(max_depth=_MAX_DEPTH))
        self.texts = [each.raw for each in self.objects if each.type == raw.FPDF_PAGEOBJ_TEXT]
        self.copy_fonts = self._copy_fonts()

    def in_pixels(self, rects: Sequence[Sequence[float]]) -> list[Rect]:
        """Converts rectangles from the page's coordinates: left, bottom, right and top."""
        left, bottom, right, top = self.page.get_bbox()
        corners = (np.reshape(rects, (-1, 2, 2)) - (left, top)) / (right - left, bottom - top)
        for _ in range(self.page.get_rotation() // 90):
            corners = np.stack([1 - corners[..., 1], corners[..., 0]], axis=-1)
        corners = np.nan_to_num(corners).clip(0, 1) * self.size
        pixels = np.hstack([np.floor(corners.min(axis=1)), np.ceil(corners.max(axis=1))])
        return list(map(tuple, pixels.astype(int).tolist()))

    def pictures(self) -> list[Rect]:
        rects = []
        for each in self.objects:
            if each.type == raw.FPDF_PAGEOBJ_IMAGE:
                rect, form = each.get_bounds(), each.container
                while form is not None:
                    rect, form = form.get_matrix().on_rect(*rect), form.container
                rects.append(rect)
        return self.in_pixels(rects)

    def render(self, smooth_text: bool = True) -> Image.Image:
        picture = self.page.render(
            self.scale,
            draw_annots=False,
            may_draw_forms=False,
            no_smoothtext=not smooth_text,
            no_smoothpath=True,
            rev_byteorder=True,
        ).to_pil()
        for rect in self.in_pixels(self._redacted):
            picture.paste("black", rect)
        return picture

    def render_background(self) -> Image.Image:
        for text in self.texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        return self.render()

    def _copy_fonts(self) -> set[int]:
        """Gives the font of a redacted copy's invisible text, unless the page has been drawn on."""
        kinds = (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_FORM)
        drawn = [each.type for each in self.objects if each.type not in kinds]
        if drawn != [raw.FPDF_PAGEOBJ_IMAGE] or self._redacted:
            return set()
        fonts, name = set(), ctypes.create_string_buffer(len(COPY_FONT) + 1)
        for font in map(raw.FPDFTextObj_GetFont, self.texts):
            is_as_long = raw.FPDFFont_GetBaseFontName(font, name, len(name)) == len(name)
            if is_as_long and name.value == COPY_FONT.encode():
                fonts.add(address(font))
        return fonts

    def _read_annotation(self, annotation: Any) -> bool:
        """Takes note of an annotation, and tells whether it is to be drawn."""
        kind, contents = raw.FPDFAnnot_GetSubtype(annotation), _string(annotation, b"Contents")
        if kind == raw.FPDF_ANNOT_REDACT:
            self._redacted += _marked_areas(annotation)
            self.removed_words += len(contents.split())
            return False
        unseen = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
        if raw.FPDFAnnot_GetFlags(annotation) & unseen:
            return False
        self.is_form |= kind == raw.FPDF_ANNOT_WIDGET
        self.attached_files += kind == raw.FPDF_ANNOT_FILEATTACHMENT
        is_printed = kind == raw.FPDF_ANNOT_FREETEXT and raw.FPDFAnnot_HasKey(annotation, b"AP")
        if contents and kind not in _NO_COMMENT and not is_printed:
            self.comments.insert(0, f"{_string(annotation, b'T')}\n\n{contents}".strip())
        return kind not in _ICONS


def address(handle: Any) -> int:
    return ctypes.addressof(handle.contents) if handle else 0


def _marked_areas(annotation: Any) -> Iterator[Sequence[float]]:
    count, quad, rect = (
        raw.FPDFAnnot_CountAttachmentPoints(annotation),
        raw.FS_QUADPOINTSF(),
        raw.FS_RECTF(),
    )
    for index in range(count):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield min(xs), min(ys), max(xs), max(ys)
    if not count and raw.FPDFAnnot_GetRect(annotation, rect):
        yield rect.left, rect.bottom, rect.right, rect.top


def _string(annotation: Any, key: bytes) -> str:
    """PDFium gives a string's size in bytes, and then fills a buffer with it."""
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())
