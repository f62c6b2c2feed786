"""Joins the pieces of a file, such as cells or headers, into one text."""

from collections.abc import Sequence

from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, replaced, within


class Pieces:
    """Grows a text, and knows which of its stretches are only separators and labels."""

    def __init__(self, options: FileOptions) -> None:
        self.fixed: list[Offsets] = []
        self._options = options
        self._strings: list[str] = []
        self._length = 0

    def __len__(self) -> int:
        return self._length

    def add(self, text: str, label: str = "", separator: str = "\n\n") -> Offsets:
        """Appends a piece after its label, and gives the piece's own span."""
        before = (separator if self._length else "") + label
        start = self._length + len(before)
        if before:
            self.fixed.append((self._length, start))
        self._strings += [before, text]
        self._length = start + len(text)
        self._options.check_length(self._length)
        return start, self._length

    def joined(self) -> str:
        return "".join(self._strings)


def redacted_piece(text: str, span: Offsets, replacements: Sequence[Replacement]) -> str:
    """Gives one span of the text, with the replacements that fall in it."""
    return replaced(text[span[0] : span[1]], within(replacements, *span))


def shifted(replacements: Sequence[Replacement], by: int) -> list[Replacement]:
    return [each._replace(start=each.start + by, end=each.end + by) for each in replacements]
