"""Reads the colours of Office's markup as "RRGGBB", or as "" if they cannot be known."""

import re
from typing import Optional

from ner_reasoning.files.contrast import BLACK, WHITE, are_alike
from ner_reasoning.files.office.markup import Element, attribute, child, local_name, set_text

MAX_UNREADABLE_POINTS = 2

_NAMED = {"black": BLACK, "white": WHITE, "yellow": "FFFF00", "red": "FF0000", "blue": "0000FF"}
_NAMED |= {"green": "00FF00", "cyan": "00FFFF", "magenta": "FF00FF", "lightgray": "C0C0C0"}


class Theme:
    """Resolves the colours of drawings."""

    def __init__(self, root: Optional[Element], roles: Optional[Element] = None) -> None:
        self._scheme = child(root, "themeElements", "clrScheme")
        self._roles = {"tx1": "dk1", "bg1": "lt1"} | dict(() if roles is None else roles.items())

    def named(self, role: str) -> str:
        holder = child(self._scheme, self._roles.get(role, role)) if role.isalnum() else None
        return "" if child(holder, "schemeClr") is not None else self.colour(holder)

    def colour(self, holder: Optional[Element]) -> str:
        """Gives the colour of an element such as a fill, unless it is tinted or translucent."""
        if holder is None or len(holder) == 0 or len(holder[0]):
            return ""
        if local_name(holder[0]) == "schemeClr":
            return self.named(attribute(holder[0]))
        return parsed(attribute(holder[0], "lastClr") or attribute(holder[0]))

    def fill(self, shape: Optional[Element]) -> str:
        """Gives the colour of a shape that is filled evenly, in DrawingML or in the older VML."""
        if shape is not None and "vml" in shape.tag:
            is_even = shape.get("filled") not in ("f", "false") and child(shape, "fill") is None
            return parsed(shape.get("fillcolor", "white")) if is_even else ""
        look = child(shape, "spPr")
        if look is not None and any(local_name(inner).endswith("Fill") for inner in look):
            return self.colour(child(look, "solidFill"))
        reference = child(shape, "style", "fillRef")
        return self.colour(reference) if attribute(reference, "idx") != "0" else ""


def is_filled(shape: Element) -> bool:
    """Tells whether a shape has any fill, be it even or not."""
    if "vml" in shape.tag:
        return shape.get("filled") not in ("f", "false")
    look = child(shape, "spPr")
    for inner in () if look is None else look:
        if local_name(inner).endswith("Fill"):
            return local_name(inner) != "noFill"
    return attribute(child(shape, "style", "fillRef"), "idx") not in ("", "0")


def parsed(value: str) -> str:
    word = value.lstrip("#").partition(" ")[0]
    return word.upper() if re.fullmatch("[0-9A-Fa-f]{6}", word) else _NAMED.get(word.lower(), "")


def blot(run: Element, background: str) -> bool:
    """Leaves the gap or the bar that a reader saw of a run's words, and tells if it had any."""
    texts = [text for text in run.iterchildren("{*}t") if (text.text or "").strip(" █")]
    for text in texts:
        set_text(text, " " if are_alike(background, WHITE) else "███")
    return bool(texts)
