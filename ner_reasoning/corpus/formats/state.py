"""Holds what the readers of all formats share: the options, and a record of what they met."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Optional

from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.tags import Tag, detect_scheme, ill_formed, tags_to_spans
from ner_reasoning.text.document import TokenSpan
from ner_reasoning.text.errors import DataError, PathOrStr, located
from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)


class Unlabelled(Exception):
    """A task that nobody labelled is no example of a text with no entities."""


@dataclass
class Reading:
    """Follows the reading of one corpus."""

    options: ReadOptions = ReadOptions()
    keeps_confidences: bool = False  # Only predictions have a use for them.
    expected_scheme: Optional[str] = None  # Predictions should have the gold's scheme.
    is_collection: bool = False  # A folder or a glob is one.
    format: Optional[str] = None
    scheme: Optional[str] = None
    repairs: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    warnings: dict[str, str] = field(default_factory=dict)  # Each maps to its first place.

    @contextmanager
    def record(self, where: Optional[str]) -> Iterator[None]:
        """Reads one record. A fault in it is raised with its place or, on request, listed."""
        try:
            with located(where) if where else nullcontext():
                yield
        except Unlabelled as cause:
            self.skipped.append(f"{where}: {cause}")
        except DataError as error:
            if not self.options.skip_bad_records:
                raise
            self.skipped.append(str(error))

    def spans_of(
        self, sentences: Sequence[Sequence[Tag]], place_of: Callable[[int, int], str]
    ) -> list[list[TokenSpan]]:
        """Gives each sentence's spans. `place_of(sentence, token)` locates an ill-formed one."""
        self.scheme = detect_scheme(sentences)
        # Predictions that fail to open their entities are ill-formed IOB2, and not IOB1.
        if self.options.strict and (self.expected_scheme, self.scheme) == ("IOB2", "IOB1"):
            self.scheme = "IOB2"
        found = list(map(tags_to_spans, sentences))
        for number, (tags, spans) in enumerate(zip(sentences, found, strict=True)):
            for start, _, label in ill_formed(tags, spans, self.scheme):
                cause = f"the tags of this {label} are not well-formed {self.scheme}"
                self.repairs.append(f"{place_of(number, start)}: {cause}")
        if self.options.strict and self.repairs:
            raise DataError(self.repairs[0])
        return found

    def report(self, path: PathOrStr) -> None:
        if self.repairs:
            logger.warning(
                "%s: the tags are ill-formed in %s, and are read as conlleval reads them (`strict`"
                " refuses them). The first: %s",
                *(path, counted(len(self.repairs), "entity", "entities"), self.repairs[0]),
            )
        for warning, where in self.warnings.items():
            logger.warning("%s: %s", where, warning)
        for message in self.skipped:
            logger.warning("skipped %s", message)
