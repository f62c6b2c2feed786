"""Writes a workbook back as a new one, with the cells that were read and their formats."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.utils import get_column_letter

from ner_reasoning.files.office.allowed import FONTS
from ner_reasoning.files.office.left_out import LINK
from ner_reasoning.files.source_file import LeftOut
from ner_reasoning.files.tables.cell_text import escaped, is_invisible
from ner_reasoning.files.tables.grid import GridCell, TableFile
from ner_reasoning.files.tables.workbook import ShownSheet, is_hidden, shown_sheets
from ner_reasoning.text.replacements import Replacement

FORMULA = LeftOut("formula was replaced by its value", "formulas were replaced by their values")
UNSAVED_FORMULA = LeftOut(
    "formula has no saved value; open the file in a spreadsheet and save it",
    "formulas have no saved value; open the file in a spreadsheet and save it",
    is_unread=True,
)
DRAWING = LeftOut.named("picture, chart or text box", "pictures, charts or text boxes")
PAGE_HEADER = LeftOut(
    "sheet's page header and footer were left out", "sheets' page headers and footers were left out"
)

# A number format may hold words, as in `0 "kg"`.
_FORMAT_CODE = re.compile(r'\[\$-[\w-]+\]|[\\"]')
_HAS_WORDS = re.compile(r'"[^"]*[^\W\d][^"]*"|\\[^\W\d]|\[\$\w|[^\x00-\x7f]')
_NOT_IN_TITLES = str.maketrans("[]:*?/\\", "()     ")
_MAX_TITLE = 31


class ExcelFile(TableFile):
    is_exact = False  # A sheet's name cannot hold a placeholder's brackets.

    def read(self) -> str:
        self.suffix = ".xlsx"
        self._sheets: list[tuple[ShownSheet, list[Any]]] = []  # Each has its cells.
        return super().read()

    def read_cells(self, file: IO[bytes]) -> Iterator[GridCell]:
        left_out = self.left_out if file is self.file else Counter()
        formats: set[str] = set()
        for number, sheet in enumerate(shown_sheets(file, left_out), start=1):
            self._sheets.append((sheet, cells := []))
            # Each text outside the cells comes with its kind and what it belongs to.
            others: list[tuple[str, Any]] = [(sheet.name, ("name", None))]
            for row_number, row in sheet.rows():
                for cell, text, is_formula in row:
                    cells.append(cell)
                    if is_formula:
                        left_out[UNSAVED_FORMULA if text is None else FORMULA] += 1
                    if text and text.strip():
                        yield GridCell(number, row_number, cell.column, text, ("cell", None))
            for code in sorted({cell.number_format for cell in cells} - formats):
                formats.add(code)
                if _HAS_WORDS.search(code):
                    others.append((_FORMAT_CODE.sub("", code), ("format", code)))
            others += [(text, ("comment", cell)) for cell, text in sheet.comments()]
            drawings = list(sheet.drawings())
            others += [(text, ("drawing", None)) for text in drawings if text.strip()]
            for column, (text, source) in enumerate(others):
                yield GridCell(number, 0, column, text, source)
            left_out[DRAWING] += len(drawings)
            left_out[LINK] += len(sheet.layout.hyperlinks.hyperlink)
            left_out[PAGE_HEADER] += bool(getattr(sheet.layout, "HeaderFooter", None))
        left_out += Counter()  # This drops the counts of zero.

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        redacted = list(self.redacted_cells(replacements))
        changed = [cell.source for cell, text in redacted if text != cell.text]
        hidden_formats = {code for kind, code in changed if kind == "format"}
        book = Workbook()
        book.remove(book.active)
        book.properties.creator = None
        styles: dict[int, Any] = {}
        for sheet, cells in self._sheets:
            book.epoch = sheet.book.epoch
            # No name of a sheet can equal this one, which stands until that name is written.
            written = book.create_sheet(f"\t{len(book.worksheets)}")
            for cell in cells:
                new = written.cell(cell.row, cell.column)
                if cell._style_id not in styles:
                    styles[cell._style_id] = _copy_style(cell, new, hidden_formats)
                new._style = copy(styles[cell._style_id])
                if not isinstance(cell.value, str) or cell.data_type == "e":
                    new.value = cell.value
            _copy_layout(sheet, written)
        sheets = book.worksheets
        for cell, text in redacted:
            written, (kind, reference) = sheets[cell.sheet - 1], cell.source
            if kind == "cell":
                new = written.cell(cell.row, cell.column)
                if new.value is None or text != cell.text:
                    new.value = escaped(text)
                    new.data_type = "s"  # Otherwise a text that starts with = is a formula.
            elif kind == "comment":
                written[reference].comment = Comment(escaped(text), "")
            elif kind == "name":
                written.title = text.translate(_NOT_IN_TITLES)[:_MAX_TITLE].strip("'")
        for (sheet, _), written in zip(self._sheets, sheets, strict=True):
            for area in sheet.merged:
                written.merged_cells.ranges.add(area)
        book.save(target)


def _copy_style(cell: Any, new: Any, hidden_formats: set[str]) -> Any:
    """Gives `new` the cell's look, and returns that style for other cells to share."""
    font = copy(cell.font)
    if (font.name or "").lower() not in FONTS:  # A font's name is free text.
        font.name = "Arial"
    if cell.value is not None and is_invisible(cell):  # It stood on a fill of its table's style.
        font.color = None
    new.font, new.fill, new.border = font, copy(cell.fill), copy(cell.border)
    new.alignment = copy(cell.alignment)
    new.number_format = "General" if cell.number_format in hidden_formats else cell.number_format
    return copy(new._style)


def _copy_layout(sheet: ShownSheet, written: Any) -> None:
    """Copies the sizes of rows and columns, and the frozen panes. What was hidden stays so."""
    for sizes in sheet.layout.column_dimensions.values():
        column = written.column_dimensions[get_column_letter(int(sizes["min"]))]
        column.min, column.max = int(sizes["min"]), int(sizes["max"])
        column.width, column.hidden = float(sizes.get("width", column.width)), is_hidden(sizes)
    for number, sizes in sheet.layout.row_dimensions.items():
        row = written.row_dimensions[int(number)]
        row.hidden = is_hidden(sizes)
        if sizes.get("customHeight") in ("1", "true"):
            row.height = sizes.get("ht")
    if page := getattr(sheet.layout, "page_setup", None):
        written.page_setup.orientation = page.orientation
    views = getattr(sheet.layout, "views", None)
    for view in views.sheetView[:1] if views else ():
        written.sheet_view.rightToLeft = view.rightToLeft
        if view.pane and view.pane.state == "frozen":
            column = get_column_letter(int(view.pane.xSplit or 0) + 1)
            written.freeze_panes = f"{column}{int(view.pane.ySplit or 0) + 1}"
