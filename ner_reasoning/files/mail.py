"""The text of mails: their headers, bodies and attachments."""

import email
import email.policy
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

from more_itertools import split_before

from ner_reasoning.files.encodings import open_text
from ner_reasoning.files.html import html_text
from ner_reasoning.text.errors import DataError

logger = logging.getLogger(__name__)

_ENVELOPE = r"From \S+ +\w{3},? .*\d:\d\d.*\n"
# A memo may start with From: too, so it takes a header that only a mail program writes.
START = re.compile(
    rf"{_ENVELOPE}[\w-]+:|([\w-]+:.*\n([ \t].*\n)*)*?(MIME-Version: *1|Content-Transfer-Encoding:"
    r"|(Message-ID|Return-Path): *<|Received: *(from|by) \S+\.\S|Content-Type: *\w+/)",
    re.I,
)
_TECHNICAL_HEADER = re.compile(
    r"(mime|content|dkim|domainkey|arc|authentication|thread|list|message|accept|user)-"
    r"|x-(?!(from|to|cc|bcc|sender)$)|received|references|in-reply-to|autocrypt",
    re.I,
)
# Mail programs name these, and write their supersets.
_SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}
_WORD = re.compile(r"\w+")


def messages_in(path: Path) -> Iterator[bytes]:
    """The one message of a file, or those of a mailbox."""
    with open_text(path, None) as lines:
        is_envelope = re.compile(_ENVELOPE).match if path.suffix != ".eml" else lambda _: False
        for message in split_before(lines, is_envelope):
            if content := "".join(message).lstrip():
                yield content.encode("utf-8", "surrogateescape")


@dataclass
class Mail:
    """One message being read. `read_file` gives an attachment's text and what it could not read."""

    where: str
    encoding: Optional[str]
    read_file: Callable[[str, bytes], tuple[str, list[str]]]
    losses: list[str] = field(default_factory=list)

    def text(self, content: bytes) -> str:
        return self._message(email.message_from_bytes(content, policy=email.policy.default))

    def _message(self, message: Any) -> str:
        headers = [
            # As free text, since parsing an address would drop a name in brackets.
            f"{name}: {email.policy.default.header_factory('text', ' '.join(value.split()))}"
            for name, value in message.raw_items()
            if not _TECHNICAL_HEADER.match(name)
        ]
        return _joined([*headers, self._body(message)])

    def _body(self, part: Any) -> str:
        kind, name = part.get_content_type(), part.get_filename()
        if part.is_multipart():
            read = self._message if part.get_content_maintype() == "message" else self._body
            texts = list(map(read, part.get_payload()))
            return _joined(_distinct(texts) if kind == "multipart/alternative" else texts)
        content = part.get_payload(decode=True) or b""
        if kind.startswith("image/") and part["Content-ID"] and not part.is_attachment():
            logger.warning("%s: a picture in its body was not read", self.where)
            return ""
        try:
            if kind.startswith(("text/", "multipart/")) and kind != "text/rtf":
                text = self._text(part, content)
            else:
                text, losses = self.read_file(name or "", content)
                self.losses += [f"in the attachment {name}: {loss}" for loss in losses]
        except DataError as error:
            self.losses.append(f"its part {name or kind} was not read: {error}")
            text = ""
        return _joined([f"Attachment: {name}" if name else "", text])

    def _text(self, part: Any, content: bytes) -> str:
        charset, is_html = part.get_content_charset("utf-8"), part.get_content_subtype() == "html"
        for encoding in (_SUPERSETS.get(charset, charset), "utf-8", self.encoding or "utf-8"):
            with suppress(UnicodeError, LookupError):
                text = content.decode(encoding).replace("\r\n", "\n")
                if str(part.get_param("delsp")).lower() == "yes":  # lines may break inside words
                    text = text.replace(" \n", "")
                return html_text(text) if is_html else text
        if is_html:
            return html_text(content)
        raise DataError(f"these bytes are not {charset} text; give their --encoding")


def _distinct(texts: list[str]) -> list[str]:
    """The versions of one body, less any that has no word of its own."""
    kept: list[str] = []
    seen: set[str] = set()
    for text in sorted(texts, key=lambda text: -len(set(_WORD.findall(text)))):
        if not seen.issuperset(words := _WORD.findall(text)):
            kept.append(text)
            seen.update(words)
    return kept


def _joined(texts: list[str]) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))
