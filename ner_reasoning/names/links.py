"""Finds the id that a name list gives a mention."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Optional

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.short_forms import form_of
from ner_reasoning.text.listed_name import Name


class Links:
    """Looks a name up as it is written, and then ever more loosely. Near spellings do not count."""

    def __init__(self, names: Iterable[Name]) -> None:
        self._names: dict[tuple[str, ...], list[Name]] = defaultdict(list)
        for name in names:
            if name.id:
                for key in _keys(name.text, name.type):
                    self._names[key].append(name)
        self.find = lru_cache(1 << 16)(self._find)

    def __bool__(self) -> bool:
        return bool(self._names)

    def _find(self, text: str, label: str) -> Optional[str]:
        """Gives the name's id, unless the list has none or several."""
        for key in _keys(text, label):
            if key not in self._names:
                continue
            fitting = [name for name in self._names[key] if _fits(name, text, label)]
            of_label = [name for name in fitting if name.type == label]
            if ids := {name.id for name in of_label or fitting}:
                return ids.pop() if len(ids) == 1 else None
        return None


def _keys(text: str, label: str) -> Iterator[tuple[str, ...]]:
    yield "as written", text
    words = form_of(text, "").key
    yield "words", words
    if kind_of(label) is Kind.OTHER and not text.isupper():
        yield "singular", words.removesuffix("s")
    if kind_of(label) in (Kind.PERSON, Kind.OTHER):
        # A list's types are the user's own, so any of them may hold people.
        person = form_of(text, "PERSON")
        yield "person", person.generation, *sorted(person.key.split())


def _fits(name: Name, text: str, label: str) -> bool:
    """A person is not the place of that name, nor Mrs Talbeck the listed Mr Talbeck."""
    if (name.text, name.type) == (text, label):
        return True
    kinds = {kind_of(name.type), kind_of(label)} - {Kind.OTHER}
    sexes = {form_of(written, "PERSON").sex for written in (name.text, text)} - {""}
    return len(kinds) < 2 and len(sexes) < 2
