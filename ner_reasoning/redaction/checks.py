"""Holds the checks that tell an identifier from other text of the same form."""

import ipaddress
import re
from functools import cache
from importlib import import_module
from types import ModuleType

import phonenumbers
from stdnum import luhn

from ner_reasoning.redaction.ordinary_words import DATE, MEASURE

# These are written in digits and punctuation. Those with letters are known by their form alone.
_NATIONAL_NUMBERS = "au.abn br.cnpj br.cpf ca.sin ch.ssn fr.nir fr.siret in_.aadhaar"
_MIN_NATIONAL_DIGITS = 9
_NO_CODE = re.compile(
    rf"{DATE}|{MEASURE}|(?:19|20)\d\d(?:[01]\d[0-3]\d)?|(?:ISO|IEC|RFC|FY)-?[\d-]+"
)
_SAID_OF_SECRETS = re.compile(
    r"[a-z]+(?:ed|ing)|not|now|the|too|still|only|wrong|incorrect|invalid|correct|valid|weak|sent"
    r"|reset|set|null|none|true|false|your|also|and|for|\*+|\[.*"
)


def is_card(value: str) -> bool:
    digits = _digits(value)
    return 14 <= len(digits) <= 19 and digits[0] in "23456" and luhn.is_valid(digits)


def is_international_phone(value: str) -> bool:
    return phonenumbers.is_possible_number_string(re.sub("^00", "+", value), "ZZ")


def is_national_phone(value: str) -> bool:
    return 10 <= len(_digits(value)) <= 12


def is_network_address(value: str) -> bool:
    """Says whether it is an IP address, and is too long to be a clause such as 1.2.3.4."""
    try:
        return len(value) > 8 and not ipaddress.ip_address(value).is_loopback
    except ValueError:
        return False


def is_national_number(value: str) -> bool:
    if len(_digits(value)) < _MIN_NATIONAL_DIGITS:
        return False
    return any(kind.is_valid(value) and kind.format(value) == value for kind in _national_kinds())


@cache
def _national_kinds() -> list[ModuleType]:
    return [import_module(f"stdnum.{name}") for name in _NATIONAL_NUMBERS.split()]


def is_code(value: str) -> bool:
    """Says whether a value has the digits of a reference, and is no date or sum."""
    return len(_digits(value)) >= 3 and len(value) >= 4 and not _NO_CODE.fullmatch(value)


def is_long_code(value: str) -> bool:
    return len(_digits(value)) >= 5 and any(map(str.isalpha, value)) and is_code(value)


def is_secret(value: str) -> bool:
    """Tells a password or a login from the rest of a sentence about one, such as "required"."""
    return not _SAID_OF_SECRETS.fullmatch(value.lower())


def _digits(value: str) -> str:
    return "".join(filter(str.isdecimal, value))
