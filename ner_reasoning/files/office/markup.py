"""Finds and edits Office's XML by names that its transitional and strict dialects share."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Optional, TypeAlias

from lxml import etree

from ner_reasoning.files.office.allowed import PREFIXES

Element: TypeAlias = etree._Element

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


@lru_cache(maxsize=4096)
def usual_name(tag: str) -> str:
    """Gives a name such as "w:p", whatever prefix the file uses. A foreign prefix is "?"."""
    namespace, _, name = tag.lstrip("{").rpartition("}")
    return f"{PREFIXES.get(namespace, '?')}:{name}" if namespace else name


def qualified(element: Element, name: str) -> str:
    """Puts the name in the element's namespace, for one of its attributes or children."""
    return element.tag[: element.tag.find("}") + 1] + name


def attribute(element: Optional[Element], name: str = "val") -> str:
    if element is None:
        return ""
    return element.get(qualified(element, name)) or element.get(name) or ""


def child(element: Optional[Element], *path: str) -> Optional[Element]:
    for name in path:
        element = None if element is None else next(element.iterchildren("{*}" + name), None)
    return element


def descendants(element: Element, *names: str) -> list[Element]:
    """Gives a list, so that the caller may change the tree while going through it."""
    return list(element.iter(*(f"{{*}}{name}" for name in names)))


def ancestors(element: Element, *names: str) -> Iterator[Element]:
    return element.iterancestors(*(f"{{*}}{name}" for name in names))


def has_text(element: Element) -> bool:
    return any((text.text or "").strip() for text in element.iter("{*}t", "{*}delText"))


def is_on(switch: Optional[Element]) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def unwrap(element: Element) -> None:
    """Puts the element's children in its place."""
    for inner in list(element):
        element.addprevious(inner)
    remove(element)


def append(parent: Element, *path: str) -> Element:
    """Adds new elements, each inside the one before, and gives the innermost."""
    for name in path:
        parent = etree.SubElement(parent, qualified(parent, name))
    return parent


def set_text(element: Element, text: str) -> None:
    element.text = _NOT_IN_XML.sub(" ", text)
    if usual_name(element.tag) == "w:t":  # Word would drop the spaces at its ends.
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
