"""Turns a model's probabilities for single words into marks."""

import re
import string
from collections.abc import Sequence

from more_itertools import split_when

from ner_reasoning.inference.decoding.likely_words import LikelyWord
from ner_reasoning.names.common_words import COMPOUND_SURNAMES, Kind, kind_of
from ner_reasoning.redaction.ordinary_words import (
    CHINESE_ORDINARY,
    HONORIFICS,
    ROLES,
    VERBS_BEFORE_NAME,
)
from ner_reasoning.redaction.plan import SURE, Mark
from ner_reasoning.redaction.text_context import Context
from ner_reasoning.text.case_and_script import simplified

# A doubtful word's probability is raised to this power, so that it needs 0.3 to pass 0.03.
_DOUBTFUL_POWER = 3
_SURE_OF_ORDINARY = 0.8  # It takes this much for a word such as "Page" to be somebody.
# A shorter line ended because its writer ended it, and no name runs on from it.
_MIN_WRAPPED_LINE = 45
_BETWEEN_PEOPLE = re.compile(r"and|or|v|vs|[&/;:、。()<>]", re.I)
_TITLE = "|".join(sorted(HONORIFICS | ROLES | VERBS_BEFORE_NAME | {"judge", "justice", "the"}))
_CHINESE_TITLE = "|".join(sorted((w for w in CHINESE_ORDINARY if w[1:]), key=len, reverse=True))
_BEFORE_PERSON = re.compile(rf"(?:(?i:{_TITLE})\.?\s+(?=\w)|{_CHINESE_TITLE})*")
_AFTER_PERSON = re.compile(rf"(?:['’]s|,? Esq\.?|{_CHINESE_TITLE})$")
_IN_CODE, _MAX_CODE_LENGTH = string.ascii_letters + string.digits, 40
_EDGES = " \n\t.,;:、。\"“”'‘’<>|*=-"


def word_marks(context: Context, words: Sequence[LikelyWord], is_fitted: bool) -> list[Mark]:
    """Gives a mark for each run of sure words that is one name, and one for each other word.

    No threshold has a part in this, so a lower one can only hide more. What a fitted model is sure
    of is taken as it comes, since its user may have taught it to hide titles or roles.
    """
    text = context.text
    weighed = [_weighed(context, word) for word in words]
    marks = []
    for run in split_when(weighed, lambda left, right: not _continues(text, left, right)):
        start, end = run[0].start, run[-1].end
        label = max(run, key=lambda word: word.probability).label
        confidence = sum(word.probability for word in run) / len(run)
        if _is_guarded(label) and not (is_fitted and confidence >= SURE):
            start, end = _with_right_ends(text, start, end, label)
            is_person = kind_of(label) is Kind.PERSON and confidence >= _SURE_OF_ORDINARY
            is_name_too = is_person and context.may_be_person(start, end)
            if not is_name_too and context.is_ordinary(start, end):
                continue
        if any(map(str.isalnum, text[start:end])):
            marks.append(Mark(start, end, text[start:end], label, confidence))
    return marks


def _is_guarded(label: str) -> bool:
    """A user who hides dates, sums or a label of their own means the ordinary words too."""
    return label == "ID" or kind_of(label) in (Kind.PERSON, Kind.BODY, Kind.PLACE)


def _weighed(context: Context, word: LikelyWord) -> LikelyWord:
    if not _is_guarded(word.label):
        return word
    is_person = kind_of(word.label) is Kind.PERSON
    if context.is_fixed(word.start, word.end) or (
        is_person and _BETWEEN_PEOPLE.fullmatch(context.text, word.start, word.end)
    ):
        return word._replace(probability=0.0)
    if word.probability < SURE and context.is_doubtful(word.start, word.end):
        return word._replace(probability=word.probability**_DOUBTFUL_POWER)
    return word


def _continues(text: str, left: LikelyWord, right: LikelyWord) -> bool:
    if min(left.probability, right.probability) < SURE or right.opens:
        return False
    gap = text[left.end : right.start]
    if gap.strip(" ") == "\n":
        line = text[max(0, left.end - _MIN_WRAPPED_LINE) : left.end]
        return len(line) == _MIN_WRAPPED_LINE and "\n" not in line
    return gap in ("", " ", "  ")


def _with_right_ends(text: str, start: int, end: int, label: str) -> tuple[int, int]:
    """Leaves out the punctuation at a mark's ends and a person's titles, and completes a word."""
    written = text[start:end]
    start, end = end - len(written.lstrip(_EDGES + ")")), start + len(written.rstrip(_EDGES + "("))
    if start < end and label == "ID":  # A model reads "ab12cd" as three words, but it is one code.
        before = text[max(0, start - _MAX_CODE_LENGTH) : start]
        after = text[end : end + _MAX_CODE_LENGTH]
        start -= len(before) - len(before.rstrip(_IN_CODE))
        return start, end + len(after) - len(after.lstrip(_IN_CODE))
    if start >= end or kind_of(label) is not Kind.PERSON:
        return start, end
    name = simplified(text[start:end])
    if title := _BEFORE_PERSON.match(name):
        start += len(title[0])
    if title := _AFTER_PERSON.search(name):
        end -= len(title[0])
    # A surname of two characters often looks like an ordinary word, and is then half missed.
    for first in (start - 2, start - 1):
        if first >= 0 and simplified(text[first : first + 2]) in COMPOUND_SURNAMES:
            return first, end
    return start, end
