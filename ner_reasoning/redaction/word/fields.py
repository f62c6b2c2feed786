"""Fields and bookmarks. A field's code can hold any words, so most become the text they show."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ner_reasoning.files.word.markup import (
    Element,
    attribute,
    descendants,
    local_name,
    qualified,
    remove,
    unwrap,
)

_AUTOMATIC = r"_(?:Toc|Ref)\d{1,10}"  # a bookmark that Word named
_FORMAT = r"\\\* ?(?:MERGEFORMAT|CHARFORMAT|Arabic|ArabicDash|roman|alphabetic)"
# The codes that have no room for a name: page numbers, contents, cross-references and check boxes.
_HARMLESS = re.compile(
    rf"(?:PAGE|NUMPAGES|SECTION|SECTIONPAGES|FORMCHECKBOX|TOC|(?:PAGE|NOTE)?REF {_AUTOMATIC}"
    rf'|HYPERLINK \\l "{_AUTOMATIC}")(?: (?:{_FORMAT}|\\[a-z]|"\d-\d"))*',
    re.I,
)


@dataclass
class _Field:
    marks: list[Element] = field(default_factory=list)  # its borders and its code
    is_in_code: bool = True
    is_nested_in_code: bool = False


def unlink_fields(root: Element, unshown: Collection[Element]) -> None:
    for simple in descendants(root, "fldSimple"):
        if not _is_harmless(attribute(simple, "instr")):
            unwrap(simple)

    marks = descendants(root, "fldChar", "instrText", "delInstrText")
    kept: set[Element] = set()
    opened: list[_Field] = []
    for mark in marks:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            is_nested = bool(opened) and (opened[-1].is_in_code or opened[-1].is_nested_in_code)
            opened.append(_Field(is_nested_in_code=is_nested))
        if not opened:
            continue
        opened[-1].marks.append(mark)
        if kind == "separate":
            opened[-1].is_in_code = False
        elif kind == "end" and _can_stay(closed := opened.pop(), unshown):
            kept.update(closed.marks)
    for mark in marks:
        if mark not in kept:
            remove(mark)


def rename_bookmarks(roots: Iterable[Element]) -> None:
    """Word names a heading's bookmark after the heading. Links to it go on working."""
    names: dict[str, str] = {}
    for root in roots:
        for element in descendants(root, "bookmarkStart", "hyperlink"):
            key = "name" if local_name(element) == "bookmarkStart" else "anchor"
            name = attribute(element, key)
            if name and not re.fullmatch(f"{_AUTOMATIC}|_top", name):
                new_name = names.setdefault(name.lower(), f"_{len(names) + 1}")
                element.set(qualified(element, key), new_name)


def _can_stay(closed: _Field, unshown: Collection[Element]) -> bool:
    is_cut = any(outer in unshown for mark in closed.marks for outer in mark.iterancestors())
    code = "".join(mark.text or "" for mark in closed.marks)
    return _is_harmless(code) and not is_cut and not closed.is_nested_in_code


def _is_harmless(code: str) -> bool:
    return _HARMLESS.fullmatch(" ".join(code.split())) is not None
