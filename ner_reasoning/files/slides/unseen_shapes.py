"""Removes what no audience sees: faint text, and shapes that are hidden, outside or covered."""

from collections import Counter
from functools import cache
from typing import NamedTuple, Optional

from ner_reasoning.files.office import colours, left_out, pictures
from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    attribute,
    child,
    descendants,
    has_text,
    local_name,
    remove,
)
from ner_reasoning.files.office.package import Package
from ner_reasoning.files.source_file import LeftOut, Refusal

_SHAPES = ("sp", "pic", "grpSp", "graphicFrame", "cxnSp", "AlternateContent")
_PAINTS = ("solidFill", "gradFill", "pattFill", "blipFill", "fillRef")


class Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def touches(self, other: "Area") -> bool:
        is_beside = self.right < other.left or other.right < self.left
        return not (is_beside or self.bottom < other.top or other.bottom < self.top)

    def holds(self, other: "Area") -> bool:
        is_as_wide = self.left <= other.left and other.right <= self.right
        return is_as_wide and self.top <= other.top and other.bottom <= self.bottom


class Sheet:
    """Has a slide, its notes or a template as its first root, and then the templates under it."""

    def __init__(
        self, package: Package, part: str, roots: list[Element], theme: colours.Theme
    ) -> None:
        self._package, self._part, self._roots, self._theme = package, part, roots, theme
        self._is_bare, self._is_opaque = cache(self._lies_bare), cache(self._hides_all)

    def remove_unseen(self, size: Optional[Element], counts: Counter[LeftOut]) -> None:
        for properties in descendants(self._roots[0], "cNvPr"):
            if properties.get("hidden") in ("1", "true"):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(next(ancestors(properties, *_SHAPES), properties))
        slide = Area(0, 0, int(attribute(size, "cx") or 0), int(attribute(size, "cy") or 0))
        covers: list[tuple[Element, Area]] = []
        for shape in reversed(shapes_of(self._roots[0])):  # This goes from the front to the back.
            if (area := self._area(shape)) is None:
                continue
            if self._is_out_of_sight(shape, area, slide, covers):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(shape)
            elif local_name(shape) == "pic" or self._theme.fill(shape):
                covers.append((shape, area))
        for run in descendants(self._roots[0], "r", "fld"):
            if (behind := self._hiding(run)) is not None:
                counts[left_out.HIDDEN_TEXT] += colours.blot(run, behind)

    def _is_out_of_sight(
        self, shape: Element, area: Area, slide: Area, covers: list[tuple[Element, Area]]
    ) -> bool:
        if slide.right and not slide.touches(area):
            return not is_placeholder(shape) or has_text(shape)
        if not has_text(shape):
            return False
        if any(over.holds(area) and self._is_opaque(cover) for cover, over in covers):
            return True
        for cover, over in covers:
            is_bar = over.bottom - over.top in colours.BAR_HEIGHTS and not has_text(cover)
            x, y = (over.left + over.right) // 2, (over.top + over.bottom) // 2
            if is_bar and area.holds(Area(x, y, x, y)) and self._theme.fill(cover) == colours.BLACK:
                raise Refusal(colours.BAR_REFUSAL)
        return False

    def _hides_all(self, cover: Element) -> bool:
        if (blip := child(cover, "blipFill", "blip")) is None:
            return attribute(child(cover, "spPr", "prstGeom"), "prst") in ("rect", "roundRect")
        picture = pictures.decoded(self._package, self._package.target(self._part, blip, "r:embed"))
        if picture is None or len(blip):  # Its children are effects, such as transparency.
            return False
        return picture.convert("RGBA").getchannel("A").getextrema() == (255, 255)

    def _area(self, shape: Element) -> Optional[Area]:
        """Gives a shape's frame, which a placeholder may inherit from the layout or the master."""
        holders = [shape]
        for root, key in zip(self._roots[1:], ("idx", "type"), strict=False):
            wanted = _placeholder(holders[-1])
            for other in filter(is_placeholder, shapes_of(root)) if wanted is not None else ():
                if attribute(_placeholder(other), key) == attribute(wanted, key):
                    holders.append(other)
                    break
        for frame in (frame for holder in holders for frame in descendants(holder, "xfrm")):
            x, y = (int(attribute(child(frame, "off"), key) or 0) for key in ("x", "y"))
            width, height = (int(attribute(child(frame, "ext"), key) or 0) for key in ("cx", "cy"))
            return Area(x, y, x + width, y + height)
        return None

    def _hiding(self, run: Element) -> Optional[str]:
        """Gives the colour that is seen in place of the run's text, or None if it is legible."""
        look, shape = child(run, "rPr"), next(ancestors(run, "tc", *_SHAPES), run)
        size = attribute(look, "sz")
        is_tiny = size.isdecimal() and int(size) <= 100 * colours.MAX_UNREADABLE_POINTS
        if is_tiny or (
            child(look, "noFill") is not None and child(look, "ln", "solidFill") is None
        ):
            return colours.WHITE
        colour = self._theme.colour(child(look, "solidFill"))
        highlight = self._theme.colour(child(look, "highlight"))
        is_text_box = attribute(child(shape, "nvSpPr", "cNvSpPr"), "txBox") == "1"
        is_unstyled = is_text_box and child(shape, "style") is None
        is_unstyled &= child(shape, "txBody", "lstStyle", "lvl1pPr") is None
        if child(look, "solidFill") is None and (highlight or is_unstyled):
            colour = self._theme.named("tx1")
        own = self._theme.colour(child(shape, "tcPr", "solidFill")) or self._theme.fill(shape)
        behind = highlight or own or self._background()
        is_hidden = colours.are_alike(colour, behind) and (highlight or own or self._is_bare(shape))
        return behind if is_hidden else None

    def _background(self) -> str:
        for root in self._roots:
            if (paint := child(root, "cSld", "bg")) is not None:
                is_plain = attribute(child(paint, "bgRef"), "idx") == "1001"
                return self._theme.colour(
                    paint[0] if is_plain else child(paint, "bgPr", "solidFill")
                )
        return colours.WHITE

    def _lies_bare(self, shape: Element) -> bool:
        """Tells whether a shape lies on the background, with nothing painted under its text."""
        area = self._area(shape)
        if area is None or local_name(shape.getparent()) != "spTree":
            return False
        for other in (other for root in self._roots for other in shapes_of(root)):
            paints = (
                p for p in descendants(other, *_PAINTS) if not list(ancestors(p, "txBody", "ln"))
            )
            if any(attribute(p, "idx") != "0" for p in paints) and area.touches(
                self._area(other) or area
            ):
                return False
        return True


def shapes_of(root: Element) -> list[Element]:
    tree = child(root, "cSld", "spTree")
    return [] if tree is None else [shape for shape in tree if local_name(shape) in _SHAPES]


def is_placeholder(shape: Element) -> bool:
    return _placeholder(shape) is not None


def _placeholder(shape: Element) -> Optional[Element]:
    return child(next(iter(shape), None), "nvPr", "ph")
