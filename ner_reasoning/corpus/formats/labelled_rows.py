"""Reads CSV files with a whole text on each row, beside its tags or spans."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ner_reasoning.corpus.formats.annotations import ENTITY_KEYS
from ner_reasoning.corpus.formats.records import Record, parse_json
from ner_reasoning.corpus.formats.state import Reading, Unlabelled
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.tags import are_tags
from ner_reasoning.files.csv_rows import as_record, csv_rows, split_at_header
from ner_reasoning.files.encodings import is_decoded, not_text
from ner_reasoning.text.errors import DataError, PathOrStr, place

_SAMPLE_ROWS = 200
_TEXT_HEADERS = ("text", "sentence", "tokens")
_LIST = re.compile(r"""\[\s*([\[{("'].*)?\]""", re.DOTALL)


def has_labelled_rows(path: PathOrStr, options: ReadOptions) -> bool:
    """Says whether a row holds a text with all its tags or spans, rather than one token."""
    names = [*_TEXT_HEADERS, *(options.fields or {}).values()]
    rows = list(islice(csv_rows(path, options.encoding, names), _SAMPLE_ROWS))
    header = split_at_header(rows, names)[1]
    cells = [cell.strip() for row in rows if row.cells[1:] for cell in row.cells]
    has_lists = any(_LIST.fullmatch(cell) and cell != "[]" for cell in cells)
    tagged = sum(map(_are_many_tags, cells))
    is_named = bool(header) and (has_lists or tagged > 0 or "annotation_id" in header)
    return is_named or 2 * tagged > len(rows)


def labelled_records(path: PathOrStr, reading: Reading) -> Iterator[tuple[str, Record]]:
    fields = reading.options.fields or {}
    names = [*_TEXT_HEADERS, *fields.values()]
    above, header, below = split_at_header(csv_rows(path, reading.options.encoding, names), names)
    rows = list(below)
    if not header:
        rows, above = [*above, *rows], []
        is_data = len(rows[0].cells) == 2 and are_tags(rows[0].cells[1].split())
        header = ["text", "tags"] if is_data else [cell.strip() for cell in rows.pop(0).cells]
    reading.skipped += [f"{place(path, row.line)}: it stands above the header" for row in above]
    ours = {*_TEXT_HEADERS, *ENTITY_KEYS} - {name.lower() for name in fields.values()}
    header = [name.lower() if name.lower() in ours else name for name in header]
    pairs = (pair for row in rows for pair in zip(header, row.cells, strict=False))
    tagged = {name for name, cell in pairs if _are_many_tags(cell)}
    texts = ("text", "sentence", fields.get("text"))
    for row in rows:
        if not all(map(is_decoded, row.cells)):
            raise not_text(place(path, row.line))
        with reading.record(place(path, row.line)):
            cells = as_record(header, row)
            record = {key: cell if key in texts else _parsed(cell) for key, cell in cells.items()}
            if [cells[key].strip() for key in texts if key in cells] == [
                ""
            ] and "tokens" not in cells:
                raise Unlabelled("this row has no text")  # It may be a total.
            if isinstance(record.get("tokens"), str):
                record["tokens"] = record["tokens"].split()
            if len(tagged) == 1:
                record["ner_tags"] = record.pop(next(iter(tagged)))
            yield place(path, row.line), record


def _are_many_tags(cell: str) -> bool:
    return " " in cell.strip() and are_tags(cell.split())


def _parsed(cell: str) -> Any:
    """Parses a list, as JSON or pandas writes one."""
    if not _LIST.fullmatch(cell.strip()):
        return cell
    try:
        return parse_json(cell)
    except DataError:
        try:
            return [list(it) if isinstance(it, tuple) else it for it in ast.literal_eval(cell)]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return cell
