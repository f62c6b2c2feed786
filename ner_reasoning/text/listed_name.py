"""Holds a name that the user gives, in a list or in a row."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ner_reasoning.text.errors import DataError

UNTYPED = "NAME"


class Name(NamedTuple):
    text: str
    type: str
    id: str = ""  # The user's own id, which each mention gets as its `link`.

    def to_json(self) -> dict[str, str]:
        link = {"id": self.id} if self.id else {}
        return {"name": self.text, "label": self.type, **link}


def row_names(value: Any) -> tuple[Name, ...]:
    """Reads a row's `known_names`: a mapping of names to labels, or a list of names or objects."""
    if isinstance(value, Mapping):
        value = [{"name": name, "label": label} for name, label in value.items()]
    if not isinstance(value, (list, tuple, type(None))):
        raise DataError('"known_names" must map names to labels, or be a list')
    return tuple(_row_name(item, number) for number, item in enumerate(value or (), start=1))


def _row_name(item: Any, number: int) -> Name:
    if isinstance(item, Name):
        return item
    keys = item if isinstance(item, Mapping) else {"name": item}
    text, label = keys.get("name"), keys.get("label", keys.get("type", UNTYPED))
    if not all(isinstance(value, str) and value.strip() for value in (text, label)):
        # The message quotes nothing, since it may stand in a redacted output.
        raise DataError(f'entry {number} of "known_names" needs a name and a label, as strings')
    link = keys.get("id")
    return Name(str(text).strip(), str(label).strip(), "" if link is None else str(link))
