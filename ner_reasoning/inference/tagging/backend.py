"""Defines what the rest of this package needs of a model, whatever runs it."""

from collections.abc import Sequence
from typing import Optional, Protocol, TypeVar

from ner_reasoning.inference.decoding.analysis import Analyser
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.names.name_list import NameList, Names
from ner_reasoning.text.errors import DataError, PathOrStr

T = TypeVar("T")


class Backend(Analyser, Protocol):
    label_groups: list[list[str]]
    corrections: Sequence[Sequence[str]]  # These are the rules that were saved with the model.
    tuning: Tuning
    weighs_known_names: bool
    other_decoder: Optional[str]  # This is the name of its decoder, if that is no CRF.
    can_fork: bool
    threads: int  # They are this process's, and can be set.

    @property
    def names(self) -> Optional[NameList]:
        """Gives the name list that the model is shown, if it has one."""

    def add_lexicon(self, path: PathOrStr) -> None:
        """Adds words to the model's one lexicon."""

    def change_names(self, instead: Optional[Names], more: Optional[Names] = None) -> None:
        """Replaces or extends the model's name list."""


def only_lexicon(lexicons: Sequence[T]) -> T:
    if len(lexicons) != 1:
        raise DataError(f"`extra_lexicon` needs a model with one lexicon, not {len(lexicons)}")
    return lexicons[0]


def require_name_list(found: Optional[T]) -> T:
    if found is None:
        raise DataError("`names` and `extra_names` need a model that was trained with --names")
    return found
