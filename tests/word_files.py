"""Word files built from the format's syntax."""

import zipfile

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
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
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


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
