"""A name that is hidden once is hidden at its other mentions too."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.searching import FoldedText, is_in_address, search_key
from ner_reasoning.names.short_forms import is_chinese_name
from ner_reasoning.names.spreading import (
    ACRONYM,
    INITIALS,
    WHOLE,
    forms_matcher,
    is_mention,
    with_initials,
)
from ner_reasoning.redaction.ordinary_words import EVERYDAY_NAMES, FIRM_ENDINGS
from ner_reasoning.redaction.plan import SURE, Mark
from ner_reasoning.redaction.text_context import Context
from ner_reasoning.text.document import Entity

_MIN_DIGITS = 6  # A shorter number is too often something else.
_MIN_LETTERS_IN_LOWER_CASE = 4
_MIN_CONFIDENCE = 0.2  # A word that is less probable than this is judged anew at each mention.
_MAX_MORE_WORDS = 4
_BARE_INITIAL = re.compile(r"(?<!\S)([A-Z]) ")
_NEXT_WORD = {
    Kind.PERSON: re.compile(r"(?:-(?=[A-Z])| (?=[B-HJ-Z](?![\w'’-])))(\w+)"),
    Kind.BODY: re.compile(r"(?: ?& ?|[ -])([A-Z][A-Za-z]+)\b(?!:)"),
}


class MentionFinder:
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
        """Judges more boldly than spreading does, since a leak is worse than a wrong entity."""
        written, confidence = context.text[start:end], name.confidence or 1.0
        if written == name.text and name.correction in ("rule", "person") and not self._elsewhere:
            return True
        is_person = kind_of(name.label) is Kind.PERSON
        if context.is_ordinary(start, end):
            is_sure_here = confidence >= SURE and how != INITIALS and not self._elsewhere
            return is_person and is_sure_here and context.may_be_person(start, end)
        is_plain = written.islower() or key in context.plain_words
        if confidence < SURE:
            return confidence >= _MIN_CONFIDENCE and written == name.text and not is_plain
        if how in (ACRONYM, INITIALS):
            return written.isupper() and not is_plain and (how == ACRONYM or not self._elsewhere)
        # A Chinese given name is mostly a word as well, and so is a plain password.
        is_given_name = how != WHOLE and is_chinese_name(key) and len(key) == 2
        is_word = key in EVERYDAY_NAMES or (name.label == "SECRET" and key.isalpha())
        if self._elsewhere and (is_word or is_given_name):
            return False
        if " " in key or not written.islower():
            is_telling = is_person or not is_plain or " " in key
            return is_mention(context.text, start, end, how, name) if how == WHOLE else is_telling
        if is_in_address(context.text, start, end):
            return True
        is_long = len(key) >= _MIN_LETTERS_IN_LOWER_CASE
        return key not in EVERYDAY_NAMES and (written == name.text or (is_person and is_long))


def rest_of_names(context: Context, marks: Iterable[Mark]) -> Iterator[Mark]:
    """Yields the words beside a sure name that belong to it: initials, or a firm's last words."""
    for mark in marks:
        kind = kind_of(mark.label)
        if kind not in _NEXT_WORD or mark.confidence < SURE or mark.why not in ("model", "mention"):
            continue
        words = list(islice(_next_words(context, _NEXT_WORD[kind], mark.end), _MAX_MORE_WORDS))
        if kind is Kind.PERSON and mark.text.isupper():
            words += _BARE_INITIAL.finditer(context.text, max(0, mark.start - 2), mark.start)
        for word in words:
            yield Mark(*word.span(1), word[1], mark.label, _MIN_CONFIDENCE, "mention")


def _next_words(context: Context, pattern: re.Pattern[str], end: int) -> Iterator[re.Match[str]]:
    while word := pattern.match(context.text, end):
        start, end = word.span(1)
        could_belong = len(word[1]) == 1 or word[1].lower() in FIRM_ENDINGS
        if context.is_fixed(start, end) or (context.is_ordinary(start, end) and not could_belong):
            return
        yield word


def is_name(mark: Mark) -> bool:
    """Says whether a mark identifies someone wherever it stands, as "two years" does not."""
    if mark.why in ("language", "once") or mark.label == "BIRTH_DATE":
        return False
    letters = "".join(filter(str.isalpha, mark.text))
    is_telling = mark.why in ("rule", "pattern") or kind_of(mark.label) is Kind.PERSON
    is_word = len(letters) > 1 and (is_telling or not letters.islower())
    return is_word or sum(map(str.isdecimal, mark.text)) >= _MIN_DIGITS
