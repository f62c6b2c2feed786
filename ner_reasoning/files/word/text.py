"""From a package's trees to one text, with a map back into them.

The text has the headers, the body, the notes, the footers, the comments and the words of list
numbering, and then what is set aside: deleted and hidden text, and that of charts and diagrams.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Optional

from ner_reasoning.files.word.embedded import inline_choices, inline_documents
from ner_reasoning.files.word.markup import (
    Element,
    attribute,
    child,
    descendants,
    local_name,
    qualified,
)
from ner_reasoning.files.word.package import Package
from ner_reasoning.files.word.visibility import Visibility, shown_branch
from ner_reasoning.text.errors import DataError

PARAGRAPH_BREAK = "\n\n"
# The elements that stand for one character.
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-", "sym": " "}

_GRAPHICS = ("chart", "chartEx", "diagramData", "chartUserShapes")
_WITHOUT_TEXT = ("numCache", "numLit", "numDim")
_LITERAL = re.compile(r"(?:%\d)*((?:(?!%\d).)*)")  # in "Article %1", what is not the number
_MOST_DEPTH = 3  # of Word files inside Word files


class Place(NamedTuple):
    """Where a stretch of the text is kept."""

    text: str
    element: Element
    attribute: Optional[str] = None  # None for the element's own text
    offset: int = 0  # into that text or attribute


class WordText(NamedTuple):
    text: str
    places: list[Place]  # of all but what is set aside
    starts: list[int]  # each place's offset into the text
    shown_length: int  # where what is set aside begins
    unshown: list[Element]
    embedded_documents: int


@dataclass
class _Paragraph:
    places: list[Place] = field(default_factory=list)
    aside: list[str] = field(default_factory=list)

    def add(self, place: Place, is_shown: bool) -> None:
        if not is_shown:
            self.aside.append(place.text)
            return
        self.places.append(place)
        if self.aside and self.aside[-1] != "\n":  # two deletions are not one word
            self.aside.append("\n")


def read_text(package: Package, depth: int = 0) -> WordText:
    if depth > _MOST_DEPTH:
        raise DataError("it nests Word files too deeply; open it in Word, and save it again")
    walk = _Walk(Visibility(package))
    embedded = 0
    for part in package.stories():
        embedded += inline_documents(package, part, partial(_shown_text, depth=depth + 1))
        inline_choices(package.tree(part))
        walk.visit(package.tree(part), walk.new_paragraph(), is_shown=True)
    for part in package.linked(package.main, "numbering"):
        walk.visit_numbering(package.tree(part))
    graphics = [found for part in package.stories() for found in package.linked(part, *_GRAPHICS)]
    graphics += [found for part in graphics for found in package.linked(part, *_GRAPHICS)]
    for part in dict.fromkeys(graphics):
        walk.visit(package.tree(part), walk.new_paragraph(), is_shown=False)

    texts, places, starts, position = [], [], [], 0
    for paragraph in walk.paragraphs:
        text = "".join(place.text for place in paragraph.places)
        if text.strip():
            for place in paragraph.places:
                places.append(place)
                starts.append(position)
                position += len(place.text)
            position += len(PARAGRAPH_BREAK)
            texts.append(text)
    shown_length = max(position - len(PARAGRAPH_BREAK), 0)
    texts += filter(None, ("".join(paragraph.aside).strip() for paragraph in walk.paragraphs))
    text = PARAGRAPH_BREAK.join(texts)
    return WordText(text, places, starts, shown_length, walk.unshown, embedded)


def _shown_text(package: Package, depth: int) -> str:
    read = read_text(package, depth)
    return read.text[: read.shown_length]


class _Walk:
    def __init__(self, visibility: Visibility) -> None:
        self.paragraphs: list[_Paragraph] = []
        self.unshown: list[Element] = []
        self._visibility = visibility
        self._with_drop_capital: Optional[_Paragraph] = None

    def new_paragraph(self) -> _Paragraph:
        """A text box's paragraphs begin after its anchor's did, so they cut no sentence."""
        self.paragraphs.append(_Paragraph())
        return self.paragraphs[-1]

    def visit(self, element: Element, paragraph: _Paragraph, is_shown: bool) -> None:
        name = local_name(element)
        if name.endswith("Pr") or name in _WITHOUT_TEXT:  # properties hold tab stops, for one
            return
        if is_shown and not self._visibility.shows(element):
            self.unshown.append(element)
            is_shown = False

        if name == "AlternateContent":
            if (branch := shown_branch(element)) is not None:
                self.visit(branch, paragraph, is_shown)
        elif len(element):
            paragraph = self._paragraph_of(element) if name == "p" else paragraph
            for inner in element:
                self.visit(inner, paragraph, is_shown)
        elif name in CHARACTERS:
            paragraph.add(Place(CHARACTERS[name], element), is_shown)
        elif name in ("t", "delText") and element.text:
            paragraph.add(Place(element.text, element), is_shown)
        elif name in ("v", "pt") and element.text:  # a chart's labels
            self.new_paragraph().add(Place(element.text, element), is_shown)
        elif name == "textpath" and element.get("string"):  # a watermark, or WordArt
            self.new_paragraph().add(Place(element.get("string"), element, "string"), is_shown)

    def _paragraph_of(self, element: Element) -> _Paragraph:
        """A drop capital is saved as a paragraph, but is the first letter of the next one."""
        paragraph = self._with_drop_capital or self.new_paragraph()
        is_capital = attribute(child(element, "pPr", "framePr"), "dropCap") in ("drop", "margin")
        self._with_drop_capital = paragraph if is_capital else None
        return paragraph

    def visit_numbering(self, root: Element) -> None:
        for level in descendants(root, "lvlText"):
            for literal in _LITERAL.finditer(attribute(level)):
                if len(literal[1].strip()) > 1:  # not a bullet, or a stop
                    place = Place(literal[1], level, qualified(level, "val"), literal.start(1))
                    self.new_paragraph().add(place, is_shown=True)
