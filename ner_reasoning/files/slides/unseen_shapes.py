"""Removes what no audience sees: faint text, and shapes that are hidden, outside or covered."""

from collections import Counter
from functools import cache
from typing import Optional

from ner_reasoning.files.contrast import WHITE, are_alike
from ner_reasoning.files.office import colours, left_out
from ner_reasoning.files.office.layers import Area, Paints, frame_of, table_regions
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
from ner_reasoning.files.source_file import LeftOut

_SHAPES = ("sp", "pic", "grpSp", "graphicFrame", "cxnSp", "AlternateContent")
_MIN_OVERLAP = 0.2  # A shape that is under less of a text's frame is only beside the text.
_REGIONS = {name: name for name in ("firstRow", "lastRow", "firstCol", "lastCol")}
_REGIONS |= {"bandRow": "Horz", "bandCol": "Vert"}


class Sheet:
    """Has a slide, its notes or a template as its first part, and then the templates under it."""

    def __init__(self, package: Package, parts: list[str], theme: colours.Theme) -> None:
        self._package, self._theme = package, theme
        self._roots = list(map(package.tree, parts))
        self._paints = [Paints(package, part, theme) for part in parts]
        self._area, self._under = cache(self._area_of), cache(self._colours_under)
        self._cell_fills = cache(self._fills_of)

    def remove_unseen(self, size: Optional[Element], counts: Counter[LeftOut]) -> None:
        for properties in descendants(self._roots[0], "cNvPr"):
            if properties.get("hidden") in ("1", "true"):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(next(ancestors(properties, *_SHAPES), properties))
        slide = Area(0, 0, int(attribute(size, "cx") or 0), int(attribute(size, "cy") or 0))
        over: list[tuple[Element, Area]] = []
        for shape in _front_to_back(self._roots[0]):
            if (area := self._area(shape)) is None:
                continue
            if self._is_out_of_sight(shape, area, slide, over):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(shape)
            elif local_name(shape) == "pic" or self._theme.fill(shape):
                over.append((shape, area))
        for run in descendants(self._roots[0], "r", "fld"):
            if (behind := self._hiding(run)) is not None:
                counts[left_out.HIDDEN_TEXT] += colours.blot(run, behind)

    def _is_out_of_sight(
        self, shape: Element, area: Area, slide: Area, over: list[tuple[Element, Area]]
    ) -> bool:
        if slide.right and not area.overlap(slide):
            return not is_placeholder(shape) or has_text(shape)
        if not has_text(shape):
            return False
        if any(area.overlap(at) > 0.99 and self._paints[0].covers(cover) for cover, at in over):
            return True
        for cover, at in over:
            if at.overlap(area) > 0.5:
                self._paints[0].refuse_bar(cover, at)
        return False

    def _area_of(self, shape: Element) -> Optional[Area]:
        """Gives a shape's frame, which a placeholder may inherit from the layout or the master."""
        holders = [shape]
        for root, key in zip(self._roots[1:], ("idx", "type"), strict=False):
            wanted = _placeholder(holders[-1])
            for other in filter(is_placeholder, shapes_of(root)) if wanted is not None else ():
                if attribute(_placeholder(other), key) == attribute(wanted, key):
                    holders.append(other)
                    break
        return next(filter(None, map(frame_of, holders)), None)

    def _hiding(self, run: Element) -> Optional[str]:
        """Gives the colour that is seen in place of the run's text, or None if it is legible."""
        look, shape = child(run, "rPr"), next(ancestors(run, "tc", *_SHAPES), run)
        size = attribute(look, "sz")
        is_tiny = size.isdecimal() and int(size) <= 100 * colours.MAX_UNREADABLE_POINTS
        if is_tiny or (
            child(look, "noFill") is not None and child(look, "ln", "solidFill") is None
        ):
            return WHITE
        colour = self._theme.colour(child(look, "solidFill"))
        highlight = self._theme.colour(child(look, "highlight"))
        is_text_box = attribute(child(shape, "nvSpPr", "cNvSpPr"), "txBox") == "1"
        is_unstyled = is_text_box and child(shape, "style") is None
        is_unstyled &= child(shape, "txBody", "lstStyle", "lvl1pPr") is None
        if child(look, "solidFill") is None and (highlight or is_unstyled):
            colour = self._theme.named("tx1")
        behind = [highlight] if highlight or not colour else self._under(shape)
        return behind[0] if all(are_alike(colour, each) for each in behind) else None

    def _colours_under(self, shape: Element) -> list[str]:
        """Gives each colour that a text in a shape or a cell may stand on."""
        if local_name(shape) == "tc":
            table = next(ancestors(shape, "tbl"), shape)
            fill = self._cell_fills(table).get(shape, "")
            return self._under(next(ancestors(table, *_SHAPES))) if fill is None else [fill]
        if (area := self._area(shape)) is None:
            return [""]
        found = []
        for root, paints in zip(self._roots, self._paints, strict=True):
            layers = _front_to_back(root)
            for other in layers[layers.index(shape) :] if shape in layers else layers:
                is_table = local_name(other) == "graphicFrame" and other is not shape
                colour = "" if is_table else paints.colour(other)
                overlap = area.overlap(self._area(other) or area)
                if colour is not None and overlap > _MIN_OVERLAP:
                    found.append(colour)
                    if overlap > 0.99 and not (is_placeholder(other) and other is not shape):
                        return found
        return [*found, self._background()]

    def _fills_of(self, table: Element) -> dict[Element, Optional[str]]:
        """Gives the colour of each cell of a table, and None for one that has no fill."""
        look, fills = child(table, "tblPr"), {}
        wanted = "".join(look.itertext()) if look is not None else ""
        parts = self._package.linked(self._package.main, "tableStyles")
        styles = (s for part in parts for s in descendants(self._package.tree(part), "tblStyle"))
        style = next((each for each in styles if each.get("styleId") == wanted), None)
        is_unknown = (wanted and style is None) or child(style, "tblBg") is not None
        shown = {name for key, name in _REGIONS.items() if attribute(look, key) in ("1", "true")}
        for cell, regions in table_regions(table, shown):
            names = [name[:6] if name.startswith("band") else name for name in regions]
            styled = (child(style, name, "tcStyle", "fill") for name in [*names, "wholeTbl"])
            holders = [each for each in (child(cell, "tcPr"), *styled, look) if each is not None]
            paints = (p for holder in holders for p in holder if local_name(p).endswith("Fill"))
            if (paint := next(paints, None)) is None or local_name(paint) == "noFill":
                fills[cell] = "" if is_unknown and paint is None else None
            else:
                fills[cell] = self._theme.colour(paint)
        return fills

    def _background(self) -> str:
        for root in self._roots:
            if (paint := child(root, "cSld", "bg")) is not None:
                is_plain = attribute(child(paint, "bgRef"), "idx") == "1001"
                return self._theme.colour(
                    paint[0] if is_plain else child(paint, "bgPr", "solidFill")
                )
        return WHITE


def shapes_of(root: Element) -> list[Element]:
    tree = child(root, "cSld", "spTree")
    return [] if tree is None else [shape for shape in tree if local_name(shape) in _SHAPES]


def _front_to_back(root: Element) -> list[Element]:
    """Gives the shapes of a slide, with those of its groups in each group's place."""
    return descendants(root, "sp", "pic", "graphicFrame", "cxnSp")[::-1]


def is_placeholder(shape: Element) -> bool:
    return _placeholder(shape) is not None


def _placeholder(shape: Element) -> Optional[Element]:
    return child(next(iter(shape), None), "nvPr", "ph")
