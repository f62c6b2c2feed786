"""A name that was found once is found at its other mentions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Optional

from ner_reasoning.names.common_words import (
    CHINESE_LEGAL_FORMS,
    CHINESE_TITLES,
    COMMON_OPENINGS,
    SMALL_WORDS,
    Kind,
    kind_of,
)
from ner_reasoning.names.searching import FoldedText, NameMatcher, search_key
from ner_reasoning.names.short_forms import (
    MAX_NAME_WORDS,
    acronyms,
    chinese_name_parts,
    form_of,
    is_chinese_name,
    is_simple,
    without_legal_form,
)
from ner_reasoning.text.document import Document, Entity

# These are the ways in which a stretch of text stands for a name.
WHOLE, SHORT, ACRONYM, INITIALS = range(4)
# In lower case, a shorter name is too often a common word: Mark, Rose, Brown.
_MIN_UNCOMMON_LETTERS = 6
_MIN_DIGITS = 4
_INITIALS_BEFORE = re.compile(r"(?<!\w)(?:[A-Z]\.\s?)+$")
_CAPITAL_AFTER = re.compile(r" [A-Z]")

IsAllowed = Callable[[str, str], bool]
# For each way and label in which a search key stands for a name, this gives the first such name.
Meanings = dict[tuple[int, str], Entity]


def spread(document: Document, is_allowed: Optional[IsAllowed] = None) -> Document:
    """Adds the other mentions of a document's entities: the same text in any case, and short forms.

    `is_allowed` says whether a text may be an entity with a label.
    """
    return spread_names(document, document.entities, is_allowed)


def spread_names(
    document: Document, sources: Iterable[Entity], is_allowed: Optional[IsAllowed] = None
) -> Document:
    """Spreads from these `sources`. A row's known names start before the text."""
    text = document.text
    is_covered = bytearray(len(text))
    for entity in document.entities:
        is_covered[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
    bare = []
    matcher = forms_matcher(sources)
    for start, end, key in matcher.find(FoldedText(text)):
        # After a stop, there may be bare initials before a name that was found.
        if is_covered.find(0, start, end) >= 0 or "." in text[start - 2 : start]:
            meanings = sorted(matcher.names[key].items(), key=lambda meaning: meaning[0][0])
            for (how, label), source in meanings:
                is_forbidden = is_allowed and not is_allowed(text[start:end], label)
                if is_mention(text, start, end, how, source) and not is_forbidden:
                    bare.append((with_initials(text, start, label), end, source))
                    break
    added = []
    for start, end, source in sorted(bare, key=lambda found: (found[0] - found[1], found[0])):
        if is_covered.find(0, start, end) < 0:
            continue
        is_covered[start:end] = b"\1" * (end - start)
        mention = Entity(start, end, text[start:end], source.label, source.confidence)
        if source.start < 0:
            added.append(replace(mention, correction=source.correction))
        else:
            added.append(replace(mention, spread_from=(source.start, source.end)))
    if not added:
        return document
    return replace(document, entities=_joined(text, document.entities, added))


def forms_matcher(sources: Iterable[Entity]) -> NameMatcher[Meanings]:
    """Makes the matcher of these names' whole forms, short forms and acronyms."""
    sought: dict[str, Meanings] = defaultdict(dict)
    for source in sources:
        for key, how in _spellings(source.text, source.label):
            sought[key].setdefault((how, source.label), source)
    return NameMatcher(sought)


def with_initials(text: str, start: int, label: str) -> int:
    """Moves the start of a person's name back over any initials."""
    initials = _INITIALS_BEFORE.search(text, max(0, start - 9), start)
    return initials.start() if initials and kind_of(label) is Kind.PERSON else start


@lru_cache(1 << 16)
def _spellings(name: str, label: str) -> list[tuple[str, int]]:
    if is_simple(name):
        return [(name.lower(), WHOLE)] if len(name) > 1 else []
    whole, key, kind = search_key(name), form_of(name, label).key, kind_of(label)
    if len(whole) < (_MIN_DIGITS if whole.isdigit() else 2):
        return []
    words, shorter, letters = key.split(" "), set(), set()
    if len(words) > MAX_NAME_WORDS:
        return [(whole, WHOLE)]
    if kind is Kind.PERSON and is_chinese_name(key) and len(words) == 1:
        surname, given_name = chinese_name_parts(key)
        shorter = {key, given_name, *(surname + title for title in CHINESE_TITLES)}
    elif kind is Kind.PERSON:
        # A small word counts with what follows it, as in "van Dijk", or as the last, as in "Le".
        shorter = {
            " ".join(words[number:]) if word in SMALL_WORDS else word
            for number, word in enumerate(words)
        }
        letters = acronyms(words)
        if len(words[-1]) >= _MIN_UNCOMMON_LETTERS:
            shorter.add(words[-1] + "s")  # This is the family, or a genitive.
    elif kind is Kind.BODY and is_chinese_name(key):
        shorter = {CHINESE_LEGAL_FORMS.sub("", key, count=1)}
    elif kind is Kind.BODY:
        bare = without_legal_form(words)
        shorter = {" ".join(bare), " ".join(bare).replace(" & ", " and "), words[0]}
        shorter -= COMMON_OPENINGS | SMALL_WORDS
        letters = {"".join(word[:1] for word in bare)} if "&" in bare else acronyms(bare)
    spellings = [(whole, WHOLE)]
    spellings += [(short, SHORT) for short in shorter if len(short) > 1 and not short.isdigit()]
    for initials in letters:
        is_acronym = kind is Kind.BODY and len(initials) > 2
        spellings.append((initials, ACRONYM if is_acronym else INITIALS))
    spellings += [(key.replace("ß", "ss"), how) for key, how in spellings if "ß" in key]
    if kind is Kind.PERSON:  # An address writes O'Dervan as odervan.
        spellings += [(key.replace("'", ""), how) for key, how in spellings if "'" in key[:-2]]
    return spellings


def is_mention(text: str, start: int, end: int, how: int, source: Entity) -> bool:
    """Says whether a stretch that is spelled like a name fits it in case and neighbours too."""
    written, kind = text[start:end], kind_of(source.label)
    if how in (
        ACRONYM,
        INITIALS,
    ):  # Initials say too little for an entity, but `redact` hides them.
        return how == ACRONYM and written.isupper()
    if how == WHOLE and written == source.text:
        return True
    if how == SHORT and kind is Kind.BODY and _CAPITAL_AFTER.match(text, end):
        return False
    if written.islower() and not source.text.islower():
        is_in_address = "@" in text[max(0, start - 1) : end + 1]
        is_uncommon = kind is Kind.PERSON and len(written) >= _MIN_UNCOMMON_LETTERS
        return is_in_address or is_uncommon or (how == WHOLE and " " in written)
    # "Us" and "Who" begin sentences, and are not US and WHO.
    is_abbreviation = kind is not Kind.PERSON and source.text.isupper() and len(source.text) <= 3
    return written.isupper() or not is_abbreviation


def _joined(text: str, found: Sequence[Entity], added: Sequence[Entity]) -> list[Entity]:
    """Puts all the entities in order. A new one takes in those of its label that it holds, and the
    words of a person's name that stand side by side become one.
    """
    is_new = {entity.span for entity in added}
    entities: list[Entity] = []
    last_of_label: dict[str, int] = {}
    for entity in sorted([*found, *added], key=lambda e: (e.start, -e.end)):
        place = last_of_label.get(entity.label)
        if place is not None:
            before = entities[place]
            if before.span in is_new and entity.end <= before.end and not entity.correction:
                continue
            new = before if before.span in is_new else entity
            is_beside = text[before.end : entity.start] in (" ", "-")
            if new.span in is_new and is_beside and kind_of(entity.label) is Kind.PERSON:
                start, end = before.start, entity.end
                entities[place] = replace(new, start=start, end=end, text=text[start:end])
                is_new.add(entities[place].span)
                continue
        last_of_label[entity.label] = len(entities)
        entities.append(entity)
    return sorted(entities, key=lambda entity: entity.span)
