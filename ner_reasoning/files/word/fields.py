"""Turns fields into the text that they show, since a field's code can hold any words."""

import re
from dataclasses import dataclass, field

from ner_reasoning.files.office.markup import (
    Element,
    ancestors,
    append,
    attribute,
    child,
    descendants,
    local_name,
    qualified,
    remove,
    set_text,
    unwrap,
)

_AUTOMATIC = r"_(?:Toc|Ref)\d{1,10}"  # This is a bookmark that Word named.
_FORMAT = r"\\\* ?(?:MERGEFORMAT|CHARFORMAT|Arabic|ArabicDash|roman|alphabetic)"
# These codes have no room for a name: numbers, contents, cross-references, boxes and fractions.
_HARMLESS = re.compile(
    r"(?:PAGE|NUMPAGES|SECTION|SECTIONPAGES|FORMCHECKBOX|TOC|AUTONUM(?:LGL|OUT)?"
    r'|LISTNUM(?: "?(?:Number|Legal|Outline)Default"?)?'
    rf'|(?:PAGE|NOTE)?REF {_AUTOMATIC}|HYPERLINK \\l "{_AUTOMATIC}")'
    rf'(?: (?:{_FORMAT}|\\[a-z](?: ?(?:\d{{1,3}}|\W))?|"\d-\d"))*'
    r"|EQ (?:\\[a-z]{1,2}(?![a-z])|[a-z](?![a-z])|\d{1,3}(?!\d)|[^\w\\])*",
    re.I,
)
_SYMBOL_FONTS = re.compile(r"\b(Symbol|Wingdings( [23])?|Webdings)\b")


@dataclass
class _Field:
    marks: list[Element] = field(default_factory=list)  # These are its borders and its code.
    is_in_code: bool = True
    is_nested_in_code: bool = False


def inline_choices(root: Element) -> None:
    """Puts the chosen entry of each old-style drop-down list in front of its field."""
    for choices in descendants(root, "ddList"):
        entries = descendants(choices, "listEntry")
        chosen = attribute(child(choices, "result")) or attribute(child(choices, "default")) or "0"
        for start in ancestors(choices, "fldChar"):
            if chosen.isdecimal() and int(chosen) < len(entries):
                start.addprevious(text := append(start.getparent(), "t"))
                set_text(text, attribute(entries[int(chosen)]))


def unlink_fields(root: Element) -> None:
    for simple in descendants(root, "fldSimple"):
        if not _is_harmless(code := attribute(simple, "instr")):
            if len(simple) == 0:
                _show_code(code, append(simple, "r"))
            unwrap(simple)

    marks = descendants(root, "fldChar", "instrText", "t")
    kept: set[Element] = set()
    opened: list[_Field] = []
    for mark in marks:
        kind = attribute(mark, "fldCharType")
        is_in_code = bool(opened) and (opened[-1].is_in_code or opened[-1].is_nested_in_code)
        if local_name(mark) == "t" and not is_in_code:
            kept.add(mark)
        elif kind == "begin":
            opened.append(_Field([mark], is_nested_in_code=is_in_code))
        elif opened:
            opened[-1].marks.append(mark)
            opened[-1].is_in_code &= kind != "separate"
            if kind == "end" and not (closed := opened.pop()).is_nested_in_code:
                code = "".join(inner.text or "" for inner in closed.marks)
                if _is_harmless(code):
                    kept.update(closed.marks)
                elif closed.is_in_code:
                    _show_code(code, mark.getparent())
    # A field that never ends has no code to speak of, so the text after it is shown.
    kept.update(mark for unended in opened for mark in unended.marks if local_name(mark) == "t")
    for mark in marks:
        if mark not in kept:
            remove(mark)


def _show_code(code: str, run: Element) -> None:
    """Adds to the run what Word draws from the code of a field that has no saved result."""
    if button := re.match(r"\s*(?:MACRO|GOTO)BUTTON\s+\S+\s(.*)", code, re.I | re.S):
        set_text(append(run, "t"), button[1].strip())
    elif equation := re.match(r"\s*EQ\s[^(]*(\(.*)", code, re.I | re.S):
        without_guide = re.sub(r"\\s\\up ?\d+\([^()]*\),", "", equation[1])
        set_text(append(run, "t"), re.sub(r"\\[a-z]+ ?\d*", "", without_guide).strip()[1:-1])
    elif symbol := re.match(r"\s*SYMBOL\s+(0x[\da-f]{1,4}|\d{1,5})", code, re.I):
        number = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
        if number < 256 and (font := _SYMBOL_FONTS.search(code)):
            glyph = append(run, "sym")
            glyph.set(qualified(run, "font"), font[0])
            glyph.set(qualified(run, "char"), f"F0{number:02X}")
        else:
            ansi = bytes([number]).decode("cp1252", "replace") if number < 256 else chr(number)
            set_text(append(run, "t"), ansi)


def _is_harmless(code: str) -> bool:
    return _HARMLESS.fullmatch(" ".join(code.split())) is not None
