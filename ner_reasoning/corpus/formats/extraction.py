"""The text of HTML, Word and PDF files, and the rows of spreadsheets, each through its library."""

import importlib
import logging
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Optional

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.files import read_lines
from ner_reasoning.corpus.formats.csv_files import Cells

logger = logging.getLogger(__name__)

_MOST_UNPACKED_BYTES = 500_000_000


def html_text(path: Path, encoding: Optional[str]) -> str:
    html = "".join(line for _, line in read_lines(path, encoding))
    with _library("html_text", path) as library:
        return library.extract_text(html)


def word_text(path: Path) -> str:
    with _library("mammoth", path) as library, open(path, "rb") as file:
        _refuse_if_huge(path)
        return library.extract_raw_text(file).value


def pdf_text(path: Path, most: int) -> str:
    """The text, or at least its first `most` characters."""
    pages: list[str] = []
    with _library("pypdf", path) as library:
        for page in library.PdfReader(path).pages:
            pages.append(page.extract_text())
            if (most := most - len(pages[-1])) < 0:
                break
    if not "".join(pages).strip():
        raise DataError(f"{path}: this PDF has no text; a scan needs OCR first")
    if blank := [number for number, page in enumerate(pages, start=1) if not page.strip()]:
        logger.warning("%s: the pages %s have no text; a scan needs OCR first", path, blank[:10])
    return "\n".join(pages)


def sheet_rows(path: Path) -> Iterator[Cells]:
    """The rows of the first sheet that are not blank."""
    with _library("openpyxl", path) as library, open(path, "rb") as file:
        _refuse_if_huge(path)
        first, *others = library.load_workbook(file, read_only=True, data_only=True).worksheets
        if others:
            logger.warning("%s: skipped the sheets %s", path, [sheet.title for sheet in others])
        first.reset_dimensions()  # some programs write wrong ones
        for number, row in enumerate(first.iter_rows(values_only=True), start=1):
            cells = ["" if cell is None else str(cell) for cell in row]
            yield from [(number, cells)] if "".join(cells).strip() else []


@contextmanager
def _library(name: str, path: Path) -> Iterator[Any]:
    try:
        library = importlib.import_module(name)
    except ModuleNotFoundError:
        raise DataError(f"{path}: reading it needs {name}, from the extra `documents`") from None
    try:
        yield library
    except DataError:
        raise
    except Exception as error:  # each has errors of its own
        raise DataError(f"{path}: it is damaged, encrypted or misnamed: {error}") from None


def _refuse_if_huge(path: Path) -> None:
    with zipfile.ZipFile(path) as packed:
        if sum(member.file_size for member in packed.infolist()) > _MOST_UNPACKED_BYTES:
            raise DataError(f"{path}: it unpacks to over {_MOST_UNPACKED_BYTES:,} bytes; split it")
