"""Removes what no reader sees: hidden shapes, and text that is hidden, tiny or has no contrast."""

import re
from collections import Counter
from functools import cache
from typing import Optional

from more_itertools import map_reduce

from ner_reasoning.files.contrast import BLACK, WHITE, are_alike
from ner_reasoning.files.office import colours, left_out
from ner_reasoning.files.office.layers import Paints, table_regions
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
from ner_reasoning.files.office.package import Package
from ner_reasoning.files.source_file import LeftOut
from ner_reasoning.files.word import floating
from ner_reasoning.files.word.floating import HALF_PAGE, VML_SHAPES

_MAX_BASES = 20  # A damaged file may base a style on itself.
# These are the bits of a table's `tblLook`. The last two turn their bands off.
_REGIONS = {"firstRow": 0x20, "lastRow": 0x40, "firstCol": 0x80, "lastCol": 0x100}
_REGIONS |= {"Horz": 0x200, "Vert": 0x400}
_SWITCHES = ("firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand")


class Styles:
    def __init__(self, root: Optional[Element]) -> None:
        styles = [] if root is None else descendants(root, "style")
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        self._defaults = child(root, "docDefaults", "rPrDefault")
        self._normal = ""
        for style in styles:
            if attribute(style, "type") == "paragraph" and attribute(style, "default") == "1":
                self._normal = attribute(style, "styleId")
        self.inherited, self.of_paragraph = cache(self._inherited), cache(self._of_paragraph)
        self._of_cells = cache(self._of_table)

    def chain(self, name: str) -> list[Element]:
        """Gives a style and those that it is based on, the nearest first."""
        chain: list[Element] = []
        while name and name in self._by_id and len(chain) < _MAX_BASES:
            chain.append(self._by_id[name])
            name = attribute(child(chain[-1], "basedOn"))
        return chain

    def lists(self, roots: list[Element]) -> set[str]:
        """Gives the ids of the lists that some paragraph is in, by itself or by its style."""
        names = {attribute(style) for root in roots for style in descendants(root, "pStyle")}
        holders = roots + [style for name in names | {self._normal} for style in self.chain(name)]
        return {attribute(number) for holder in holders for number in descendants(holder, "numId")}

    def of_cell(self, cell: Optional[Element]) -> tuple[Element, ...]:
        """Gives the parts of its table's style that apply to a cell, the strongest first."""
        table = None if cell is None else next(ancestors(cell, "tbl"), None)
        return () if table is None else self._of_cells(table).get(cell, ())

    def _of_table(self, table: Element) -> dict[Element, tuple[Element, ...]]:
        chain = self.chain(attribute(child(table, "tblPr", "tblStyle")))
        look = child(table, "tblPr", "tblLook")
        bits = int(attribute(look) or "4A0", 16)
        for switch, bit in zip(_SWITCHES, _REGIONS.values(), strict=True):
            if value := attribute(look, switch):
                bits = bits | bit if value in ("1", "true", "on") else bits & ~bit
        shown = {region for region, bit in _REGIONS.items() if (bits ^ 0x600) & bit}
        sizes = []
        for name in ("tblStyleRowBandSize", "tblStyleColBandSize"):
            given = (attribute(child(holder, "tblPr", name)) for holder in (table, *chain))
            sizes.append(int(next(filter(None, given), 1)))
        parts = [part for style in chain for part in descendants(style, "tblStylePr")]
        by_region = map_reduce(parts, lambda part: attribute(part, "type"))
        return {
            cell: (*(p for r in [*regions, "wholeTable"] for p in by_region.get(r, ())), *chain)
            for cell, regions in table_regions(table, shown, sizes)
        }

    def _of_paragraph(self, paragraph: Optional[Element]) -> str:
        return attribute(child(paragraph, "pPr", "pStyle")) or self._normal

    def _inherited(self, run_style: str, style: str, *of_cell: Element) -> dict[str, Element]:
        holders = [*self.chain(run_style), *self.chain(style), *of_cell, self._defaults]
        return {k: v for holder in reversed(holders) for k, v in _properties(holder).items()}


