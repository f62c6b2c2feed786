"""The rows of an Excel workbook."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Optional
from xml.etree import ElementTree

from ner_reasoning.text.errors import DataError

UNSAVED = "a formula has no saved value; open the file in a spreadsheet and save it"
_MOST_UNPACKED_BYTES = 500_000_000
_WITH_NOTES = re.compile(r"xl/(comments|drawings/).*\.xml")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def sheet_rows(path: Path) -> Iterator[tuple[str, int, list[Optional[str]]]]:
    """Each row that is not blank, with its sheet and number. An unsaved formula is None."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as packed:
        if sum(member.file_size for member in packed.infolist()) > _MOST_UNPACKED_BYTES:
            raise DataError(f"it unpacks to over {_MOST_UNPACKED_BYTES:,} bytes; split it")
        notes = list(filter(str.strip, _notes(packed)))
    with open(path, "rb") as first, open(path, "rb") as second:
        # A workbook gives either its values or its formulas.
        values = load_workbook(first, read_only=True, data_only=True).worksheets
        formulas = load_workbook(second, read_only=True).worksheets
        for sheet, written in zip(values, formulas, strict=True):
            sheet.reset_dimensions()  # some programs write wrong ones
            written.reset_dimensions()
            for number, rows in enumerate(zip(sheet.rows, written.rows, strict=True), start=1):
                cells = list(map(_cell_text, *rows))
                if any(cell is None or cell.strip() for cell in cells):
                    yield sheet.title, number, cells
    # No sheet's name can have brackets.
    if notes:
        yield "[notes]", 1, ["\n\n".join(notes)]


def _notes(packed: zipfile.ZipFile) -> Iterator[str]:
    """The paragraphs of cells' notes and of text boxes, which openpyxl does not stream."""
    for name in filter(_WITH_NOTES.fullmatch, packed.namelist()):
        for element in ElementTree.fromstring(packed.read(name)).iter():
            if element.tag.endswith(("}comment", "}p")):
                yield "".join(run.text or "" for run in element.iterfind(".//{*}t"))


def _cell_text(cell: Any, written: Any) -> Optional[str]:
    if cell.value is None:
        return None if written.data_type == "f" and cell.data_type != "str" else ""
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), str(cell.value))
    # An emoji may be escaped as its two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
