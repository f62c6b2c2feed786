"""Reads a Word file's headers, body, notes, footers, comments and the words of its numbering."""

import re
from collections.abc import Iterator
from typing import Optional

from ner_reasoning.files.office import left_out
from ner_reasoning.files.office.colours import Theme
from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    append,
    attribute,
    child,
    descendants,
    has_text,
    is_on,
    qualified,
    remove,
    set_text,
)
from ner_reasoning.files.office.office_file import OfficeFile
from ner_reasoning.files.office.text import Piece
from ner_reasoning.files.word.changes import accept_changes, join_drop_capitals
from ner_reasoning.files.word.embedded import embedded_text
from ner_reasoning.files.word.fields import inline_choices, unlink_fields
from ner_reasoning.files.word.visibility import Styles, Visibility

_LITERAL = re.compile(r"(?:%\d)*((?:(?!%\d).)*)", re.S)  # In "Article %1" this is "Article ".
_PAGE_NUMBER = re.compile(r"\bPage \d{1,4} of \d{1,4}\b|(?<![a-z] )\bPage \d{1,4}\b")


class WordFile(OfficeFile):
    main_kind, copy_suffix = "document", ".docx"

    def _read_parts(self, main: Element) -> None:
        body = self.package.main
        settings = self._keep_linked(body, "settings")
        styles = Styles(self._keep_linked(body, "styles"))
        theme = Theme(self._keep_linked(body, "theme"))
        visibility = Visibility(self.package, styles, theme)

        def shown(part: str, kind: str) -> str:
            root = self._keep(part, kind)
            visibility.remove_unseen(part, self.left_out)
            unlink_fields(root)
            return part

        shown(body, self.main_kind)
        self._refuse_scan([body])
        stories = [(shown(part, "header"), "a header") for part in self._used("header", settings)]
        stories.append((body, "the body"))
        for kind in ("footnote", "endnote"):
            stories += [(shown(p, f"{kind}s"), "the notes") for p in self._notes(kind, stories)]
        stories += [(shown(part, "footer"), "a footer") for part in self._used("footer", settings)]
        stories += [(shown(p, "comments"), "the comments") for p in self._notes("comment", stories)]
        self._keep_linked(body, "commentsExtended")
        self._keep_linked(body, "fontTable")

        margins = []
        for part, place in dict(stories).items():
            start = self._text.length
            self._add_text(part, place)
            if place in ("a header", "a footer"):
                margins.append((start, self._text.length))
        text = str(self._text)
        self.fixed += [
            page.span() for span in margins for page in _PAGE_NUMBER.finditer(text, *span)
        ]
        if (numbering := self._keep_linked(body, "numbering")) is not None:
            self._read_numbering(
                numbering, styles.lists([self.package.tree(p) for p, _ in stories])
            )

    def _simplify(self, part: str, root: Element) -> None:
        accept_changes(root, self.left_out)
        join_drop_capitals(root)
        inline_choices(root)
        for chunk in descendants(root, "altChunk"):
            self.left_out[left_out.FLATTENED] += 1
            content = self.package.target(part, chunk)
            text = embedded_text(self.package, content, self.options, self.left_out)
            _add_paragraphs(chunk, text.splitlines())
            remove(chunk)
        for diagram in descendants(root, "relIds"):
            if (paragraph := next(ancestors(diagram, "p"), None)) is not None:
                _add_paragraphs(paragraph, self._diagram_lines(part, diagram))
                remove(next(ancestors(diagram, "drawing"), diagram))
        for holder in descendants(root, "object"):  # Its picture stays, and holds its place.
            holder.tag = qualified(holder, "pict")
        for guide in descendants(root, "rt"):  # A name's pronunciation would give it away.
            self.left_out[left_out.PHONETIC_GUIDE] += has_text(guide)
            guide.clear()

    def _used(self, kind: str, settings: Optional[Element]) -> list[str]:
        """Gives the headers or footers that some page shows. A section inherits those it lacks."""
        body, current, used = self.package.main, {}, []
        for section in descendants(self.package.tree(body), "sectPr"):
            for reference in descendants(section, f"{kind}Reference"):
                current[attribute(reference, "type") or "default"] = self.package.target(
                    body, reference
                )
            used.append(current.get("first") if is_on(child(section, "titlePg")) else None)
            used.append(current.get("default"))
            used.append(
                current.get("even") if is_on(child(settings, "evenAndOddHeaders")) else None
            )
        for part in set(self.package.linked(body, kind)).difference(used):
            self.left_out[left_out.UNUSED] += has_text(self.package.tree(part))
        return list(dict.fromkeys(filter(None, used)))

    def _notes(self, kind: str, stories: list[tuple[str, str]]) -> Iterator[str]:
        """Yields the part that has the notes of a kind, less those whose mark is not shown."""
        roots = [self.package.tree(part) for part, _ in stories]
        marks = {
            attribute(m, "id") for root in roots for m in descendants(root, f"{kind}Reference")
        }
        for border in (
            b for r in roots for b in descendants(r, f"{kind}RangeStart", f"{kind}RangeEnd")
        ):
            if attribute(border, "id") not in marks:
                remove(border)
        for part in self.package.linked(self.package.main, f"{kind}s")[:1]:
            for note in descendants(self.package.tree(part), kind):
                if attribute(note, "type") in ("", "normal") and attribute(note, "id") not in marks:
                    self.left_out[left_out.UNUSED] += 1
                    remove(note)
            yield part

    def _read_numbering(self, root: Element, lists: set[str]) -> None:
        """Reads the words in the numbers of these `lists`, and drops those of the others."""
        used = [num for num in descendants(root, "num") if attribute(num, "numId") in lists]
        ids = {attribute(child(num, "abstractNumId")) for num in used}
        for definition in descendants(root, "abstractNum"):
            if attribute(definition, "abstractNumId") in ids or descendants(
                definition, "styleLink"
            ):
                used.append(definition)
        shown = {level for definition in used for level in descendants(definition, "lvlText")}
        for level in descendants(root, "lvlText"):
            key = qualified(level, "val")
            # One character is a bullet or a stop.
            words = [w for w in _LITERAL.finditer(level.get(key, "")) if len(w[1].strip()) > 1]
            if level in shown:
                for word in words:
                    self._text.add([Piece(word[1], level, key, word.start(1))], "a list's numbers")
            elif words:
                level.set(key, ".".join(re.findall(r"%\d", level.get(key))))


def _add_paragraphs(before: Element, lines: list[str]) -> None:
    for line in reversed(list(filter(str.strip, lines))):
        before.addnext(paragraph := before.makeelement(qualified(before, "p")))
        set_text(append(paragraph, "r", "t"), line)
