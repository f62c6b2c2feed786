"""What every version of the rules is told besides the text."""

from typing import NamedTuple

# The ways in which splitting 3 can go finer: a token for each grapheme or for each digit, and no
# sure end at any stop or at any single line break.
FINER = ("graphemes", "digits", "stops", "lines")


class Choices(NamedTuple):
    by_character: bool
    split_on_newline: bool
    abbreviations: frozenset[str]  # the user's, in lower case and with no stop
    finer: frozenset[str]  # of FINER
