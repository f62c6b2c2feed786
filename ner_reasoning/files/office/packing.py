"""Writes a new zip archive of the parts that were read, under names and dates of its own."""

import posixpath
import zipfile
from collections import Counter
from typing import IO, Optional

from lxml import etree

from ner_reasoning.files.office import left_out, pictures
from ner_reasoning.files.office.allowed import PARTS
from ner_reasoning.files.office.cleaning import ValueCleaner
from ner_reasoning.files.office.markup import Element, remove, usual_name
from ner_reasoning.files.office.package import Link, Package, links_of
from ner_reasoning.files.source_file import LeftOut

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LINKS = "application/vnd.openxmlformats-package.relationships+xml"
_OFFICE = "application/vnd.openxmlformats-officedocument"
_LINK_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_STRICT_LINK_TYPES = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_THREADS = "http://schemas.microsoft.com/office/2011/relationships"


class Packer:
    """Packs the `parts`, each of which has a kind that allowed.ini lists."""

    def __init__(self, package: Package, parts: dict[str, str], keep_pictures: bool) -> None:
        self.counts: Counter[LeftOut] = Counter()
        self._package, self._parts, self._keep_pictures = package, parts, keep_pictures
        self._folder = posixpath.dirname(PARTS[parts[package.main]][0])
        self._names: dict[str, str] = {}
        numbers: Counter[str] = Counter()
        for part, kind in parts.items():
            numbers[kind] += 1
            self._names[part] = PARTS[kind][0].format(folder=self._folder, number=numbers[kind])
        self._pictures: dict[tuple[Optional[str], pictures.Crop], Optional[str]] = {}
        self._types: dict[str, str] = {}

    def pack(self, target: IO[bytes]) -> None:
        cleaner = ValueCleaner()
        with zipfile.ZipFile(target, "w") as self._archive:
            self._add_links("", [("officeDocument", self._names[self._package.main])])
            for part, name in self._names.items():
                cleaner.clean(root := self._package.tree(part))
                self._add_links(name, self._relink(part, root))
                self._add(name, _serialised(root), f"{_OFFICE}.{PARTS[self._parts[part]][1]}+xml")
            types = _listing("content-types", "Types")
            _list(types, "Default", Extension="rels", ContentType=_LINKS)
            _list(types, "Default", Extension="xml", ContentType="application/xml")
            for name, content_type in self._types.items():
                _list(types, "Override", PartName=f"/{name}", ContentType=content_type)
            self._add("[Content_Types].xml", _serialised(types))

    def _relink(self, part: str, root: Element) -> list[tuple[str, str]]:
        """Gives the part's new links, and makes its references point to them."""
        old = self._package.links(part)
        new: dict[tuple[str, str], str] = {}
        for kind, target in old.values():
            if target is not None and self._parts.get(target) == kind:
                new.setdefault((kind, self._names[target]), f"rId{len(new) + 1}")
        references = [(e, k) for e in root.iter() for k in e.attrib if usual_name(k)[:2] == "r:"]
        for element, key in references:
            kind, target = old.get(element.attrib.pop(key), Link())
            if kind == "image" and usual_name(key) in ("r:embed", "r:id"):
                link = (kind, self._picture(target, pictures.crop_of(element)))
                element.set(key, new.setdefault(link, f"rId{len(new) + 1}"))
            elif (link := (kind, self._names.get(target or "", ""))) in new:
                element.set(key, new[link])
            elif kind in ("hyperlink", "image"):
                self.counts[left_out.LINK] += 1
            elif usual_name(key) == "r:id" and len(element) == 0:  # It only named what is gone.
                remove(element)
        return list(new)

    def _picture(self, part: Optional[str], crop: pictures.Crop) -> str:
        if (part, crop) not in self._pictures:
            self._pictures[part, crop] = None
            if self._keep_pictures and (picture := pictures.decoded(self._package, part)):
                content, form = pictures.bare(picture, crop)
                name = f"{self._folder}/media/image{len(self._pictures)}.{form}"
                self._add(name, content, f"image/{form}")
                self._pictures[part, crop] = name
        if kept := self._pictures[part, crop]:
            self.counts[left_out.KEPT_PICTURE] += 1
            return kept
        self.counts[left_out.BLANKED_PICTURE] += 1
        if (name := f"{self._folder}/media/blank.png") not in self._types:
            self._add(name, pictures.blank(), "image/png")
        return name

    def _add_links(self, name: str, links: list[tuple[str, str]]) -> None:
        is_strict = "purl.oclc.org" in self._package.tree(self._package.main).tag
        listing = _listing("relationships", "Relationships")
        for number, (kind, target) in enumerate(links, start=1):
            base = _STRICT_LINK_TYPES if is_strict else _LINK_TYPES
            link_type = f"{_THREADS if kind == 'commentsExtended' else base}/{kind}"
            path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(name)}")
            _list(listing, "Relationship", Id=f"rId{number}", Type=link_type, Target=path)
        if links:
            self._add(links_of(name), _serialised(listing))

    def _add(self, name: str, content: bytes, content_type: Optional[str] = None) -> None:
        # A ZipInfo is dated 1980 unless it is told otherwise.
        self._archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        if content_type is not None:
            self._types[name] = content_type


def _listing(namespace: str, name: str) -> Element:
    return etree.Element(
        f"{{{_PACKAGE}/{namespace}}}{name}", nsmap={None: f"{_PACKAGE}/{namespace}"}
    )


def _list(listing: Element, name: str, **attributes: str) -> None:
    etree.SubElement(listing, etree.QName(listing.nsmap[None], name), attributes)


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
