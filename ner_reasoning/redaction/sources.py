"""The documents to redact, known by their numbers alone.

A file's name, a row's id and a reader's message can all hold names, so none of them is shown.
"""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple, Optional, Union

from ner_reasoning.files.word.package import open_package
from ner_reasoning.files.word.text import read_text
from ner_reasoning.inference.tagging.rows import Row, read_record
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.streaming import Line
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.redaction.redactor import Redacted
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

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
        return self.shown_length is not None

    def shown(self, redacted: Redacted) -> Redacted:
        """Deleted and hidden text is not published, in any form of the output."""
        return redacted if self.shown_length is None else redacted.up_to(self.shown_length)

    def left_out(self) -> Counter[str]:
        """What is missing from the document when it is written as plain text."""
        aside = self.text[self.shown_length :].strip() if self.is_word else ""
        return +Counter(
            {
                "unreadable parts left out, such as scanned pages": self.unread,
                "words of deleted text, hidden text and charts left out": len(aside.split()),
            }
        )


def read_sources(texts: Texts, settings: Settings) -> Iterator[Source]:
    numbers = count(1)
    for file in texts.files:
        form = _format_of(texts, file)
        if form == "word":
            yield _word_source(next(numbers), file, settings)
            continue
        lines = texts.lines_of(file, settings.max_characters)
        if form in _ONE_DOCUMENT:
            first, *losses = lines
            yield _source(next(numbers), file, first, settings)._replace(unread=len(losses))
        else:
            yield from (_source(next(numbers), file, line, settings) for line in lines)


def nameless(read: Union[Document, Row], number: int) -> Union[Document, Row]:
    """A record's document or error row, with a number in place of its id."""
    if isinstance(read, Document):
        return replace(read, id=number)
    return {"id": number, "error": _refusal(read)}


def _refusal(row: Row) -> str:
    """In place of an error row's message, which may quote the input."""
    if row["error"].startswith("the document has over"):
        return row["error"]
    return "it cannot be read; `tag` gives the cause, in words that may quote it"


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


def _format_of(texts: Texts, file: Path) -> Optional[str]:
    try:
        return texts.format_of(file)
    except DataError:  # reading it will fail likewise, and give an error row
        return None


def _word_source(number: int, file: Path, settings: Settings) -> Source:
    try:
        with open_package(file) as package:
            read = read_text(package)
        settings.check_length(len(read.text))
    except DataError as error:
        return Source(number, file, error=str(error))
    return Source(number, file, Document(read.text, id=str(file)), shown_length=read.shown_length)


def _source(number: int, file: Path, line: Line, settings: Settings) -> Source:
    read = read_record(line.record(), settings)
    if isinstance(read, Document):
        return Source(number, file, read)
    place = re.search(r", (line \d+)$", line.where.removeprefix(str(file)))
    return Source(number, file, error=f"{place[1]}: {_refusal(read)}" if place else _refusal(read))
