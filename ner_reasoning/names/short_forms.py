"""Reduces a name to the words that count, and gives the shorter forms that may stand for it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ner_reasoning.names.common_words import (
    CHINESE_LEGAL_FORMS,
    CHINESE_TITLES,
    COMPOUND_SURNAMES,
    GENERATIONS,
    LEGAL_FORMS,
    PLACE_WORDS,
    SEX_OF_TITLE,
    SMALL_WORDS,
    STATE,
    TITLES,
    Kind,
    kind_of,
)
from ner_reasoning.names.searching import search_key
from ner_reasoning.names.spelling import fold

# A longer run of words is no name, and has no short forms. This bounds the work for each.
MAX_NAME_WORDS, _MAX_CHARACTERS = 20, 50
# A short form may stand for a name anywhere, once the name has been given, or only then
# and after the word "the".
ANYWHERE, LATER, AFTER_THE = "anywhere", "later", "after the"
_CACHED = 1 << 16
_BORDER = r"""\s\-.,;:/·"“”«»()\[\]《》"""
_WORD = re.compile(rf"(?:[^{_BORDER}]+|(?<=\d)[-.,:/](?=\d))+")
_HAN_WORDS = re.compile("[\u3400-\u9fff ]+")
_INITIALS = re.compile(r"[^\W\d]( [^\W\d])+")
_HAN_TITLE = re.compile(f"(?<=.)({'|'.join(CHINESE_TITLES)})$|^[老小](?=.$)")


class Form(NamedTuple):
    """Mentions with one form are one entity."""

    label: str
    key: str  # These are the folded words, between single spaces.
    sex: str = ""  # A title may tell it.
    generation: str = ""  # An example is "jr".


@lru_cache(_CACHED)
def form_of(text: str, label: str) -> Form:
    """Gives the name with no case, accents, punctuation, article or, for a person, titles."""
    if is_simple(text):
        return Form(label, text.lower())
    folded = search_key(text).removesuffix("'s")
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
    if _INITIALS.fullmatch(key):  # U.S. is US.
        key = "".join(words)
    return Form(label, key, sex, generation)


def is_simple(name: str) -> bool:
    """Says whether it is one word of ASCII letters, as half of all names are."""
    return name.isascii() and name.isalpha()


def is_chinese_name(key: str) -> bool:
    return not key.isascii() and _HAN_WORDS.fullmatch(key) is not None


def chinese_name_parts(name: str) -> tuple[str, str]:
    """Gives the surname and the given name, as they are written."""
    length = 2 if fold(name[:2]) in COMPOUND_SURNAMES else 1
    return name[:length], name[length:]


@lru_cache(_CACHED)
def short_keys(key: str, label: str) -> dict[str, str]:
    """Gives the keys that may stand for a name, its own among them, and where they may."""
    kind, words = kind_of(label), key.split(" ")
    if is_simple(key) or kind is Kind.VALUE or len(words) > MAX_NAME_WORDS:
        return {key: ANYWHERE}
    if kind is Kind.PERSON:
        keys = _chinese_person_keys(words) if is_chinese_name(key) else _person_keys(words)
    elif kind is Kind.PLACE:
        keys = {PLACE_WORDS.sub("", key), *acronyms(words)}
    else:
        return _chinese_body_keys(key) if is_chinese_name(key) else _body_keys(words, kind)
    return dict.fromkeys([key, *keys], ANYWHERE)


def without_legal_form(words: list[str]) -> list[str]:
    while len(words) > 1 and words[-1] in LEGAL_FORMS:
        words = words[:-1]
    return words


def acronyms(words: list[str]) -> set[str]:
    if len(words) < 2:
        return set()
    every = "".join([word[:1] for word in words])
    main = "".join([word[:1] for word in words if word not in SMALL_WORDS])
    return {letters for letters in (every, main) if len(letters) > 1 and letters.isalpha()}


def _person_keys(words: list[str]) -> set[str]:
    if len(words) == 1:
        return set()
    first, *middle, last = words
    initial = first[:1]
    keys = {f"{initial} {last}", f"{first} {last[:1]}", f"{last} {first}", initial + last[:1]}
    keys.add(last + "s")  # This is the family, or a genitive.
    keys.update(word for word in words if len(word) > 1 and word not in SMALL_WORDS)
    if middle:
        middle_initials = [word[:1] for word in middle]
        forms = [
            (first, last),
            (last, first, *middle),
            (first, *middle_initials, last),
            (initial, *middle_initials, last),
            (initial, *middle, last),
            *((word, last) for word in middle),
            *(words[start:] for start in range(1, len(words) - 1)),
            *(words[:end] for end in range(2, len(words))),
        ]
        keys.update(map(" ".join, forms), acronyms(words))
    return keys


def _chinese_person_keys(words: list[str]) -> set[str]:
    """Gives the surname and the given name, or each part of a foreign name."""
    if len(words) > 1:
        return set(words)
    return set(filter(None, chinese_name_parts(words[0]))) if len(words[0]) <= 4 else set()


def _body_keys(words: list[str], kind: Kind) -> dict[str, str]:
    bare = without_legal_form(words)
    keys = {" ".join(bare[start:]): AFTER_THE for start in range(1, len(bare))}
    if kind is Kind.BODY:
        # A name that comes first is more often a parent's: "Norvane", and then "Norvane Europe".
        keys |= {" ".join(bare[:end]): LATER for end in range(1, len(bare))}
    sure = [" ".join(words), " ".join(bare), *acronyms(words), *acronyms(bare)]
    if state := STATE.fullmatch(sure[0]):
        # As a party, the Republic of Turkey is the Turkish Government.
        name = state["country"]
        adjectives = [
            name + "n",
            name[:-1],
            name[:-1] + "ian",
            name[:-2] + "ish",
            name[:-3] + "ish",
        ]
        sure += [f"{adjective} government" for adjective in adjectives]
    return keys | dict.fromkeys(sure, ANYWHERE)


def _chinese_body_keys(name: str) -> dict[str, str]:
    """Gives its starts, itself with no legal form or region, and acronyms such as 北大."""
    bare = CHINESE_LEGAL_FORMS.sub("", name[:_MAX_CHARACTERS], count=1) or name
    sure = [name, bare, re.sub("^(中国|..[省市])(?=..)", "", bare)]
    if len(bare) >= 4:
        # An acronym takes the first characters of words, and most words have two.
        sure += [bare[0] + bare[2], bare[0] + bare[3], bare[0] + bare[-2], bare[::2]]
        sure += [bare[2] + bare[-1], bare[0] + bare[2] + bare[-2], bare[:2] + name[-2:]]
    return {bare[:end]: LATER for end in range(2, len(bare))} | dict.fromkeys(sure, ANYWHERE)
