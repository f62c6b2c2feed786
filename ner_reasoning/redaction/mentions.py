"""A name that is hidden once is hidden at its other mentions too."""

from collections.abc import Iterable, Iterator

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.searching import FoldedText, is_in_address, letters_of, search_key
from ner_reasoning.names.spreading import ACRONYM, WHOLE, forms_matcher, is_mention, with_initials
from ner_reasoning.redaction.context import Context
from ner_reasoning.redaction.ordinary_words import EVERYDAY_NAMES, ORDINARY
from ner_reasoning.redaction.plan import SURE, Mark
from ner_reasoning.text.document import Entity

_MIN_DIGITS = 6  # A shorter number is too often something else.
_MIN_LETTERS_IN_LOWER_CASE = 4
_MAX_NAME_LENGTH = 200


class Mentions:
    """Finds the mentions of some marks' names. `elsewhere` says that those are another text's."""

    def __init__(self, marks: Iterable[Mark], elsewhere: bool = False) -> None:
        surest_first = sorted(filter(is_name, marks), key=lambda mark: -mark.confidence)
        self.matcher = forms_matcher(
            Entity(m.start, m.end, m.text, m.label, m.confidence, m.why) for m in surest_first
        )
        self._elsewhere = elsewhere

    def find(self, text: FoldedText, context: Context, short_forms: bool = True) -> Iterator[Mark]:
        for start, end, key in self.matcher.find(text):
            for (how, label), name in self.matcher.names[key].items():
                is_wanted = short_forms or how == WHOLE or kind_of(label) is Kind.PERSON
                if is_wanted and self._stands_for(context, start, end, key, how, name):
                    first = with_initials(text.text, start, label)
                    # A name that is run together or spaced out is known by how it was found.
                    is_respaced = first == start and search_key(text.text[start:end]) != key
                    written, confidence = text.text[first:end], name.confidence or 1.0
                    yield Mark(first, end, written, label, confidence, "mention", key * is_respaced)
                    break

    def _stands_for(
        self, context: Context, start: int, end: int, key: str, how: int, name: Entity
    ) -> bool:
        written = context.text[start:end]
        if how == WHOLE and name.correction in ("rule", "person") and written == name.text:
            return True
        if key in ORDINARY or context.is_ordinary(start, end):
            return False
        if (name.confidence or 1.0) < SURE:
            return written == name.text and not written.islower() and key not in context.plain_words
        if key in EVERYDAY_NAMES:
            return not self._elsewhere and (
                not written.islower() or is_in_address(context.text, start, end)
            )
        is_person = kind_of(name.label) is Kind.PERSON
        if how == ACRONYM or " " in key:
            return is_mention(context.text, start, end, how, name) or (
                how != ACRONYM and not written.islower()
            )
        if written.islower():
            is_long = len(letters_of(key)) >= _MIN_LETTERS_IN_LOWER_CASE
            return (
                (is_person and is_long)
                or written == name.text
                or is_in_address(context.text, start, end)
            )
        if how == WHOLE:
            return is_mention(context.text, start, end, how, name)
        return is_person or key not in context.plain_words


def is_name(mark: Mark) -> bool:
    """Says whether a mark identifies someone wherever it stands, as "two years" does not."""
    if mark.why == "language" or mark.label == "BIRTH_DATE" or len(mark.text) > _MAX_NAME_LENGTH:
        return False
    letters = "".join(filter(str.isalpha, mark.text))
    is_telling = mark.why in ("rule", "pattern") or kind_of(mark.label) is Kind.PERSON
    is_word = len(letters) > 1 and (is_telling or not letters.islower())
    return is_word or sum(map(str.isdecimal, mark.text)) >= _MIN_DIGITS
