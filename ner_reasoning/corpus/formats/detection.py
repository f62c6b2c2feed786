"""Which format a file has, by its name or else by its start."""

import mimetypes
import re
from pathlib import Path

from ner_reasoning.corpus.formats import pubtator, webanno
from ner_reasoning.corpus.formats.column_rows import is_tagged
from ner_reasoning.corpus.formats.conll_kin import has_brackets
from ner_reasoning.corpus.formats.labelled_rows import has_labelled_rows
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.files import mail
from ner_reasoning.files.encodings import read_unchecked_text

# The formats that always hold labels. JSON may or may not.
LABELLED = ("brat", "docbin", "pubtator", "webanno", "rows", "columns")

_BY_SUFFIX = {
    ".ann": "brat",
    ".spacy": "docbin",
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm"), "excel"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".docm", ".dotx", ".dotm"), "word"),
    **dict.fromkeys((".eml", ".mbox"), "mail"),
    ".pdf": "pdf",
}
_BY_START = {
    # A column file can start with the token "{" or "[" too, but then a tag follows it.
    "json": re.compile(r'(\[\s*)?\{\s*"|\[\s*\[\s*"|\[\s*\]\s*$'),
    "html": re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.I),
    "mail": mail.START,
    "webanno": webanno.START,
    "pubtator": pubtator.PASSAGE,
}
_START = 4096  # characters
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True]  # Python's table, the same on every machine
_PLAIN_TYPES = {None, "text/plain", "text/markdown", "text/x-rst"}
_OTHER_SUFFIXES = {".epub", ".ipynb", ".msg", ".odp", ".ods", ".odt", ".parquet", ".pptx"}


def format_of(file: Path, options: ReadOptions) -> str:
    """One of the formats above, or else "text" for prose, or "other"."""
    suffix = suffix_of(file)
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    start = read_unchecked_text(file, options.encoding, _START)
    for name, pattern in _BY_START.items():
        if pattern.match(start.lstrip()):
            return name
    if has_labelled_rows(file, options):
        return "rows"
    if is_tagged(start.splitlines()) or has_brackets(start.splitlines(), options):
        return "columns"
    is_prose = suffix not in _OTHER_SUFFIXES and _MEDIA_TYPES.get(suffix) in _PLAIN_TYPES
    return "text" if is_prose else "other"


def suffix_of(file: Path) -> str:
    """The file's suffix in lower case, less that of its compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", file.name.lower())).suffix
