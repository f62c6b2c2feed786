"""Finds the class that reads a file, by its suffix or else by its start."""

import mimetypes
import re
from collections.abc import Iterator
from pathlib import PurePath
from pkgutil import resolve_name
from typing import IO

from ner_reasoning.files.source_file import FileOptions, Refusal, SourceFile

# A module is imported only once a file needs it.
_SUFFIXES = {
    "plain:PlainFile": ".txt .md .rst .log",
    "structured:JsonFile": ".json .jsonl .ndjson",
    "structured:CardFile": ".vcf .ics",
    "html:HtmlFile": ".html .htm .xhtml",
    "word.word_file:WordFile": ".docx .docm .dotx .dotm",
    "slides.slides_file:SlidesFile": ".pptx .pptm .ppsx .ppsm .potx",
    "mail.mail_file:MailFile": ".eml .mbox .msg",
    "tables.csv_file:CsvFile": ".csv .tsv",
    "tables.excel_file:ExcelFile": ".xlsx .xlsm",
    "pdf:PdfFile": ".pdf",
    "scan:ScanFile": ".png .jpg .jpeg .tif .tiff",
}
KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

SAVE_AS = {
    **dict.fromkeys((".doc", ".dot", ".odt", ".rtf", ".pages", ".wps"), ".docx"),
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx"),
    **dict.fromkeys((".ppt", ".pps", ".odp"), ".pptx"),
}
ENVELOPE = r"From \S+ +\w{3},? .*\d:\d\d.*\n"
_STARTS = {
    ".html": re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I),
    ".mbox": re.compile(rf"{ENVELOPE}[\w-]+:"),
    # A memo may start with From: too, so it takes a header that only a mail program writes.
    ".eml": re.compile(
        r"([\w-]+:.*\n([ \t].*\n)*)*?(MIME-Version: *1|Content-Transfer-Encoding:"
        r"|(Message-ID|Return-Path): *<|Received: *(from|by) \S+\.\S|Content-Type: *\w+/)",
        re.I,
    ),
}
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True]  # Python's table is the same on every machine.
_OTHER_SUFFIXES = {".epub", ".ipynb", ".parquet"}


def open_documents(file: IO[bytes], name: str, options: FileOptions) -> Iterator[SourceFile]:
    """Opens each document of a file such as an attachment. A bad one raises a refusal."""
    kind, suffix = kind_of(file, name)
    return (kind(part, suffix, options) for part in kind.split(file, suffix))


def kind_of(file: IO[bytes], name: str) -> tuple[type[SourceFile], str]:
    """Gives the class, and a suffix of the table: any other might be part of someone's name."""
    suffix = suffix_of(name)
    if suffix in SAVE_AS:
        wanted = SAVE_AS[suffix]
        raise Refusal(
            f"a {suffix} file is not read. Open it and save it as {wanted}, or convert many at once"
            f" with LibreOffice: soffice --headless --convert-to {wanted[1:]} *{suffix}"
        )
    if suffix not in KINDS or suffix == ".txt":
        suffix = suffix_by_start(file.read(4096).decode("utf-8-sig", "replace")) or _plain(suffix)
        file.seek(0)
    return resolve_name(f"{__package__}.{KINDS[suffix]}"), suffix


def suffix_of(name: str) -> str:
    """Gives a file's suffix in lower case, less that of its compression."""
    return PurePath(re.sub(r"\.(gz|bz2|xz)$", "", name.lower())).suffix


def suffix_by_start(start: str) -> str:
    """Knows a page or a mail by its first characters, and gives "" for anything else."""
    return next((suffix for suffix, first in _STARTS.items() if first.match(start.lstrip())), "")


def _plain(suffix: str) -> str:
    if suffix in _OTHER_SUFFIXES or _MEDIA_TYPES.get(suffix, "text/plain") != "text/plain":
        raise Refusal(f"a {suffix} file is not read; save it as PDF, as .docx or as text")
    return ".txt"
