"""Finds the passages that a model cannot judge, since they are not in its language."""

import re
from typing import Optional

import regex

from ner_reasoning.files.source_file import Refusal
from ner_reasoning.names.common_words import words_in
from ner_reasoning.redaction.plan import Mark
from ner_reasoning.text.languages import CHINESE, ENGLISH, detect_language, language_of

LABEL = "FOREIGN"

_NOT_LATIN = r"[\p{L}--[\p{Latin}\p{Common}]]"
_NOR_CHINESE = r"[\p{L}--[\p{Latin}\p{Common}\p{Han}]]"
_LATIN_WORD = r"(?<![\p{Latin}\d@./\\_-])\p{Latin}{1,30}+(?![\d@_]|\.\w)"
_PASSAGE = r"{0}(?:[^\p{{L}}\n\t]{{0,12}}+{0})+"
_OTHER_SCRIPT = {
    ENGLISH.code: regex.compile("(?V1)" + _PASSAGE.format(_NOT_LATIN)),
    CHINESE.code: regex.compile(
        rf"(?V1){_PASSAGE.format(_NOR_CHINESE)}|{_LATIN_WORD}(?:[ ,.'’&-]{{1,3}}{_LATIN_WORD})+"
    ),
}
_PARAGRAPH = re.compile(r"\S(?:[^\n]|(?<=[^\n]{40})\n(?=\S))*")
_LOWER_CASE_WORD = re.compile(r"(?<!\S)[a-zß-ÿ]+(?![^\s,.])")
_ENGLISH_WORDS = words_in(
    "the and of to is that for with you it be this are at by or have not from"
)
# It takes this many words to tell languages of one script apart, and this many letters to refuse.
_MIN_WORDS, _MIN_LETTERS = 6, 40


def foreign_marks(text: str, language: Optional[str]) -> list[Mark]:
    """Marks each foreign passage whole, and refuses a text that is mostly foreign."""
    if language is None or (own := language_of(language)).code not in _OTHER_SCRIPT:
        return []
    passages = (
        [] if own is ENGLISH and text.isascii() else list(_OTHER_SCRIPT[own.code].finditer(text))
    )
    if own is ENGLISH:
        passages += [match for match in _PARAGRAPH.finditer(text) if _is_not_english(match[0])]
    foreign = sum(_letters(passage[0]) for passage in passages)
    if foreign >= _MIN_LETTERS and 2 * foreign > _letters(text):
        raise Refusal(
            f"it is mostly not in {own.name}, so this model would miss its names; use a model for"
            " its language"
        )
    return [
        Mark(found.start(), found.end(), found[0], LABEL, 1.0, "language") for found in passages
    ]


def _is_not_english(paragraph: str) -> bool:
    """The detector is slow to load and wrong on lists, so it sees only prose that looks foreign."""
    words = _LOWER_CASE_WORD.findall(paragraph)
    is_prose = len(words) >= max(_MIN_WORDS, 0.4 * len(paragraph.split()))
    if not is_prose or 12 * sum(word in _ENGLISH_WORDS for word in words) > len(words):
        return False
    return detect_language(" ".join(words)) is not ENGLISH


def _letters(text: str) -> int:
    """Counts a Chinese character as four letters, since it says about as much."""
    return sum(1 if letter < "\u2e80" else 4 for letter in filter(str.isalpha, text))
