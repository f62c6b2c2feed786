"""Plain text, which comes back as UTF-8 with its own line endings."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import IO

from ner_reasoning.files.encodings import decoded
from ner_reasoning.files.source_file import SourceFile
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, replaced


class PlainFile(SourceFile):
    def read(self) -> str:
        return decoded(self.file, self.options.encoding, self.options.max_characters + 1)

    def locate(self, span: Offsets) -> str:
        return f"line {bisect_right(self._line_ends, span[0]) + 1}"

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        target.write(replaced(self.text, replacements).encode())

    def read_back(self, copy: IO[bytes]) -> str:
        return copy.read().decode()

    @cached_property
    def _line_ends(self) -> list[int]:
        return [ending.end() for ending in re.finditer(r"\r\n?|\n", self.text)]
