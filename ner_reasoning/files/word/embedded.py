"""Text that Word shows but keeps outside its runs, turned into runs to be read like them."""

import email
import email.policy
import io
import re
from collections.abc import Callable
from typing import Any

from ner_reasoning.files.html import html_text
from ner_reasoning.files.word.markup import (
    Element,
    ancestors,
    attribute,
    child,
    descendants,
    new_run,
    qualified,
    remove,
)
from ner_reasoning.files.word.package import Package, open_package
from ner_reasoning.text.errors import DataError

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MIME_HEADER = re.compile(rb"\s*(mime-version|from|content-type|subject):", re.I)
_UNREAD = "it embeds text in a form that is not read; open it in Word, and save it again as .docx"


def inline_documents(package: Package, part: str, read_word: Callable[[Package], str]) -> int:
    """Replace each document that a program embedded (an altChunk) by its plain paragraphs.

    Returns how many there were.
    """
    chunks = descendants(package.tree(part), "altChunk")
    for chunk in chunks:
        link = package.links(part).get(next(iter(chunk.attrib.values()), ""))
        if link is None or link.part is None:
            raise DataError(_UNREAD)
        text = _text_of(package, link.part, read_word)
        package.allowance.spend(markup=4 * text.count("\n"))
        for line in filter(str.strip, text.splitlines()):
            paragraph = chunk.makeelement(qualified(chunk, "p"))
            paragraph.append(new_run(chunk, _NOT_IN_XML.sub(" ", line)))
            chunk.addprevious(paragraph)
        remove(chunk)
    return len(chunks)


def inline_choices(root: Element) -> None:
    """Put the chosen entry of each old-style drop-down list in front of its field."""
    for choices in descendants(root, "ddList"):
        entries = descendants(choices, "listEntry")
        chosen = attribute(child(choices, "result")) or attribute(child(choices, "default")) or "0"
        run = next(ancestors(choices, "r"), None)
        if run is not None and chosen.isdecimal() and int(chosen) < len(entries):
            run.addprevious(new_run(run, attribute(entries[int(chosen)])))
        remove(choices)


def _text_of(package: Package, part: str, read_word: Callable[[Package], str]) -> str:
    content = package.markup(part)
    if content.startswith(b"PK"):
        with open_package(io.BytesIO(content), package.allowance) as inner:
            return read_word(inner)
    if content.lstrip().startswith(b"{\\rtf"):
        raise DataError(_UNREAD)
    try:
        if _MIME_HEADER.match(content):
            page: Any = email.message_from_bytes(content, policy=email.policy.default).get_body(
                ("html",)
            )
            if page is None:
                raise DataError(_UNREAD)
            has_charset = page.get_content_charset() is not None
            return html_text(page.get_content() if has_charset else page.get_payload(decode=True))
        return content.decode("utf-8-sig") if part.endswith(".txt") else html_text(content)
    except (UnicodeError, LookupError):
        raise DataError(_UNREAD) from None
