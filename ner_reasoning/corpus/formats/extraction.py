"""The text of a file that is read whole, and what of it could not be read."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, Optional

from more_itertools import peekable

from ner_reasoning.corpus.formats.detection import format_of, suffix_of
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.files.encodings import is_decoded, read_unchecked_text
from ner_reasoning.files.excel import UNSAVED, sheet_rows
from ner_reasoning.files.html import html_text
from ner_reasoning.files.mail import Mail, messages_in
from ner_reasoning.files.pdf import pdf_text
from ner_reasoning.files.sandbox import cause_of, isolated
from ner_reasoning.files.word import word_text
from ner_reasoning.text.errors import DataError


class Extract(NamedTuple):
    where: str  # the file, and the message if it is a mailbox
    text: Optional[str]  # None if nothing could be read
    losses: list[str]


def extracts_of(path: Path, format: str, encoding: Optional[str], most: int) -> Iterator[Extract]:
    """One for the file, or for each message of a mailbox, cut at `most` characters."""
    if format in ("word", "pdf", "html", "mail"):
        return map(Extract._make, isolated(_extracts, path, format, encoding, most))
    return _extracts(path, format, encoding, most)


def _extracts(path: Path, format: str, encoding: Optional[str], most: int) -> Iterator[Extract]:
    if format != "mail":
        text, losses = _text_of(path, format, encoding, most)
        yield Extract(str(path), text[:most], losses)
        return
    messages = peekable(messages_in(path))
    for number, content in enumerate(messages, start=1):
        where = f"{path}, message {number}" if number > 1 or messages else str(path)
        mail = Mail(where, encoding, partial(_attached_text, encoding=encoding, most=most))
        try:
            yield Extract(where, mail.text(content)[:most], mail.losses)
        except Exception as error:  # the rest of the mailbox can still be read
            yield Extract(where, None, [cause_of(error, path)])


def _text_of(path: Path, format: str, encoding: Optional[str], most: int) -> tuple[str, list[str]]:
    if format == "word":
        return word_text(path)
    if format == "pdf":
        return pdf_text(path, most)
    if format == "excel":
        cells = [cell for _, _, row in sheet_rows(path) for cell in row]
        return "\n\n".join(filter(None, cells)), [UNSAVED] if None in cells else []
    if format == "other":
        raise DataError(
            f"{path}: a {suffix_of(path)} file cannot be tagged; give text, JSON, CSV, .xlsx, HTML,"
            " .docx, PDF or mail"
        )
    text = read_unchecked_text(path, encoding, -1 if format == "html" else most)
    if format == "html" and is_decoded(text) and "\x1b$" not in text:  # ISO-2022 looks like ASCII
        return html_text(text), []
    if format == "html" and encoding is None and "\0" not in text:
        return html_text(text.encode("utf-8", "surrogateescape")), []
    if not is_decoded(text):
        raise DataError(
            f"{path}: these bytes are not {encoding or 'UTF-8'} text; if it is text, give its"
            " --encoding"
        )
    return text, []


def _attached_text(
    name: str, content: bytes, encoding: Optional[str], most: int
) -> tuple[str, list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "attachment" + suffix_of(Path(name))[:20])
        try:
            path.write_bytes(content)
            format = format_of(path, ReadOptions(encoding))
            texts, losses = [], []
            for extract in _extracts(path, format, encoding, most):
                texts.append(extract.text or "")
                losses += extract.losses
        except Exception as error:  # the mail itself can still be read
            raise DataError(cause_of(error, path)) from None
    return "\n\n".join(texts), losses
