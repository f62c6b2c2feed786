"""A new zip archive, of only the parts that were cleaned, under names and dates of its own."""

import io
import posixpath
import zipfile
from collections import Counter
from typing import Optional

from lxml import etree

from ner_reasoning.files.word.markup import (
    Element,
    ancestors,
    descendants,
    local_name,
    remove,
)
from ner_reasoning.files.word.package import Link, Package, links_of
from ner_reasoning.redaction.word import pictures, vocabulary
from ner_reasoning.text.errors import DataError

MOST_PICTURE_BYTES = 300_000_000  # all together

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LINK_TYPES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_STRICT_LINK_TYPES = "http://purl.oclc.org/ooxml/officeDocument/relationships"
_THREADS = "http://schemas.microsoft.com/office/2011/relationships/commentsExtended"
_MAIN = "word/document.xml"


class Packer:
    def __init__(self, package: Package, keep_pictures: bool) -> None:
        self.counts: Counter[str] = Counter()
        self._package = package
        self._keep_pictures = keep_pictures
        self._members: dict[str, bytes] = {}
        self._content_types: dict[str, str] = {}
        self._new_names: dict[str, Optional[str]] = {}  # None for a part that is left out
        self._numbers: Counter[str] = Counter()
        self._picture_bytes = 0
        is_strict = "purl.oclc.org" in package.tree(package.main).tag
        self._link_types = _STRICT_LINK_TYPES if is_strict else _LINK_TYPES

    def pack(self) -> bytes:
        self._add_part(self._package.main, _MAIN, vocabulary.MAIN_TYPE)
        self._add_links("", [("officeDocument", _MAIN)])
        types = [
            ("Default", {"Extension": "rels", "ContentType": vocabulary.LINKS_TYPE}),
            ("Default", {"Extension": "xml", "ContentType": "application/xml"}),
        ]
        for name, content_type in self._content_types.items():
            types.append(("Override", {"PartName": f"/{name}", "ContentType": content_type}))
        members = {"[Content_Types].xml": _listing("content-types", "Types", types)}
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name, content in (members | self._members).items():
                # A ZipInfo is dated 1980 unless it is told otherwise.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    def _add_part(self, part: str, name: str, content_type: str) -> None:
        self._new_names[part] = name
        root = self._package.tree(part)
        references = [(e, key) for e in root.iter() for key in e.attrib if _is_reference(key)]
        used = {element.get(key) for element, key in references}
        new_ids, kept = {}, []
        for old_id, link in self._package.links(part).items():
            if link.kind == "image":
                target = self._add_picture(link) if old_id in used else None
            else:
                target = self._add_linked(link) if part == self._package.main else None
            if target is not None:
                kept.append((link.kind, posixpath.relpath(target, posixpath.dirname(name))))
                new_ids[old_id] = f"rId{len(kept)}"
            elif link.kind in vocabulary.NOTICED:
                self.counts[f"{vocabulary.NOTICED[link.kind]} removed"] += 1

        broken = []
        for element, key in references:
            if (old_id := element.attrib.pop(key)) in new_ids:
                element.set(key, new_ids[old_id])
            elif old_id:
                broken.append(element)
        for element in broken:
            if local_name(element) != "hyperlink" and not any(map(_is_reference, element.attrib)):
                _remove_graphic(element)
        self._members[name] = _serialised(root)
        self._content_types[name] = content_type
        if kept:
            self._add_links(name, kept)

    def _add_linked(self, link: Link) -> Optional[str]:
        if link.part is None or link.kind not in vocabulary.PARTS:
            return None
        if link.part not in self._new_names:
            self._numbers[link.kind] += 1
            number = self._numbers[link.kind]
            is_numbered = number > 1 or link.kind in ("header", "footer", "theme")
            folder = "word/theme" if link.kind == "theme" else "word"
            name = f"{folder}/{link.kind}{number if is_numbered else ''}.xml"
            self._add_part(link.part, name, vocabulary.PARTS[link.kind])
        return self._new_names[link.part]

    def _add_picture(self, link: Link) -> Optional[str]:
        if link.part in self._new_names:
            return self._new_names[link.part]
        picture = None
        if (
            link.part
            and self._keep_pictures
            and self._package.size(link.part) <= pictures.MOST_BYTES
        ):
            picture = pictures.bare_picture(self._package.content(link.part))
        if picture is None:
            self.counts["pictures removed"] += 1
            return None
        self._picture_bytes += len(picture.content)
        if self._picture_bytes > MOST_PICTURE_BYTES:
            raise DataError(f"its pictures take over {MOST_PICTURE_BYTES // 10**6} MB; split it")
        self.counts[vocabulary.PICTURES_KEPT] += 1
        name = f"word/media/image{self.counts[vocabulary.PICTURES_KEPT]}.{picture.format}"
        self._members[name] = picture.content
        self._content_types[name] = f"image/{picture.format}"
        self._new_names[str(link.part)] = name
        return name

    def _add_links(self, name: str, links: list[tuple[str, str]]) -> None:
        entries = []
        for number, (kind, target) in enumerate(links, start=1):
            link_type = _THREADS if kind == "commentsExtended" else f"{self._link_types}/{kind}"
            entries.append(
                ("Relationship", {"Id": f"rId{number}", "Type": link_type, "Target": target})
            )
        self._members[links_of(name)] = _listing("relationships", "Relationships", entries)


def _is_reference(key: str) -> bool:
    return "/relationships}" in key or key.endswith("}relid")


def _remove_graphic(element: Element) -> None:
    """The drawing that showed a part which is gone, or just that part of a drawing with text."""
    drawing = next(ancestors(element, "drawing", "pict"), None)
    if drawing is not None and not descendants(drawing, "t", "textpath"):
        outer = drawing.getparent()
        is_choice = outer is not None and local_name(outer) == "Choice"
        remove(outer.getparent() if is_choice else drawing)
    else:
        remove(next(ancestors(element, "pic", "graphicFrame"), element))


def _listing(namespace: str, name: str, entries: list[tuple[str, dict[str, str]]]) -> bytes:
    address = f"{_PACKAGE}/{namespace}"
    root = etree.Element(f"{{{address}}}{name}", nsmap={None: address})
    for tag, attributes in entries:
        etree.SubElement(root, f"{{{address}}}{tag}", attributes)
    return _serialised(root)


def _serialised(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
