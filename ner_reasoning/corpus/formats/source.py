"""What every format's reader is given: the options, and a place to note what it met."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Optional

from ner_reasoning.corpus.document import TokenSpan
from ner_reasoning.corpus.errors import DataError, PathOrStr, located
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.tags import Tag, detect_scheme, ill_formed, tags_to_spans

logger = logging.getLogger(__name__)


@dataclass
class Source:
    """A corpus being read."""

    options: ReadOptions = ReadOptions()
    keeps_confidences: bool = False  # those of predictions; gold has no use for them
    expected_scheme: Optional[str] = None  # that of the gold, for predictions
    format: Optional[str] = None
    scheme: Optional[str] = None
    repairs: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)  # each with the first place that raised it

    @contextmanager
    def record(self, where: Optional[str]) -> Iterator[None]:
        """Read one record. A fault in it is raised with its place or, on request, listed."""
        try:
            with located(where) if where else nullcontext():
                yield
        except DataError as error:
            if not self.options.skip_bad_records:
                raise
            self.skipped.append(str(error))

    def spans_of(self, sentences: Sequence[Sequence[Tag]]) -> list[list[tuple[TokenSpan, bool]]]:
        """Each sentence's spans, and whether each had to be repaired, in the file's own scheme."""
        self.scheme = detect_scheme(sentences)
        # Predictions that fail to open their entities are ill-formed IOB2, and not IOB1.
        if self.options.strict and (self.expected_scheme, self.scheme) == ("IOB2", "IOB1"):
            self.scheme = "IOB2"
        result = []
        for tags in sentences:
            spans = tags_to_spans(tags)
            repaired = set(ill_formed(tags, spans, self.scheme)) if spans else set()
            result.append([(span, span in repaired) for span in spans])
        return result

    def note_repair(self, where: str, label: str) -> None:
        message = f"{where}: the tags of this {label} are not well-formed {self.scheme}"
        if self.options.strict:
            raise DataError(message)
        self.repairs.append(message)

    def report(self, path: PathOrStr) -> None:
        if self.repairs:
            logger.warning(
                "%s: %d entities with ill-formed tags were read as conlleval reads them (`strict`"
                " refuses them). The first: %s",
                *(path, len(self.repairs), self.repairs[0]),
            )
        for doubt, where in self.doubts.items():
            logger.warning("%s: %s", where, doubt)
        for message in self.skipped:
            logger.warning("skipped %s", message)
