"""Reads and writes an Office file by first cutting its parts down to what a reader sees.

The text is read from what is left, and the copy is what is left, so the copy holds nothing else.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import IO, ClassVar, Optional

from ner_reasoning.files.office import left_out
from ner_reasoning.files.office.cleaning import choose_branches, prune
from ner_reasoning.files.office.markup import (
    Element,
    child,
    descendants,
    has_text,
    is_on,
    local_name,
    remove,
)
from ner_reasoning.files.office.package import DAMAGED, Package
from ner_reasoning.files.office.packing import Packer
from ner_reasoning.files.office.text import OfficeText
from ner_reasoning.files.source_file import Refusal, SourceFile
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement


class OfficeFile(SourceFile):
    main_kind: ClassVar[str]  # This is also the name of the main part's root.
    copy_suffix: ClassVar[str]

    def read(self) -> str:
        self.package, self.suffix = Package(self.file), self.copy_suffix
        self._parts: dict[str, str] = {}
        self._text = OfficeText()
        if local_name(self.package.tree(self.package.main)) != self.main_kind:
            raise Refusal(DAMAGED)
        self._read_parts(self._keep(self.package.main, self.main_kind))
        self.columns += self._text.columns()
        self.left_out[left_out.MACROS] += len(self.package.linked(self.package.main, "vbaProject"))
        self.left_out = +self.left_out  # This drops the counts of zero.
        return str(self._text)

    def locate(self, span: Offsets) -> str:
        return self._text.locate(span[0])

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        self._text.replace(replacements)
        packer = Packer(self.package, self._parts, self.options.keep_pictures)
        packer.pack(target)
        self.left_out += packer.counts

    @abstractmethod
    def _read_parts(self, main: Element) -> None:
        """Keeps each part that the copy needs, and adds the text of those that have some."""

    @abstractmethod
    def _simplify(self, part: str, root: Element) -> None:
        """Turns what a reader sees, but allowed.ini does not list, into markup that it lists."""

    def _keep(self, part: str, kind: str) -> Element:
        """Puts a part in the copy, with only the elements that are allowed."""
        root = self.package.tree(part)
        if part not in self._parts:
            self._parts[part] = kind
            choose_branches(root)
            self._simplify(part, root)
            prune(root, self.left_out)
        return root

    def _keep_linked(self, part: str, kind: str) -> Optional[Element]:
        """Keeps a part that has only formatting, of which there is at most one."""
        linked = self.package.linked(part, kind)
        if not linked:
            return None
        root = self._keep(linked[0], kind)
        for text in descendants(root, "t", "v", "textpath", "fldSimple", "instrText"):
            remove(text)
        return root

    def _add_text(self, part: str, place: str) -> None:
        root = self.package.tree(part)
        self._text.add_part(root, place)
        for reference in descendants(root, "chart"):
            if (chart := self.package.target(part, reference)) and chart not in self._parts:
                self._remove_unseen_labels(self._keep(chart, "chart"))
                self._add_text(chart, f"{place}, a chart")
        self.options.check_length(self._text.length)

    def _remove_unseen_labels(self, chart: Element) -> None:
        """Removes the names of series and of categories, if nothing in the chart shows them."""
        if descendants(chart, "legend", "dTable"):
            return
        series = descendants(chart, "ser")
        # A chart with one series and no title of its own shows that series' name.
        is_title = len(series) == 1 and not is_on(child(chart, "chart", "autoTitleDeleted"))
        is_title &= child(chart, "chart", "title", "tx") is None
        axes = descendants(chart, "catAx", "dateAx")
        has_axis = any(not is_on(child(axis, "delete")) for axis in axes)
        for name, switch, is_shown in (
            ("tx", "showSerName", is_title),
            ("cat", "showCatName", has_axis),
        ):
            if not is_shown and not any(map(is_on, descendants(chart, switch))):
                for labels in (found for one in series for found in one.findall(f"{{*}}{name}")):
                    self.left_out[left_out.HIDDEN_TEXT] += 1
                    remove(labels)

    def _diagram_lines(self, part: str, diagram: Element) -> list[str]:
        """Gives the words of SmartArt, whose layout is a program that cannot be checked."""
        self.left_out[left_out.FLATTENED] += 1
        data = self.package.target(part, diagram, "r:dm")
        paragraphs = descendants(self.package.tree(data), "p") if data else []
        lines = ("".join(t.text or " " for t in descendants(p, "t", "br")) for p in paragraphs)
        return list(filter(str.strip, lines))

    def _refuse_scan(self, parts: list[str]) -> None:
        """Refuses a file whose pages are pictures, since its copy would pass for redacted."""
        roots = [self.package.tree(part) for part in parts]
        has_pictures = any(descendants(root, "blip", "imagedata") for root in roots)
        if has_pictures and not any(map(has_text, roots)):
            raise Refusal("it has pictures and no text; save it as PDF, so that OCR can read it")
