"""Helps messages to read as a person would write them."""

from typing import Optional


def counted(number: int, singular: str, plural: Optional[str] = None) -> str:
    """Gives "1 document" or "1,200 documents". `plural` is for a noun that takes no plain "s"."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"
