"""Tokens. A border too many costs a model little, and one too few hides a name, so words are cut at
nearly every mark.
"""

import re
from collections.abc import Iterable

from ner_reasoning.corpus.characters import GAP, INVISIBLE
from ner_reasoning.corpus.document import Offsets

# Han, kana and their marks are written without spaces, so each is a token.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff61-\uff9f\U00020000-\U0003134f"
_FOOTNOTE_DIGITS = "²³¹\u2070-\u209f\u2460-\u24ff\u2776-\u2793"
# Accents and vowel signs, which `\w` lacks.
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u0652\u0900-\u0963\u0970-\u0dff\u0e31-\u0e4e"
)
_SOFT_JOINERS = "\u00ad\u200c\u200d"

_ALPHANUMERIC = f"[^\\W_{_UNSPACED}{_FOOTNOTE_DIGITS}]"
_LETTER = f"[^\\W\\d_{_UNSPACED}{_FOOTNOTE_DIGITS}]"
_VISIBLE = f"[^{GAP}{INVISIBLE}]"
_CLITIC = f"['’](?i:s|re|ve|ll|d|m)(?!{_ALPHANUMERIC})"
_NOT = f"[nN]['’][tT](?!{_ALPHANUMERIC})"
_INSIDE_A_WORD = f"[{_MARKS}]+{_ALPHANUMERIC}*|[{_SOFT_JOINERS}]{_ALPHANUMERIC}+"

_ENGLISH = re.compile(
    f"""
    [A-Za-z]+(?=[ ,\\n])                                      # most words, quickly
    | [A-Za-z](?:\\.[A-Za-z](?!{_ALPHANUMERIC}|['’][A-Z][a-z]))+\\.?  # U.S.
    | [A-Z]{{1,2}}&[A-Z]{{1,2}}(?!{_ALPHANUMERIC})            # AT&T
    | [A-Za-z]{{2,6}}?(?={_NOT}) | {_NOT} | {_CLITIC}
    | {_ALPHANUMERIC}+ (?:
        {_INSIDE_A_WORD}
        | (?<=\\d)[.,:]\\d{_ALPHANUMERIC}*                    # 1,500.25
        | (?<={_LETTER})(?!{_CLITIC})['’]{_LETTER}+           # O'Brien
    )*
    | \\.+ | -+ | =+ | \\*+ | _+ | \\#+ | ~+ | [!?]+
    | {_VISIBLE}
    """,
    re.VERBOSE,
)
# A number is read digit by digit, as the character vectors know it.
_CHINESE = re.compile(f"\\d{{0,8}}{_LETTER}{_ALPHANUMERIC}*(?:{_INSIDE_A_WORD})*|{_VISIBLE}")


def english_tokens(text: str) -> list[Offsets]:
    """Of a text with no full-width forms. An abbreviation's stop is still a token of its own."""
    return list(map(re.Match.span, _ENGLISH.finditer(text)))


def chinese_tokens(text: str, stretches: Iterable[Offsets]) -> list[Offsets]:
    """Characters, but a word in an alphabet stays whole."""
    return [match.span() for stretch in stretches for match in _CHINESE.finditer(text, *stretch)]
