"""Reads the texts to tag from files of any kind, as a stream of inputs."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional

from more_itertools import ilen, peekable

from ner_reasoning.corpus.formats.detection import LABELLED, format_of
from ner_reasoning.corpus.formats.json_files import is_spread, spread_values
from ner_reasoning.corpus.formats.records import Record, value_at, with_fields
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.reading import listed
from ner_reasoning.files.encodings import read_unchecked_lines
from ner_reasoning.files.folders import check_readable, found_files
from ner_reasoning.files.kinds import suffix_of
from ner_reasoning.files.opening import read_file
from ner_reasoning.files.sandbox import isolated
from ner_reasoning.files.source_file import FileOptions, NoTextColumn, Refusal
from ner_reasoning.inference.tagging.rows import TEXT_KEYS
from ner_reasoning.inference.tagging.streaming import InputText, json_values, line_of
from ner_reasoning.inference.tagging.tables import csv_texts, excel_texts
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError, Paths
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
_OF_A_DOCUMENT = {"id", "known_names", *TEXT_KEYS}
_MAX_NAMED = 20


class Texts:
    """Reads files, folders, globs, or `-`. docs/prediction.md describes the options."""

    def __init__(
        self,
        paths: Paths,
        encoding: Optional[str] = None,
        fields: Optional[Mapping[str, str]] = None,
        column: Optional[str] = None,
        keep: Optional[Sequence[str]] = None,
    ) -> None:
        self._fields = {**(fields or {}), **({"text": column} if column else {})}
        self._corpus_options = ReadOptions(encoding, fields=self._fields)
        self._keep = listed(keep or [])
        self.options = FileOptions(encoding)
        self.files: list[Path] = []
        self.skipped: list[Path] = []
        for path in listed(paths):
            files, skipped = ([Path(path)], []) if path == "-" else found_files(path)
            if not files and skipped != [Path(path)]:
                raise DataError(f"{path}: there is no file in it")
            # A brat document is tagged as its text.
            texts = (file.with_suffix(".txt") if file.suffix == ".ann" else file for file in files)
            self.files += dict.fromkeys(texts)
            self.skipped += skipped

    def inputs(self, **options: Any) -> Iterator[InputText]:
        """Yields each document, and after it a refusal for whatever of it could not be read."""
        self.options = replace(self.options, **options)
        self._report_skipped()
        for file in self.files:
            for item in self.documents_of(file):
                yield item
                for kind, count in item.read.left_out.items() if item.read else ():
                    if kind.is_unread:
                        yield InputText.refused(item.where, Refusal(kind.sentence(count)))

    def documents_of(self, file: Path, as_rows: Optional[bool] = None) -> Iterator[InputText]:
        """Yields a file's documents.

        By default, each record of JSON and each row of a table with a column of texts is one. For
        a copy, JSON of other things is one document, and without `as_rows` so is a table or array.
        """
        try:
            for item in self._read(file, as_rows):
                yield item._replace(file=file)
        except DataError as error:
            yield InputText.refused(str(file), Refusal.of(error))._replace(file=file)

    def expected_count(self) -> Optional[int]:
        """Estimates the number of documents, without the work of reading them."""
        if not all(file.is_file() for file in self.files):
            return None
        of_rows = [file for file in self.files if suffix_of(file.name) in (".jsonl", ".ndjson")]
        with suppress(DataError):
            rows = (ilen(read_unchecked_lines(file, self.options.encoding)) for file in of_rows)
            return len(self.files) - len(of_rows) + sum(rows)
        return None

    def _read(self, file: Path, as_rows: Optional[bool]) -> Iterable[InputText]:
        suffix = suffix_of(file.name)
        if str(file) != "-":
            check_readable(file)
        if not file.is_file():  # A pipe cannot be peeked at and then read again.
            return self._records(file, json_values(file, self.options.encoding))
        if suffix in TABLE_SUFFIXES and (as_rows is not False or "text" in self._fields):
            return self._rows(file, is_csv=suffix in (".csv", ".tsv"))
        found = "document" if suffix in TABLE_SUFFIXES else format_of(file, self._corpus_options)
        if found == "json":
            return self._json(file, as_rows)
        if found in LABELLED and not file.with_suffix(".ann").exists():
            raise Refusal("this is a labelled corpus; `convert` it to JSONL first")
        return self._parts(file)

    def _parts(self, file: Path) -> Iterator[InputText]:
        parts = peekable(isolated(read_file, file, self.options))
        for number, read in enumerate(parts):
            where = f"{file}, message {number + 1}" if number or parts else str(file)
            if isinstance(read, Refusal):
                yield InputText.refused(where, read)
            else:
                yield InputText(where, Document(read.text, id=where), part=number, read=read)

    def _rows(self, file: Path, is_csv: bool) -> Iterator[InputText]:
        limit = self.options.max_characters + 1  # This is enough to be refused.
        if is_csv:
            rows = isolated(csv_texts, file, self._fields, self.options.encoding, limit)
        else:
            rows = isolated(excel_texts, file, self._fields, limit)
        try:
            for row in rows:
                if row.error:
                    yield InputText.refused(row.where, Refusal(row.error))
                else:
                    item = InputText.of_record(row.where, row.document, self.options)
                    yield item._replace(kept=self._kept(row.others, None))
        except NoTextColumn:
            if "text" in self._fields:
                raise
            yield from self._parts(file)

    def _json(self, file: Path, as_rows: Optional[bool]) -> Iterable[InputText]:
        is_array = is_spread(file, self.options.encoding)
        values = peekable((spread_values if is_array else json_values)(file, self.options.encoding))
        if as_rows is None or self._fields:
            return self._records(file, values)
        if (as_rows or not is_array) and any(_is_text(value) for _, value in values[:10]):
            return self._records(file, values)
        return self._parts(file)

    def _records(self, file: Path, values: Iterable[tuple[int, Any]]) -> Iterator[InputText]:
        text_key = self._fields.get("text")
        for number, value in values:
            record, kept = {"text": value} if isinstance(value, str) else value, None
            if isinstance(value, dict):
                record, kept = with_fields(value, self._fields), self._kept(value, text_key)
                if text_key and value_at(value, text_key) is None:
                    record = Refusal(f"it has no {text_key!r}", f"its keys are {list(value)}")
            item = InputText.of_record(line_of(file, number), record, self.options)
            yield item._replace(kept=kept, line=number)

    def _kept(self, record: Record, text_key: Optional[str]) -> Record:
        wanted = record if "*" in self._keep else self._keep
        used = {*_OF_A_DOCUMENT, text_key, "error"}
        return {key: record[key] for key in record if key in wanted and key not in used}

    def _report_skipped(self) -> None:
        for file in self.skipped[:_MAX_NAMED]:
            logger.warning("skipped %s: it is hidden, a lock file, a folder or the like", file)
        if more := len(self.skipped[_MAX_NAMED:]):
            logger.warning("skipped %s", counted(more, "more such file"))
        self.skipped = []  # Some commands read the texts twice.


def _is_text(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, dict) and not TEXT_KEYS.isdisjoint(value))
