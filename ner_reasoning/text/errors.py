"""Defines the one error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Optional, Union

PathOrStr = Union[str, "PathLike[str]"]
Paths = Union[PathOrStr, Iterable[PathOrStr]]


class DataError(ValueError):
    """Says that an input cannot be read. The message names the file, the line and the cause."""


def place(path: PathOrStr, line: Optional[int] = None) -> str:
    return str(path) if line is None else f"{path}, line {line}"


@contextmanager
def located(where: str) -> Iterator[None]:
    """Puts `where` in front of any DataError raised inside."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{where}: {error}") from None
