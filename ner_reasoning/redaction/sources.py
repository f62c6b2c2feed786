"""The documents to redact, known by their numbers alone.

A file's name, a row's id and a reader's message can all hold names, so none of them is shown.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple, Optional

from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.redaction.redactor import Redacted
from ner_reasoning.text.document import Document

logger = logging.getLogger(__name__)

_ONE_DOCUMENT = ("text", "html", "pdf")


class Source(NamedTuple):
    number: int
    file: Path
    document: Optional[Document] = None
    error: Optional[str] = None  # why there is no document, in words that quote nothing
    shown_length: Optional[int] = None  # for a Word file, where the text that it sets aside begins
    unread: int = 0  # the parts of its file that gave no text, such as scanned pages

    @property
    def text(self) -> str:
        return "" if self.document is None else self.document.text

    @property
    def is_word(self) -> bool:
        return self.file.suffix.lower() in (".docx", ".docm", ".dotx", ".dotm")

    def shown(self, redacted: Redacted) -> Redacted:
        """Deleted and hidden text is not published, in any form of the output."""
        return redacted if self.shown_length is None else redacted.up_to(self.shown_length)

    def left_out(self) -> Counter[str]:
        """What is missing from the document when it is written as plain text."""
        aside = self.text[self.shown_length :].strip() if self.shown_length else ""
        return +Counter(
            {
                "unreadable parts left out, such as scanned pages": self.unread,
                "words of deleted text, hidden text and charts left out": len(aside.split()),
            }
        )


def read_sources(texts: Texts, settings: Settings) -> Iterator[Source]:
    numbers = count(1)
    texts.options = replace(texts.options, max_characters=settings.max_characters)
    for file in texts.files:
        for item in texts.documents_of(file):
            if item.refusal:
                yield Source(next(numbers), file, error=item.refusal.cause)
            else:
                yield Source(next(numbers), file, item.document)


@contextmanager
def withheld_warnings() -> Iterator[None]:
    """Count the readers' warnings instead of showing them, since they name files."""
    package_logger, handler = logging.getLogger("ner_reasoning"), _CountingHandler(logging.WARNING)
    propagates, package_logger.propagate = package_logger.propagate, False
    package_logger.addHandler(handler)
    try:
        yield
    finally:
        package_logger.removeHandler(handler)
        package_logger.propagate = propagates
    if handler.count:
        logger.warning(
            "warnings about the inputs, such as of skipped files: %d. They may hold names, so only"
            " `tag` shows them",
            handler.count,
        )


class _CountingHandler(logging.Handler):
    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1
