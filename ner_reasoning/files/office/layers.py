"""Tells where shapes lie, and what they paint over or under a text."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, Optional

from PIL import ImageStat

from ner_reasoning.files.contrast import BLACK, WHITE, are_alike
from ner_reasoning.files.office import colours, pictures
from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    attribute,
    child,
    descendants,
    has_text,
    local_name,
)
from ner_reasoning.files.office.package import Package
from ner_reasoning.files.source_file import Refusal

POINT = 12_700
_BAR_HEIGHTS = (6 * POINT, 72 * POINT)  # A thinner box is a line.


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, x: float, y: float, width: float, height: float) -> "Area":
        return cls(x, y, x + width, y + height)

    def overlap(self, other: "Area") -> float:
        """Gives the share of this area that lies in the other, and 0 only if they do not touch."""
        width = min(self.right, other.right) - max(self.left, other.left) + 1
        height = min(self.bottom, other.bottom) - max(self.top, other.top) + 1
        whole = (abs(self.right - self.left) + 1) * (abs(self.bottom - self.top) + 1)
        return max(0, width) * max(0, height) / whole


def frame_of(shape: Element) -> Optional[Area]:
    """Gives a shape's frame, as the groups around it have moved and scaled it."""
    frames = descendants(shape, "xfrm")
    if not frames:
        return None
    area = _area(frames[0], "off", "ext")
    for group in ancestors(shape, "grpSp", "wgp"):
        frame = child(group, "grpSpPr", "xfrm")
        outer, inner = _area(frame, "off", "ext"), _area(frame, "chOff", "chExt")
        if inner.left < inner.right and inner.top < inner.bottom:
            across = (outer.right - outer.left) / (inner.right - inner.left)
            down = (outer.bottom - outer.top) / (inner.bottom - inner.top)
            left, right = (outer.left + (x - inner.left) * across for x in area[::2])
            top, bottom = (outer.top + (y - inner.top) * down for y in area[1::2])
            area = Area(left, top, right, bottom)
    return area


class Paints:
    """Answers for the shapes of one part."""

    def __init__(self, package: Package, part: str, theme: colours.Theme) -> None:
        self._package, self._part, self._theme = package, part, theme
        self._pixels = cache(self._measure)

    def colour(self, shape: Element) -> Optional[str]:
        """Gives None if a shape paints nothing. Of pictures, only a white one has a colour."""
        if (picture := _picture(shape)) is not None:
            is_washed_out = picture.get("gain") or descendants(picture, "lum")
            return WHITE if is_washed_out else self._pixels(self._target(picture))[0]
        return self._theme.fill(shape) if colours.is_filled(shape) else None

    def covers(self, shape: Element) -> bool:
        """Tells whether a shape hides all that is under its frame."""
        if attribute(child(shape, "spPr", "xfrm"), "rot") not in ("", "0"):
            return False
        if (picture := _picture(shape)) is not None:  # Its children are effects.
            return not len(picture) and self._pixels(self._target(picture))[1]
        form = attribute(child(shape, "spPr", "prstGeom"), "prst") or local_name(shape)
        is_box = form.lower() in ("rect", "roundrect") or child(shape, "textbox") is not None
        return is_box and bool(self._theme.fill(shape))

    def refuse_bar(self, shape: Element, area: Area) -> None:
        """Refuses a box such as people draw over a few words: black, or white with no outline."""
        fill = self._theme.fill(shape)
        has_no_outline = child(shape, "spPr", "ln", "noFill") is not None
        has_no_outline |= shape.get("stroked") in ("f", "false")
        is_whiteout = fill == WHITE and has_no_outline
        is_bar = _BAR_HEIGHTS[0] <= area.bottom - area.top < _BAR_HEIGHTS[1]
        is_drawing = has_text(shape) or descendants(shape, "textpath", "headEnd", "imagedata")
        if is_bar and (fill == BLACK or is_whiteout) and not is_drawing:
            raise Refusal(
                f"a {'white' if is_whiteout else 'black'} box is drawn over its text, and what it"
                " covers cannot be told; delete the box and those words, or save the file as PDF"
                " and give that"
            )

    def _target(self, picture: Element) -> Optional[str]:
        key = "r:embed" if local_name(picture) == "blip" else "r:id"
        return self._package.target(self._part, picture, key)

    def _measure(self, part: Optional[str]) -> tuple[str, bool]:
        """Gives white for a picture that is so on average, and tells whether it is opaque."""
        if (picture := pictures.decoded(self._package, part)) is None:
            return "", False
        levels = ImageStat.Stat(picture.convert("RGBA").convert("RGBa"))
        *channels, alpha = levels.mean
        on_white = bytes(min(255, round(level + 255 - alpha)) for level in channels).hex()
        is_white = are_alike(on_white, WHITE)
        return WHITE if is_white else "", levels.extrema[3][0] == 255


def table_regions(
    table: Element, shown: set[str], band_sizes: Sequence[int] = (1, 1)
) -> Iterator[tuple[Element, list[str]]]:
    """Yields each cell, and the regions of a table's style that it is in, the strongest first.

    The names are Word's. `shown` has those that the table turns on, with Horz and Vert for bands.
    """
    rows = table.findall("{*}tr")
    for down, row in enumerate(rows):
        cells = row.findall("{*}tc")
        for across, cell in enumerate(cells):
            ends = {"firstRow": down, "lastRow": len(rows) - 1 - down}
            ends |= {"firstCol": across, "lastCol": len(cells) - 1 - across}
            regions = [name for name, distance in ends.items() if name in shown and not distance]
            if len(regions) == 2:
                corner = ("n" if not down else "s") + ("w" if not across else "e")
                regions.insert(0, f"{corner}Cell")
            bands = (("Horz", "Row", down, band_sizes[0]), ("Vert", "Col", across, band_sizes[1]))
            for band, line, index, size in bands:
                if band in shown and not {f"first{line}", f"last{line}"}.intersection(regions):
                    number = (index - (f"first{line}" in shown)) // max(1, size)
                    regions.append(f"band{number % 2 + 1}{band}")
            yield cell, regions


def _area(frame: Optional[Element], corner: str, size: str) -> Area:
    x, y = (int(attribute(child(frame, corner), key) or 0) for key in ("x", "y"))
    width, height = (int(attribute(child(frame, size), key) or 0) for key in ("cx", "cy"))
    return Area.at(x, y, width, height)


def _picture(shape: Element) -> Optional[Element]:
    found = (child(shape, "blipFill", "blip"), child(shape, "imagedata"))
    return next((picture for picture in found if picture is not None), None)
