"""Joins and removes paragraphs, rows and cells as Word shows them with all changes accepted.

Deleted runs need nothing here, since allowed.ini does not list the elements that hold them.
"""

from collections import Counter
from collections.abc import Iterable

from ner_reasoning.files.office import left_out
from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    attribute,
    child,
    descendants,
    local_name,
    remove,
)
from ner_reasoning.files.source_file import LeftOut


def accept_changes(root: Element, counts: Counter[LeftOut]) -> None:
    without_end = []
    for mark in descendants(root, "del", "moveFrom", "conflictDel", "cellDel"):
        properties = mark.getparent()
        if local_name(properties) in ("trPr", "tcPr"):
            counts[left_out.DELETION] += 1
            remove(properties.getparent())
        elif local_name(properties) == "rPr":
            if local_name(properties.getparent()) == "pPr":
                without_end.append(properties.getparent().getparent())
            remove(mark)
    _join_to_next(without_end)
    for holder, content in (("tr", "tc"), ("tbl", "tr")):
        for element in descendants(root, holder):
            if next(element.iter(f"{{*}}{content}"), None) is None:
                remove(element)


def join_drop_capitals(root: Element) -> None:
    """Puts a drop capital, which is saved as a paragraph, back in its word as a plain letter."""
    for frame in descendants(root, "framePr"):
        if attribute(frame, "dropCap") in ("drop", "margin"):
            for paragraph in list(ancestors(frame, "p"))[:1]:
                for size in descendants(paragraph, "sz", "szCs", "position"):
                    remove(size)
                _join_to_next([paragraph])


def _join_to_next(paragraphs: Iterable[Element]) -> None:
    """Goes backwards, so that a long row of paragraphs moves each run only once."""
    for paragraph in reversed(list(paragraphs)):
        following = next(paragraph.itersiblings("{*}p", "{*}tbl", "{*}sdt"), None)
        if following is not None and local_name(following) == "p":
            start = int(child(following, "pPr") is not None)
            following[start:start] = [inner for inner in paragraph if local_name(inner) != "pPr"]
            remove(paragraph)
