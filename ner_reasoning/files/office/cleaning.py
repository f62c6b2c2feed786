"""Reduces a part to the elements, attributes and values that allowed.ini lists."""

import re
from collections import Counter
from functools import lru_cache
from typing import Optional

from lxml import etree

from ner_reasoning.files.office import left_out
from ner_reasoning.files.office.allowed import FONTS, FORMAT_WORDS, PREFIXES, RULES, STYLE_WORDS
from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    descendants,
    has_text,
    local_name,
    remove,
    unwrap,
    usual_name,
)
from ner_reasoning.files.source_file import LeftOut

_WRAPPERS = {"ins", "moveTo", "conflictIns", "smartTag", "customXml", "sdt", "sdtContent"}
_COUNTED = {
    **dict.fromkeys(["del", "moveFrom", "conflictDel"], left_out.DELETION),
    **dict.fromkeys(["OLEObject", "control", "subDoc", "contentPart"], left_out.OBJECT),
    **dict.fromkeys(["videoFile", "audioFile", "wavAudioFile"], left_out.RECORDING),
    "userShapes": left_out.OBJECT,
    "hlinkClick": left_out.LINK,
}
_IGNORABLE = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Ignorable"
_HEXADECIMAL = re.compile(r"\b[\dA-Fa-f]{3,}\b")
_AUTOMATIC_NAME = re.compile(
    r"_(Toc|Ref)\d{1,10}|_top|(_x0000_[a-z]|PowerPlusWaterMarkObject)\d{1,10}"
)


def choose_branches(root: Element) -> None:
    """Keeps one form of whatever is saved twice, for new and for old versions of Office."""
    for branches in descendants(root, "AlternateContent"):
        for branch in branches:
            if all(branch.nsmap.get(key) in PREFIXES for key in branch.get("Requires", "").split()):
                branches[:] = [branch]
                if local_name(branch) == "Fallback":
                    unwrap(branch)
                    unwrap(branches)
                break
        else:
            remove(branches)


def prune(root: Element, counts: Counter[LeftOut]) -> None:
    """Removes each element that is not listed, with all that it holds."""
    pending = list(root)
    while pending:
        element = pending.pop()
        if usual_name(element.tag) in RULES:
            pending += element
        elif (name := local_name(element)) in _WRAPPERS:
            pending += element
            unwrap(element)
        else:
            if name in _COUNTED or has_text(element):
                counts[_COUNTED.get(name, left_out.HIDDEN_TEXT)] += 1
            remove(element)
    for frame in descendants(root, "graphicData"):
        if all(usual_name(inner.tag).startswith("mc:") for inner in frame.iterdescendants()):
            counts[left_out.OBJECT] += 1
            remove(next(ancestors(frame, "drawing", "graphicFrame"), frame))


class ValueCleaner:
    """Applies the rules to attributes and text. A name gets the same number in every part."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def clean(self, root: Element) -> None:
        for element in list(root.iter()):
            rules = RULES[usual_name(element.tag)]
            element.tail = None
            if element.text:
                element.text = self._cleaned(rules.get("TEXT"), element.text)
            for key, value in element.items():
                prefix, _, name = usual_name(key).rpartition(":")
                rule = "checked" if prefix == "r" else rules.get(name) if prefix != "?" else None
                if (cleaned := self._cleaned(rule, value)) is not None:
                    element.set(key, cleaned)
                elif rule is not None and len(element) == 0:  # It may need the attribute.
                    remove(element)
                else:
                    del element.attrib[key]
        _remove_foreign_namespaces(root)

    def _cleaned(self, rule: Optional[str], value: str) -> Optional[str]:
        match rule:
            case "checked":
                return value
            case "plain":
                return value if is_plain(value) else None
            case "blank":
                return ""
            case "font":
                return value if value.lower().lstrip("@") in FONTS or not value else "Arial"
            case "language":
                return value if re.fullmatch(r"[a-z]{2,3}(-[A-Z]{2})?", value) else "en-US"
            case "name":
                return self._renamed(value)
            case "style":
                words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^ ()-]", value)
                return value if set(map(str.lower, words)) <= STYLE_WORDS else self._renamed(value)
            case "formula":
                return re.sub(r"[^\s*/+?:-]+", self._operand, value)
            case "path":
                return value if re.fullmatch(r"[-\d\s,.@#abcefilmnqrstvwxy]*", value) else None
            case "css":
                return ";".join(filter(None, map(self._declaration, value.split(";"))))
            case "number format":
                return value if re.fullmatch(r"[\W\d_dmyhsE年月日]*", value) else "General"
            case "cells":
                return "Sheet1!$A$1"
        return None

    def _renamed(self, name: str) -> str:
        if name.startswith("#"):  # It refers to a shape by its id.
            return "#" + self._renamed(name.lstrip("#"))
        if not name or _AUTOMATIC_NAME.fullmatch(name):
            return name
        return f"n_{self._numbers.setdefault(name.lower(), len(self._numbers) + 1)}"

    def _operand(self, match: re.Match[str]) -> str:
        return match[0] if is_plain(match[0]) else self._renamed(match[0])

    def _declaration(self, declaration: str) -> Optional[str]:
        name, _, value = declaration.partition(":")
        if name.strip() == "font-family":
            return 'font-family:"{}"'.format(self._cleaned("font", value.strip("\"' ")))
        return self._cleaned("plain", declaration)


@lru_cache(maxsize=4096)
def is_plain(value: str) -> bool:
    """Tells whether a value is one character, or only numbers, codes and the format's own words."""
    if len(value) == 1 or value in FORMAT_WORDS or value in PREFIXES:
        return True
    words = re.findall("[A-Za-z]{3,}", _HEXADECIMAL.sub("", value))
    return value.isascii() and FORMAT_WORDS.issuperset(words)


def _remove_foreign_namespaces(root: Element) -> None:
    """Drops the declarations that Office does not need, since a firm's own is its web address."""
    declared = (declaration for _, declaration in etree.iterwalk(root, events=["start-ns"]))
    known = {prefix for prefix, address in declared if prefix and address in PREFIXES}
    etree.cleanup_namespaces(root, keep_ns_prefixes=sorted(known))
    newer = [key for key, uri in root.nsmap.items() if PREFIXES[uri] in ("w14", "w15", "wp14")]
    if any(newer):
        root.set(_IGNORABLE, " ".join(filter(None, newer)))
