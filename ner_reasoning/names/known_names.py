"""Holds the names whose labels the user already knows."""

from collections.abc import Sequence

from ner_reasoning.names.name_list import NameList, Names, read_names
from ner_reasoning.names.rules import Rule
from ner_reasoning.text.document import TokenSpan
from ner_reasoning.text.errors import DataError


class KnownNames:
    """Holds a name list in which each name has one type, which is among the model's labels."""

    def __init__(self, source: Names, groups: Sequence[Sequence[str]]) -> None:
        labels = [label for group in groups for label in group]
        self._list = NameList(read_names(source, types=labels))
        self.names = self._list.names
        label_of: dict[str, str] = {}
        for name in self.names:
            if label_of.setdefault(name.text, name.type) != name.type:
                raise DataError(f"{source}: the known name {name.text!r} has two labels")

    def find(self, words: Sequence[str]) -> list[TokenSpan]:
        return self._list.exact_spans(words)

    def rules(self) -> list[Rule]:
        """Gives the corrections that force each name to be an entity."""
        return [Rule("always", name.type, name.text) for name in self.names]
