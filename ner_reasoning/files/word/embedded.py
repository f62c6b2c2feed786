"""Reads a document that a program embedded in a Word file, which the format calls an altChunk."""

import email.policy
import io
import re
from collections import Counter
from dataclasses import replace
from typing import Any, Optional

from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.office.package import Package
from ner_reasoning.files.source_file import FileOptions, LeftOut, Refusal

_MIME_HEADER = re.compile(rb"\s*(mime-version|from|content-type|subject):", re.I)
_TITLE = re.compile(rb"<title\b[^<]*</title>", re.I)  # A browser shows it, and Word does not.
_UNREAD = "it embeds text in a form that is not read; open it in Word, and save it again as .docx"


def embedded_text(
    package: Package, part: Optional[str], options: FileOptions, counts: Counter[LeftOut]
) -> str:
    if part is None or (content := package.markup(part)).lstrip().startswith(b"{\\rtf"):
        raise Refusal(_UNREAD)
    suffix, encoding = ".txt" if part.endswith(".txt") else ".html", None
    if content.startswith(b"PK"):
        suffix, inner = ".docx", Package(io.BytesIO(content))
        if inner.linked(inner.main, "aFChunk"):  # Files could nest without end.
            raise Refusal(_UNREAD)
    elif _MIME_HEADER.match(content) and suffix == ".html":
        page: Any = email.message_from_bytes(content, policy=email.policy.default).get_body(
            ["html"]
        )
        if page is None:
            raise Refusal(_UNREAD)
        content, encoding = page.get_payload(decode=True), page.get_content_charset()
    if suffix == ".html":
        content = _TITLE.sub(b"", content)
    options = replace(options, encoding=encoding)
    document = next(open_documents(io.BytesIO(content), f"embedded{suffix}", options))
    counts += document.left_out
    return document.text
