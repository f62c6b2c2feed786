"""Emptying every place in a Word file's markup that holds words which were not read."""

import re
from collections import Counter
from collections.abc import Collection

from lxml import etree

from ner_reasoning.files.word.markup import (
    Element,
    attribute,
    child,
    descendants,
    local_name,
    qualified,
    remove,
    unwrap,
)
from ner_reasoning.files.word.package import Package
from ner_reasoning.files.word.text import WordText
from ner_reasoning.files.word.visibility import shown_branch
from ner_reasoning.redaction.forms import NameForms
from ner_reasoning.redaction.word import vocabulary
from ner_reasoning.redaction.word.fields import rename_bookmarks, unlink_fields
from ner_reasoning.redaction.word.styles import rename_fonts, rename_styles

_IGNORABLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable"
_AUTOMATIC_SHAPE = re.compile(r"(_x0000_[a-z]|shapetype_|PowerPlusWaterMarkObject)\d*")
_UNSHOWN = {
    **dict.fromkeys(["del", "moveFrom", "tr"], "tracked deletions"),
    **dict.fromkeys(["r", "drawing"], "pieces of hidden text"),
    "rt": "phonetic guides",
}


def clean(package: Package, read: WordText, names: NameForms) -> Counter[str]:
    """Returns the counts of what was removed, where a reader would want to know."""
    parts = dict.fromkeys([package.main, *package.linked(package.main, *vocabulary.PARTS)])
    roots = [package.tree(part) for part in parts]
    unshown = set(read.unshown)
    for root in roots:
        _keep_shown_branches(root)
        unlink_fields(root, unshown)
    for element in read.unshown:
        _remove_unshown(element)
    with_text = {place.element for place in read.places if place.attribute is None}
    for root in roots:
        _remove_leftovers(root)
        for element in list(root.iterdescendants()):
            _remove_if_unwanted(element)
        for element in root.iter():
            _clean_element(element, with_text)
        _remove_foreign_namespaces(root)
    rename_bookmarks(roots)
    rename_styles(roots, names)
    rename_fonts(roots, names)

    kinds = (_UNSHOWN.get(local_name(element), "unused notes") for element in read.unshown)
    counts = Counter(f"{kind} removed" for kind in kinds)
    return counts + Counter({"embedded documents kept as plain text": read.embedded_documents})


def _keep_shown_branches(root: Element) -> None:
    for alternatives in descendants(root, "AlternateContent"):
        shown = shown_branch(alternatives)
        for branch in list(alternatives):
            if branch is not shown:
                remove(branch)
        if shown is not None and local_name(shown) == "Fallback":
            unwrap(shown)
            unwrap(alternatives)


def _remove_unshown(element: Element) -> None:
    if local_name(element) == "rt":  # its parent must have one
        element.clear()
    else:
        remove(element)


def _remove_leftovers(root: Element) -> None:
    """The paragraphs, tables and comments' ranges that deletions have left empty."""
    for paragraph in descendants(root, "p"):
        marks = [child(paragraph, "pPr", "rPr", name) for name in ("del", "moveFrom")]
        following = paragraph.getnext()
        can_go = following is not None and local_name(following) == "p"
        is_deleted = any(mark is not None for mark in marks)
        if is_deleted and can_go and not descendants(paragraph, "r", "sectPr"):
            remove(paragraph)
    for table in descendants(root, "tbl"):
        if not descendants(table, "tr"):
            remove(table)
    comments = {attribute(mark, "id") for mark in descendants(root, "commentReference")}
    for border in descendants(root, "commentRangeStart", "commentRangeEnd"):
        if attribute(border, "id") not in comments:
            remove(border)


def _remove_if_unwanted(element: Element) -> None:
    name, parent = local_name(element), element.getparent()
    kept = vocabulary.KEPT_CHILDREN.get(local_name(parent))
    if name in vocabulary.REMOVED or (kept is not None and name not in kept):
        remove(element)
    elif name in vocabulary.UNWRAPPED or not _is_known(element.tag[1:]):
        unwrap(element)


def _clean_element(element: Element, with_text: Collection[Element]) -> None:
    name = local_name(element)
    element.tail = None
    is_space = name == "t" and (element.text or "").isspace()
    if not (element in with_text or is_space or name in vocabulary.WITH_VALUES):
        element.text = None
    for key in element.keys():  # noqa: SIM118
        key_name = key.rpartition("}")[2]
        is_foreign = key.startswith("{") and not _is_known(key[1:])
        if is_foreign or key_name in vocabulary.REMOVED_ATTRIBUTES or key_name.startswith("rsid"):
            del element.attrib[key]
    if name in vocabulary.NAMED:
        element.set("name", "")
    elif name == "comment":
        element.set(qualified(element, "author"), "Author")
    elif ":vml}" in element.tag and not _AUTOMATIC_SHAPE.fullmatch(element.get("id", "")):
        element.attrib.pop("id", None)


def _remove_foreign_namespaces(root: Element) -> None:
    """A firm's own namespace is its address on the web."""
    declared = (declaration for _, declaration in etree.iterwalk(root, events=["start-ns"]))
    known = {prefix for prefix, address in declared if prefix and _is_known(address)}
    etree.cleanup_namespaces(root, keep_ns_prefixes=sorted(known))
    if _IGNORABLE in root.attrib:
        prefixes = [prefix for prefix in root.get(_IGNORABLE).split() if prefix in root.nsmap]
        root.set(_IGNORABLE, " ".join(prefixes))


def _is_known(namespace: str) -> bool:
    return namespace.startswith(vocabulary.NAMESPACES)
