"""Gives the forms in which two spellings of one name are the same."""

import re
import unicodedata

from ner_reasoning.text.case_and_script import simplified
from ner_reasoning.text.characters import GAP, INVISIBLE

# `fold` leaves this in the place of a character that does not count, so that no offset moves.
IGNORED = "\0"

_APOSTROPHES = "\u2018\u2019\u201b\u02bb\u02bc\u2032\u00b4`"
_HYPHENS = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63"
_MIDDLE_DOTS = "\u0387\u2022\u2027\u2219\u22c5\u30fb\uff65"
_MARKS = str.maketrans(
    {
        **dict.fromkeys(_APOSTROPHES, "'"),
        **dict.fromkeys(_HYPHENS, "-"),
        **dict.fromkeys(_MIDDLE_DOTS, "\u00b7"),
        **dict.fromkeys("\u00a0\u202f\u3000", " "),
    }
)
# Unicode takes no stroke for an accent, and Turkish writes the capital of its dotless i as I.
_PLAIN_LETTERS = str.maketrans("łøđħıς", "lodhiσ")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_GAP = re.compile(f"[{GAP}]")
_ACCENT = re.compile("[\u0300-\u036f]")


def plain_marks(text: str) -> str:
    """Gives the text one kind of apostrophe, hyphen, middle dot and space. No offset moves."""
    return text.translate(_MARKS)


def plain(word: str) -> str:
    """Gives the word with plain marks, no soft hyphen or the like, and simplified Chinese."""
    if word.isascii():
        return word.replace("`", "'")
    return simplified(plain_marks(_INVISIBLE.sub("", word)))


def fold(text: str) -> str:
    """Gives a plain text in lower case, with no accents and one kind of space. No offset moves."""
    return text.translate(_FOLDED)


class _FoldedCharacters(dict[int, str]):
    """Serves `str.translate` as a table, and works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if _GAP.match(character):
            folded = " "
        else:
            bare = _ACCENT.sub("", unicodedata.normalize("NFKD", plain(character)))
            folded = bare.lower().translate(_PLAIN_LETTERS) or IGNORED
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDED = _FoldedCharacters()
