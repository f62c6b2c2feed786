"""Builds Word files from the format's syntax, and looks into copies of Office files."""

import io
import posixpath
import re
import zipfile

from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.text.replacements import Replacement

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "dgm": "http://schemas.openxmlformats.org/drawingml/2006/diagram",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}


def xml(root, content, more=""):
    declared = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in NAMESPACES.items())
    return f"<{root} {declared} {more}>{content}</{root}>"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*pieces):
    """A piece is markup, or else the text of a run."""
    return f"<w:p>{''.join(p if p.startswith('<') else run(p) for p in pieces)}</w:p>"


def field(code, result):
    """With a result of None, the field has only a code."""
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    shown = "" if result is None else separate + run(result)
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{shown}{end}"


def text_box(text):
    content = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wps:txbx>{content}'
        f"</wps:txbx></w:drawing></mc:Choice><mc:Fallback><w:pict><v:textbox>{content}</v:textbox>"
        "</w:pict></mc:Fallback></mc:AlternateContent></w:r>"
    )


def write_word(path, body, parts=(), members=None, root_attributes=""):
    """A part is an id, a kind of link, a name and its content; with none, it is external."""

    def links(entries):
        lines = (
            f'<Relationship Id="{id}" Type="{NAMESPACES["r"]}/{kind}" Target="{name}"'
            + (' TargetMode="External"/>' if content is None else "/>")
            for id, kind, name, content in entries
        )
        address = "http://schemas.openxmlformats.org/package/2006/relationships"
        return f'<Relationships xmlns="{address}">{"".join(lines)}</Relationships>'

    contents = {
        "_rels/.rels": links([("main", "officeDocument", "word/document.xml", "")]),
        "word/document.xml": xml("w:document", f"<w:body>{body}</w:body>", root_attributes),
        "word/_rels/document.xml.rels": links(parts),
        **{f"word/{name}": content for _, _, name, content in parts if content is not None},
        **(members or {}),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def drawing(content, properties="", placing="inline"):
    return (
        f'<w:r><w:drawing><wp:{placing}><wp:docPr id="1" {properties}/>{content}'
        f"</wp:{placing.split()[0]}></w:drawing></w:r>"
    )


def table(*rows, properties=""):
    """A cell is markup, or else the text of its one paragraph."""
    cells = (
        "".join(f"<w:tc>{c if c[:1] == '<' else paragraph(c)}</w:tc>" for c in r) for r in rows
    )
    return f"<w:tbl>{properties}{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def opened(path, **options):
    content = io.BytesIO(path.read_bytes())
    return next(open_documents(content, path.name, FileOptions(**options)))


def sentences(source):
    return {kind.sentence(count) for kind, count in source.left_out.items()}


def copied(source, names="(?!)"):
    """Hides what the pattern matches, and gives the copy's members and its text."""
    found = re.finditer(names, source.text, re.I)
    replacements = [Replacement(*name.span(), name[0], "PER", "[PER]") for name in found]
    write_checked(source, replacements, copy := io.BytesIO())
    with zipfile.ZipFile(copy) as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
        members = {name: archive.read(name) for name in archive.namelist()}
    for name, content in members.items():
        if name.endswith(".xml"):
            folder, file = posixpath.split(name)
            links = members.get(f"{folder}/_rels/{file}.rels", b"").decode()
            used = re.findall(' r:[a-z]+="(.*?)"', content.decode())
            assert set(used) <= set(re.findall('Id="(.*?)"', links))
            for target in re.findall('Target="(.*?)"', links):
                assert posixpath.normpath(f"{folder}/{target}") in members
    return members, source.read_back(copy)


def holding(members, pattern):
    """Gives the members that hold the pattern in their name, bytes, or text without tags."""
    forms = {n: n.encode() + c + re.sub(rb"<[^>]*>|\0", b"", c) for n, c in members.items()}
    return [name for name, form in forms.items() if re.search(pattern.encode(), form, re.I)]


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
