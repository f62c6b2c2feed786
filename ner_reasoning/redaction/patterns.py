"""What is known by its form, with no model: e-mail addresses, and numbers that identify someone."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

import phonenumbers
import validators

from ner_reasoning.text.characters import fold_width
from ner_reasoning.text.document import Span

LABELS = ("EMAIL", "PHONE", "CARD", "ACCOUNT", "ID")

# A number with no country code is a phone's if it is valid in one of these.
_REGIONS = ("US", "GB", "CN")
_LEAST_PHONE_DIGITS = 10  # fewer are as often a date or a sum, unless a word or a + says otherwise
_LEAST_ACCOUNT_DIGITS = 12  # in one run

# Other forms of the digits, the space and the hyphen, of which `fold_width` leaves some.
_OTHER_FORMS = re.compile(r"[^\D0-9]|[^\S\n\t ]|[\u2010-\u2015\u2212]")
_LETTER = r"[^\W\u2e80-\U0003ffff]"  # Chinese runs up to an address with no space between
_LOCAL = rf"(?:{_LETTER}|[.%+'’-])"
_EMAIL = re.compile(
    rf"(?={_LETTER}){_LOCAL}{{1,64}}@(?:(?:{_LETTER}|-){{1,63}}\.){{1,8}}{_LETTER}{{2,24}}"
)
_IBAN = re.compile(r"(?<![A-Za-z0-9])(?=([A-Za-z]{2}\d{2}(?:[ -]?[A-Za-z0-9]){11,30}))")
_CHINESE_ID = re.compile(
    r"(?<!\d)\d{6} ?(?:(?:18|19|20)\d\d ?[01]\d ?[0-3]\d ?\d{3}[\dXx]|\d\d[01]\d[0-3]\d{4})(?!\d)"
)
_SOCIAL_SECURITY = re.compile(r"(?<![\d-])\d{3}-\d\d-\d{4}(?![\d-])")
_CARD = re.compile(r"(?<!\d)(?=(\d{4}([ -])\d{4,6}\2\d{4,5}(?:\2\d{1,4}){0,2})(?!\d))")
_NUMBER = r"\+?\(?\d(?:[ .()-]{0,3}\d){%d,40}"
_DIGITS = re.compile(_NUMBER % 6)
_LONG_RUN = re.compile(rf"\d{{{_LEAST_ACCOUNT_DIGITS},}}[Xx]?")
_PHONE_SHAPE = re.compile(r"[+(0]|\d{3}[.-]\d{3}[.-]\d{4}")
_DATE = re.compile(r"(?<![\d.-])(?:\d\d?([.-])\d\d?\1\d{4}|\d{4}([.-])\d\d?\2\d\d?)(?![.-]?\d)")
_CUES = {
    "PHONE": r"\b(?:tel|telephone|phone|mobile|cell|fax)\b|电话|電話|手机|手機|传真|傳真",
    "ACCOUNT": r"\b(?:account|acct|a/c|sort code|routing)\b|账号|帐号|賬號|帳號|账户|帐户",
    "CARD": r"\bcard\b|卡号|卡號",
    "ID": r"身份证|身份證|身份号|身份號",
}
_BETWEEN = r"(?:[\s.:#]|number|no\b|is\b|[号號码碼为為是]){0,12}"
_CUED = {label: re.compile(rf"(?:{cue}){_BETWEEN}\Z", re.I) for label, cue in _CUES.items()}
_CUED_DIGITS = re.compile(_NUMBER % 5 + "[Xx]?")
_CUE_REACH = 40


def find_patterns(text: str) -> list[Span]:
    """The spans may overlap. Of two that are as long, the earlier has the surer label."""
    text = _OTHER_FORMS.sub(_plain_form, fold_width(text))
    spans = list(_addresses(text))
    spans += _accounts_by_check(text)
    # These go by their shape alone, since a mistyped one still gives a birthday and a home away.
    for shape in (_CHINESE_ID, _SOCIAL_SECURITY):
        spans += (Span(*match.span(), "ID") for match in shape.finditer(text))
    spans += _cards(text)
    spans += _after_cues(text)
    spans += _phones(_DATE.sub(lambda date: "\n" * len(date[0]), text))
    for match in _LONG_RUN.finditer(text):
        label = "CARD" if validators.card_number(match[0]) else "ACCOUNT"
        spans.append(Span(*match.span(), label))
    return spans


def _plain_form(match: re.Match[str]) -> str:
    character = match[0]
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    return " " if character.isspace() else "-"


def _addresses(text: str) -> Iterator[Span]:
    for sign in re.finditer("@", text):
        start = max(0, sign.start() - 64)
        for match in _EMAIL.finditer(text, start, sign.end() + 255):
            if match.start() < sign.start() < match.end():
                yield Span(*match.span(), "EMAIL")


def _accounts_by_check(text: str) -> Iterator[Span]:
    """An IBAN may run on into the next word, so its check digits say where it ends."""
    for match in _IBAN.finditer(text):
        for end in range(match.end(1), match.start() + 14, -1):
            number = text[match.start() : end]
            if number[-1].isalnum() and validators.iban(re.sub("[ -]", "", number).upper()):
                yield Span(match.start(), end, "ACCOUNT")
                break


def _cards(text: str) -> Iterator[Span]:
    """Groups of digits that pass Luhn's check, or four groups of four that are not years."""
    for match in _CARD.finditer(text):
        groups = match[1].split(match[2])
        for count in range(len(groups), 2, -1):
            digits = "".join(groups[:count])
            are_years = all(group[:2] in ("19", "20") for group in groups[:count])
            is_card = validators.card_number(digits) or (count == len(groups) and len(digits) >= 16)
            if len(digits) >= 13 and is_card and not are_years:
                yield Span(match.start(), match.start() + len(digits) + count - 1, "CARD")
                break


def _after_cues(text: str) -> Iterator[Span]:
    for match in _CUED_DIGITS.finditer(text):
        for label, cue in _CUED.items():
            if cue.search(text, max(0, match.start() - _CUE_REACH), match.start()):
                yield Span(*match.span(), label)


def _phones(text: str) -> Iterator[Span]:
    for run in _DIGITS.finditer(text):
        if sum(map(str.isdecimal, run[0])) < _LEAST_PHONE_DIGITS and run[0][0] != "+":
            continue
        if _is_phone(run[0]):
            yield Span(*run.span(), "PHONE")
            continue
        for region in _REGIONS:  # for a number that has other digits beside it
            for match in phonenumbers.PhoneNumberMatcher(run[0], region):
                if sum(map(str.isdecimal, match.raw_string)) >= _LEAST_PHONE_DIGITS:
                    yield Span(run.start() + match.start, run.start() + match.end, "PHONE")


def _is_phone(number: str) -> bool:
    """A number that is written like a phone's needs only to have a phone's length."""
    is_shaped = _PHONE_SHAPE.match(number) is not None
    check = phonenumbers.is_possible_number if is_shaped else phonenumbers.is_valid_number
    for region in _REGIONS:
        with suppress(phonenumbers.NumberParseException):
            if check(phonenumbers.parse(number, region)):
                return True
    return False
