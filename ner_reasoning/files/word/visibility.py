"""Removes what no reader sees: hidden shapes, and text that is hidden, tiny or has no contrast."""

import re
from collections import Counter
from functools import cache
from itertools import islice
from typing import Optional

from ner_reasoning.files.office import colours, left_out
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
from ner_reasoning.files.source_file import LeftOut, Refusal

_MAX_BASES = 20  # A damaged file may base a style on itself.
_PAGE_PARAGRAPHS = 20  # A picture that is behind the text may reach so far from its anchor.
_HALF_PAGE = 5_000_000  # A point is 12,700.
_VML_SHAPES = ("shape", "rect", "roundrect", "oval", "group")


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

    def _of_paragraph(self, paragraph: Optional[Element]) -> str:
        return attribute(child(paragraph, "pPr", "pStyle")) or self._normal

    def _inherited(self, run_style: str, paragraph_style: str) -> dict[str, Element]:
        holders = [*self.chain(run_style), *self.chain(paragraph_style), self._defaults]
        return {k: v for holder in reversed(holders) for k, v in _properties(holder).items()}


class Visibility:
    def __init__(self, styles: Styles, theme: colours.Theme, page: str) -> None:
        self._styles, self._theme, self._page = styles, theme, page
        self._background = cache(self._background_of)
        self._on_pictures: set[Element] = set()

    def remove_unseen(self, root: Element, counts: Counter[LeftOut]) -> None:
        for shape in descendants(root, "docPr", "cNvPr", *_VML_SHAPES):
            if re.search(r"visibility: *hidden", shape.get("style", "")):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(shape)
            elif shape.get("hidden") in ("1", "true"):
                counts[left_out.HIDDEN_SHAPE] += 1
                remove(next(ancestors(shape, "wsp", "pic", "grpSp", "drawing"), shape))
        for shape in descendants(root, "anchor", *_VML_SHAPES):
            self._note_floating(shape)
        for run in descendants(root, "r"):
            paragraph = next(ancestors(run, "p"), None)
            look = _properties(run)
            style = self._styles.of_paragraph(paragraph)
            look = self._styles.inherited(attribute(look.get("rStyle")), style) | look
            if is_on(look.get("vanish")):
                counts[left_out.HIDDEN_TEXT] += has_text(run)
                remove(run)
            elif (behind := self._hiding(run, look)) is not None:
                counts[left_out.HIDDEN_TEXT] += colours.blot(run, behind)

    def _note_floating(self, shape: Element) -> None:
        """Notes the paragraphs that may lie on a picture, and refuses a box that may cover some."""
        style = shape.get("style", "")
        points = re.search(r"(?<![\w-])height: *(\d+)[\d.]*pt", style)
        height = (
            int(points[1]) * 12_700 if points else int(attribute(child(shape, "extent"), "cy") or 0)
        )
        if shape.get("behindDoc") in ("1", "true") or re.search("z-index: *-", style):
            for paragraph in list(ancestors(shape, "p"))[-1:]:
                self._on_pictures.add(paragraph)
                for preceding in (True, False):
                    nearby = paragraph.itersiblings(preceding=preceding)
                    self._on_pictures.update(islice(nearby, _PAGE_PARAGRAPHS))
        elif child(shape, "wrapNone") is not None or re.search("position: *absolute", style):
            box = shape if style else child(shape, "graphic", "graphicData", "wsp")
            is_bar = height in colours.BAR_HEIGHTS and self._theme.fill(box) == colours.BLACK
            if is_bar and not has_text(shape) and not descendants(shape, "textpath", "headEnd"):
                raise Refusal(colours.BAR_REFUSAL)

    def _hiding(self, run: Element, look: dict[str, Element]) -> Optional[str]:
        """Gives the colour that is seen in place of the run's text, or None if it is legible."""
        size = attribute(look.get("sz"))
        is_tiny = size.isdecimal() and int(size) <= 2 * colours.MAX_UNREADABLE_POINTS
        if is_tiny or (
            child(look.get("textFill"), "noFill") is not None and "textOutline" not in look
        ):
            return colours.WHITE
        colour = colours.parsed(attribute(look.get("color")))
        if attribute(look.get("highlight")) not in ("", "none"):
            behind = colours.parsed(attribute(look["highlight"]))
        elif colour:
            own = _shading(look.get("shd"))
            behind = self._background(run.getparent()) if own is None else own
        else:
            return None  # Word draws the automatic colour in white on dark shading.
        return behind if colours.are_alike(colour or colours.BLACK, behind) else None

    def _background_of(self, element: Optional[Element]) -> str:
        """Gives the colour behind the text in an element, from the nearest thing that has one."""
        if element is None:
            return self._page
        name, styles = local_name(element), []
        if name == "txbxContent":
            return self._theme.fill(next(ancestors(element, "wsp", *_VML_SHAPES), None))
        if name == "p":
            styles = self._styles.chain(self._styles.of_paragraph(element))
        for holder in (element, *styles):
            if (colour := _shading(child(holder, f"{name}Pr", "shd"))) is not None:
                return colour
        table_styles = self._styles.chain(attribute(child(element, "tblPr", "tblStyle")))
        if element in self._on_pictures or any(descendants(s, "shd") for s in table_styles):
            return ""
        return self._background(element.getparent())


def page_colour(body: Element, headers: list[Element]) -> str:
    """Gives "" if a header puts a drawing behind much of each page."""
    heights = (attribute(size, "cy") for root in headers for size in descendants(root, "extent"))
    if any(int(height or 0) > _HALF_PAGE for height in heights):
        return ""
    return colours.parsed(attribute(child(body, "background"), "color")) or colours.WHITE


def _properties(holder: Optional[Element]) -> dict[str, Element]:
    lists = () if holder is None else holder.iterchildren("{*}rPr")  # A formula's run has two.
    return {local_name(inner): inner for properties in lists for inner in properties}


def _shading(shading: Optional[Element]) -> Optional[str]:
    """Gives None where there is no shading, and "" for a pattern."""
    if attribute(shading) == "solid":
        return colours.parsed(attribute(shading, "color")) or colours.BLACK
    if attribute(shading) in ("", "clear", "nil"):
        return colours.parsed(attribute(shading, "fill")) or None
    return ""
