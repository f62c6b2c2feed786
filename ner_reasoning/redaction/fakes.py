"""Invents names and numbers of the same form as the real ones, and never one that a run holds."""

import re
import string
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count
from typing import Any

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.searching import search_key
from ner_reasoning.names.short_forms import chinese_name_parts
from ner_reasoning.redaction.plan import Mark
from ner_reasoning.text.replacements import Replacement

_HAN = re.compile("[\u3400-\u9fff]+")
_WORD = re.compile(r"[^\W_\u3400-\u9fff]+")
_NAME_PART = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]{2,})?")
# A run may hold every short number, and then no code with a digit in it would be new.
_NUMBER = re.compile(r"\d(?:[ .()/-]{0,2}\d){5,}")
_MONTH = re.compile(r"\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*", re.I)
_DATE_LABEL = re.compile("DATE|TIME|DOB")
_TRIES = 30  # After so many that are taken, a longer one is made.


class RealWords:
    """Holds each word, number and pair of Chinese characters of a run once."""

    def __init__(self) -> None:
        self._parts: set[str] = set()

    def add(self, text: str) -> None:
        self._parts.update(_parts_of(text))

    def holds(self, text: str) -> bool:
        return not self._parts.isdisjoint(_parts_of(text))


class FakeNames:
    """Gives each entity one invented name, as a `Numbering` gives it one placeholder."""

    def __init__(self, real: RealWords) -> None:
        self._real = real
        self.fakes: dict[tuple[str, str], str] = {}
        self._given: set[str] = set()

    def reserve(self, text: str) -> None:
        self._real.add(text)

    def replacements(self, text: str, marks: Sequence[Mark]) -> list[Replacement]:
        return [Replacement(*mark[:4], self._fake(mark)) for mark in marks]

    def _fake(self, mark: Mark) -> str:
        kind, is_chinese = kind_of(mark.label), bool(_HAN.search(mark.text))
        faker = _faker("zh_CN" if is_chinese else "en_US")
        once = partial(self._once, mark.label, mark.entity)
        if mark.label == "EMAIL":
            return once(lambda: f"{faker.user_name()}{faker.random_int(10, 99)}") + "@example.org"
        if _DATE_LABEL.search(mark.label):
            return self.fakes.setdefault(("date", mark.text), _date_like(mark.text))
        if kind is Kind.PERSON and not re.search(r"[\d@]", mark.text):
            return _NAME_PART.sub(lambda part: self._name_part(part[0], mark.entity), mark.text)
        if kind is Kind.PLACE and not re.fullmatch(r"[A-Z\d -]*\d[A-Z\d -]*", mark.text):
            if re.search(r"\d", mark.text):
                street = once(lambda: faker.first_name() if is_chinese else faker.last_name())
                number = self.fakes.setdefault(("number", street), str(faker.random_int(1, 199)))
                return f"{street}路{number}号" if is_chinese else f"{number} {street} Street"
            return _cased_as(mark.text, once(faker.city_name if is_chinese else faker.city))
        if kind is Kind.BODY:
            name = once(faker.company_prefix if is_chinese else faker.last_name)
            return _cased_as(mark.text, name + ("公司" if is_chinese else " Ltd"))
        if re.search(r"\d", mark.text) or kind is Kind.VALUE or mark.label == "SECRET":
            return self._code(mark.text)
        return _cased_as(mark.text, once(faker.name if is_chinese else faker.last_name))

    def _name_part(self, word: str, entity: str) -> str:
        """Replaces word by word, so that "Ms Berg" and "A. Berg" are still Anna Berg's forms."""
        if _HAN.search(word):
            faker = _faker("zh_CN")
            surname, _ = chinese_name_parts(entity)
            name = self._once("name", entity, faker.name)
            return name[0] if word == surname else name
        faker, words, key = _faker("en_US"), entity.split(), search_key(word)
        if len(word) == 1:
            whole = next((each for each in words if each.startswith(key) and each[1:]), None)
            return self._name_part(whole or f"{key}.", entity)[0].upper()
        is_given_name = key in words[:-1] or (len(words) < 2 and word.title() in _given_names(""))
        is_woman = word.title() in _given_names("_female")
        given_name = faker.first_name_female if is_woman else faker.first_name_male
        fake = self._once("name", key, given_name if is_given_name else faker.last_name)
        return _cased_as(word, fake)

    def _code(self, text: str) -> str:
        """Replaces each digit and letter by another. The spaces and the dashes stay."""
        real, choose = "".join(filter(str.isalnum, text)).lower(), _faker("en_US").random.choice

        def other(character: str) -> str:
            if _HAN.match(character):
                return choose("一二三四五六七八九")
            return choose(string.digits if character.isdigit() else string.ascii_lowercase)

        fake = self._once("code", real, lambda: "".join(map(other, real)) or other("0"))
        characters = iter(fake)
        shaped = (_cased_as(c, next(characters)) if c.isalnum() else c for c in text)
        return "".join(shaped) + "".join(characters)

    def _once(self, kind: str, real: str, invent: Callable[[], str]) -> str:
        """Gives the same fake for the same real thing, and never one fake for two things."""
        if (kind, real) not in self.fakes:
            for attempt in count():
                more = (invent().lower() for _ in range(attempt // _TRIES))
                fake = invent() + "".join(more)
                # A Chinese name is new if its last two characters are.
                if fake not in self._given and not self._real.holds(
                    fake[-2:] if _HAN.match(fake) else fake
                ):
                    break
            self.fakes[kind, real] = fake
            self._given.add(fake)
        return self.fakes[kind, real]


def _date_like(text: str) -> str:
    """Invents a valid date, in the form of the real one unless that is spelled out."""
    faker = _faker("en_US")

    def number(real: re.Match[str]) -> str:
        low, high = (1940, 2005) if len(real[0]) == 4 else (1, 12)
        other = faker.random.choice([n for n in range(low, high + 1) if n != int(real[0])])
        return f"{other:0{len(real[0])}}"

    form = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)
    if re.search(r"[^\W\d年月日]", _MONTH.sub("", form)):
        form = "1970年1月1日" if _HAN.search(text) else "1 May 1970"
    return _MONTH.sub(faker.month_name(), re.sub(r"\d{4}|\d\d?", number, form))


def _parts_of(text: str) -> set[str]:
    parts = set(_WORD.findall(search_key(text)))
    parts.update(re.sub(r"\D", "", number) for number in _NUMBER.findall(text))
    for run in _HAN.findall(text):
        parts.update(run[at : at + 2] for at in range(len(run) - 1))
    return parts


def _cased_as(real: str, fake: str) -> str:
    return fake.upper() if real.isupper() else fake.lower() if real.islower() else fake


@cache
def _faker(locale: str) -> Any:
    from faker import Faker

    return Faker(locale)


@cache
def _given_names(suffix: str) -> frozenset[str]:
    from faker.providers.person.en_US import Provider

    return frozenset(getattr(Provider, f"first_names{suffix}"))
