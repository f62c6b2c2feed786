"""Gives a text's shape, in which each character outside ASCII stands only for its kind.

The kinds come from Unicode's properties, so the rules that read a shape name no script, and are
as quick as rules for ASCII. Splitting 3 depends on them: never change what they give.
"""

import unicodedata

import regex

from ner_reasoning.text.characters import GAP, INVISIBLE, fold_width

MARK = "\u0301"  # It is an accent or a vowel sign, which belongs to the letter before it.
UNSEEN = "\u00ad"  # It is a joiner or a direction mark, which belongs to a word only inside it.
UNSPACED = "字"  # It is a letter of a script that puts no spaces between its words.
FULL_STOP = "。"  # It is a mark that only ever ends a sentence, such as the danda.

_KINDS = [
    (regex.compile(pattern), shape)
    for pattern, shape in {
        "\u2029": "\u2029",
        "[\x85\u2028]": "\n",
        f"[{GAP}]": " ",
        f"[{INVISIBLE}]": UNSEEN,
        r"[\p{Mark}\p{Grapheme_Cluster_Break=V}\p{Grapheme_Cluster_Break=T}]": MARK,
        r"\p{Decimal_Number}": "0",
        r"(?=\p{Letter})[\p{Line_Break=SA}\p{Line_Break=ID}\p{Line_Break=CJ}々]": UNSPACED,
        r"(?=\p{Uppercase_Letter})\p{Latin}": "A",
        r"(?=\p{Letter})\p{Latin}": "a",
        "[’ʼ]": "'",
        "…": "…",
        r"\p{Sentence_Break=STerm}": FULL_STOP,
        r"[\p{Close_Punctuation}\p{Final_Punctuation}²³¹\u2070-\u2079]": ")",
        r"\P{Letter}": "§",
    }.items()
]
_LETTER_OF_SCRIPT: dict[str, str] = {}


def _shape(character: str) -> str:
    if character not in "！？" and (narrow := fold_width(character)).isascii():
        return narrow
    for pattern, shape in _KINDS:
        if pattern.match(character):
            return shape
    script = unicodedata.name(character, "").partition(" ")[0]
    return _LETTER_OF_SCRIPT.setdefault(script, character) if script else "§"


class _Shapes(dict[int, int]):
    """Serves `str.translate` as a table, and learns each character when it first meets it."""

    def __missing__(self, code: int) -> int:
        return self.setdefault(code, ord(_shape(chr(code))))


_SHAPES = _Shapes()


def shape_of(text: str) -> str:
    """No offset moves. The letters of each other script all become one letter of that script."""
    return text if text.isascii() else text.translate(_SHAPES)
