"""The parts of people's names."""

import re

from ner_reasoning.names import common_words
from ner_reasoning.redaction.folding import folded_words

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u00ad\u0300-\u036f])+")
_CHINESE_NAME = re.compile("[\u3400-\u9fff]{2,4}")
_NO_NAMES = (
    frozenset([*common_words.TITLES, *common_words.SEX_OF_TITLE, *common_words.CHINESE_TITLES])
    | common_words.SMALL_WORDS
    | common_words.GENERATIONS
)


def is_person(label: str) -> bool:
    return common_words.kind_of(label) is common_words.Kind.PERSON


def name_words(name: str) -> list[str]:
    """The words of a name as they are written, less titles, particles and initials."""
    return [word for word in _WORD.findall(name) if "".join(folded_words(word)) not in _NO_NAMES]
