"""Streams what a reader sees of an Excel workbook, and counts the rest."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any, NamedTuple, Optional

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.comments.comment_sheet import CommentSheet
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.functions import fromstring

from ner_reasoning.files.source_file import LeftOut, Refusal
from ner_reasoning.files.tables.cell_text import cell_text, is_invisible, unescaped

MAX_UNPACKED_BYTES = 500_000_000

HIDDEN_SHEET = LeftOut.named("hidden sheet")
HIDDEN_ROW = LeftOut.named("hidden row")
HIDDEN_COLUMN = LeftOut.named("hidden column")
HIDDEN_CELL = LeftOut.named("invisible cell")

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


class ShownCell(NamedTuple):
    cell: ReadOnlyCell
    text: Optional[str]  # A formula whose value was never saved has none.
    is_formula: bool


class _Parser(WorkSheetParser):
    """Only openpyxl's own parser tells of hidden rows while it streams them."""

    def parse_cell(self, element: Any) -> dict[str, Any]:
        return {**super().parse_cell(element), "is_formula": element.find(FORMULA_TAG) is not None}


def shown_sheets(file: IO[bytes], left_out: Counter[LeftOut]) -> Iterator["ShownSheet"]:
    """Yields the sheets that are not hidden. Reading them adds to `left_out`."""
    if file.read(4) == b"\xd0\xcf\x11\xe0":
        raise Refusal("it has a password, or is an old .xls; open it and save it as plain .xlsx")
    packed = zipfile.ZipFile(file)
    if sum(member.file_size for member in packed.infolist()) > MAX_UNPACKED_BYTES:
        raise Refusal(f"it unpacks to over {MAX_UNPACKED_BYTES:,} bytes; split it")
    for sheet in load_workbook(file, read_only=True, keep_links=False).worksheets:
        if sheet.sheet_state == "visible":
            yield ShownSheet(sheet, packed, left_out)
        else:
            left_out[HIDDEN_SHEET] += 1


class ShownSheet:
    """Reads one sheet. Its `layout` is whole once its `rows` have been read."""

    def __init__(self, sheet: Any, packed: zipfile.ZipFile, left_out: Counter[LeftOut]) -> None:
        self.name: str = sheet.title
        self.book = sheet.parent
        self._sheet, self._packed, self._left_out = sheet, packed, left_out
        self._path = sheet._worksheet_path
        self.layout = _Parser(packed.open(self._path), sheet._shared_strings, data_only=True)
        # They stand after the rows, but the cells that they cover must be known before.
        found = _MERGED.findall(packed.read(self._path))
        self.merged = sorted((CellRange(ref.decode()) for ref in found), key=lambda r: -r.min_row)

    def rows(self) -> Iterator[tuple[int, list[ShownCell]]]:
        """Yields each row's number, and the cells that have a value or a style."""
        hidden_columns: Optional[set[int]] = None
        lost_columns: set[int] = set()
        coming, merged = list(self.merged), []
        # A table's style may put a fill behind the white text of its header.
        header_rows = {CellRange(table.get("ref")).min_row for table in self._parts("table")}
        invisible: dict[int, bool] = {}
        for number, parsed in self.layout.parse():
            if hidden_columns is None:
                hidden_columns = self.hidden_columns()
            if is_hidden(self.layout.row_dimensions.get(str(number), {})):
                self._left_out[HIDDEN_ROW] += any(cell["value"] is not None for cell in parsed)
                continue
            while coming and coming[-1].min_row <= number:
                merged.append(coming.pop())
            merged = [area for area in merged if area.max_row >= number]
            row = []
            for fields in parsed:
                is_formula, style = fields.pop("is_formula"), fields["style_id"]
                cell = ReadOnlyCell(self._sheet, **fields)
                if style not in invisible:
                    invisible[style] = is_invisible(cell)
                is_unseen = invisible[style] and number not in header_rows
                if cell.value is not None and cell.column in hidden_columns:
                    lost_columns.add(cell.column)
                elif cell.value is not None and (is_unseen or _is_covered(cell, merged)):
                    self._left_out[HIDDEN_CELL] += 1
                else:
                    is_unsaved = is_formula and cell.value is None and cell.data_type != "str"
                    row.append(ShownCell(cell, None if is_unsaved else cell_text(cell), is_formula))
            yield number, row
        self._left_out[HIDDEN_COLUMN] += len(lost_columns)

    def hidden_columns(self) -> set[int]:
        hidden = filter(is_hidden, self.layout.column_dimensions.values())
        return {n for each in hidden for n in range(int(each["min"]), int(each["max"]) + 1)}

    def comments(self) -> Iterator[tuple[str, str]]:
        """Yields each comment's cell and text, once the rows have been read."""
        hidden_columns = self.hidden_columns()
        for root in self._parts("comments"):
            for reference, comment in CommentSheet.from_tree(root).comments:
                area = CellRange(reference)
                row = self.layout.row_dimensions.get(str(area.min_row), {})
                if not (is_hidden(row) or area.min_col in hidden_columns):
                    yield reference, unescaped(comment.text)

    def drawings(self) -> Iterator[str]:
        """Yields the text, if any, of each picture, chart and text box."""
        for anchor in (anchor for root in self._parts("drawing") for anchor in root):
            hidden = any(is_hidden(shape.attrib) for shape in anchor.iterfind(".//{*}cNvPr"))
            runs = (paragraph.iterfind(".//{*}t") for paragraph in anchor.iterfind(".//{*}p"))
            yield "" if hidden else "\n\n".join("".join(t.text or "" for t in own) for own in runs)

    def _parts(self, kind: str) -> Iterator[Any]:
        relations = get_rels_path(self._path)
        if relations in self._packed.namelist():
            for relation in get_dependents(self._packed, relations):
                if relation.Type.endswith(f"/{kind}"):
                    yield fromstring(self._packed.read(relation.target))


def is_hidden(attributes: Any) -> bool:
    """Says whether a row, a column or a shape is hidden, or has no size."""
    size = attributes.get("ht") or attributes.get("width") or 1
    return attributes.get("hidden") in ("1", "true") or float(size) == 0


def _is_covered(cell: ReadOnlyCell, merged: list[CellRange]) -> bool:
    return any(
        area.min_col <= cell.column <= area.max_col
        and (cell.row, cell.column) != (area.min_row, area.min_col)
        for area in merged
    )
