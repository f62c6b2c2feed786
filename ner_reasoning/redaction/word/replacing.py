"""Placeholders written into the runs that held the names."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Optional

from ner_reasoning.files.word.markup import Element, local_name, qualified, set_text
from ner_reasoning.files.word.text import CHARACTERS, WordText
from ner_reasoning.text.replacements import Replacement, replaced


def write_replacements(read: WordText, replacements: Sequence[Replacement]) -> None:
    """A name that is cut over several runs leaves its placeholder in the first."""
    edits: dict[tuple[Element, Optional[str]], list[Replacement]] = {}
    for replacement in replacements:
        placeholder = replacement.placeholder
        index = bisect_right(read.starts, replacement.start) - 1
        while index < len(read.starts) and read.starts[index] < replacement.end:
            place, place_start = read.places[index], read.starts[index]
            start = max(replacement.start - place_start, 0) + place.offset
            end = min(replacement.end - place_start, len(place.text)) + place.offset
            edit = replacement._replace(start=start, end=end, placeholder=placeholder)
            edits.setdefault((place.element, place.attribute), []).append(edit)
            placeholder, index = "", index + 1

    for (element, attribute), within in edits.items():
        if attribute is not None:
            element.set(attribute, replaced(element.get(attribute), within))
        elif local_name(element) in CHARACTERS:  # such as a line break inside the name
            element.clear()
            element.tag = qualified(element, "t")
            set_text(element, within[0].placeholder)
        else:
            set_text(element, replaced(element.text, within))
