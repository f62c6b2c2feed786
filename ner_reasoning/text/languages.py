"""Holds all that depends on a language, in one record for each."""

import re
from dataclasses import dataclass
from typing import Optional

import regex

from ner_reasoning.text.errors import DataError


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    encoder: str  # `fit` takes this one by default.
    # A token is a character, so there is no case to vary and no spelling for a model to read.
    by_character: bool = False
    base: Optional[str] = None  # This is the ready model that `fit` may start from.
    fast_base: Optional[str] = None  # This is the same for the preset `fast`.
    demo: Optional[str] = None  # This is its folder in fixtures/demo.


ENGLISH = Language(
    "en",
    "English",
    "FacebookAI/roberta-base",
    base="base-en-large",
    fast_base="base-en-fast",
    demo="english",
)
CHINESE = Language(
    "zh",
    "Chinese",
    "google-bert/bert-base-chinese",
    by_character=True,
    base="base-zh",
    demo="chinese",
)
LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE)}
# ISO 639 has the code "und" for a language that is not determined.
OTHER = Language("und", "a language other than English or Chinese", "FacebookAI/xlm-roberta-base")

_CODE = re.compile(r"([a-z]{2,3})([-_][a-z0-9]{2,8})*")
_LONG_CODES = {"eng": "en", "zho": "zh", "chi": "zh", "cmn": "zh"}
# The detector reads this many stretches of this many characters, from all over the text.
_STRETCHES, _STRETCH = 40, 500
# A few names say nothing of a language: another must lead English by this log probability.
_MIN_EVIDENCE = 15


def language_of(code: str) -> Language:
    """Gives the record for a code such as `de`, `en-GB` or `zh_TW`."""
    if not (isinstance(code, str) and (match := _CODE.fullmatch(code.lower()))):
        raise DataError(f"language must be a code of ISO 639, such as en, zh or de, not {code!r}")
    code = _LONG_CODES.get(match[1], match[1])
    if code in LANGUAGES:
        return LANGUAGES[code]
    return OTHER if code == OTHER.code else Language(code, f"the language {code}", OTHER.encoder)


def detect_language(text: str) -> Language:
    """Says whether a text is in ENGLISH, in CHINESE or in an OTHER language."""
    from py3langid import rank  # It needs NumPy, which most commands do without.

    step = max(_STRETCH, len(text) // _STRETCHES)
    sample = "".join(text[start : start + _STRETCH] for start in range(0, len(text), step))
    letters, han, latin, kana_or_hangul = (
        len(regex.findall(pattern, sample))
        for pattern in (r"\p{L}", r"\p{Han}", r"\p{Latin}", r"[\p{Hira}\p{Kana}\p{Hangul}]")
    )
    # A Han character says as much as about four letters.
    if 4 * han >= letters - han and han > 10 * kana_or_hangul:
        return CHINESE
    if 2 * latin < letters:
        return OTHER
    words = " ".join(regex.findall(r"\p{L}+", sample.lower()))
    scores = dict(rank(words))
    return OTHER if max(scores.values()) - scores[ENGLISH.code] > _MIN_EVIDENCE else ENGLISH
