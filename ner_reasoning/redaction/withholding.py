"""Keeps warnings that may quote a document, or its name, off the screen."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ner_reasoning.text.wording import counted

logger = logging.getLogger(__name__)


@contextmanager
def withheld_warnings() -> Iterator[None]:
    """Counts the package's warnings instead of showing them."""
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
            "%s may hold names, which only `tag` and `check-data` show.",
            counted(handler.count, "warning about the inputs", "warnings about the inputs"),
        )


class _CountingHandler(logging.Handler):
    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += 1
