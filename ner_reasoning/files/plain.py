"""Reads plain text and logs, which come back as UTF-8 with their own line endings."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import IO

from ner_reasoning.files.encodings import decoded
from ner_reasoning.files.source_file import SourceFile
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, replaced

# A log may hold JSON. The groups are the syntax around a key, and a string's end or a bare number.
_JSON_PAIR = re.compile(
    r'(?<=[{,])( *")[^"\n]{1,80}(" *: *)(?:(")(?:[^"\\\n]|\\.)*(")|(?P<number>-?\d[\d.]*))?'
)


class PlainFile(SourceFile):
    def read(self) -> str:
        text = decoded(self.file, self.options.encoding, self.options.max_characters + 1)
        self._numbers: list[Offsets] = []
        for pair in _JSON_PAIR.finditer(text):
            self.fixed += [pair.span(group) for group in (1, 2, 3, 4) if pair[group]]
            if pair["number"]:
                self._numbers.append(pair.span("number"))
        return text

    def locate(self, span: Offsets) -> str:
        return f"line {bisect_right(self._line_ends, span[0]) + 1}"

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        """Puts a placeholder in quotes where it stands for a number of JSON."""
        numbers = set(self._numbers)
        quoted = [
            each._replace(placeholder=f'"{each.placeholder}"') if each[:2] in numbers else each
            for each in replacements
        ]
        self.is_exact = quoted == list(replacements)
        target.write(replaced(self.text, quoted).encode())

    def read_back(self, copy: IO[bytes]) -> str:
        return copy.read().decode()

    @cached_property
    def _line_ends(self) -> list[int]:
        return [ending.end() for ending in re.finditer(r"\r\n?|\n", self.text)]
