"""Places the shapes that float on a page, as well as can be done without laying the page out."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, Optional

from more_itertools import map_reduce

from ner_reasoning.files.contrast import are_alike
from ner_reasoning.files.office import left_out
from ner_reasoning.files.office.layers import POINT, Area, Paints, frame_of
from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    attribute,
    child,
    descendants,
    has_text,
    is_on,
    local_name,
    remove,
)
from ner_reasoning.files.source_file import LeftOut

VML_SHAPES = ("shape", "rect", "roundrect", "oval", "group")
HALF_PAGE = 400 * POINT
_LINE_HEIGHT, _LINE_LENGTH = 12 * POINT, 100  # Few documents are set more densely.
_LAYER = 1000  # This leaves room for the order within a group.
_TWIP = POINT // 20
_UNITS = {"pt": POINT, "in": 72 * POINT, "cm": 360_000, "mm": 36_000, "px": 9525}
_SHARE_BEFORE_ORIGIN = {"center": 0.5, "right": 1, "bottom": 1}


class Floating(NamedTuple):
    shape: Element
    paragraph: Element  # It is anchored in this.
    origins: tuple[str, str]  # Its area counts from these, across and down, such as "page".
    area: Area
    depth: int  # It is negative behind the text.
    is_over_text: bool

    def blocks(self) -> list[Element]:
        """Gives the paragraphs and tables that it may lie on."""
        above, below = -self.area.top, self.area.bottom
        if self.origins[1] not in ("paragraph", "line"):
            above = below = self.area.bottom - self.area.top
        return blocks_near(self.paragraph, above, below)


def floating_shapes(root: Element) -> list[Floating]:
    anchored = [each for anchor in descendants(root, "anchor") for each in _anchored(anchor)]
    older = (each for shape in descendants(root, *VML_SHAPES) for each in _positioned(shape))
    return [*anchored, *older]


def remove_out_of_sight(
    shapes: list[Floating], paints: Paints, body: Element, counts: Counter[LeftOut]
) -> None:
    """Removes the text boxes that are off the page or under another shape."""
    by_paragraph = map_reduce(shapes, lambda shape: shape.paragraph)
    pages = set(map(_page_size, descendants(body, "sectPr")))
    for box in shapes:
        if box.is_over_text:
            paints.refuse_bar(box.shape, box.area)
        if not has_text(box.shape):
            continue
        reach = 0 if box.origins[1] in ("paragraph", "line") else HALF_PAGE / 2
        nearby = blocks_near(box.paragraph, reach, reach)
        others = (other for block in nearby for other in by_paragraph.get(block, ()))
        over = (o for o in others if o.origins == box.origins and o.depth > box.depth)
        is_covered = any(box.area.overlap(o.area) > 0.99 and paints.covers(o.shape) for o in over)
        if is_covered or (pages and not any(_may_be_on(page, box) for page in pages)):
            counts[left_out.HIDDEN_SHAPE] += 1
            is_alone = local_name(box.shape.getparent()) == "graphicData"
            remove(next(ancestors(box.shape, "drawing")) if is_alone else box.shape)


def blocks_near(paragraph: Element, above: float, below: float) -> list[Element]:
    """Gives a paragraph, and the blocks of its page that may be so far from its top."""
    found = [paragraph]
    for block in paragraph.itersiblings(preceding=True):
        if above <= 0 or _starts_page(found[-1]):
            break
        found.append(block)
        above -= _height(block)
    below -= _height(paragraph)
    for block in paragraph.itersiblings():
        if below <= 0 or _starts_page(block):
            break
        found.append(block)
        below -= _height(block)
    return found


def is_backdrop(shape: Floating, paints: Paints, page: str) -> bool:
    """Tells whether text in the page's own colour could be read on a shape behind it."""
    colour = paints.colour(shape.shape)
    is_painted = colour is not None and not descendants(shape.shape, "textpath")
    return shape.depth < 0 and is_painted and not are_alike(colour or "", page)


