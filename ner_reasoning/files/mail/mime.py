"""Decodes and encodes the headers and the texts of a mail, as mail programs really write them."""

import email
import email.policy
import mimetypes
import re
from contextlib import suppress
from email.header import Header, decode_header
from email.message import EmailMessage, Message
from email.utils import quote, unquote
from typing import Any, Optional

# Mail programs name these, and write their supersets.
_SUPERSETS = {
    **dict.fromkeys(("gb2312", "gbk", "x-gbk"), "gb18030"),
    "us-ascii": "utf-8",
    "iso-8859-1": "cp1252",
    "big5": "cp950",
    "shift_jis": "cp932",
    **dict.fromkeys(("euc-kr", "ks_c_5601-1987"), "cp949"),
}
_MAX_LINE = 998  # RFC 5322 allows this many bytes.
_ENCODED_WORD = r"=\?[^?\s]+\?[bq]\?[^?]*\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(\s*{_ENCODED_WORD})*", re.I)
_ADDRESS_HEADER = re.compile("(resent-)?(from|sender|reply-to|to|cc|bcc)", re.I)
_EMPTY_GROUP = " :;"

_OFFICE = "application/vnd.openxmlformats-officedocument"
MEDIA_TYPES = {
    **mimetypes.MimeTypes().types_map[True],  # Python's table is the same on every machine.
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
}
SUFFIXES = {media_type: suffix for suffix, media_type in MEDIA_TYPES.items()} | {
    "text/plain": ".txt",
    "application/octet-stream": "",
}

# A header that is set raw is written as it is.
WRITING = email.policy.SMTP.clone(refold_source="none")


class _RawHeaders(email.policy.Compat32):
    """Leaves headers undecoded, since Python would decode them in the charset that they name."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


def parse_mail(content: bytes) -> Message:
    return email.message_from_bytes(content, policy=_RawHeaders())


def as_bytes(message: Message) -> bytes:
    return message.as_bytes(policy=WRITING.clone(utf8=True))


def decode(content: bytes, *charsets: Optional[str]) -> Optional[str]:
    """Decodes by the first of the charsets that fits, if any does."""
    for charset in filter(None, charsets):
        with suppress(UnicodeError, LookupError):
            return content.decode(_SUPERSETS.get(charset, charset))
    return None


def header_text(value: str, *charsets: Optional[str]) -> str:
    """Decodes a header as free text, since parsing an address would drop a name in brackets."""

    def decoded(content: bytes, declared: Optional[str] = None) -> str:
        return decode(content, declared, "utf-8", *charsets) or content.decode(errors="replace")

    def decoded_words(words: re.Match[str]) -> str:
        return "".join(decoded(*pair) for pair in decode_header(words[0]))

    unfolded = " ".join(decoded(value.encode("utf-8", "surrogateescape")).split())
    with suppress(email.errors.HeaderParseError):
        unfolded = _ENCODED_WORDS.sub(decoded_words, unfolded)
    return " ".join(unfolded.split())


def file_name(part: Message, *charsets: Optional[str]) -> str:
    name = part.get_param("filename", header="content-disposition") or part.get_param("name") or ""
    if isinstance(name, tuple):  # RFC 2231 gives a charset, a language and the bytes.
        content = name[2].encode("latin-1", "surrogateescape")
        charsets = ((name[0] or "").lower(), *charsets)
        name = decode(content, *charsets) or content.decode(errors="replace")
    return header_text(name, *charsets)


def unflowed(text: str, deletes_spaces: bool) -> str:
    """Joins the lines that format=flowed broke (RFC 3676), and keeps one set of quote marks."""
    lines: list[str] = []
    open_quotes = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        quotes, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if quotes != open_quotes or words == "-- ":
            lines.append(f"\n{quotes} " if quotes else "\n")
        is_soft = words.endswith(" ") and words != "-- "
        lines.append(words[:-1] if is_soft and deletes_spaces else words)
        open_quotes = quotes if is_soft else None
    return "".join(lines)[1:]


def add_header(mail: EmailMessage, name: str, text: str) -> None:
    """Adds a header. A placeholder is no address, so a line with one becomes a group's name."""
    ending = ""
    if _ADDRESS_HEADER.fullmatch(name):
        with suppress(Exception):  # Python's parser of addresses fails in many ways.
            if text.isascii() and not WRITING.header_factory(name, text).defects:
                mail.set_raw(name, Header(text, header_name=name).encode())
                return
        text, ending = f'"{quote(text)}"' if text.isascii() else text, _EMPTY_GROUP
    mail.set_raw(name, Header(text, header_name=name).encode() + ending)


def without_group(name: str, text: str) -> str:
    """Undoes the group that `add_header` makes, so that a restored address is an address again."""
    if _ADDRESS_HEADER.fullmatch(name) and text.endswith(_EMPTY_GROUP):
        return unquote(text.removesuffix(_EMPTY_GROUP))
    return text


def add_part(mail: EmailMessage, content: bytes, stem: str, suffix: str, is_body: bool) -> None:
    """Adds a body or an attachment, of the type that its suffix has. A text is UTF-8."""
    maintype, subtype = MEDIA_TYPES.get(suffix, "application/octet-stream").split("/")
    arguments: dict[str, Any] = {"filename": stem + suffix if stem else None}
    if maintype == "message":
        parts: tuple[Any, ...] = (email.message_from_bytes(content, policy=WRITING),)
    elif is_body:
        # Where its lines are short enough, a body stays as it is, for anyone to search.
        is_short = all(len(line) <= _MAX_LINE for line in content.splitlines())
        parts = (content.decode(), subtype)
        arguments["cte"] = "8bit" if is_short else "quoted-printable"
    else:
        parts = (content, maintype, subtype)
        arguments["params"] = {"charset": "utf-8"} if maintype == "text" else {}
    if is_body and "Content-Type" not in mail:
        mail.set_content(*parts, **arguments)
    else:
        mail.add_attachment(*parts, disposition="inline" if is_body else "attachment", **arguments)
