"""Word's XML by local names, which its transitional and strict dialects share."""

from collections.abc import Iterator
from typing import Optional, TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def qualified(element: Element, name: str) -> str:
    """The name in the element's namespace, for one of its attributes or children."""
    return element.tag[: element.tag.find("}") + 1] + name


def attribute(element: Optional[Element], name: str = "val") -> str:
    if element is None:
        return ""
    return element.get(qualified(element, name)) or element.get(name) or ""


def child(element: Element, *path: str) -> Optional[Element]:
    return element.find("/".join(f"{{*}}{name}" for name in path))


def descendants(element: Element, *names: str) -> list[Element]:
    """A list, so that the caller may change the tree while going through it."""
    return list(element.iter(*(f"{{*}}{name}" for name in names)))


def ancestors(element: Element, *names: str) -> Iterator[Element]:
    return element.iterancestors(*(f"{{*}}{name}" for name in names))


def is_on(switch: Optional[Element]) -> bool:
    return switch is not None and attribute(switch) not in ("0", "false", "off")


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def unwrap(element: Element) -> None:
    """Put the element's children in its place."""
    for inner in list(element):
        element.addprevious(inner)
    remove(element)


def new_run(beside: Element, text: str) -> Element:
    run = beside.makeelement(qualified(beside, "r"))
    set_text(etree.SubElement(run, qualified(beside, "t")), text)
    return run


def set_text(element: Element, text: str) -> None:
    element.text = text
    if "wordprocessingml" in element.tag:  # otherwise Word drops the spaces at its ends
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
