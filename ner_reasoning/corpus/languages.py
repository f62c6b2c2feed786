"""All that depends on a language, in one record for each."""

from dataclasses import dataclass
from typing import Optional

from ner_reasoning.corpus.characters import is_chinese
from ner_reasoning.corpus.errors import DataError


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    encoder: str  # the one that `fit` takes by default
    # A token is a character, so there is no case to vary and no spelling for a model to read.
    by_character: bool = False
    simplify_chinese: bool = False  # whether traditional characters are read as simplified ones
    base: Optional[str] = None  # the ready model that `fit` may start from
    demo: Optional[str] = None  # its folder in fixtures/demo


ENGLISH = Language("en", "English", "FacebookAI/roberta-base", base="base-en", demo="english")
CHINESE = Language(
    "zh",
    "Chinese",
    "google-bert/bert-base-chinese",
    by_character=True,
    simplify_chinese=True,
    base="base-zh",
    demo="chinese",
)
LANGUAGES = {language.code: language for language in (ENGLISH, CHINESE)}


def language_of(code: str) -> Language:
    if code not in LANGUAGES:
        raise DataError(f"language must be one of {tuple(LANGUAGES)}, not {code!r}")
    return LANGUAGES[code]


def detect_language(text: str) -> Language:
    return CHINESE if is_chinese(text) else ENGLISH
