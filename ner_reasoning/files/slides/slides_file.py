"""Reads each slide that is shown, with its notes and the words that its layout and master add."""

from typing import Optional

from lxml import etree

from ner_reasoning.files.office import left_out
from ner_reasoning.files.office.colours import Theme
from ner_reasoning.files.office.markup import (
    Element,
    append,
    attribute,
    child,
    descendants,
    qualified,
    remove,
    set_text,
)
from ner_reasoning.files.office.office_file import OfficeFile
from ner_reasoning.files.slides.unseen_shapes import Sheet, is_placeholder, shapes_of
from ner_reasoning.files.source_file import Refusal

_OFF = ("0", "false")
_TEMPLATES = {"slide": ("slideLayout", "slideMaster"), "notesSlide": ("notesMaster",)}


class SlidesFile(OfficeFile):
    main_kind, copy_suffix = "presentation", ".pptx"

    def _read_parts(self, main: Element) -> None:
        for kind in ("tableStyles", "presProps", "viewProps"):
            self._keep_linked(self.package.main, kind)
        self._shown: set[str] = set()
        slides = []
        for number, entry in enumerate(descendants(main, "sldId"), start=1):
            part = self.package.target(self.package.main, entry)
            if part is None or part in self._parts:
                remove(entry)
            elif self.package.tree(part).get("show") in _OFF:
                self.left_out[left_out.HIDDEN_SLIDE] += 1
            else:
                slides.append(part)
                self.left_out[left_out.COMMENT] += bool(self.package.linked(part, "comments"))
                self._read_sheet(part, "slide", f"slide {number}", child(main, "sldSz"))
                for notes in self.package.linked(part, "notesSlide"):
                    self._read_sheet(notes, "notesSlide", f"the notes of slide {number}", None)
        self._refuse_scan(slides)
        if not slides:
            raise Refusal("it has no slides, or all of them are hidden")
        # A template stays for its formatting even if every slide turns its shapes off.
        for part, kind in self._parts.items():
            if kind.endswith(("Layout", "Master")) and part not in self._shown:
                for shape in shapes_of(self.package.tree(part)):
                    if not is_placeholder(shape):
                        remove(shape)

    def _read_sheet(self, part: str, kind: str, place: str, size: Optional[Element]) -> None:
        layers = [part, *self._keep_templates(part, _TEMPLATES[kind])]
        roots = [self._keep(part, kind), *map(self.package.tree, layers[1:])]
        roles = [child(root, "clrMapOvr", "overrideClrMapping") for root in roots]
        mapping = next((role for role in roles if role is not None), child(roots[-1], "clrMap"))
        theme = Theme(self._keep_linked(layers[-1], "theme"), mapping)
        for depth, layer in enumerate(layers):
            if layer not in self._shown:
                Sheet(self.package, layers[depth:], theme).remove_unseen(size, self.left_out)
                self._add_text(layer, f"the layout of {place}" if depth else place)
                self._shown.add(layer)
            if roots[depth].get("showMasterSp") in _OFF:
                break

    def _keep_templates(self, part: str, kinds: tuple[str, ...]) -> list[str]:
        """Keeps the layout and the master of a slide, or the master of its notes."""
        templates = []
        for kind in kinds:
            if linked := self.package.linked(part, kind):
                part = linked[0]
                self._keep(part, kind)
                templates.append(part)
        return templates

    def _simplify(self, part: str, root: Element) -> None:
        self.left_out[left_out.ANIMATION] += bool(descendants(root, "spTgt"))
        if self._parts[part].endswith(("Layout", "Master")):
            for shape in filter(is_placeholder, descendants(root, "sp")):
                for prompt in descendants(shape, "r", "br", "fld"):  # No slide shows it.
                    remove(prompt)
        for diagram in descendants(root, "relIds"):
            _write_table(diagram.getparent(), self._diagram_lines(part, diagram))


def _write_table(frame: Element, lines: list[str]) -> None:
    """Fills a diagram's frame with a table of one cell."""
    width = attribute(child(frame.getparent().getparent(), "xfrm", "ext"), "cx")
    frame.clear()
    frame.set("uri", etree.QName(frame).namespace.removesuffix("main") + "table")
    table = append(frame, "tbl")
    append(table, "tblGrid", "gridCol").set("w", width)
    row = etree.SubElement(table, qualified(table, "tr"), h="0")
    body = append(row, "tc", "txBody")
    append(body, "bodyPr")
    for line in lines or [""]:
        set_text(append(body, "p", "r", "t"), line)
