"""Reads a PDF as it is shown, and rebuilds its copy from pixels."""

import re
from collections.abc import Sequence
from typing import IO

import numpy as np
import pypdfium2
from PIL import Image
from pypdfium2 import raw

from ner_reasoning.files.pages.graphics import areas, irregular_pixels
from ner_reasoning.files.pages.ocr import has_tesseract, read_scan
from ner_reasoning.files.pages.page import Glyph, Page, Rect, enclosing, is_slanted, mask_of, padded
from ner_reasoning.files.pages.paged_file import PagedFile, with_whole_words
from ner_reasoning.files.pages.painting import Rendering
from ner_reasoning.files.pages.scanned_lines import WIDE
from ner_reasoning.files.pdf.flat_page import FlatPage
from ner_reasoning.files.pdf.glyphs import UNKNOWN, read_glyphs, remove_slanted_text
from ner_reasoning.files.pdf.picture_pdf import PdfWriter
from ner_reasoning.files.pdf.reading_order import in_reading_order
from ner_reasoning.files.source_file import LeftOut, Refusal
from ner_reasoning.text.replacements import Replacement

HIDDEN_WORD = LeftOut.named("covered or invisible word")
UNREADABLE_WORD = LeftOut.named(
    "word in a font that cannot be read", "words in a font that cannot be read", is_unread=True
)
COMMENT = LeftOut.named("comment")
ATTACHED_FILE = LeftOut.named("attached file", is_unread=True)

_MIN_SCAN_SHARE = 1 / 3  # This is a share of the page's area.
# A font that does not say what its glyphs mean gives such characters, and its page needs OCR.
_GARBLED = re.compile(rf'[{UNKNOWN}!"#&+<>\\^{{}}~]')
_MAX_GARBLED_SHARE = 0.1
_MAX_STAMP = 1000  # A scan may have this many characters stamped on it.
_PAGES_PER_OPENING = 20  # PDFium keeps all that it has parsed until the file is closed.


class PdfFile(PagedFile):
    def read(self) -> str:
        self._pdf = _opened(self.file)
        self._flattened: set[int] = set()
        if self._pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            raise Refusal("it is an XFA form, which only Acrobat shows; print it to a plain PDF")
        self.left_out[ATTACHED_FILE] += self._pdf.count_attachments()
        return super().read()

    def count_pages(self) -> int:
        return len(self._pdf)

    def read_page(self, number: int) -> Page:
        flat = self._flat_page(number)
        page = Page(flat.size, flat.points, comments=len(flat.comments))
        typed, rendering = read_glyphs(flat)
        seen = [glyph for glyph, is_seen in typed if is_seen]
        hidden = "".join(" " if is_seen else glyph.character for glyph, is_seen in typed).split()
        printed = "".join(glyph.character for glyph in seen)
        if flat.copy_fonts:
            page.add(in_reading_order(seen, flat.is_form))
            _keep_only_words(page, rendering.shown)
        elif len(_GARBLED.findall(printed)) > _MAX_GARBLED_SHARE * len(printed):
            read_scan(page, rendering.shown, self.options.language)
        else:
            # One unknown character is a bullet or a ligature, but several could be a name.
            unknown = list(re.finditer(f"{UNKNOWN}{{2,}}", printed))
            for match in reversed(unknown):
                del seen[match.start() : match.end()]
            page.left_out[UNREADABLE_WORD] += len(unknown)
            page.add(in_reading_order(seen, flat.is_form))
            self._read_background(page, rendering.background, flat.pictures())
            unlisted = _unlisted_ink(rendering, [glyph.rect for glyph, _ in typed])
            page.blanks += areas(unlisted, max_symbol=0)  # Even a small one is not in the copy.
        # A scan's invisible text is mostly an earlier OCR, whose words have now been read again.
        hidden = [word for word in hidden if not (page.is_scan and word in page.text)]
        page.left_out[HIDDEN_WORD] += len(hidden) + flat.removed_words
        page.left_out[ATTACHED_FILE] += flat.attached_files
        if not hidden:  # A comment on a covering box often repeats what it covers.
            for comment in flat.comments:
                page.add(list(map(Glyph, comment)), "\n\n")
        return page

    def render(self, number: int, with_slanted_text: bool = True) -> Rendering:
        flat = self._flat_page(number)
        if not with_slanted_text:
            remove_slanted_text(flat)
        return Rendering(flat.render(), flat.render_background())

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        self.left_out[COMMENT] += sum(page.comments for page in self.pages)
        writer = PdfWriter(target)
        for page, copy in zip(self.pages, self.copies(replacements), strict=True):
            has_pictures = self.options.keep_pictures and (page.is_scan or bool(page.blanks))
            writer.add_page(copy, page.points, has_pictures)
        writer.finish()

    def read_back(self, copy: IO[bytes]) -> str:
        """Gives the copy's invisible text, which `read` would rightly leave out."""
        texts = []
        for start in range(0, len(self.pages), _PAGES_PER_OPENING):
            with _opened(copy) as pdf:
                for index in range(start, min(start + _PAGES_PER_OPENING, len(self.pages))):
                    texts.append(pdf[index].get_textpage().get_text_range())
        # PDFium puts U+FFFE in place of a hyphen and the line break after it.
        return with_whole_words("\n".join(texts).replace("\r", "").replace("\ufffe", "-\n"))[0]

    def _read_background(self, page: Page, background: Image.Image, pictures: list[Rect]) -> None:
        """Finds what is to be blanked, or reads it by OCR if it is a scan or letters in outline."""
        pictured = mask_of(pictures, page.size)
        # A page that is full of typed text is not refused for a picture behind it.
        may_be_scan = len(page.text) <= _MAX_STAMP or has_tesseract()
        is_scan = may_be_scan and pictured.mean() > _MIN_SCAN_SHARE
        if not is_scan:
            page.blanks = areas(irregular_pixels(background) | pictured)
        if is_scan or (page.blanks and not page.text):
            read_scan(page, background, self.options.language)

    def _flat_page(self, number: int) -> FlatPage:
        # A page is flattened only once in each opening of the file.
        if number in self._flattened or len(self._flattened) == _PAGES_PER_OPENING:
            self._pdf.close()
            self._pdf, self._flattened = _opened(self.file), set()
        self._flattened.add(number)
        return FlatPage(self._pdf, number - 1)


def _keep_only_words(page: Page, picture: Image.Image) -> None:
    """Treats a page of a redacted copy as a scan that has been read, placeholders and all."""
    page.is_scan = True
    for word in re.finditer(r"\S+", page.text):
        if not re.fullmatch(f"[{WIDE}]+", word[0]):  # Its letters are not equally wide.
            places = page.places[word.start() : word.end(), :4]
            places[:] = padded(enclosing(places.tolist()), -1)
    lines = page.stretches(r"[^\n\t]+", 0, len(page.text))
    page.scanned_words = [padded(rect, 3) for _, rect, angle in lines if not is_slanted(angle)]
    page.blanks = areas(irregular_pixels(picture) & ~mask_of(page.scanned_words, page.size))


def _unlisted_ink(rendering: Rendering, listed: list[Rect]) -> np.ndarray:
    """Marks the glyphs that are drawn but that PDFium does not give as text."""
    return (np.asarray(rendering.contrast()) > 127) & ~mask_of(listed, rendering.shown.size)


def _opened(file: IO[bytes]) -> pypdfium2.PdfDocument:
    try:
        pdf = pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise Refusal("it has a password; open it, and save a copy without one") from None
        raise
    pdf.init_forms()
    return pdf
