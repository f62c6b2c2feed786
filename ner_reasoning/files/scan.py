"""Reads a scan or a photograph of a page, as PNG, JPEG or TIFF."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import IO

import numpy as np
from PIL import Image, ImageOps, TiffImagePlugin

from ner_reasoning.files.pages.ocr import read_scan
from ner_reasoning.files.pages.page import DPI, MAX_PIXELS, Page
from ner_reasoning.files.pages.paged_file import PagedFile, with_whole_words
from ner_reasoning.files.pages.painting import Rendering
from ner_reasoning.files.source_file import Refusal
from ner_reasoning.text.replacements import Replacement

MAX_FILE_PIXELS = 120_000_000  # This is for one page.

_FORMATS = ("PNG", "JPEG", "TIFF")
_TOO_LARGE = f"it has over {MAX_FILE_PIXELS:,} pixels on a page; scan it at a lower resolution"


class ScanFile(PagedFile):
    def read(self) -> str:
        try:
            self._image = Image.open(self.file, formats=_FORMATS)
        except Image.DecompressionBombError:
            raise Refusal(_TOO_LARGE) from None
        if self._image.format == "TIFF" and not self.suffix.startswith(".tif"):
            self.suffix = ".tif"
        return super().read()

    def count_pages(self) -> int:
        # The further frames of a PNG or a JPEG are animation and previews.
        return self._image.n_frames if isinstance(self._image, TiffImagePlugin.TiffImageFile) else 1

    def read_page(self, number: int) -> Page:
        picture = self.page_picture(number)
        page = Page(picture.size)
        read_scan(page, picture, self.options.language)
        return page

    def render(self, number: int, with_slanted_text: bool = True) -> Rendering:
        self._image.seek(number - 1)
        width, height = self._image.size
        if width * height > MAX_FILE_PIXELS:
            raise Refusal(_TOO_LARGE)
        frame: Image.Image = self._image
        if frame.mode.startswith("I"):  # Pillow would clip 16 bits to white.
            frame = frame.convert("I").point(lambda level: level / 256).convert("L")
        elif frame.mode not in ("L", "RGB"):
            frame = frame.convert("RGBA" if frame.has_transparency_data else "RGB")
        across, down = (float(dpi) for dpi in self._image.info.get("dpi", (1, 1)))
        if 0 < down < across < 3 * down:  # A fax has oblong pixels.
            height = round(height * across / down)
        scale = min(1, (MAX_PIXELS / (width * height)) ** 0.5)
        frame = frame.resize((round(width * scale), round(height * scale)))
        frame = ImageOps.exif_transpose(frame).convert("RGBA")
        picture = Image.new("RGB", frame.size, "white")  # It has none of the file's metadata.
        picture.paste(frame, mask=frame)
        return Rendering(picture, picture)

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        pictures = (copy.picture for copy in self.copies(replacements))
        if self.suffix.startswith(".tif"):
            with TiffImagePlugin.AppendingTiffWriter(target) as pages:
                for picture in pictures:
                    picture.save(pages, "TIFF", compression="tiff_adobe_deflate", dpi=(DPI, DPI))
                    pages.newFrame()
        else:
            next(pictures).save(target, "PNG" if self.suffix == ".png" else "JPEG", quality=85)

    def read_back(self, copy: IO[bytes]) -> str:
        """Gives the words whose place is not black. A second OCR would differ from the first."""
        image, words = Image.open(copy, formats=_FORMATS), []
        for index, page in enumerate(self.pages):
            image.seek(index)
            grey = image.convert("L")
            characters = zip(page.places[:, :4].tolist(), page.text, strict=True)
            for rect, group in groupby(characters, itemgetter(0)):
                if rect[2] and np.median(np.asarray(grey.crop(rect))) > 200:
                    words.append("".join(character for _, character in group))
        return with_whole_words("\n".join(words))[0]
