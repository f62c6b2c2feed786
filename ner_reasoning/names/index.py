"""Writes an index of entities: a spreadsheet with a row for each entity of each document."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.corpus.writing import guarded
from ner_reasoning.files.saving import replacing, write_file
from ner_reasoning.names.entity_ids import with_entity_ids
from ner_reasoning.names.short_forms import form_of
from ner_reasoning.text.document import CONTEXT_KEYS, Document, Entity
from ner_reasoning.text.errors import DataError, PathOrStr

Cell = Union[str, int, None]

ENDINGS = (".xlsx", ".csv")
COLUMNS = ("document", "entity_id", "name", "label", "link", "other_forms", "count", "context")

# Any other key of a row is the user's own, which `--keep` passed on.
_OF_A_DOCUMENT = {
    "id",
    "text",
    "entities",
    "removed",
    "known_names",
    "partial",
    "model_labelled",
    *CONTEXT_KEYS,
}
_CONTEXT = 60  # So many characters stand on each side.
MAX_IN_CELL, _MAX_IN_SHEET = 32_767, 1_048_576  # Excel allows so many characters and rows.
_WIDTHS = {"document": 30, "name": 30, "other_forms": 30, "context": 100, "files": 100}
_NOT_IN_CELLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_index(
    output: PathOrStr,
    records: Iterable[Mapping[str, Any]],
    labels: Optional[Collection[str]] = None,
) -> None:
    """Lists the entities of documents as `tag` writes them, or only those with these labels."""
    rows = [row for number, record in enumerate(records, 1) for row in _rows(record, number)]
    write_table(output, COLUMNS, [row for row in rows if not labels or row["label"] in labels])


def write_table(
    output: PathOrStr,
    columns: Sequence[str],
    rows: Sequence[Mapping[str, Any]],
    mode: Optional[int] = None,
) -> None:
    """Writes an Excel file if the name ends in .xlsx, and otherwise CSV. `-` is the screen."""
    header = list(dict.fromkeys([*columns, *(key for row in rows for key in row)]))
    table = [list(map(_cell, header)), *([_cell(row.get(key)) for key in header] for row in rows)]
    if Path(output).suffix.lower() == ".xlsx":
        _write_excel(table, output, mode)
        return
    writer = csv.writer(stream := io.StringIO())
    for cells in table:
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in cells)
    if output == "-":
        print(stream.getvalue(), end="")
    else:
        write_file(output, ["\ufeff", stream.getvalue()])  # The mark tells Excel that it is UTF-8.


def _rows(record: Mapping[str, Any], number: int) -> Iterator[dict[str, Any]]:
    """Yields rows in the order of first mention. `number` stands for a missing id."""
    entities = [
        Entity(e["start"], e["end"], e["text"], e["label"]).identified(
            e.get("entity_id"), e.get("link")
        )
        for e in record.get("entities", ())  # An error row has none.
    ]
    document = Document(record.get("text", ""), entities)
    kept = {key: value for key, value in record.items() if key not in _OF_A_DOCUMENT}
    groups: dict[Optional[int], list[Entity]] = {}
    for entity in with_entity_ids(document).entities:
        groups.setdefault(entity.entity_id, []).append(entity)
    for entity_id, mentions in groups.items():
        forms = list(dict.fromkeys(" ".join(mention.text.split()) for mention in mentions))
        name = fullest(forms)
        yield {
            "document": number if record["id"] is None else record["id"],
            "entity_id": entity_id,
            "name": name,
            "label": Counter(mention.label for mention in mentions).most_common(1)[0][0],
            "link": next((mention.link for mention in mentions if mention.link), None),
            "other_forms": "; ".join(form for form in forms if form != name),
            "count": len(mentions),
            "context": _context(document.text, mentions[0]),
        } | {f"{key}_" if key in COLUMNS else key: value for key, value in kept.items()}


def _cell(value: Any) -> Cell:
    """Takes any JSON value. A long number becomes text, since Excel keeps only 15 digits."""
    if value is None or (type(value) is int and abs(value) < 10**15):
        return value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _NOT_IN_CELLS.sub("\ufffd", text)


def fullest(forms: Iterable[str]) -> str:
    """Titles and initials add little, so "Joren Talbeck" is fuller than "Professor J. Talbeck"."""
    in_order = sorted(forms, key=lambda name: (name.isupper() or name.islower(), "," in name))
    return max(in_order, key=lambda name: len(form_of(name, "PER").key))


def _context(text: str, mention: Entity) -> str:
    """Gives the words around a mention, within its paragraph."""
    before = text[max(mention.start - _CONTEXT, 0) : mention.start].rpartition("\n\n")[2]
    after = text[mention.end : mention.end + _CONTEXT].partition("\n\n")[0]
    if len(before) == _CONTEXT:
        before = "…" + re.sub(r"^\w{1,20} ", "", before)
    if len(after) == _CONTEXT:
        after = re.sub(r" \w{1,20}$", "", after) + "…"
    return " ".join(f"{before}{mention.text}{after}".split())


def _write_excel(table: Sequence[Sequence[Cell]], output: PathOrStr, mode: Optional[int]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(table) > _MAX_IN_SHEET:
        raise DataError(f"{output}: a sheet cannot hold {len(table):,} rows; write .csv")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("entities")
    sheet.freeze_panes = "A2"
    for letter, column in zip("ABCDEFGH", table[0], strict=False):
        sheet.column_dimensions[letter].width = _WIDTHS.get(str(column), 12)

    def as_text(text: str) -> Any:
        # Excel reads _x0041_ as A, unless its first character is itself written so.
        cell = WriteOnlyCell(sheet, re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)[:MAX_IN_CELL])
        cell.data_type = "s"  # Otherwise a text that starts with = is a formula.
        return cell

    for row in table:
        sheet.append([as_text(cell) if isinstance(cell, str) and cell else cell for cell in row])
    with replacing(output, mode) as file:
        workbook.save(file)
