"""What the rest of this package needs of a model, whatever runs it."""

from collections.abc import Sequence
from typing import Optional, Protocol

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.lexicon.known_names import KnownNames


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
