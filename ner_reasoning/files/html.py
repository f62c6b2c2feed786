"""Reads what a browser shows of an HTML page, and builds a new page from only that."""

import re
from collections.abc import Sequence
from html import escape
from typing import IO, Any, Union

from ner_reasoning.files.css import Look, Style, StyleSheet, hides_all
from ner_reasoning.files.encodings import is_decoded, text_stream
from ner_reasoning.files.pieces import redacted_piece
from ner_reasoning.files.source_file import LeftOut, Refusal, SourceFile
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement

HIDDEN = LeftOut.named("hidden passage of HTML", "hidden passages of HTML")
PICTURE = LeftOut.named("picture in HTML", "pictures in HTML")


def _words(text: str) -> set[str]:
    return set(text.split())


_UNSHOWN = _words("script style template rp datalist noembed noframes desc metadata")
_PREFORMATTED = _words("pre textarea listing plaintext xmp")
# The copy keeps these tags. Any other becomes a bare <div> or <span>.
_KEPT_BLOCKS = _words("""blockquote caption center dd dl dt h1 h2 h3 h4 h5 h6 hr li ol p rt table td
    th title tr ul""")
_KEPT_INLINE = _words("b cite code del em i ins ruby s small strong sub sup tbody tfoot thead u")
# These stand apart from their neighbours. Any other element, known or not, may be inside a word.
_BLOCKS = (
    _KEPT_BLOCKS
    | _PREFORMATTED
    | _words("""address article aside button details dialog dir
    div fieldset figcaption figure footer form header iframe input legend main menu nav option
    section select summary text""")
)
_BLOCK_DISPLAYS = _words("block flex grid table table-cell table-row list-item")
_KEPT_NUMBERS = ("colspan", "rowspan", "border", "cellpadding", "start", "width", "height")
_KEPT_STYLES = ("font-weight", "font-style", "text-align", "text-decoration")
_KEPT_VALUES = _words("bold 600 700 italic center right justify underline line-through")
_UNSHOWN_INPUTS = ("hidden", "password", "checkbox", "radio")
_HEAD = '<!DOCTYPE html>\n<meta charset="utf-8">\n'


class HtmlFile(SourceFile):
    def read(self) -> str:
        self._texts: list[str] = []
        self._length = 0
        self._line_breaks, self._has_space = 0, False  # These are due before the next words.
        self._copy: list[Union[str, Offsets]] = []  # It has markup, and stretches of the text.
        self._read_page(self._content())
        return "".join(self._texts)

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        target.write(_HEAD.encode())
        for item in self._copy:
            if not isinstance(item, str):
                item = escape(redacted_piece(self.text, item, replacements), False)
            target.write(item.encode())

    def _content(self) -> Union[bytes, str]:
        """Gives text, or bytes that are to be read in the charset that they declare."""
        with text_stream(self.file, self.options.encoding) as stream:
            text = stream.read()
        if is_decoded(text) and "\x1b$" not in text:  # ISO-2022 looks like ASCII.
            return text
        if self.options.encoding is None and "\0" not in text:
            return text.encode("utf-8", "surrogateescape")
        raise Refusal("these bytes are not text in that --encoding")

    def _read_page(self, content: Union[bytes, str]) -> None:
        from selectolax.lexbor import LexborHTMLParser, SelectolaxError

        try:
            page: Any = LexborHTMLParser(content, encoding=True)
        except SelectolaxError:  # Any bytes are valid HTML, so nothing else makes it fail.
            raise MemoryError from None
        is_garbled = isinstance(content, bytes) and "\ufffd".encode() not in content
        if is_garbled and "\ufffd" in page.root.text():
            raise Refusal("these bytes are not in a charset that it declares; give --encoding")
        # A style sheet in another file may give the page any background.
        look = Look(background="") if page.css_first("link[rel=stylesheet]") else Look()
        sheet = StyleSheet(page)
        # This is a stack, since unclosed tags nest deeper than Python can recurse.
        stack: list[tuple[Any, Look]] = [(page.root, look)]
        while stack:
            node, look = stack.pop()
            if isinstance(node, str):
                self._add_tag(node, "/")
            elif node.is_text_node:
                self._add_text(node.text_content, look)
            elif node.is_element_node and node.tag not in _UNSHOWN:
                stack += reversed(self._enter(node, sheet.of(node), look))

    def _enter(self, node: Any, style: Style, look: Look) -> list[tuple[Any, Look]]:
        """Opens an element, and gives its children and then the name of its closing tag."""
        if hides_all(style) or (node.tag == "dialog" and "open" not in node.attributes):
            self.left_out[HIDDEN] += bool(node.text().strip())
            self._add_text(" " if node.tag in _BLOCKS else "", look)
            return []
        look = look.within({**style, "white-space": "pre"} if node.tag in _PREFORMATTED else style)
        children = [(child, look) for child in node.iter(include_text=True)]
        if node.tag in ("html", "head", "body"):
            return children
        name = _name_in_copy(node.tag, style, look)
        self._add_tag(name, attributes=_attributes_in_copy(node, style))
        if node.tag == "img":
            self.left_out[PICTURE] += 1
            if description := node.attrs.get("alt"):
                self._add_text(f" {description} ", look)
        elif node.tag == "input" and (node.attrs.get("type") or "").lower() not in _UNSHOWN_INPUTS:
            self._add_text(node.attrs.get("value") or "", look)
        elif node.tag == "iframe":
            self._read_page(node.attrs.get("srcdoc") or "")
            children = []
        return children if name in ("br", "hr", "img") else [*children, (name, look)]

    def _add_tag(self, name: str, slash: str = "", attributes: str = "") -> None:
        self._copy.append(f"<{slash}{name}{attributes}>")
        self._line_breaks += 2 if name in _BLOCKS else name == "br"

    def _add_text(self, text: str, look: Look) -> None:
        if text.strip() and not look.shows_text():
            self.left_out[HIDDEN] += 1
            text = " "
        if not look.keeps_lines:
            text = re.sub("[ \t\n\f\r]+", " ", text)
        for run in re.findall(r"\s+|\S(?:[^\n]*\S)?", text):
            if run.isspace():
                self._line_breaks += run.count("\n")
                self._has_space = True
                self._copy.append(run)
                continue
            gap = "\n" * min(self._line_breaks, 2) or " " * self._has_space
            start = self._length + len(gap) if self._length else 0
            self._texts.append(gap + run if self._length else run)
            self._length, self._line_breaks, self._has_space = start + len(run), 0, False
            self._copy.append((start, self._length))
            self.options.check_length(self._length)


def _name_in_copy(tag: str, style: Style, look: Look) -> str:
    if tag in _KEPT_BLOCKS or tag in ("br", "img"):
        return tag
    if tag in _BLOCKS or style.get("display") in _BLOCK_DISPLAYS:
        return "pre" if look.keeps_lines else "div"
    return tag if tag in _KEPT_INLINE else "span"


def _attributes_in_copy(node: Any, style: Style) -> str:
    """Keeps only numbers and known words, since anything else might hold a name."""
    given = node.attributes
    numbers = {key: given.get(key) or "" for key in _KEPT_NUMBERS}
    kept = {key: value for key, value in numbers.items() if re.fullmatch("[0-9]{1,4}%?", value)}
    if styles := [f"{key}:{style[key]}" for key in _KEPT_STYLES if style.get(key) in _KEPT_VALUES]:
        kept["style"] = ";".join(styles)
    return "".join(f' {key}="{value}"' for key, value in kept.items())
