"""Defines the transforms that vary a document, each with the probability `rate`."""

import re
from collections.abc import Iterator
from random import Random

from ner_reasoning.data.mixing.transform import Transform, edited
from ner_reasoning.files.encodings import read_lines
from ner_reasoning.text.case_and_script import recased
from ner_reasoning.text.document import Document

_WORD = re.compile(r"[^\W\d_]{3,}")
_LINE = re.compile(r"[^\n]+")
_MISREADINGS = {"l": "1I", "I": "l1", "o": "0c", "O": "0", "e": "c", "i": "l", "S": "5", "B": "8"}
_MISREADINGS |= {"0": "O", "1": "lI", "5": "S", "t": "f", "h": "b", "u": "n", "a": "o", ",": "."}


class Augmentation(Transform):
    def __init__(self, rate: float) -> None:
        self._rate = rate

    def __call__(self, document: Document, rng: Random) -> Document:
        return self.vary(document, rng) if rng.random() < self._rate else document

    def vary(self, document: Document, rng: Random) -> Document:
        raise NotImplementedError


@Transform.register("other_names")
class OtherNames(Augmentation):
    """Swaps words of names for those of `names_file`, alike throughout the document.

    A model that cannot know a name has to read its context, and its other mentions. Every word of
    an entity of `people` is swapped, and any entity of `others` that is a single word.
    """

    def __init__(self, rate: float, names_file: str, people: list[str], others: list[str]) -> None:
        super().__init__(rate)
        self._names = [name for _, line in read_lines(names_file) for name in line.split()]
        self._people, self._others = people, others

    def vary(self, document: Document, rng: Random) -> Document:
        swaps: dict[str, str] = {}
        for entity in document.entities:
            if entity.label in self._people:
                words = _WORD.findall(entity.text)
                swaps |= {word.lower(): rng.choice(self._names) for word in words if word.istitle()}
            elif entity.label in self._others and entity.text.istitle() and rng.random() < 0.5:
                swaps[entity.text.lower()] = rng.choice(self._names)

        edits = {}
        for entity in document.entities:
            for word in _WORD.finditer(document.text, entity.start, entity.end):
                if new := swaps.get(word[0].lower()):
                    edits[word.span()] = _in_case_of(word[0], new)
        return edited(document, [(*place, new) for place, new in sorted(edits.items())])


@Transform.register("other_case")
class OtherCase(Augmentation):
    """Puts the whole document into lower case, or some of its lines into capitals."""

    def vary(self, document: Document, rng: Random) -> Document:
        if rng.random() < 0.5:
            return recased(document, str.lower)
        upper = recased(document, str.upper).text
        lines = (line.span() for line in _LINE.finditer(upper) if rng.random() < 0.5)
        # The length stays, so an edit may cross an entity's border.
        return edited(document, [(start, end, upper[start:end]) for start, end in lines])


@Transform.register("line_breaks")
class LineBreaks(Augmentation):
    """Wraps long lines, as the text of a PDF or of a mail is wrapped."""

    def vary(self, document: Document, rng: Random) -> Document:
        width = rng.randint(40, 100)
        full_line = re.compile(rf"[^\n]{{{width // 2},{width}}} (?=[^\n]{{{width // 3}}})")
        spaces = (line.end() - 1 for line in full_line.finditer(document.text))
        return edited(document, [(space, space + 1, "\n") for space in spaces])


@Transform.register("ocr_noise")
class OcrNoise(Augmentation):
    """Misreads a few characters, as OCR does."""

    def vary(self, document: Document, rng: Random) -> Document:
        return edited(document, self._misreadings(document.text, rng))

    def _misreadings(self, text: str, rng: Random) -> Iterator[tuple[int, int, str]]:
        share = rng.uniform(0.005, 0.05)
        for offset, character in enumerate(text):
            if character in _MISREADINGS and rng.random() < share:
                yield offset, offset + 1, rng.choice(_MISREADINGS[character])


def _in_case_of(old: str, new: str) -> str:
    if old.isupper():
        return new.upper()
    return new.lower() if old.islower() else new
