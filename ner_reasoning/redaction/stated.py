"""Marks what a document itself says is a name: a field's value, or a party's short name."""

import re
from collections.abc import Collection, Iterator, Sequence

from ner_reasoning.names.common_words import Kind, kind_of
from ner_reasoning.names.searching import FoldedText, NameMatcher, letters_of, search_key
from ner_reasoning.redaction.ordinary_words import CHINESE_ROLES
from ner_reasoning.redaction.plan import SURE, Mark
from ner_reasoning.redaction.text_context import Context, mask

_NAME = r"[^\W\d_][\w'’.-]{0,30}(?: [^\W\d_][\w'’.-]{0,30}){0,3}(?<!\.)"
_FIELD_END = r" ?$|\t|  | \w{2,20}:"
_PERSON_FIELD = (
    r"(?:(?:full|first|last|given|family|print|printed|patient|employee|contact) )?name|surname"
    "|witness|patient|signed|attn|attention|next of kin"
)
_ADDRESS_FIELD = r"(?:(?:home|postal|mailing|billing) )?address"
_FIELDS = {
    Kind.PERSON: re.compile(
        rf"(?im)(?:(?:^|\t|  )(?:{_PERSON_FIELD}) ?:|/s/|^signed,)[ \t]{{0,20}}"
        rf"(?P<value>{_NAME})(?={_FIELD_END}| <|,)"
    ),
    Kind.PLACE: re.compile(
        rf"(?im)\b{_ADDRESS_FIELD} ?:[ \t]{{0,20}}(?P<value>\d[^\n\t:@]{{4,100}}?)(?={_FIELD_END})"
    ),
}
# A Chinese signature block spaces out both the role and a name of two characters.
_CHINESE_ROLE = "|".join(" ?".join(role) for role in sorted(CHINESE_ROLES | {"姓名"}))
_HAN = r"[\u4e00-\u9fff]"
_CHINESE_PERSON = rf"{_HAN}(?:{_HAN}{{1,2}}| {{1,2}}{_HAN}(?!{_HAN}))"
_CHINESE_FIELD = re.compile(
    rf"(?m)^ *(?:{_CHINESE_ROLE})[ :]{{1,8}}"
    rf"(?P<value>(?:{_CHINESE_PERSON}(?:[ 、,]{{1,4}}|$)){{1,30}})$"
)
_MAX_DEFINITION_REACH = 200


def field_marks(context: Context, labels: Collection[str]) -> Iterator[Mark]:
    """Yields the values after labels such as "Name:", under the hidden label of their kind."""
    text = context.text
    label_of = {kind_of(label): label for label in sorted(labels, reverse=True)}
    values = [(kind, *m.span("value")) for kind in _FIELDS for m in _FIELDS[kind].finditer(text)]
    for field in _CHINESE_FIELD.finditer(context.simplified):
        names = re.compile(_CHINESE_PERSON).finditer(text, *field.span("value"))
        values += [(Kind.PERSON, *name.span()) for name in names]
    for kind, start, end in values:
        if kind in label_of and not context.is_ordinary(start, end):
            yield Mark(start, end, text[start:end], label_of[kind], SURE, "pattern")


def with_defined_terms(context: Context, marks: Sequence[Mark]) -> list[Mark]:
    """Marks each defined term that is a party's own short name, and unmarks the other terms."""
    text = context.text
    sure_by_end = {mark.end: mark for mark in marks if mark.confidence >= SURE}
    short_names, terms = [], set()
    for start, end, has_article in context.definitions():
        term = text[start:end]
        before = range(start, max(0, start - _MAX_DEFINITION_REACH), -1)
        parties = [sure_by_end[offset] for offset in before if offset in sure_by_end]
        party = next((party for party in parties if _shortens(term, party)), None)
        if party and not context.is_ordinary(start, end):
            short_names.append(party._replace(start=start, end=end, text=term))
        elif has_article or term.lower() in context.plain_words or end not in sure_by_end:
            terms.add(search_key(term))
    if terms := terms - {search_key(name.text) for name in short_names}:
        mentions = NameMatcher(dict.fromkeys(terms)).find(FoldedText(text))
        is_term = mask(len(text), ((start, end) for start, end, _ in mentions))
        marks = [
            m for m in marks if 0 in is_term[m.start : m.end] or kind_of(m.label) is Kind.VALUE
        ]
    return [*marks, *short_names]


def _shortens(term: str, party: Mark) -> bool:
    """Says whether a term begins as the name does, or is an abbreviation of its letters."""
    if kind_of(party.label) not in (Kind.PERSON, Kind.BODY):
        return False
    key, name = search_key(term), search_key(party.text)
    if key.split()[:1] and key.split()[0] in name.split():
        return True
    letters = iter(name)
    is_abbreviation = term == term.upper() and (key[:1] == name[:1] or not key.isascii())
    return is_abbreviation and all(letter in letters for letter in letters_of(key))
