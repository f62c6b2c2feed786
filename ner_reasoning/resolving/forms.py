"""A name as the words that count, and the shorter forms that may stand for it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ner_reasoning.lexicon.spelling import IGNORED, fold
from ner_reasoning.resolving.vocabulary import (
    CHINESE_LEGAL_FORMS,
    CHINESE_TITLES,
    COMPOUND_SURNAMES,
    GENERATIONS,
    LEGAL_FORMS,
    PLACE_WORDS,
    SEX_OF_TITLE,
    SMALL_WORDS,
    TITLES,
    Kind,
    kind_of,
)

# A longer run of words is no name, and has no short forms. This bounds the work for each.
_MOST_WORDS = 12
LATER, THE = "later:", "the:"
_CACHED = 1 << 16
_BORDER = r"""\s\-.,;:/·"“”«»()\[\]《》"""
_WORD = re.compile(rf"(?:[^{_BORDER}]+|(?<=\d)[-.,:/](?=\d))+")
_HAN_WORDS = re.compile("[\u3400-\u9fff ]+")
_INITIALS = re.compile(r"[^\W\d]( [^\W\d])+")
_HAN_TITLE = re.compile(f"(?<=.)({'|'.join(CHINESE_TITLES)})$|^[老小](?=.$)")


class Form(NamedTuple):
    """Mentions with one form are one entity."""

    label: str
    key: str  # the folded words, between single spaces
    sex: str = ""  # where a title tells it
    generation: str = ""  # such as "jr"


@lru_cache(_CACHED)
def form_of(text: str, label: str) -> Form:
    """The name with no case, accents, punctuation, article or, for a person, titles."""
    folded = fold(text).replace(IGNORED, "").removesuffix("'s")
    words = [word.strip("'") for word in _WORD.findall(folded)] or [folded]
    kind, sex, generation = kind_of(label), "", ""
    if kind is Kind.PERSON:
        while len(words) > 1 and (words[0] in TITLES or words[0] in SEX_OF_TITLE):
            sex = SEX_OF_TITLE.get(words.pop(0), sex)
        if len(words) > 1 and words[-1] in GENERATIONS:
            generation = words.pop()
        if not text.isascii() and (title := _HAN_TITLE.search(words[-1])):
            sex, words[-1] = SEX_OF_TITLE.get(title[0], ""), _HAN_TITLE.sub("", words[-1])
    elif words[0] == "the" and len(words) > 1:
        del words[0]
    key = " ".join(words)
    if _INITIALS.fullmatch(key):  # U.S. is US
        key = "".join(words)
    return Form(label, key, sex, generation)


def is_chinese_name(key: str) -> bool:
    return not key.isascii() and _HAN_WORDS.fullmatch(key) is not None


def chinese_name_parts(name: str) -> tuple[str, str]:
    """The surname and the given name, as they are written."""
    length = 2 if fold(name[:2]) in COMPOUND_SURNAMES else 1
    return name[:length], name[length:]


@lru_cache(_CACHED)
def short_keys(key: str, label: str) -> tuple[str, ...]:
    """The keys of the forms that may stand for a name, its own among them.

    A key that starts with LATER or THE stands for it only after the name has been given, and
    the second only after the word "the" too.
    """
    kind, words = kind_of(label), key.split(" ")
    if kind is Kind.VALUE or len(words) > _MOST_WORDS:
        return (key,)
    if kind is Kind.PERSON:
        keys = chinese_person_keys(words) if is_chinese_name(key) else _person_keys(words)
    elif kind is Kind.PLACE:
        keys = {PLACE_WORDS.sub("", key), *acronyms(words)}
    else:
        keys = _chinese_body_keys(key) if is_chinese_name(key) else _body_keys(words, kind)
    return (key, *keys)


def without_legal_form(words: list[str]) -> list[str]:
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        words = words[:-1]
    return words


def acronyms(words: list[str]) -> set[str]:
    if len(words) < 2:
        return set()
    main = [word for word in words if word not in SMALL_WORDS]
    initials = {"".join(word[:1] for word in chosen) for chosen in (words, main)}
    return {letters for letters in initials if len(letters) > 1 and letters.isalpha()}


def _person_keys(words: list[str]) -> set[str]:
    if len(words) == 1:
        return set()
    first, *middle, last = words
    middle_initials = [word[:1] for word in middle]
    forms = [
        (first, last),
        (first[:1], last),
        (first, last[:1]),
        (last, first),
        (last, first, *middle),
        (first, *middle_initials, last),
        (first[:1], *middle_initials, last),
        (first[:1], *middle, last),
        *((word, last) for word in middle),
        *(words[start:] for start in range(1, len(words) - 1)),
        *(words[:end] for end in range(2, len(words))),
    ]
    alone = {word for word in words if len(word) > 1 and word not in SMALL_WORDS}
    return {*map(" ".join, forms), *alone, *acronyms(words)}


def chinese_person_keys(words: list[str]) -> set[str]:
    """The surname and the given name, or each part of a foreign name."""
    if len(words) > 1:
        return set(words)
    return set(filter(None, chinese_name_parts(words[0]))) if len(words[0]) <= 4 else set()


def _body_keys(words: list[str], kind: Kind) -> set[str]:
    bare = without_legal_form(words)
    keys = {" ".join(bare), *acronyms(words), *acronyms(bare)}
    keys |= {THE + " ".join(bare[start:]) for start in range(1, len(bare))}
    if kind is Kind.BODY:
        # A name that comes first is more often a parent's: "Norvane", and then "Norvane Europe".
        keys |= {LATER + " ".join(bare[:end]) for end in range(1, len(bare))}
    return keys


def _chinese_body_keys(name: str) -> set[str]:
    """Its starts, it with no legal form or region, and acronyms such as 北大 for 北京大学."""
    bare = CHINESE_LEGAL_FORMS.sub("", name[:50], count=1) or name
    keys = {bare, *(LATER + name[:end] for end in range(2, len(bare)))}
    keys.add(re.sub("^(中国|..[省市])(?=..)", "", bare))
    if len(bare) >= 4:
        keys |= {bare[0] + bare[2], bare[0] + bare[3], bare[0] + bare[-2], bare[::2]}
        keys |= {bare[2] + bare[-1], bare[0] + bare[2] + bare[-2], bare[:2] + name[-2:]}
    return keys
