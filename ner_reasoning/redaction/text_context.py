"""Finds which of a document's words are labels, defined terms, dates or plain words."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ner_reasoning.names.common_words import SMALL_WORDS
from ner_reasoning.redaction import ordinary_words as known
from ner_reasoning.text.case_and_script import simplified
from ner_reasoning.text.document import Offsets

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_PLAIN_WORD = re.compile(r"(?<![^\s(])[a-z]{2,30}(?![\w@]|\.\w)")
# Ruling out spaces, the inside of a word and running prose first saves most of the time.
_VALUE = re.compile(
    r"(?![\s.,]|(?<=[A-Za-z])[a-z]|[a-z]+ [a-z])"
    rf"(?:{known.DATE}|{known.MEASURE}|{known.CLAUSE}|{known.EPONYM})"
)
_CHINESE_WORD = re.compile("|".join(sorted(known.CHINESE_ORDINARY, key=len, reverse=True)))
# A label is a few words before a colon at the start of a line or a cell, or a key in JSON or a log.
_LABEL = re.compile(
    r"(?m)(?:^|(?<=\t)|(?<=  ))[^\W\d][^\d\n\t:,]{0,30}:(?!//)"
    r'|"\w{1,40}" ?:|\b\w{1,40}=|\b[A-Za-z]{2,20}:(?!//)'
)
_TITLE_BEFORE = re.compile(r"\b(?:Mrs?|Ms|Miss|Dr)\.?\s$")
_NUMBER_AFTER = re.compile(r"\W{1,3}\d")
_PLACEHOLDER = re.compile(
    r"\[[A-Z_]{2,20} \d{1,6}\]|[\[<](?:(?:REDACTED|REMOVED|WITHHELD|DELETED|PERSON|NAME|ADDRESS"
    r"|WITNESS|PARTY|COMPANY|LOCATION|ORGANI[SZ]ATION|EMAIL|PHONE|NUMBER|DATE|CHILD|[A-Z]\b"
    r"|\d{1,3}\b)[ _]?){1,4}[\]>]"
)
_DEFINITION = re.compile(
    r"(?:\(|\bas |, |称为?:?)(?P<article>(?:the|this|an?) )?"
    r'["“‘「](?P<term>[^"”’」\n]{2,40}?)[,.]?["”’」](?= ?(?:[),;]|or\b|and\b))'
    r'|["“](?P<meant>[^"”\n]{2,40})["”] (?:shall )?means?\b'
    r"|简称为?:?(?P<bare>\w{2,12})\)"
)


class Context:
    """Answers for the stretches of one text whether they look like anything but a name."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.simplified = simplified(text)

    def is_fixed(self, start: int, end: int) -> bool:
        """Says whether a word must stay even amid a name: a negation, a label or a placeholder."""
        word = self.text[start:end]
        if word.lower() in known.NEGATIONS and (word not in ("No", "Nor") or self._is_label[start]):
            return True
        is_known_label = self._is_label[start] and word.lower() in known.FIELD_LABELS
        return bool(
            self._is_placeholder[start] or (is_known_label and self.text[end : end + 1] == ":")
        )

    def is_ordinary(self, start: int, end: int) -> bool:
        """Says whether every word of a stretch is a role, a label, a title, a date or a sum."""
        return all(
            word[0].lower() in known.ORDINARY or self._is_value[word.start()]
            for word in _WORD.finditer(self.text, start, end)
        ) and not re.fullmatch(r"(?:[A-Z]\.)+[A-Z]?", self.text[start : end + 1])

    def may_be_person(self, start: int, end: int) -> bool:
        """Says whether an ordinary word stands as a name would, as in "Ms Page" or "Page said"."""
        word = self.text[start:end]
        if not all(part.isalpha() and part[0].isupper() for part in word.split() or [""]):
            return False
        if _TITLE_BEFORE.search(self.text, max(0, start - 6), start):
            return True
        is_role = not (known.ROLES | known.HONORIFICS).isdisjoint(word.lower().split())
        is_label = self._is_label[start] or _NUMBER_AFTER.match(self.text, end)
        return len(word) > 2 and not (is_role or is_label or self._is_value[start])

    def is_doubtful(self, start: int, end: int) -> bool:
        """Says whether a word is a label, or one that the text writes in lower case."""
        word = self.text[start:end]
        if word.islower() and word.isalpha():
            return word not in SMALL_WORDS and self._has_capitals_near(start)
        return bool(self._is_label[start]) or word.lower() in self.plain_words

    def definitions(self) -> Iterator[tuple[int, int, bool]]:
        """Yields each term that the text defines, and whether it takes an article."""
        for match in _DEFINITION.finditer(self.simplified):
            group = next(name for name in ("term", "meant", "bare") if match[name])
            yield *match.span(group), match["article"] is not None

    @cached_property
    def plain_words(self) -> set[str]:
        return set(_PLAIN_WORD.findall(self.text))

    def _has_capitals_near(self, offset: int) -> bool:
        """In a chat with no capitals, a word's lower case says nothing."""
        before = self.text[max(0, offset - 80) : offset].rpartition("\n")[2]
        after = self.text[offset : offset + 80].partition("\n")[0]
        label, _, said = before.rpartition(":")
        # Any other label may be a speaker's name, whose capital the program wrote.
        written = before if label.lower() in known.REMARK_LABELS else said
        return re.search("[A-Z][a-z]", written + after) is not None

    @cached_property
    def _is_label(self) -> bytearray:
        return mask(len(self.text), map(re.Match.span, _LABEL.finditer(self.text)))

    @cached_property
    def _is_placeholder(self) -> bytearray:
        return mask(len(self.text), map(re.Match.span, _PLACEHOLDER.finditer(self.text)))

    @cached_property
    def _is_value(self) -> bytearray:
        matches = [*_VALUE.finditer(self.simplified), *_PLACEHOLDER.finditer(self.text)]
        if not self.text.isascii():
            matches += _CHINESE_WORD.finditer(self.simplified)
        return mask(len(self.text), map(re.Match.span, matches))


def mask(length: int, stretches: Iterable[Offsets]) -> bytearray:
    """Gives a byte for each character of a text, which is 1 within the stretches."""
    flags = bytearray(length)
    for start, end in stretches:
        flags[start:end] = b"\1" * (end - start)
    return flags
