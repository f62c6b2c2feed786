"""The one way in for texts to tag: files of any kind, as lines of JSON."""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.formats.detection import LABELLED, format_of, suffix_of
from ner_reasoning.corpus.formats.extraction import Extract, extracts_of
from ner_reasoning.corpus.formats.json_files import is_spread, spread_values
from ner_reasoning.corpus.formats.records import Record, value_at, with_fields
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.folders import check_readable, found_files
from ner_reasoning.inference.tagging.rows import UnreadableLine
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.streaming import Line, read_input
from ner_reasoning.inference.tagging.tables import TableText, csv_texts, excel_texts
from ner_reasoning.text.errors import DataError, Paths

logger = logging.getLogger(__name__)

_OF_A_DOCUMENT = {"id", "text", "sentence", "tokens", "sentences", "known_names"}
_MOST_NAMED = 20


class Texts:
    """Files, folders, globs, or `-`. docs/prediction.md describes the options."""

    def __init__(
        self,
        paths: Paths,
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
        """A line for each document, and one with an error for whatever cannot be read."""
        for file in self.files:
            yield from self.lines_of(file, max_characters)

    def lines_of(self, file: Path, max_characters: int = Settings.max_characters) -> Iterator[Line]:
        try:
            yield from self._read(file, max_characters + 1)  # enough to be refused
        except DataError as error:
            where, _, cause = str(error).removeprefix(str(file)).partition(": ")
            yield Line(f"{file}{where}", "", cause)

    def format_of(self, file: Path) -> str:
        """The format in which the file is read as texts, whatever labels it has."""
        if str(file) != "-":
            check_readable(file)
        if not file.is_file():  # a pipe cannot be peeked at and then read again
            return "jsonl"
        if suffix_of(file) in (".csv", ".tsv"):
            return "csv"
        found = format_of(file, self._options)
        if found == "json" and not is_spread(file, self._options.encoding):
            return "jsonl"
        return "text" if file.suffix == ".txt" and file.with_suffix(".ann").exists() else found

    def _read(self, file: Path, most: int) -> Iterable[Line]:
        encoding = self._options.encoding
        match self.format_of(file):
            case "jsonl":
                return self._json_lines(file)
            case "json":
                return (self._line(*pair) for pair in spread_values(file, encoding))
            case "csv":
                return map(self._table_line, csv_texts(file, self._fields, encoding, most))
            case "excel":
                return map(self._table_line, excel_texts(file, self._fields, most))
            case found if found in LABELLED:
                raise DataError(f"{file}: this is a labelled corpus; `convert` it to JSONL first")
            case found:
                return _extracted_lines(extracts_of(file, found, encoding, most))

    def _json_lines(self, file: Path) -> Iterator[Line]:
        for line in read_input(str(file), self._options.encoding):
            record = line.record() if self._fields or self._keep else None
            is_as_given = record is None or isinstance(record, UnreadableLine)
            yield line if is_as_given else self._line(line.where, record)

    def _table_line(self, row: TableText) -> Line:
        if row.error:
            return Line(row.where, "", row.error)
        return _line_of(row.where, row.document, self._kept(row.others, None))

    def _line(self, where: str, value: Any) -> Line:
        if not isinstance(value, dict):
            return _line_of(where, {"text": value} if isinstance(value, str) else value)
        text_key = self._fields.get("text")
        if text_key and value_at(value, text_key) is None:
            return Line(where, "", f"it has no {text_key!r}, but {list(value)}")
        record = with_fields(value, self._fields)
        document = {key: record[key] for key in record if key in _OF_A_DOCUMENT}
        return _line_of(where, document or record, self._kept(value, text_key))

    def _kept(self, record: Record, text_key: Optional[str]) -> Record:
        wanted = record if "*" in self._keep else self._keep
        used = {*_OF_A_DOCUMENT, text_key, "error"}
        return {key: record[key] for key in record if key in wanted and key not in used}


def _line_of(where: str, value: Any, kept: Optional[Record] = None) -> Line:
    return Line(where, json.dumps(value, ensure_ascii=False), kept=kept)


def _extracted_lines(extracts: Iterable[Extract]) -> Iterator[Line]:
    """What could not be read of a file gets an error row, after the text that could."""
    for where, text, losses in extracts:
        if text is not None:
            yield _line_of(where, {"id": where, "text": text})
        yield from (Line(where, "", loss) for loss in losses)


def _files(path: str) -> list[Path]:
    if path == "-":
        return [Path(path)]
    files, skipped = found_files(path)
    for file in skipped[:_MOST_NAMED]:
        logger.warning("skipped %s: it is hidden, a lock file, a folder or the like", file)
    if skipped[_MOST_NAMED:]:
        logger.warning("skipped %d more such files in %s", len(skipped) - _MOST_NAMED, path)
    if not files and skipped != [Path(path)]:
        raise DataError(f"{path}: there is no file in it")
    # A brat document is tagged as its text.
    return list(dict.fromkeys(f.with_suffix(".txt") if f.suffix == ".ann" else f for f in files))
