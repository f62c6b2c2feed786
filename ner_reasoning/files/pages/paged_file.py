"""Defines a source file that consists of pages, and whose copy is painted anew."""

import hashlib
import pickle
import re
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np
from PIL import Image

from ner_reasoning.files.office.left_out import KEPT_PICTURE
from ner_reasoning.files.pages.page import PICTURE, Page, Rect, is_slanted, padded
from ner_reasoning.files.pages.painting import Rendering, cleaned, write_label
from ner_reasoning.files.sandbox import allow_more_time
from ner_reasoning.files.saving import replacing
from ner_reasoning.files.source_file import Box, LeftOut, Refusal, SourceFile
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, within

MAX_PAGES = 5000

WATERMARK = LeftOut.named("watermark with a name", "watermarks with a name")

_LINE = r"[^\n\t]+"
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)([-\u00ad\u2010]) ?\n(?=([^\W\d_]+))")


class PageCopy(NamedTuple):
    picture: Image.Image
    words: list[tuple[str, Rect, int]]  # These show, and are in reading order.


class PagedFile(SourceFile):
    """Its pages are numbered from 1, as those of a `Box` are."""

    is_exact = False
    has_pages = True

    @abstractmethod
    def count_pages(self) -> int: ...

    @abstractmethod
    def read_page(self, number: int) -> Page: ...

    @abstractmethod
    def render(self, number: int, with_slanted_text: bool = True) -> Rendering: ...

    def read(self) -> str:
        self.pages = self._cached_pages()
        self._starts = list(accumulate((len(page.text) + 1 for page in self.pages), initial=0))
        # `_printed_at` leads from an offset of the text to that in the pages as they are printed.
        text, self._printed_at = with_whole_words("\n".join(page.text for page in self.pages))
        for page in self.pages:
            self.left_out += page.left_out
        if not (text.strip() or self.options.keep_pictures):
            raise Refusal("no text could be read in it")
        return text

    def locate(self, span: Offsets) -> str:
        return f"page {bisect_right(self._starts, self._printed_at[span[0]])}"

    def page_picture(self, number: int) -> Image.Image:
        """Gives a page of the original as a reader sees it."""
        return self.render(number).shown

    def boxes_of(self, span: Offsets) -> list[Box]:
        """Gives a box for each line of a span."""
        start, end = self._printed(*span)
        boxes = []
        for number in range(bisect_right(self._starts, start), len(self.pages) + 1):
            page, offset = self.pages[number - 1], self._starts[number - 1]
            if offset >= end:
                break
            for _, rect, _ in page.stretches(_LINE, max(0, start - offset), end - offset):
                boxes.append(Box(number, *np.divide(rect, page.size * 2).tolist()))
        return boxes

    def copies(self, replacements: Sequence[Replacement]) -> Iterator[PageCopy]:
        """Yields one page at a time, so that memory does not grow with their number."""
        printed = [
            Replacement(*self._printed(each[0], each[1]), *each[2:]) for each in replacements
        ]
        for number, page in enumerate(self.pages, start=1):
            allow_more_time()
            self.left_out[KEPT_PICTURE if self.options.keep_pictures else PICTURE] += len(
                page.blanks
            )
            on_page = within(printed, self._starts[number - 1], self._starts[number])
            # A box over a name in a watermark would cover much of the page.
            angles = (angle for each in on_page for *_, angle in page.stretches(_LINE, *each[:2]))
            has_watermark = any(map(is_slanted, angles))
            self.left_out[WATERMARK] += has_watermark
            rendering = self.render(number, with_slanted_text=not has_watermark)
            canvas = cleaned(page, rendering, self.options.keep_pictures)
            words = _hide(page, canvas, on_page)
            for box in self.boxes:
                if box.page == number:
                    drawn = tuple(np.multiply(box[1:], page.size * 2).round().astype(int).tolist())
                    canvas.paste("black", drawn)
                    words = [word for word in words if not _reaches(drawn, word[1])]
            yield PageCopy(canvas, words)

    def _printed(self, start: int, end: int) -> Offsets:
        return int(self._printed_at[start]), int(self._printed_at[end - 1]) + 1

    def _cached_pages(self) -> list[Page]:
        if self.options.cache is None:
            return list(self._read_pages())
        digest = hashlib.sha256(str(self.options.language).encode())
        self.file.seek(0)
        while block := self.file.read(1 << 20):
            digest.update(block)
        path = self.options.cache / digest.hexdigest()
        if path.exists():
            return pickle.loads(path.read_bytes())
        pages = list(self._read_pages())
        with replacing(path) as file:
            pickle.dump(pages, file)
        return pages

    def _read_pages(self) -> Iterator[Page]:
        count, length = self.count_pages(), 0
        if count > MAX_PAGES:
            raise Refusal(f"it has over {MAX_PAGES:,} pages; split it")
        for number in range(1, count + 1):
            allow_more_time()
            page = self.read_page(number)
            length += len(page.text)
            self.options.check_length(length)
            yield page


def with_whole_words(printed: str) -> tuple[str, np.ndarray]:
    """Joins words that a line's end has broken, and gives each character's offset in `printed`.

    The hyphen stays before a capital, unless the rest of the text shows otherwise.
    """
    words = set(re.findall(r"\w+", printed)) | set(re.findall(r"\b(?=(\w+-\w+))", printed))
    is_kept = np.ones(len(printed), bool)
    for match in _BROKEN_WORD.finditer(printed):
        left, _, right = match.groups()
        stays = f"{left}-{right}" in words or (right[0].isupper() and left + right not in words)
        is_kept[match.start(2) + stays : match.end()] = False
    return "".join(compress(printed, is_kept)), np.flatnonzero(is_kept)


def _hide(
    page: Page, canvas: Image.Image, replacements: list[Replacement]
) -> list[tuple[str, Rect, int]]:
    """Burns in a box over each replacement, and gives the words that the page then shows."""
    words: list[tuple[str, Rect, int]] = []
    labels, position = [], 0
    for start, end, _, _, placeholder in replacements:
        words += page.stretches(r"\S+", position, start)
        lines = [line for line in page.stretches(_LINE, start, end) if not is_slanted(line[2])]
        for _, rect, _ in lines:
            canvas.paste("black", padded(rect, 1))
        if lines and placeholder:
            _, rect, angle = max(lines, key=lambda line: len(line[0]))
            labels.append((placeholder, rect, angle))
            words.append(labels[-1])
        position = end
    for label in labels:
        write_label(canvas, *label)
    return [*words, *page.stretches(r"\S+", position, len(page.text))]


def _reaches(box: Sequence[int], word: Rect) -> bool:
    """Tells whether a box covers some of a word, and more than its very edge."""
    left, top, right, bottom = padded(word, -3)
    return box[0] < right and left < box[2] and box[1] < bottom and top < box[3]
