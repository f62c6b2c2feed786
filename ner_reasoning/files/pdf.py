"""The text of a PDF, with its form fields and annotations."""

import ctypes
import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ner_reasoning.text.errors import DataError

logger = logging.getLogger(__name__)

# PDFium puts U+FFFE in place of most hyphens at a line's end, and of the line break.
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)(?:\ufffe|[-\u00ad\u2010] ?\n)(?=([^\W\d_]+))")
# A scan may have this many characters stamped on it, such as a page number.
_LONGEST_STAMP = 100


def pdf_text(path: Path, most: int) -> tuple[str, list[str]]:
    """The text, or at least its first `most` characters, and what could not be read."""
    import pypdfium2

    pages, scanned, blank = [], [], []
    with open(path, "rb") as file, pypdfium2.PdfDocument(file) as pdf:
        pdf.init_forms()
        for number in range(1, len(pdf) + 1):
            text, is_scan = _page_text(pdf, number - 1)
            pages.append(text)
            if is_scan:
                scanned.append(number)
            elif not text:
                blank.append(number)
            most -= len(text)
            if most < -len(pages) * 1000:  # well past the limit, whatever hyphens go
                break
        losses = list(_unread_contents(pdf))
    if not any(pages):
        raise DataError("this PDF has no text; a scan needs OCR first")
    if scanned:
        losses.append(f"pages with a picture and no text, which needs OCR: {_counted(scanned)}")
    if blank:
        logger.warning("%s: blank pages: %s", path, _counted(blank))
    return _with_whole_words("\n".join(pages)), losses


def _page_text(pdf: Any, index: int) -> tuple[str, bool]:
    """A page's text, and whether what it shows is mostly a picture."""
    from pypdfium2 import raw

    page = pdf[index]
    text = _drawn_text(page)
    is_scan = len(text) <= _LONGEST_STAMP and _is_pictured(page, has_text=bool(text))
    texts = [text, *_annotation_texts(pdf, page)]
    if raw.FPDFPage_GetAnnotCount(page) and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY):
        page.close()
        page = pdf[index]  # now with what its stamps and signatures show
        known = set(" ".join(texts).split())
        texts += [line for line in _drawn_text(page).split("\n") if set(line.split()) - known]
    page.close()
    return "\n\n".join(filter(None, texts)), is_scan


def _drawn_text(page: Any) -> str:
    return page.get_textpage().get_text_range().replace("\r\n", "\n").strip()


def _is_pictured(page: Any, has_text: bool) -> bool:
    """With no text, anything that is drawn counts, since letters may be drawn as outlines."""
    from pypdfium2 import raw

    if not has_text:
        drawn = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH])
        return any(it.type == raw.FPDF_PAGEOBJ_IMAGE or n > 20 for n, it in enumerate(drawn))
    boxes = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return area > page.get_width() * page.get_height() / 2


def _annotation_texts(pdf: Any, page: Any) -> Iterator[str]:
    """What was typed into fields, and comments with their authors."""
    from pypdfium2 import raw

    typed = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) != raw.FPDF_ANNOT_WIDGET:
            for key in (b"T", b"Contents"):
                yield _string(raw.FPDFAnnot_GetStringValue, annotation, key)
        elif pdf.formenv and raw.FPDFAnnot_GetFormFieldType(pdf.formenv, annotation) in typed:
            yield _string(raw.FPDFAnnot_GetFormFieldValue, pdf.formenv, annotation)
        raw.FPDFPage_CloseAnnot(annotation)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    """PDFium gives a string's size in bytes, and then fills a buffer with it."""
    size = get(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    get(*arguments, buffer, size)
    return " ".join(bytes(buffer).decode("utf-16-le", "replace").rstrip("\0").split())


def _unread_contents(pdf: Any) -> Iterator[str]:
    from pypdfium2 import raw

    if count := pdf.count_attachments():
        yield f"attached files that were not read: {count}"
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "its XFA form was not read; print it to a plain PDF"


def _with_whole_words(text: str) -> str:
    """A hyphen at a line's end stays before a capital, unless the text shows otherwise."""
    words = set(re.findall(r"\w+", text)) | set(re.findall(r"\b(?=(\w+-\w+))", text))

    def mended(match: re.Match[str]) -> str:
        left, right = match.groups()
        is_kept = f"{left}-{right}" in words or (right[0].isupper() and left + right not in words)
        return f"{left}-" if is_kept else left

    return _BROKEN_WORD.sub(mended, text).replace("\ufffe", "-")


def _counted(numbers: list[int]) -> str:
    return f"{len(numbers)} ({', '.join(f'p. {number}' for number in numbers)})"
