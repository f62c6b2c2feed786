"""Reads CSV, and writes it back with its own separator and line endings."""

import codecs
import csv
import io
from collections.abc import Iterator, Sequence
from typing import IO, Any, Optional

from ner_reasoning.files.csv_rows import SAMPLE_LINES, delimiter_of, parse_rows, stated_delimiter
from ner_reasoning.files.encodings import decoded
from ner_reasoning.files.tables.grid import GridCell, TableFile
from ner_reasoning.text.replacements import Replacement


class CsvFile(TableFile):
    def read(self) -> str:
        # Excel takes a file with no BOM for the system's encoding, and the copy is UTF-8.
        marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        self._needs_bom = self.file.read(3).startswith(marks) or self.options.encoding not in (
            None,
            "utf-8",
        )
        self.file.seek(0)
        self._lines = self._lines_of(self.file, self.options.encoding)
        self._delimiter = delimiter_of(f"table{self.suffix}", self._lines[:SAMPLE_LINES])
        return super().read()

    def read_cells(self, file: IO[bytes]) -> Iterator[GridCell]:
        lines = self._lines if file is self.file else self._lines_of(file, None)
        for number, row in enumerate(parse_rows(lines, self._delimiter), start=1):
            for column, text in enumerate(row.cells, start=1):
                if text.strip():
                    yield GridCell(0, number, column, text)

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        rows = [list(row.cells) for row in parse_rows(self._lines, self._delimiter)]
        for cell, text in self.redacted_cells(replacements):
            rows[cell.row - 1][cell.column - 1] = text
        first = self._lines[0] if self._lines else ""
        ending = first[len(first.rstrip("\r\n")) :] or "\n"
        quotes_all = first.startswith('"') and f'"{self._delimiter}"' in first
        quoting: Any = csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL
        written = [first] if stated_delimiter(first) else []
        for row in rows:
            # The writer quotes only the line breaks of its own terminator, so it must have both.
            stream = io.StringIO()
            csv.writer(stream, delimiter=self._delimiter, quoting=quoting).writerow(row)
            written.append(stream.getvalue().removesuffix("\r\n") + ending)
        target.write("".join(written).encode("utf-8-sig" if self._needs_bom else "utf-8"))

    def _lines_of(self, file: IO[bytes], encoding: Optional[str]) -> list[str]:
        text = decoded(file, encoding, min(self.options.max_characters + 1, 1 << 30))
        self.options.check_length(len(text))
        return list(io.StringIO(text, newline=""))
