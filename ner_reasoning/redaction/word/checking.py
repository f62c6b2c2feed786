"""Reading a redacted Word file back, to see that no hidden name is in its text or its markup."""

import io
import re
import zipfile
from collections.abc import Iterator

from lxml import etree

from ner_reasoning.files.word.markup import local_name
from ner_reasoning.files.word.package import open_package
from ner_reasoning.files.word.text import read_text
from ner_reasoning.redaction.redactor import Redacted
from ner_reasoning.redaction.word.vocabulary import COMMON_FONTS
from ner_reasoning.text.errors import DataError

# The format's own words, such as darkGreen, its colours and its addresses are nobody's name.
_OF_THE_FORMAT = re.compile(r"[a-z][a-zA-Z\d]*|[\dA-F{}-]+|http://schemas\.\S+|Author", re.A)
_COMMON_FONT = re.compile("|".join(sorted(COMMON_FONTS, reverse=True)))
_LEAST_LETTERS = 4  # fewer are in codes such as en-US


def check_word(content: bytes, redacted: Redacted) -> None:
    with open_package(io.BytesIO(content)) as package:
        redacted.check(read_text(package).text)
    for value in set(_values(content)) - COMMON_FONTS:
        if _OF_THE_FORMAT.fullmatch(value):
            continue
        for mention in redacted.names.find(value):
            is_distinct = len(mention.text) >= _LEAST_LETTERS or not mention.text.isascii()
            is_name = " " in mention.text or not mention.text.islower()
            if is_distinct and is_name and any(map(str.isalpha, mention.text)):
                raise DataError(
                    "a hidden name is in the file's formatting, where it cannot be replaced; paste"
                    " the text into a new document, or write .txt or .jsonl"
                )


def _values(content: bytes) -> Iterator[str]:
    """Every attribute, but for those that were read as text and codes of scripts, such as Hans."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.startswith("word/") and name.endswith(".xml"):
                for element in etree.fromstring(archive.read(name)).iter():
                    tag = local_name(element)
                    for key, value in element.items():
                        if tag != "lvlText" and key not in ("string", "script"):
                            yield _COMMON_FONT.sub("", value) if key == "style" else value
