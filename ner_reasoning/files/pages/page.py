"""Holds what was read of one page, and where it stands in the page's pixels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

import numpy as np

from ner_reasoning.files.source_file import LeftOut

DPI = 200
MAX_PIXELS = 16_000_000  # A larger page is scaled down to this many.

PICTURE = LeftOut(
    "picture, signature or drawing was blanked", "pictures, signatures or drawings were blanked"
)

Rect = tuple[int, int, int, int]  # It has left, top, right and bottom, in pixels.
NOWHERE = (0, 0, 0, 0)


class Glyph(NamedTuple):
    """Holds a character and its place. Spaces, comments and OCR's guesses have no place."""

    character: str
    rect: Rect = NOWHERE
    angle: int = 0  # It is that of its line, in degrees anticlockwise.


@dataclass
class Page:
    size: tuple[int, int]  # It is in pixels.
    points: tuple[float, float] = (0, 0)  # This is the size of a PDF's page.
    text: str = ""
    # Each character has a row: its rectangle, and then its angle.
    places: np.ndarray = field(default_factory=lambda: np.zeros((0, 5), np.int32))
    blanks: list[Rect] = field(default_factory=list)
    comments: int = 0
    is_scan: bool = False
    scanned_words: list[Rect] = field(default_factory=list)
    unsure_words: list[Rect] = field(default_factory=list)
    left_out: Counter[LeftOut] = field(default_factory=Counter)

    def add(self, glyphs: Sequence[Glyph], separator: str = "\n") -> None:
        if glyphs:
            glyphs = [*map(Glyph, separator if self.text else ""), *glyphs]
            self.text += "".join(glyph.character for glyph in glyphs)
            rows = [(*glyph.rect, glyph.angle) for glyph in glyphs]
            self.places = np.vstack([self.places, np.array(rows, np.int32)])

    def stretches(self, pattern: str, start: int, end: int) -> Iterator[tuple[str, Rect, int]]:
        """Yields the text, the rectangle and the angle of each match, less what has no place."""
        for match in re.compile(pattern).finditer(self.text, start, end):
            rows = self.places[match.start() : match.end()].tolist()
            if placed := [row for row in rows if row[2]]:
                text = "".join(compress(match[0], (row[2] for row in rows)))
                yield text, enclosing([row[:4] for row in placed]), placed[0][4]


def is_slanted(angle: int) -> bool:
    return 10 < angle % 90 < 80


def mask_of(rects: Iterable[Rect], size: tuple[int, int]) -> np.ndarray:
    mask = np.zeros(size[::-1], bool)
    for left, top, right, bottom in rects:
        mask[top:bottom, left:right] = True
    return mask


def enclosing(rects: Sequence[Sequence[int]]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def padded(rect: Sequence[int], margin: int) -> Rect:
    left, top, right, bottom = rect
    return max(0, left - margin), max(0, top - margin), right + margin, bottom + margin
