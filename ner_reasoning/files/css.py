"""Works out enough of a page's styles to know what a browser would not show."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from ner_reasoning.files.contrast import BLACK, WHITE, are_alike

Style = dict[str, str]

_COMMENT = re.compile(r"/\*.*?\*/|<!--|-->", re.S)
_FOR_SCREEN = re.compile(r"@media\s+(?:only\s+)?(?:screen|all)\s*\{", re.I)
_AT_RULE = re.compile(r"@[^{};]*(?:;|\{(?:[^{}]*\{[^{}]*\})*[^{}]*\})")
_RULE = re.compile(r"(?<![^{}])([^{}]+)\{([^{}]*)\}")
_DECLARATION = re.compile(r"(?<![\w-])([\w-]+)\s*:\s*([^;!]+)(!\s*important)?")
_TINY = re.compile(r"0*\.?0+[a-z%]*|(0?\.\d+|1)p[xt]")
_FAR_OFF = re.compile(r"-\d{3,}(\.\d+)?(px|pt|r?em)")
_AS_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "background": "background-image",
    "align": "text-align",
}


class Look(NamedTuple):
    """Holds what an element passes on to its children, which may set it back."""

    colour: str = BLACK
    background: str = WHITE
    is_tiny: bool = False
    is_invisible: bool = False
    keeps_lines: bool = False

    def within(self, style: Style) -> "Look":
        look = self
        if style.get("color", "inherit") != "inherit":
            look = look._replace(colour=_colour(style["color"]))
        for key in ("background", "background-color", "background-image"):
            if style.get(key, "none") not in ("none", "transparent", "inherit"):
                look = look._replace(background=_colour(style[key]))
        if size := style.get("font-size"):
            look = look._replace(is_tiny=bool(_TINY.fullmatch(size)))
        if "visibility" in style:
            look = look._replace(is_invisible=style["visibility"] in ("hidden", "collapse"))
        if style.get("color") == "transparent":
            look = look._replace(colour=look.background)
        return look._replace(keeps_lines=look.keeps_lines or "pre" in style.get("white-space", ""))

    def shows_text(self) -> bool:
        return not (self.is_tiny or self.is_invisible or are_alike(self.colour, self.background))


class StyleSheet:
    """Holds the rules of a page's own <style> elements. Other files are never fetched."""

    def __init__(self, page: Any) -> None:
        sheets = "\n".join(node.text() for node in page.css("style:not([media=print])"))
        source = _AT_RULE.sub("", _FOR_SCREEN.sub("", _COMMENT.sub("", sheets)))
        rules = [(one, body) for many, body in _RULE.findall(source) for one in many.split(",")]
        rules.sort(key=lambda rule: (rule[0].count("#"), len(re.findall(r"[.\[]", rule[0]))))
        self._declarations: dict[int, list[str]] = defaultdict(list)
        for selector, body in rules:
            with suppress(Exception):  # A browser, too, skips a selector that it does not know.
                for node in page.css(selector) if "::" not in selector else ():
                    self._declarations[node.mem_id].append(body)

    def of(self, node: Any) -> Style:
        attributes = node.attributes
        style = {"display": "none"} if "hidden" in attributes else {}
        if node.tag == "a":
            style["color"] = "blue"
        for name, key in _AS_ATTRIBUTES.items():
            if value := attributes.get(name):
                style[key] = value.lower()
        bodies = [*self._declarations.get(node.mem_id, ()), attributes.get("style") or ""]
        declared = _DECLARATION.findall(";".join(bodies).lower())
        for key, value, _ in sorted(declared, key=lambda declaration: bool(declaration[2])):
            style[key] = value.strip()
        return style


def hides_all(style: Style) -> bool:
    """Says whether an element is unseen, whatever the styles of its children."""
    sizes = (style.get(key, "") for key in ("width", "height", "max-width", "max-height"))
    offsets = (style.get(key, "") for key in ("left", "top", "text-indent"))
    return (
        style.get("display") == "none"
        or bool(_TINY.fullmatch(style.get("opacity", "")))
        or (style.get("overflow") == "hidden" and any(map(_TINY.fullmatch, sizes)))
        or any(map(_FAR_OFF.fullmatch, offsets))
    )


def _colour(value: str) -> str:
    from PIL import ImageColor

    try:
        channels = ImageColor.getrgb(value)
    except ValueError:
        return ""
    return bytes(min(level, 255) for level in channels).hex() if len(channels) == 3 else ""
