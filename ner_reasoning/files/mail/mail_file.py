"""Reads a mail with its attachments as one document, and writes a new mail of what was read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from email.message import EmailMessage
from io import BytesIO
from itertools import chain
from typing import IO, Any, NamedTuple, Optional

from more_itertools import split_before

from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.encodings import text_stream
from ner_reasoning.files.kinds import ENVELOPE, KINDS, open_documents, suffix_of
from ner_reasoning.files.mail import mime
from ner_reasoning.files.mail.outlook import is_outlook, outlook_mail
from ner_reasoning.files.mail.quoted_text import QuotedText
from ner_reasoning.files.pieces import Pieces, redacted_piece, shifted
from ner_reasoning.files.source_file import LeftOut, Refusal, SourceFile, TableColumn
from ner_reasoning.text.document import Offsets
from ner_reasoning.text.replacements import Replacement, within

TECHNICAL_HEADER = LeftOut.named("technical header")
INLINE_PICTURE = LeftOut.named("picture in a mail", "pictures in a mail")
OTHER_VERSION = LeftOut.named("other version of a mail's body", "other versions of a mail's body")

_SHOWN_HEADER = re.compile(
    "(resent-|x-)?(from|sender|reply-to|to|cc|bcc|date)|subject|organization|comments|keywords",
    re.I,
)


class _Part(NamedTuple):
    source: SourceFile
    span: Offsets
    name: Optional[Offsets]  # This is the span of its file's name, less the suffix.
    number: int  # Attachments count from 1, and a body has 0.


class MailFile(SourceFile):
    is_exact = False  # A header gains the syntax that keeps it valid.
    opens_parts = True

    @classmethod
    def split(cls, file: IO[bytes], suffix: str) -> Iterator[IO[bytes]]:
        if is_outlook(file):
            yield file
            return
        is_envelope = re.compile(ENVELOPE).match if suffix == ".mbox" else lambda _: False
        with text_stream(file, None) as lines:
            for message in split_before(lines, is_envelope):
                if text := "".join(message).lstrip():
                    text = text.replace("\n>From ", "\nFrom ") if suffix == ".mbox" else text
                    yield BytesIO(text.encode("utf-8", "surrogateescape"))

    def read(self) -> str:
        self.suffix = ".eml"
        encoding = self.options.encoding
        content = outlook_mail(self.file, encoding) if is_outlook(self.file) else self.file.read()
        message = mime.parse_mail(content)
        # A header's bare bytes are most likely in the body's charset.
        self._charsets = [encoding, *message.get_charsets()]
        self._pieces = Pieces(self.options)
        self._headers: list[tuple[str, Offsets]] = []
        self._parts: list[_Part] = []
        self._attachments = 0
        for name, value in message.items():
            if _SHOWN_HEADER.fullmatch(name):
                text = mime.without_group(name, mime.header_text(value, *self._charsets))
                self._headers.append((name, self._pieces.add(text, f"{name}: ")))
            elif not name.lower().startswith(("content-", "mime-")):
                self.left_out[TECHNICAL_HEADER] += 1
        self._read_part(message)
        self.fixed = sorted(self.fixed + self._pieces.fixed)
        return self._pieces.joined()

    def _read_part(self, part: Any) -> None:
        kind = part.get_content_type()
        if kind == "multipart/alternative" and part.is_multipart():
            # A mail program shows the last version that it can.
            versions = [inner for inner in part.get_payload() if _can_be_body(inner)]
            self.left_out.update([OTHER_VERSION] * len(versions[:-1]))
            for inner in part.get_payload():
                if inner not in versions[:-1]:
                    self._read_part(inner)
        elif kind.startswith("multipart/") and part.is_multipart():
            for inner in part.get_payload():
                self._read_part(inner)
        elif kind.startswith("image/") and _is_in_body(part):
            self.left_out[INLINE_PICTURE] += 1
        else:
            self._read_file(part)

    def _read_file(self, part: Any) -> None:
        name = mime.file_name(part, *self._charsets)
        is_body = _can_be_body(part) and not name
        self._attachments += not is_body
        suffix = suffix_of(name) if name.lower().endswith(tuple(KINDS)) else ""
        # An underscore would glue a name to its neighbours.
        stem = name[: len(name) - len(suffix)].replace("_", " ")
        name_span = self._pieces.add(stem, "Attachment: ") if name else None
        self._pieces.add("", suffix, separator="")
        try:
            sources = list(self._open(part, name, is_body)) if self.opens_parts else []
            # One long attachment must not cost the whole mail.
            self.options.check_length(len(self._pieces) + sum(len(s.text) + 2 for s in sources))
        except MemoryError:
            raise
        except Exception as error:  # The rest of the mail can still be read.
            if is_body:
                raise
            self.left_out[_lost_attachment(error)] += 1
            return
        for source in sources:
            start, end = self._pieces.add(source.text)
            self._parts.append(
                _Part(source, (start, end), name_span, 0 if is_body else self._attachments)
            )
            self.left_out.update(source.left_out)
            source.left_out.clear()
            self.fixed += [(left + start, right + start) for left, right in source.fixed]
            for heading, cells in source.columns:
                moved = [(left + start, right + start) for left, right in cells]
                self.columns.append(TableColumn(heading, moved))

    def _open(self, part: Any, name: str, is_body: bool) -> Iterator[SourceFile]:
        kind, options = part.get_content_type(), self.options
        if part.is_multipart():  # This is a forwarded mail, or a report of delivery.
            content = b"".join(map(mime.as_bytes, part.get_payload()))
            return open_documents(BytesIO(content), "attached.eml", options)
        content = part.get_payload(decode=True) or b""
        charset = part.get_content_charset()
        is_text = is_body or (charset and kind.startswith("text/"))
        if is_text and (text := mime.decode(content, charset, "utf-8")) is not None:
            if str(part.get_param("format")).lower() == "flowed":
                deletes_spaces = str(part.get_param("delsp")).lower() == "yes"
                text = mime.unflowed(text.replace("\r\n", "\n"), deletes_spaces)
            content, options = text.encode(), replace(options, encoding="utf-8")
        if is_body and kind != "text/html":
            return iter([QuotedText(BytesIO(content), ".txt", options)])
        if suffix_of(name) not in KINDS:
            name = (name or "part") + mime.SUFFIXES.get(kind, "")
        return open_documents(BytesIO(content), name, options)

    def locate(self, span: Offsets) -> str:
        for source, (start, end), name, number in self._parts:
            if start <= span[0] < end:
                inner = source.locate((span[0] - start, span[1] - start))
                return ", ".join(
                    filter(None, [f"attachment {number}" if number else "body", inner])
                )
            if name and name[0] <= span[0] < name[1]:
                return f"attachment {number}"
        return "headers"

    def with_repeats(self, replacements: Sequence[Replacement]) -> list[Replacement]:
        repeats = []
        for source, span, _, _ in self._parts:
            own = within(replacements, *span)
            repeats.append(shifted(sorted(set(source.with_repeats(own)) - set(own)), span[0]))
        return sorted(chain(replacements, *repeats))

    def write(self, replacements: Sequence[Replacement], target: IO[bytes]) -> None:
        mail = EmailMessage(mime.WRITING)
        for name, span in self._headers:
            mime.add_header(mail, name, redacted_piece(self.text, span, replacements))
        for source, span, name_span, number in self._parts:
            try:
                write_checked(source, within(replacements, *span), copy := BytesIO())
            except Refusal as refusal:
                if not number:
                    raise
                self.left_out[_lost_attachment(refusal)] += 1
                continue
            self.left_out.update(source.left_out)
            stem = name_span and redacted_piece(self.text, name_span, replacements)
            mime.add_part(mail, copy.getvalue(), stem or "", source.suffix, is_body=not number)
        target.write(bytes(mail))

    def read_back(self, copy: IO[bytes]) -> str:
        return _MailOutline(copy, self.suffix, self.options).text


class _MailOutline(MailFile):
    """Reads only the headers and the attachments' names, since each part has had its own check."""

    opens_parts = False


def _can_be_body(part: Any) -> bool:
    kind = part.get_content_type()
    is_text = kind in ("text/plain", "text/html") or kind.startswith("multipart/")
    return is_text and part.get_content_disposition() != "attachment"


def _is_in_body(picture: Any) -> bool:
    disposition = picture.get_content_disposition()
    return disposition == "inline" or (disposition is None and "Content-ID" in picture)


def _lost_attachment(error: Exception) -> LeftOut:
    cause = Refusal.of(error).cause
    return LeftOut(
        f"attachment was left out ({cause})", f"attachments were left out ({cause})", is_unread=True
    )
