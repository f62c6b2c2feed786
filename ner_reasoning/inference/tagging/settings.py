"""Defines what a user can ask of a trained model. docs/prediction.md describes each."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real
from os import PathLike
from typing import Any, Optional, Union

from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.names.name_list import Names
from ner_reasoning.names.rules import Rules
from ner_reasoning.text.errors import DataError, PathOrStr

# A token can be in as many entities as one over the threshold.
LOWEST_THRESHOLD = 0.001


@dataclass(frozen=True)
class Settings:
    include_tokens: bool = False
    explain: bool = False
    max_characters: int = 1_000_000
    extra_lexicon: Optional[PathOrStr] = None
    known_names: Union[PathOrStr, Mapping[str, str], None] = None
    force_known_names: bool = False
    names: Optional[Names] = None
    extra_names: Optional[Names] = None
    corrections: Rules = ()
    threshold: Optional[float] = None
    spread: Optional[bool] = None  # By default, it is as it was saved with the model.
    entity_ids: bool = False

    def __post_init__(self) -> None:
        if type(self.max_characters) is not int:
            raise DataError(f"`max_characters` must be a whole number, not {self.max_characters!r}")
        if self.threshold is not None:
            is_number = isinstance(self.threshold, Real) and not isinstance(self.threshold, bool)
            if not (is_number and LOWEST_THRESHOLD <= self.threshold <= 1):
                raise DataError(
                    f"`threshold` must be a number from {LOWEST_THRESHOLD} to 1,"
                    f" not {self.threshold!r:.60}"
                )
        for key in ("spread", "entity_ids"):
            if not isinstance(value := getattr(self, key), (bool, type(None))):
                raise DataError(f"`{key}` must be true or false, not {value!r:.60}")
        for key in ("known_names", "names", "extra_names"):
            if not isinstance(value := getattr(self, key), (str, PathLike, Mapping, type(None))):
                raise DataError(f"`{key}` must be a file's name or a mapping, not {value!r:.60}")
        if not isinstance(self.corrections, (str, PathLike, list, tuple)):
            raise DataError("`corrections` must be a file's name, or a list of triples")
        if self.force_known_names and self.known_names is None:
            raise DataError("`force_known_names` needs `known_names`")

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, Any]) -> "Settings":
        known = [field.name for field in fields(cls)]
        if unknown := sorted(set(arguments) - set(known)):
            raise DataError(f"the predictor's arguments are {known}, not {unknown}")
        return cls(**arguments)

    def files(self) -> list[PathOrStr]:
        """Gives the files that a Tagger reads, so that no command writes over one."""
        return [value for value in vars(self).values() if isinstance(value, (str, PathLike))]

    def check_length(self, characters: int) -> None:
        FileOptions(max_characters=self.max_characters).check_length(characters)
