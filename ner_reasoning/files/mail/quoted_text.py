"""Reads a mail's plain body without its quote marks, which may stand inside a wrapped name."""

import re
from collections.abc import Sequence
from typing import IO

from ner_reasoning.files.encodings import decoded
from ner_reasoning.files.pieces import redacted_piece
from ner_reasoning.files.source_file import SourceFile
from ner_reasoning.text.replacements import Replacement

_QUOTE_MARKS = re.compile(r"^(?: ?>)* ?", re.M)


class QuotedText(SourceFile):
    def read(self) -> str:
        text = decoded(self.file, self.options.encoding).replace("\r\n", "\n").rstrip()
        self._marks = _QUOTE_MARKS.findall(text)
        return _QUOTE_MARKS.sub("", text)

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        start = 0
        for marks, line in zip(self._marks, self.text.split("\n"), strict=True):
            words = redacted_piece(self.text, (start, start + len(line)), replacements)
            target.write(f"{marks}{words}\n".encode())
            start += len(line) + 1

    def read_back(self, copy: IO[bytes]) -> str:
        return _QUOTE_MARKS.sub("", copy.read().decode())