def _height(block: Element) -> float:
    paragraphs = [block] if local_name(block) == "p" else descendants(block, "tr")
    texts = (p.iterfind("{*}r/{*}t") for p in paragraphs)
    lengths = (sum(len(text.text or "") for text in each) for each in texts)
    return _LINE_HEIGHT * sum(1 + length // _LINE_LENGTH for length in lengths)


def _starts_page(block: Element) -> bool:
    before = block.getprevious()
    breaks = () if before is None else before.iterfind("{*}r/{*}br")
    follows_break = any(attribute(each, "type") == "page" for each in breaks)
    section = child(before, "pPr", "sectPr")
    follows_section = section is not None and attribute(child(section, "type")) != "continuous"
    return follows_break or follows_section or is_on(child(block, "pPr", "pageBreakBefore"))


def _may_be_on(page: Optional[tuple[float, float]], box: Floating) -> bool:
    """Allows for an origin that is anywhere on the page, unless it is the page's corner."""
    if page is None or _is_wrapped(box.shape):
        return True  # Word moves a shape that the text flows around back onto the page.
    x, y = (0 if at == "page" else -size for at, size in zip(box.origins, page, strict=True))
    return box.area.overlap(Area(x, y, *page)) > 0


def _is_wrapped(shape: Element) -> bool:
    anchor = next(ancestors(shape, "anchor"), None)
    if anchor is None:
        return attribute(child(shape, "wrap"), "type") not in ("", "none")
    return child(anchor, "wrapNone") is None


def _page_size(section: Element) -> Optional[tuple[float, float]]:
    width, height = (attribute(child(section, "pgSz"), side) for side in "wh")
    is_known = width.isdecimal() and height.isdecimal()
    return (int(width) * _TWIP, int(height) * _TWIP) if is_known else None


def _anchored(anchor: Element) -> Iterator[Floating]:
    places = []
    for axis, side in (("positionH", "cx"), ("positionV", "cy")):
        position = child(anchor, axis)
        offset, align = (
            "" if position is None else position.findtext(f"{{*}}{name}", "").strip()
            for name in ("posOffset", "align")
        )
        length = int(attribute(child(anchor, "extent"), side) or 0)
        places.append(_place(attribute(position, "relativeFrom"), align, int(offset or 0), length))
    origins, (x, y), size = zip(*places, strict=True)
    depth = int(anchor.get("relativeHeight") or 0) * _LAYER
    depth -= 2**48 * (anchor.get("behindDoc") in ("1", "true"))
    is_over_text = depth >= 0 and child(anchor, "wrapNone") is not None
    shapes = [
        s for s in descendants(anchor, "wsp", "pic") if next(ancestors(s, "anchor")) is anchor
    ]
    for order, shape in enumerate(shapes):
        is_alone = local_name(shape.getparent()) == "graphicData"
        area = (None if is_alone else frame_of(shape)) or Area.at(0, 0, *size)
        area = Area(area.left + x, area.top + y, area.right + x, area.bottom + y)
        paragraph = next(ancestors(anchor, "p"), anchor)
        yield Floating(shape, paragraph, origins, area, depth + order, is_over_text and is_alone)


def _positioned(shape: Element) -> Iterator[Floating]:
    """Reads the place of a shape in VML, the older markup, which has it as CSS."""
    style = dict(re.findall(r"([\w-]+) *: *([^;]*[^; ])", shape.get("style", "")))
    if local_name(shape.getparent()) != "pict" or style.get("position") != "absolute":
        return
    places = []
    for axis, edge, side, default in (
        ("horizontal", "left", "width", "column"),
        ("vertical", "top", "height", "paragraph"),
    ):
        origin = style.get(f"mso-position-{axis}-relative", "text").replace("text", default)
        align = style.get(f"mso-position-{axis}", "").replace("absolute", "")
        offset = _length(style.get(f"margin-{edge}", "")) + _length(style.get(edge, ""))
        places.append(_place(origin, align, offset, _length(style.get(side, ""))))
    origins, corner, size = zip(*places, strict=True)
    depth = _LAYER * int(style.get("z-index", "0").replace("auto", "0"))
    paragraph = next(ancestors(shape, "p"), shape)
    yield Floating(shape, paragraph, origins, Area.at(*corner, *size), depth, depth >= 0)


def _place(origin: str, align: str, offset: float, size: float) -> tuple[str, float, float]:
    if align:
        return f"{origin} {align}", -size * _SHARE_BEFORE_ORIGIN.get(align, 0), size
    return origin, offset, size


def _length(value: str) -> float:
    match = re.fullmatch(r"(-?\d*\.?\d+)([a-z]{2})", value)
    return float(match[1]) * _UNITS.get(match[2], 0) if match else 0