class Visibility:
    def __init__(self, package: Package, styles: Styles, theme: colours.Theme) -> None:
        self._package, self._styles, self._theme = package, styles, theme
        self._body = package.tree(package.main)
        self._background = cache(self._background_of)
        self._on_pictures: set[Element] = set()
        given = attribute(child(self._body, "background"), "color")
        self._page = colours.parsed(given) or WHITE
        # A header may put a drawing behind much of each page.
        for header in package.linked(package.main, "header"):
            paints = Paints(package, header, theme)
            for shape in floating.floating_shapes(package.tree(header)):
                is_tall = shape.area.bottom - shape.area.top > HALF_PAGE
                if is_tall and floating.is_backdrop(shape, paints, self._page):
                    self._page = ""

    def remove_unseen(self, part: str, counts: Counter[LeftOut]) -> None:
        root, paints = self._package.tree(part), Paints(self._package, part, self._theme)
        for shape in descendants(root, "docPr", "cNvPr", *VML_SHAPES):
            if re.search(r"visibility: *hidden", shape.get("style", "")):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(shape)
            elif shape.get("hidden") in ("1", "true"):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(next(ancestors(shape, "wsp", "pic", "grpSp", "drawing"), shape))
        shapes = floating.floating_shapes(root)
        floating.remove_out_of_sight(shapes, paints, self._body, counts)
        for shape in shapes:
            if floating.is_backdrop(shape, paints, self._page):
                self._on_pictures.update(shape.blocks())
        for run in descendants(root, "r"):
            paragraph = next(ancestors(run, "p"), None)
            look = _properties(run)
            style = self._styles.of_paragraph(paragraph)
            holder = next(ancestors(run, "tc", "txbxContent"), None)
            of_cell = self._styles.of_cell(holder)
            look = self._styles.inherited(attribute(look.get("rStyle")), style, *of_cell) | look
            if is_on(look.get("vanish")):
                counts[left_out.HIDDEN_TEXT] += has_text(run)
                remove(run)
            elif (behind := self._hiding(run, look)) is not None:
                counts[left_out.HIDDEN_TEXT] += colours.blot(run, behind)

    def _hiding(self, run: Element, look: dict[str, Element]) -> Optional[str]:
        """Gives the colour that is seen in place of the run's text, or None if it is legible."""
        size = attribute(look.get("sz"))
        is_tiny = size.isdecimal() and int(size) <= 2 * colours.MAX_UNREADABLE_POINTS
        if is_tiny or (
            child(look.get("textFill"), "noFill") is not None and "textOutline" not in look
        ):
            return WHITE
        colour = colours.parsed(attribute(look.get("color")))
        if attribute(look.get("highlight")) not in ("", "none"):
            behind = colours.parsed(attribute(look["highlight"]))
        elif colour:
            own = _shading(look.get("shd"))
            behind = self._background(run.getparent()) if own is None else own
        else:
            return None  # Word draws the automatic colour in white on dark shading.
        return behind if are_alike(colour or BLACK, behind) else None

    def _background_of(self, element: Optional[Element]) -> str:
        """Gives the colour behind the text in an element, from the nearest thing that has one."""
        if element is None:
            return self._page
        name, styles = local_name(element), []
        if name == "txbxContent":
            box = next(ancestors(element, "wsp", *VML_SHAPES), None)
            if box is None or colours.is_filled(box):
                return self._theme.fill(box)
            paragraph = next(ancestors(box, "p"), box)
            if any(map(_has_paint, floating.blocks_near(paragraph, HALF_PAGE, HALF_PAGE))):
                return ""
        if name == "p":
            styles = self._styles.chain(self._styles.of_paragraph(element))
        elif name == "tc":
            styles = list(self._styles.of_cell(element))
        elif name == "tbl":
            styles = self._styles.chain(attribute(child(element, "tblPr", "tblStyle")))
        for holder in (element, *styles):
            if (colour := _shading(child(holder, f"{name}Pr", "shd"))) is not None:
                return colour
        if element in self._on_pictures:
            return ""
        return self._background(element.getparent())


def _has_paint(block: Element) -> bool:
    shapes = descendants(block, "wsp", *VML_SHAPES)
    has_fill = any(colours.is_filled(shape) for shape in shapes)
    return has_fill or bool(descendants(block, "pic", "chart", "shd", "tblStyle"))


def _properties(holder: Optional[Element]) -> dict[str, Element]:
    lists = () if holder is None else holder.iterchildren("{*}rPr")  # A formula's run has two.
    return {local_name(inner): inner for properties in lists for inner in properties}


def _shading(shading: Optional[Element]) -> Optional[str]:
    """Gives None where there is no shading, and "" for a pattern."""
    if attribute(shading) == "solid":
        return colours.parsed(attribute(shading, "color")) or BLACK
    if attribute(shading) in ("", "clear", "nil"):
        return colours.parsed(attribute(shading, "fill")) or None
    return ""
