"""Opens the zip archive that an Office file is, within limits."""

import posixpath
import zipfile
import zlib
from typing import IO, NamedTuple, Optional
from urllib.parse import unquote

from lxml import etree

from ner_reasoning.files.office.markup import Element, usual_name
from ner_reasoning.files.source_file import Refusal

MAX_BYTES = 50_000_000
# A tag or an attribute takes up to 250 bytes once it is parsed, however short it was.
MAX_MARKUP = 2_000_000

DAMAGED = "it is damaged, encrypted or misnamed; open it, and save it again with no password"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Link(NamedTuple):
    """The format calls this a relationship."""

    kind: str = ""
    part: Optional[str] = None  # It is None if the target is outside the package, or missing.


class Package:
    """Parses each part once, so that changes to its tree last. Parts' names are in lower case."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS:
            raise Refusal(DAMAGED) from None
        self._members = {
            unquote(member.filename).replace("\\", "/").lower(): member
            for member in self._archive.infolist()
        }
        self._trees: dict[str, Element] = {}
        self._links: dict[str, dict[str, Link]] = {}
        self._bytes = self._markup = 0
        if not (mains := self.linked("", "officeDocument")):
            raise Refusal(DAMAGED)
        self.main = mains[0]

    def size(self, part: str) -> int:
        return self._members[part].file_size

    def content(self, part: str) -> bytes:
        """Unpacks a part, whose size the caller has checked."""
        member = self._members[part]
        # The other methods unpack without bound, and no Office file has them.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(DAMAGED)
        try:
            with self._archive.open(member) as file:
                return file.read(member.file_size + 1)  # Reaching the end checks the CRC.
        except _ZIP_ERRORS:
            raise Refusal(DAMAGED) from None

    def markup(self, part: str) -> bytes:
        """Unpacks a part that is about to be parsed, if the limits allow it."""
        self._bytes += self.size(part)
        content = self.content(part) if self._bytes <= MAX_BYTES else b""
        self._markup += content.count(b"<") - content.count(b"</") + content.count(b"=")
        if self._bytes > MAX_BYTES or self._markup > MAX_MARKUP:
            raise Refusal(
                f"its text unpacks to over {MAX_BYTES // 10**6} MB, or has over {MAX_MARKUP:,} tags"
                " and attributes; split it"
            )
        return content

    def tree(self, part: str) -> Element:
        if part not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            try:
                root = etree.fromstring(self.markup(part), parser)
            except etree.XMLSyntaxError:
                raise Refusal(DAMAGED) from None
            if root.getroottree().docinfo.doctype:  # Word refuses these too.
                raise Refusal(DAMAGED)
            self._trees[part] = root
        return self._trees[part]

    def links(self, part: str) -> dict[str, Link]:
        """Gives the part's links by their ids. The package's own are those of the part ""."""
        if part not in self._links:
            entries = self.tree(links_of(part)) if links_of(part) in self._members else []
            self._links[part] = {entry.get("Id", ""): self._link(part, entry) for entry in entries}
        return self._links[part]

    def linked(self, part: str, *kinds: str) -> list[str]:
        links = self.links(part).values()
        found = (link.part for kind in kinds for link in links if link.kind == kind)
        return list(dict.fromkeys(filter(None, found)))

    def target(self, part: str, element: Element, name: str = "r:id") -> Optional[str]:
        """Gives the part that an attribute of one of this part's elements refers to."""
        ids = {usual_name(key): value for key, value in element.items()}
        return self.links(part).get(ids.get(name, ""), Link()).part

    def _link(self, part: str, entry: Element) -> Link:
        target = unquote(entry.get("Target", "")).replace("\\", "/").lower()
        name = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), target)).lstrip("/")
        is_inside = name in self._members and entry.get("TargetMode") != "External"
        return Link(entry.get("Type", "").rpartition("/")[2], name if is_inside else None)


def links_of(part: str) -> str:
    """Names the member that lists a part's links."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
