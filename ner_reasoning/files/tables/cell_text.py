"""Says what a reader sees in a cell of a workbook."""

import re
from contextlib import suppress
from typing import Any

from openpyxl.styles.colors import COLOR_INDEX
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import from_excel

from ner_reasoning.files.contrast import BLACK, WHITE, are_alike

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DIGITS_FORMAT = re.compile(r"[0#()+ -]{4,}")


def cell_text(cell: Any) -> str:
    """Gives a date as in ISO 8601, and an amount, a phone number or an id in its format."""
    value = cell.value
    if value is None or isinstance(value, str):
        return unescaped(value or "")
    if type(value) not in (int, float):
        return str(value)
    if is_date_format(cell.number_format):
        with suppress(OverflowError, ValueError):
            return str(from_excel(value, cell.parent.parent.epoch)).removesuffix(" 00:00:00")
    if amount := re.search(r"#,##0(\.(0+))?", cell.number_format):
        currency = re.search(r"(?<!\[)[$£€¥￥₹]", cell.number_format)
        return f"{currency[0] if currency else ''}{value:,.{len(amount[2] or '')}f}"
    pattern = re.sub(r'[\\"]', "", cell.number_format.rpartition(";")[2])
    places = len(re.findall("[0#]", pattern))
    if isinstance(value, int) and _DIGITS_FORMAT.fullmatch(pattern) and 0 <= value < 10**places:
        digits = iter(str(value).zfill(pattern.count("0")).rjust(places))
        return re.sub("[0#]", lambda _: next(digits).strip(), pattern)
    return str(value) if isinstance(value, int) else f"{value:.15g}"


def unescaped(text: str) -> str:
    """Reads Excel's escapes, such as _x000D_. An emoji may be written as its two halves."""
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def is_invisible(cell: Any) -> bool:
    """Says whether the cell's format shows nothing, or its text has the colour of its fill."""
    if not cell.number_format.strip('; "'):
        return True
    pattern = getattr(cell.fill, "patternType", "gradient")
    if pattern == "solid":
        return are_alike(_colour(cell.font.color), _colour(cell.fill.fgColor))
    return not pattern and are_alike(_colour(cell.font.color), WHITE)


def _colour(colour: Any) -> str:
    """Gives one spelling for a colour, whether it is given by its value, index or theme."""
    if colour is None:
        return BLACK
    if colour.type == "rgb":
        name = colour.rgb[-6:].upper()
    elif colour.type == "indexed" and colour.indexed < len(COLOR_INDEX):
        name = COLOR_INDEX[colour.indexed][-6:]
    else:
        name = {("theme", 0): WHITE, ("theme", 1): BLACK}.get((colour.type, colour.value), "")
    return (name or f"{colour.type} {colour.value}") + (f" {colour.tint}" if colour.tint else "")
