"""The one place where a file's bytes become text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, Optional

from ner_reasoning.corpus.characters import has_surrogate
from ner_reasoning.corpus.errors import DataError, PathOrStr, place

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]


@contextmanager
def open_text(
    path: PathOrStr, encoding: Optional[str] = None, newline: Optional[str] = None
) -> Iterator[IO[str]]:
    """Open a plain or gzipped file, or `-`, in the encoding of its BOM, `encoding`, or UTF-8.

    Invalid bytes come out as lone surrogates, so that `check_decoded` can name their line.
    """
    try:
        is_stdin = path == "-"
        with (
            open(0 if is_stdin else path, "rb", closefd=not is_stdin) as file,
            ExitStack() as stack,
        ):
            raw: Any = file
            if raw.peek(2).startswith(b"\x1f\x8b"):
                raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
            head = raw.peek(4)
            marked = next((name for mark, name in _MARKS if head.startswith(mark)), None)
            encoding = marked or encoding or "utf-8"
            try:
                stream = io.TextIOWrapper(raw, encoding, "surrogateescape", newline)
            except LookupError:
                raise DataError(f"{path}: {encoding!r} is not a text encoding") from None
            yield stack.enter_context(stream)
    except UnicodeError as error:
        raise DataError(f"{path}: not valid {encoding}: {error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"{path}: the gzip data is damaged or cut short: {error}") from None
    except OSError as error:
        raise DataError(f"{path}: {error.strerror or error}") from None


def check_decoded(line: str) -> None:
    if has_surrogate(line) or "\0" in line:
        raise DataError(
            "these bytes are not text in the file's encoding; save the file as UTF-8, or set"
            " `encoding` (such as gb18030, cp1252 or utf-16-le)"
        )


def read_lines(
    path: PathOrStr, encoding: Optional[str] = None, newline: Optional[str] = None
) -> Iterator[tuple[int, str]]:
    """Each line, with its ending, and its number."""
    with open_text(path, encoding, newline) as stream:
        for number, line in enumerate(stream, start=1):
            try:
                check_decoded(line)
            except DataError as error:
                raise DataError(f"{place(path, number)}: {error}") from None
            yield number, line
