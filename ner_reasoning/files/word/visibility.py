"""Which elements are no part of the document as it would be printed, with its changes accepted."""

from typing import Optional

from ner_reasoning.files.word.markup import (
    Element,
    ancestors,
    attribute,
    child,
    descendants,
    is_on,
    local_name,
)
from ner_reasoning.files.word.package import Package

_NOTES = ("footnote", "endnote", "comment")
_MOST_BASES = 20  # of a style, which a damaged file may base on itself


class Visibility:
    """Asked about each element in reading order, since a note is shown only if its mark was."""

    def __init__(self, package: Package) -> None:
        parts = package.linked(package.main, "styles")
        styles = [style for part in parts for style in descendants(package.tree(part), "style")]
        by_id = {attribute(style, "styleId"): style for style in styles}
        self._hidden_styles = {name for name in by_id if _is_hidden_style(name, by_id)}
        self._marks: set[tuple[str, str]] = set()

    def shows(self, element: Element) -> bool:
        name = local_name(element)
        if name.endswith("Reference"):
            self._marks.add((name.removesuffix("Reference"), attribute(element, "id")))
        elif name in _NOTES:
            is_separator = attribute(element, "type") not in ("", "normal")
            return is_separator or (name, attribute(element, "id")) in self._marks
        elif name == "r":
            return not self._is_hidden_run(element)
        elif name == "tr":
            return child(element, "trPr", "del") is None
        elif name == "drawing":
            return attribute(element.find("*/{*}docPr"), "hidden") not in ("1", "true")
        # `rt` is the pronunciation that is printed above a word, which gives a name away.
        return name not in ("del", "moveFrom", "rt")

    def _is_hidden_run(self, run: Element) -> bool:
        if (switch := child(run, "rPr", "vanish")) is not None:
            return is_on(switch)
        if not self._hidden_styles:
            return False
        paragraph = next(ancestors(run, "p"), run)
        styles = [child(run, "rPr", "rStyle"), child(paragraph, "pPr", "pStyle")]
        return any(attribute(style) in self._hidden_styles for style in styles)


def shown_branch(alternatives: Element) -> Optional[Element]:
    """A text box is saved twice, for new and for old versions of Word, and only one is shown."""
    with_text = (branch for branch in alternatives if descendants(branch, "t"))
    return next(with_text, next(iter(alternatives), None))


def _is_hidden_style(name: str, styles: dict[str, Element]) -> bool:
    for _ in range(_MOST_BASES):
        if not name or name not in styles:
            break
        if (switch := child(styles[name], "rPr", "vanish")) is not None:
            return is_on(switch)
        name = attribute(child(styles[name], "basedOn"))
    return False
