"""What the rest of this package needs of a model, whatever runs it."""

from collections.abc import Sequence
from typing import Optional, Protocol, TypeVar

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.lexicon.known_names import KnownNames
from ner_reasoning.lexicon.name_list import Names

T = TypeVar("T")


class Backend(Protocol):
    splitter: Splitter  # the one that the model was trained with
    label_groups: list[list[str]]
    corrections: Sequence[Sequence[str]]  # those saved with the model
    weighs_known_names: bool
    can_fork: bool
    threads: int  # of this process; can be set

    def tag(
        self, documents: Sequence[Document], known_names: Optional[KnownNames], explain: bool
    ) -> list[Document]:
        """The split documents with the model's entities in place of their own. With `explain`,
        each is an `ExplainedDocument`. Several threads may call this at once.
        """

    def add_lexicon(self, path: PathOrStr) -> None:
        """More words for the model's one lexicon."""

    def change_names(self, instead: Optional[Names], more: Optional[Names] = None) -> None:
        """Replace or extend the model's name list."""


def only_lexicon(lexicons: Sequence[T]) -> T:
    if len(lexicons) != 1:
        raise DataError(f"`extra_lexicon` needs a model with one lexicon, not {len(lexicons)}")
    return lexicons[0]


def require_name_list(found: Optional[T]) -> T:
    if found is None:
        raise DataError("`names` and `extra_names` need a model that was trained with --names")
    return found
