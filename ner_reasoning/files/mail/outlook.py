"""Turns Outlook's .msg into an ordinary mail. The numbers are those of properties in MS-OXPROPS."""

import struct
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from email.message import EmailMessage
from email.utils import format_datetime
from typing import IO, Any, Optional

import olefile

from ner_reasoning.files.mail.mime import WRITING, decode
from ner_reasoning.files.source_file import Refusal

_CLASS, _SUBJECT, _BODY, _HTML, _RTF = 0x001A, 0x0037, 0x1000, 0x1013, 0x1009
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x5D01, 0x0065, 0x0C1F)
_SENT, _DELIVERED, _CODE_PAGE, _HTML_CODE_PAGE = 0x0039, 0x0E06, 0x3FFD, 0x3FDE
_NAME, _ADDRESSES, _RECIPIENT_TYPE = 0x3001, (0x39FE, 0x3003), 0x0C15
_RECIPIENTS = {1: ("To", 0x0E04), 2: ("Cc", 0x0E03), 3: ("Bcc", 0x0E02)}
_DATA, _FILE_NAMES, _CONTENT_ID = 0x3701, (0x3707, 0x3704, 0x3001), 0x3712
_CODECS = {936: "gb18030", 54936: "gb18030", 20127: "utf-8", 28591: "cp1252", 50220: "iso2022_jp"}
_MAIL_CLASSES = ("ipm.note", "ipm.post", "ipm.schedule", "report.")


class _Storage:
    """Gives the properties of a message, a recipient or an attachment."""

    def __init__(self, ole: Any, entry: Any, path: str, encoding: Optional[str]) -> None:
        self._ole, self._path = ole, path
        self._entries = {child.name.lower(): child for child in entry.kids}
        table = self._stream("__properties_version1.0")
        # Each property takes 16 bytes, after a header of 8, 24 or 32.
        rows = struct.iter_unpack("<HHIQ", table[len(table) % 16 :])
        self.numbers = {number: value for _, number, _, value in rows}
        self.encoding = self.codec(_CODE_PAGE) or encoding or self.codec(_HTML_CODE_PAGE)

    def codec(self, number: int) -> Optional[str]:
        page = self.numbers.get(number, 0) & 0xFFFF
        return _CODECS.get(page, f"cp{page}") if page else None

    def content(self, number: int, kind: int = 0x0102) -> bytes:
        return self._stream(f"__substg1.0_{number:04x}{kind:04x}")

    def text(self, *numbers: int) -> str:
        """Gives the first of these properties that is there."""
        for number in numbers:
            text = self.content(number, 0x001F).decode("utf-16-le", "replace")
            text = (
                text or decode(self.content(number, 0x001E), self.encoding, "utf-8", "cp1252") or ""
            )
            if text := text.replace("\0", ""):
                return text
        return ""

    def children(self, prefix: str) -> Iterator["_Storage"]:
        for name, entry in sorted(self._entries.items()):
            if name.startswith(prefix):
                yield _Storage(self._ole, entry, f"{self._path}{name}/", self.encoding)

    def _stream(self, name: str) -> bytes:
        return self._ole.openstream(self._path + name).read() if name in self._entries else b""


def is_outlook(file: IO[bytes]) -> bool:
    start = file.read(len(olefile.MAGIC))
    file.seek(0)
    return start == olefile.MAGIC


def outlook_mail(file: IO[bytes], encoding: Optional[str]) -> bytes:
    ole = olefile.OleFileIO(file)
    message = _Storage(ole, ole.root, "", encoding)
    if not message.text(_CLASS).lower().startswith(_MAIL_CLASSES):
        raise Refusal("it is no mail, but may be a contact or a task; save it as text")
    return bytes(_mail(message))


def _mail(message: _Storage) -> EmailMessage:
    mail = EmailMessage(WRITING.clone(utf8=True))
    html = message.text(_HTML) or decode(
        message.content(_HTML), message.codec(_HTML_CODE_PAGE), "utf-8", message.encoding
    )
    if not (html or message.text(_BODY)) and message.content(_RTF):
        raise Refusal("its body is only RTF, which is not read; save the mail as .eml or as PDF")
    mail.set_content(html or message.text(_BODY), "html" if html else "plain", cte="base64")
    for attachment in message.children("__attach"):
        name = " ".join(attachment.text(*_FILE_NAMES).split()) or None
        inner = next(attachment.children("__substg1.0_3701000d"), None)
        if inner and inner.text(_CLASS):  # With no class, it is an embedded object.
            mail.add_attachment(_mail(inner))
            continue
        is_inline = f"cid:{attachment.text(_CONTENT_ID) or ' '}" in (html or "")
        kind = ("image", "inline") if is_inline else ("application", "attachment")
        mail.add_attachment(
            attachment.content(_DATA), kind[0], "octet-stream", disposition=kind[1], filename=name
        )
    for name, value in _headers(message):
        if value.strip():
            mail.set_raw(name, " ".join(value.split()))
    return mail


def _headers(message: _Storage) -> Iterator[tuple[str, str]]:
    yield "From", _mailbox(message, _SENDER_NAMES, _SENDER_ADDRESSES)
    recipients = list(message.children("__recip"))
    for kind, (header, names_only) in _RECIPIENTS.items():
        own = (each for each in recipients if each.numbers.get(_RECIPIENT_TYPE, 1) & 3 == kind)
        mailboxes = [_mailbox(each, (_NAME,), _ADDRESSES) for each in own]
        yield header, ", ".join(mailboxes) or message.text(names_only)
    yield "Subject", message.text(_SUBJECT)
    if ticks := message.numbers.get(_SENT) or message.numbers.get(_DELIVERED):
        since = timedelta(microseconds=ticks // 10)
        yield "Date", format_datetime(datetime(1601, 1, 1, tzinfo=timezone.utc) + since)


def _mailbox(storage: _Storage, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    """Exchange's own addresses have no @, and no reader sees them."""
    name = storage.text(*names)
    address = next((text for text in map(storage.text, addresses) if "@" in text), "")
    return f"{name} <{address}>" if address and name != address else name
