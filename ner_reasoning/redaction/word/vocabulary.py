"""What of Word's format is kept in a redacted file, and what is not, by ECMA-376's names."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
MAIN_TYPE = f"{_WORD}.document.main+xml"
LINKS_TYPE = "application/vnd.openxmlformats-package.relationships+xml"
# The only parts that are kept, besides pictures: each kind of link, with its content type.
PARTS = {
    **{
        kind: f"{_WORD}.{kind}+xml"
        for kind in _names(
            "header footer footnotes endnotes comments commentsExtended styles numbering settings"
            " fontTable"
        )
    },
    "theme": "application/vnd.openxmlformats-officedocument.theme+xml",
}
# The parts whose loss a reader would notice, with what they are called on screen.
NOTICED = {
    **dict.fromkeys(["oleObject", "package", "control"], "embedded objects"),
    **dict.fromkeys(["chart", "chartEx", "diagramData"], "charts and diagrams"),
    "hyperlink": "links' targets",
    "vbaProject": "macros",
}

PICTURES_KEPT = "pictures kept"

NAMESPACES = (
    "http://schemas.openxmlformats.org/",
    "http://purl.oclc.org/ooxml/",
    "http://schemas.microsoft.com/office/",
    "urn:schemas-microsoft-com:",
    "http://www.w3.org/XML/1998/namespace",
)

REMOVED = _names(
    # The record of tracked changes.
    "del moveFrom rPrChange pPrChange sectPrChange tblPrChange tblPrExChange tblGridChange"
    " trPrChange tcPrChange numberingChange cellIns cellDel cellMerge moveFromRangeStart"
    " moveFromRangeEnd moveToRangeStart moveToRangeEnd customXmlInsRangeStart customXmlInsRangeEnd"
    " customXmlDelRangeStart customXmlDelRangeEnd customXmlMoveFromRangeStart"
    " customXmlMoveFromRangeEnd customXmlMoveToRangeStart customXmlMoveToRangeEnd"
    # Words that no reader sees.
    " permStart permEnd smartTagPr customXmlPr tblCaption tblDescription hlinkClick hlinkHover"
    " hlinkMouseOver signatureline aliases latentStyles custClrLst extraClrSchemeLst"
    # Other files, and data that is encoded.
    " object control subDoc altChunk contentPart ink movie OLEObject binData fldData extLst"
)
UNWRAPPED = _names("ins moveTo smartTag customXml")
# For each of these elements, the only children that it keeps.
KEPT_CHILDREN = {
    "sdtPr": _names("rPr id checkbox"),
    "ffData": _names("enabled checkBox"),
    "abstractNum": _names("nsid multiLevelType tmpl styleLink numStyleLink lvl"),
    "settings": _names(
        "zoom displayBackgroundShape mirrorMargins bordersDoNotSurroundHeader"
        " bordersDoNotSurroundFooter gutterAtTop defaultTabStop autoHyphenation"
        " consecutiveHyphenLimit hyphenationZone doNotHyphenateCaps evenAndOddHeaders"
        " bookFoldPrinting drawingGridHorizontalSpacing drawingGridVerticalSpacing"
        " noPunctuationKerning characterSpacingControl printTwoOnOne strictFirstAndLastChars"
        " footnotePr endnotePr compat mathPr themeFontLang clrSchemeMapping decimalSymbol"
        " listSeparator"
    ),
}
# The elements whose text is a position, a size, or a field's code that was checked.
WITH_VALUES = _names("posOffset align pctWidth pctHeight pctPosHOffset pctPosVOffset instrText")

REMOVED_ATTRIBUTES = _names(
    "author date dateUtc initials descr title alt tooltip docLocation tgtFrame href althref src"
    " gfxdata equationxml"
)
# The elements that must have a `name`, which anyone can set.
NAMED = _names("docPr cNvPr theme clrScheme fontScheme fmtScheme")

# The elements whose `val` is a style's id.
STYLE_REFERENCES = _names("pStyle rStyle tblStyle basedOn next link styleLink numStyleLink")
# The elements that name a font, and the attributes in which they do.
WITH_FONTS = _names("rFonts font altName sym mathFont latin ea cs buFont")
FONT_ATTRIBUTES = _names("ascii hAnsi eastAsia cs name val font typeface")
# Some people and places share a word with these.
COMMON_FONTS = {"Times New Roman", "Courier New", "Arial Black", "Calibri Light", "Cambria Math"}
COMMON_FONTS |= {"Century Gothic", "MS Gothic", "MS Mincho", "Microsoft YaHei"}
COMMON_FONTS |= _names("Times Georgia Cambria Calibri Arial Symbol Garamond Century 微软雅黑 宋体")
