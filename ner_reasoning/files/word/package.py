"""The zip archive that a Word file is, opened within limits.

No error quotes the file or names one of its members, since `redact` prints them.
"""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, Optional, Union
from urllib.parse import unquote

from lxml import etree

from ner_reasoning.files.word.markup import Element, local_name
from ner_reasoning.text.errors import DataError

MOST_BYTES = 50_000_000
# A tag or an attribute takes up to 250 bytes once it is parsed, however short it was.
MOST_MARKUP = 2_000_000

_BEFORE_BODY = ("header",)
_AFTER_BODY = ("footnotes", "endnotes", "footer", "comments")
_DAMAGED = (
    "it is damaged, encrypted or not a Word file; open it in Word, and save it as .docx with no"
    " password"
)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Link(NamedTuple):
    """What the format calls a relationship."""

    type: str
    part: Optional[str]  # None if the target is outside the package, or missing

    @property
    def kind(self) -> str:
        return self.type.rpartition("/")[2]


@dataclass
class Allowance:
    """What may still be unpacked. A file shares it with the files that it embeds."""

    bytes: int = MOST_BYTES
    markup: int = MOST_MARKUP

    def spend(self, size: int = 0, markup: int = 0) -> None:
        self.bytes -= size
        self.markup -= markup
        if self.bytes < 0 or self.markup < 0:
            raise DataError(
                f"its text unpacks to over {MOST_BYTES // 10**6} MB, or has over"
                f" {MOST_MARKUP:,} tags and attributes; split it"
            )


class Package:
    """A part is parsed once, so changes to its tree last. Parts' names are in lower case."""

    def __init__(self, archive: zipfile.ZipFile, allowance: Allowance) -> None:
        self.allowance = allowance
        self._archive = archive
        self._members = {
            unquote(member.filename).replace("\\", "/").lower(): member
            for member in archive.infolist()
        }
        self._trees: dict[str, Element] = {}
        self._links: dict[str, dict[str, Link]] = {}
        mains = self.linked("", "officeDocument")
        if not mains or local_name(self.tree(mains[0])) != "document":
            raise DataError(_DAMAGED)
        self.main = mains[0]

    def size(self, part: str) -> int:
        return self._members[part].file_size

    def content(self, part: str) -> bytes:
        """The caller answers for the part's size."""
        member = self._members[part]
        # The other methods unpack without bound, and no Office file has them.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DataError(_DAMAGED)
        try:
            with self._archive.open(member) as file:
                return file.read(member.file_size + 1)  # reaching the end checks the CRC
        except _ZIP_ERRORS:
            raise DataError(_DAMAGED) from None

    def markup(self, part: str) -> bytes:
        """The content of a part that is about to be parsed."""
        self.allowance.spend(size=self.size(part))
        content = self.content(part)
        self.allowance.spend(
            markup=content.count(b"<") - content.count(b"</") + content.count(b"=")
        )
        return content

    def tree(self, part: str) -> Element:
        if part not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            try:
                root = etree.fromstring(self.markup(part), parser)
            except etree.XMLSyntaxError:
                raise DataError(_DAMAGED) from None
            if root.getroottree().docinfo.doctype:  # Word refuses these too
                raise DataError(_DAMAGED)
            self._trees[part] = root
        return self._trees[part]

    def links(self, part: str) -> dict[str, Link]:
        """The part's links by their ids. The package's own are those of the part ""."""
        if part not in self._links:
            entries = self.tree(links_of(part)) if links_of(part) in self._members else []
            self._links[part] = {
                entry.get("Id", ""): Link(entry.get("Type", ""), self._target(part, entry))
                for entry in entries
            }
        return self._links[part]

    def linked(self, part: str, *kinds: str) -> list[str]:
        links = self.links(part).values()
        found = (link.part for kind in kinds for link in links if link.kind == kind)
        return list(dict.fromkeys(filter(None, found)))

    def stories(self) -> list[str]:
        """The parts that hold the document's paragraphs, in reading order."""
        before, after = (self.linked(self.main, *kinds) for kinds in (_BEFORE_BODY, _AFTER_BODY))
        return list(dict.fromkeys([*before, self.main, *after]))

    def _target(self, part: str, entry: Element) -> Optional[str]:
        target = unquote(entry.get("Target", "")).replace("\\", "/").lower()
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target)).lstrip("/")
        return name if name in self._members and entry.get("TargetMode") != "External" else None


def links_of(part: str) -> str:
    """The name of the member that lists a part's links."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


@contextmanager
def open_package(
    file: Union[Path, IO[bytes]], allowance: Optional[Allowance] = None
) -> Iterator[Package]:
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_ERRORS:
        raise DataError(_DAMAGED) from None
    except OSError as error:
        raise DataError(error.strerror or _DAMAGED) from None
    with archive:
        yield Package(archive, allowance or Allowance())
