"""Says whether text can be told from its background, in Office files and in HTML alike.

A colour is "RRGGBB", or another name if its value is unknown, or "" if nothing is known of it.
"""

import re

BLACK, WHITE = "000000", "FFFFFF"

_VALUE = re.compile("[0-9A-Fa-f]{6}")
_MAX_DIFFERENCE = 20  # This is in each of red, green and blue, of 255.
_MAX_DARK = 64


def are_alike(first: str, second: str) -> bool:
    if not (_VALUE.fullmatch(first) and _VALUE.fullmatch(second)):
        return bool(first) and first == second
    pairs = zip(bytes.fromhex(first), bytes.fromhex(second), strict=True)
    is_near = all(abs(a - b) <= _MAX_DIFFERENCE for a, b in pairs)
    return is_near or max(bytes.fromhex(first + second)) <= _MAX_DARK
