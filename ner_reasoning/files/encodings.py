"""Turns a file's bytes into text."""

import codecs
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Optional

from xopen import xopen

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.text.characters import has_surrogate
from ner_reasoning.text.errors import DataError, PathOrStr, place

_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office file; unpack it, or save it as CSV or as text",
    b"\xd0\xcf\x11\xe0": "an old Office file; save it as .docx, .xlsx or .eml",
    b"%PDF-": "a PDF; only a text to tag can be one, with a name that ends in .pdf",
    b"{\\rtf": "RTF; save it as .docx or as text",
}


def read_lines(path: PathOrStr, encoding: Optional[str] = None) -> Iterator[tuple[int, str]]:
    """Yields each line's number, and the line with its ending."""
    for number, line in read_unchecked_lines(path, encoding):
        if not is_decoded(line):
            raise not_text(place(path, number))
        yield number, line


def read_unchecked_lines(
    path: PathOrStr, encoding: Optional[str] = None
) -> Iterator[tuple[int, str]]:
    """Serves a caller that asks `is_decoded` itself, and goes on after a bad line."""
    number, ended_in_cr = 0, False
    with open_text(path, encoding) as stream:
        for line in stream:
            # CR CR LF is one ending, made by writing CR LF in text mode on Windows.
            if not (ended_in_cr and line == "\r\n"):
                number += 1
                # Files that were joined with `cat` have a BOM on later lines too.
                text = line.rstrip("\r\n")
                yield number, without_bom(text if text == line else text + "\n")
            ended_in_cr = line[-1] == "\r"


def read_unchecked_text(
    path: PathOrStr, encoding: Optional[str] = None, max_characters: int = -1
) -> str:
    """Gives the text, or its first characters, with their line endings as they are."""
    with open_text(path, encoding) as stream:
        return without_bom(stream.read(max_characters))


def without_bom(text: str) -> str:
    return text.lstrip("\ufeff")


def is_decoded(text: str) -> bool:
    return not has_surrogate(text) and "\0" not in text


def not_text(where: str) -> Refusal:
    return Refusal(
        "these bytes are not text in the file's encoding; save the file as UTF-8, or set"
        " `encoding` (such as gb18030, cp1252 or utf-16-le)",
        where=where,
    )


def decoded(file: IO[bytes], encoding: Optional[str], max_characters: int = -1) -> str:
    """Reads a source file's text with its line endings as they are, or else refuses it."""
    with text_stream(file, encoding) as stream:
        text = without_bom(stream.read(max_characters))
    if not is_decoded(text):
        raise Refusal(
            f"these bytes are not {encoding or 'UTF-8'} text; if it is text, give its --encoding"
        )
    return text


@contextmanager
def text_stream(file: IO[bytes], encoding: Optional[str]) -> Iterator[IO[str]]:
    """Reads in the encoding of the BOM, `encoding`, or UTF-8, and leaves the file open.

    Invalid bytes come out as lone surrogates.
    """
    if hasattr(file, "peek"):  # A pipe cannot seek.
        head = file.peek(5)
    else:
        head = file.read(5)
        file.seek(0)
    for mark, kind in _NOT_TEXT.items():
        if head.startswith(mark):
            raise Refusal(f"this is {kind}")
    if head.startswith(_BOMS):
        encoding = json.detect_encoding(head)
    try:
        stream = io.TextIOWrapper(file, encoding or "utf-8-sig", "surrogateescape", "")
    except LookupError:
        raise Refusal(f"{encoding!r} is not a text encoding") from None
    try:
        yield stream
    except UnicodeError as error:
        raise Refusal(f"it is not valid {encoding}", str(error)) from None
    finally:
        if not file.closed:
            stream.detach()


@contextmanager
def open_bytes(path: PathOrStr) -> Iterator[IO[bytes]]:
    """Opens a plain or compressed file, or `-`."""
    is_standard = str(path) == "-"
    # Given no name, xopen goes by the content: browsers unpack a .gz and keep its name.
    with (
        open(0 if is_standard else path, "rb", closefd=not is_standard) as file,
        open(file.fileno(), "rb", closefd=False) as nameless,
        xopen(nameless, "rb", threads=0) as unpacked,
    ):
        yield unpacked


@contextmanager
def open_text(path: PathOrStr, encoding: Optional[str]) -> Iterator[IO[str]]:
    """Opens a file as `text_stream` reads it. Any error names the file."""
    try:
        with open_bytes(path) as file, text_stream(file, encoding) as stream:
            yield stream
    except Refusal as refusal:
        raise refusal.at(str(path)) from None
    except DataError:
        raise
    except Exception as error:  # Each decompressor has errors of its own.
        cause = getattr(error, "strerror", None)
        damaged = Refusal("the compressed data is damaged or cut short", str(error))
        raise (Refusal(cause) if cause else damaged).at(str(path)) from None
