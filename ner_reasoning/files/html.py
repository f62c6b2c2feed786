"""The text that a browser shows of an HTML page."""

import re
from collections.abc import Iterator
from typing import Any, Union

from ner_reasoning.text.errors import DataError

_UNSHOWN = {"script", "style", "template", "rp"}
_PREFORMATTED = {"pre", "textarea", "listing", "plaintext", "xmp"}
# These stand apart from their neighbours. Any other element, known or not, may be inside a word.
_BLOCKS = _PREFORMATTED | set(
    """address article aside blockquote button caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr iframe input legend li main
    menu nav noframes ol option p rt section select summary table td text th title tr
    ul""".split()  # noqa: SIM905
)
_STYLED_APART = re.compile(r"display\s*:\s*(block|none|flex|grid|table|list-item)", re.I)
_UNSHOWN_INPUTS = {"hidden", "password", "checkbox", "radio"}
_APART = "\n\n"


def html_text(content: Union[bytes, str]) -> str:
    """Bytes are read in the charset that they declare. A blank line sets blocks and cells apart."""
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        page = LexborHTMLParser(content, encoding=True)
    except SelectolaxError:  # any bytes are valid HTML, so nothing else makes it fail
        raise MemoryError from None
    text = re.sub(" +", " ", "".join(_strings(page.root)))
    if isinstance(content, bytes) and "\ufffd" in text and "\ufffd".encode() not in content:
        raise DataError("these bytes are not in a charset that the page declares; give --encoding")
    lines = "\n".join(line.strip() for line in text.split("\n"))
    return re.sub("\n{3,}", _APART, lines).strip()


def _strings(root: Any) -> Iterator[str]:
    # A stack, since unclosed tags nest deeper than Python can recurse.
    stack = [(root, False)]
    while stack:
        node, keeps_lines = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            yield node.text_content if keeps_lines else re.sub("[\t\n\f\r]", " ", node.text_content)
        elif node.tag == "br":
            yield "\n"
        elif node.is_element_node and node.tag not in _UNSHOWN:
            style = node.attrs.get("style") or ""
            if node.tag in _BLOCKS or _STYLED_APART.search(style):
                yield _APART
                stack.append((_APART, False))
            yield _text_in_attributes(node)
            keeps_lines = keeps_lines or node.tag in _PREFORMATTED or "pre-" in style
            children = [] if node.tag == "iframe" else list(node.iter(include_text=True))
            stack += [(child, keeps_lines) for child in reversed(children)]


def _text_in_attributes(node: Any) -> str:
    if node.tag == "img" and (description := node.attrs.get("alt")):
        return f" {description} "
    if node.tag == "input" and (node.attrs.get("type") or "").lower() not in _UNSHOWN_INPUTS:
        return node.attrs.get("value") or ""
    if node.tag == "iframe":
        return html_text(node.attrs.get("srcdoc") or "")
    return ""
