"""The one way in for texts to tag: files of any kind, as lines of JSON."""

import json
import logging
import mimetypes
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional, Union

from ner_reasoning.corpus.errors import DataError, PathOrStr, place
from ner_reasoning.corpus.files import is_decoded, read_lines, read_unchecked_text
from ner_reasoning.corpus.formats import rich_text
from ner_reasoning.corpus.formats.json_files import is_spread, spread_values
from ner_reasoning.corpus.formats.records import Record, with_fields
from ner_reasoning.corpus.formats.sheets import Cells, as_record, csv_rows, under_header
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.reading import found_files, is_json, is_labelled, listed
from ner_reasoning.tagging.rows import UnreadableLine
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.streaming import Line, read_input

logger = logging.getLogger(__name__)

_COMPRESSED = {".gz", ".bz2", ".xz"}
_TYPES = mimetypes.MimeTypes().types_map[True]  # Python's own table, the same on every machine
_PLAIN_TYPES = {None, "text/plain", "text/markdown", "text/x-rst"}
_OTHER_SUFFIXES = {".epub", ".ipynb", ".msg", ".odp", ".ods", ".odt", ".parquet", ".pptx", ".spacy"}
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I)
_OF_A_DOCUMENT = {"id", "text", "sentence", "tokens", "sentences"}
_MOST_NAMED = 20


class Texts:
    """Files, folders, globs, or `-`. docs/prediction.md describes the options."""

    def __init__(
        self,
        paths: Union[PathOrStr, Iterable[PathOrStr]],
        encoding: Optional[str] = None,
        fields: Optional[Mapping[str, str]] = None,
        column: Optional[str] = None,
        keep: Optional[Sequence[str]] = None,
    ) -> None:
        self._fields = {**(fields or {}), **({"text": column} if column else {})}
        self._options = ReadOptions(encoding, fields=self._fields)
        self._keep = listed(keep or [])
        self.files = [file for path in listed(paths) for file in _files(path)]

    def lines(self, max_characters: int = Settings.max_characters) -> Iterator[Line]:
        """One for each document, and one for each file that cannot be read."""
        for file in self.files:
            try:
                yield from self._read(file, max_characters + 1)  # enough to be refused
            except DataError as error:
                where, _, cause = str(error).partition(": ")
                is_placed = where.startswith(str(file))
                yield Line(
                    where if is_placed else str(file), "", cause if is_placed else str(error)
                )

    def _read(self, file: Path, most: int) -> Iterator[Line]:
        encoding = self._options.encoding
        suffixes = [own for own in map(str.lower, file.suffixes) if own not in _COMPRESSED]
        suffix = suffixes[-1] if suffixes else ""
        # A pipe cannot be peeked at and then read again, so it is taken for JSONL.
        if not file.is_file():
            yield from self._json_lines(file)
        elif suffix in (".xlsx", ".xlsm"):
            yield from self._rows(file, rich_text.sheet_rows(file))
        elif suffix in (".docx", ".pdf"):
            text = (
                rich_text.word_text(file) if suffix == ".docx" else rich_text.pdf_text(file, most)
            )
            yield _whole_file(file, text[:most])
        elif suffix in (".csv", ".tsv"):
            yield from self._rows(file, csv_rows(file, encoding))
        elif suffix == ".ndjson" or is_json(file, encoding):
            yield from self._json(file)
        elif suffix in (".html", ".htm") or _HTML.match(read_unchecked_text(file, encoding, 200)):
            yield _whole_file(file, rich_text.html_text(file, encoding)[:most])
        else:
            yield self._plain(file, suffix, most)

    def _plain(self, file: Path, suffix: str, most: int) -> Line:
        if suffix in _OTHER_SUFFIXES or _TYPES.get(suffix) not in _PLAIN_TYPES:
            raise DataError(
                f"{file}: a {suffix} file cannot be tagged; give text, JSON, CSV, .xlsx, HTML,"
                " .docx or PDF"
            )
        text = read_unchecked_text(file, self._options.encoding, most)
        if not is_decoded(text):
            raise DataError(
                f"{file}: these bytes are not {self._options.encoding or 'UTF-8'} text; if it is"
                " text, give its --encoding"
            )
        if not file.with_suffix(".ann").exists() and is_labelled(file, self._options):
            raise DataError(f"{file}: this is a labelled corpus; `convert` it to JSONL to tag it")
        return _whole_file(file, text)

    def _json(self, file: Path) -> Iterator[Line]:
        start = read_unchecked_text(file, self._options.encoding, 4096).strip().splitlines()
        # One line of JSONL that is a list is a bad line, and must not spoil the rest.
        is_a_line = start[1:] and start[0].endswith("]") and start[1].startswith("{")
        if not (start and is_spread(start[0])) or is_a_line:
            yield from self._json_lines(file)
            return
        text = "".join(line for _, line in read_lines(file, self._options.encoding))
        for where, value in spread_values(file, text):
            yield self._line(where, {"text": value} if isinstance(value, str) else value)

    def _json_lines(self, file: Path) -> Iterator[Line]:
        for line in read_input(str(file), self._options.encoding):
            record = line.record() if self._fields or self._keep else None
            is_as_given = record is None or isinstance(record, UnreadableLine)
            yield line if is_as_given else self._line(line.where, record)

    def _rows(self, file: Path, rows: Iterable[Cells]) -> Iterator[Line]:
        wanted = self._fields.get("text", "text")
        header, rows = under_header(rows, [wanted])
        found = [name for name in header if name.lower() == wanted.lower()]
        if len(found) != 1:
            raise DataError(
                f"{file}: name the column of texts with --column, among {header!s:.300}"
            )
        ids = [name for name in header if name.lower() == "id"]
        fields = {**({"id": ids[0]} if ids else {}), **self._fields, "text": found[0]}
        for number, cells in rows:
            where = place(file, number)
            try:
                record = as_record(header, cells)
            except DataError as error:
                yield Line(where, "", str(error))
                continue
            own = {"id": record.get(fields.get("id", ""), where), "text": record[found[0]]}
            yield Line(where, json.dumps(own, ensure_ascii=False), kept=self._kept(record, fields))

    def _line(self, where: str, value: Any) -> Line:
        if not isinstance(value, dict):
            return Line(where, json.dumps(value))
        record = with_fields(value, self._fields)
        if "text" in self._fields and with_fields(value, {"text": self._fields["text"]}) is value:
            return Line(where, "", f"it has no {self._fields['text']!r}, but {list(value)}")
        own = {key: record[key] for key in record if key in _OF_A_DOCUMENT} or record
        return Line(
            where, json.dumps(own, ensure_ascii=False), kept=self._kept(value, self._fields)
        )

    def _kept(self, record: Record, fields: Mapping[str, str]) -> Record:
        used = {*_OF_A_DOCUMENT, fields.get("text"), "error"}
        return {k: own for k, own in record.items() if k not in used and {k, "*"} & set(self._keep)}


def _whole_file(path: Path, text: str) -> Line:
    return Line(str(path), json.dumps({"id": str(path), "text": text}, ensure_ascii=False))


def _files(path: str) -> list[Path]:
    if path == "-":
        return [Path(path)]
    files, skipped = found_files(path)
    for file in skipped[:_MOST_NAMED]:
        logger.warning("skipped %s: it is hidden, a README or the like; name it to tag it", file)
    if skipped[_MOST_NAMED:]:
        logger.warning("skipped %d more such files in %s", len(skipped) - _MOST_NAMED, path)
    if not files:
        raise DataError(f"{path}: there is no file in it")
    return [file.with_suffix(".txt") if file.suffix == ".ann" else file for file in files]
