"""Holds what every version of the rules is told besides the text."""

from typing import NamedTuple

# The ways in which splitting 3 can go finer.
FINER = {
    "graphemes": "each letter is a token",
    "digits": "each digit is a token",
    "stops": "no stop is a sure end",
    "lines": "no single line break is a sure end",
}


class Choices(NamedTuple):
    by_character: bool
    split_on_newline: bool
    abbreviations: frozenset[str]  # These are the user's, in lower case and with no stop.
    finer: frozenset[str]  # They are some of FINER.
