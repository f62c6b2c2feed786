"""Lists the options for reading a corpus. The reader's arguments and the flags come from here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Optional, Union

from ner_reasoning.text.errors import DataError

Column = Union[int, str]

UNITS = ("code-points", "utf-16", "bytes", "tokens")
RECORD_FIELDS = ("id", "text", "tokens", "sentences", "entities", "tags")
ENTITY_FIELDS = ("start", "end", "label", "quote")


def _option(kinds: Any, help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"kinds": kinds, "help": help})


@dataclass(frozen=True)
class ReadOptions:
    """Holds the options of docs/data.md. Whatever is left as None is detected."""

    encoding: Optional[str] = _option(
        str, "for a file that is not UTF-8 and has no BOM, such as gb18030"
    )
    token_column: Optional[Column] = _option((int, str), "a number from 0, or a header's name")
    tag_column: Union[Column, Sequence[Column], None] = _option(
        (int, Sequence), "a number from 0, or a header's name; several for nested entities"
    )
    position_digits: Optional[bool] = _option(
        int, "each character is followed by its position in its word, as in Weibo"
    )
    fields: Optional[dict[str, str]] = _option(
        Mapping, 'other JSON keys, such as \'{"text": "body"}\''
    )
    tag_names: Optional[Sequence[str]] = _option(
        Collection, "the names of numbered tags: O,B-PER,I-PER"
    )
    group_by: Optional[str] = _option(
        (int, str), "a key or a column; rows with the same value become a document"
    )
    labels: Union[Sequence[str], dict[str, str], None] = _option(
        Collection, "the labels to keep or rename: ORG,PERSON=PER"
    )
    offsets: Optional[str] = _option(str, f"what JSON's offsets count: {', '.join(UNITS)}")
    inclusive_ends: bool = _option(int, "an entity's end is its last character or token", False)
    reviewed: bool = _option(int, "a person has checked every record, even an unchanged one", False)
    last_annotation: bool = _option(int, "of a task's annotations, take the latest", False)
    strict: bool = _option(int, "refuse ill-formed tags", False)
    skip_bad_records: bool = _option(int, "skip bad records, and list them", False)

    def __post_init__(self) -> None:
        for option in OPTIONS.values():
            value = getattr(self, option.name)
            if value is not None and not isinstance(value, option.metadata["kinds"]):
                raise DataError(f"`{option.name}` cannot be {value!r} ({option.metadata['help']})")

        if self.offsets not in (None, *UNITS):
            raise DataError(f"`offsets` must be one of {UNITS}, not {self.offsets!r}")
        for role, key in (self.fields or {}).items():
            if role not in RECORD_FIELDS + ENTITY_FIELDS:
                raise DataError(f"`fields` maps {RECORD_FIELDS + ENTITY_FIELDS}, not {[role]}")
            if not isinstance(key, str):
                raise DataError(f"`fields` must give {role!r} the name of one key, not {key!r}")

    def given(self) -> dict[str, Any]:
        """Gives the options that differ from their defaults."""
        return {k: v for k, v in vars(self).items() if v is not OPTIONS[k].default}


OPTIONS = {option.name: option for option in fields(ReadOptions)}
