"""Checks offsets that have no quote against the borders of the words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Optional

from ner_reasoning.corpus.formats.offsets import Annotation, Counting, spans_by
from ner_reasoning.text.characters import is_chinese, is_word_character
from ner_reasoning.text.document import Document, Span
from ner_reasoning.text.errors import DataError

# Chinese has no spaces, but these words often follow a name and hardly ever end one.
_AFTER_A_NAME = "的了在是与及或于说称到去从对把被给也就已将等吗吧呢啊和"
_MIN_CHINESE_ENTITIES = 3


@dataclass
class UnquotedEntities:
    """Holds the entities of a record as they were written."""

    document: Document
    annotations: list[Annotation]
    counting: Counting
    stated_unit: Optional[str]
    is_doccano: bool

    def spans(self, **change: Any) -> Sequence[Optional[Span]]:
        """Places the entities, with any change to the way of counting."""
        try:
            return spans_by(self.document, self.annotations, self.counting._replace(**change))
        except DataError:
            return [None] * len(self.annotations)

    def misfits(self, **change: Any) -> int:
        return sum(_is_misfit(self.document.text, span) for span in self.spans(**change))


def refuse_miscounted(records: Sequence[UnquotedEntities]) -> None:
    """Refuses a file whose offsets may count in another way than the one that was assumed."""
    no_unit = [r for r in records if r.stated_unit is None and not r.document.text.isascii()]
    for unit in ("utf-16", "bytes"):
        if moved := _fit_better(no_unit, unit=unit):
            raise _refusal(moved[0], f"the offsets seem to count {unit}", f"`offsets` to {unit}")
    for record in (record for record in no_unit if record.is_doccano):
        is_moved = record.spans(unit="utf-16") != record.spans()
        if is_moved and record.misfits(unit="utf-16") <= record.misfits():
            raise _refusal(record, "doccano counts an emoji as two", "`offsets` to utf-16")
    open_ended = [
        r for r in records if r.stated_unit != "code-points" and not r.counting.inclusive_ends
    ]
    chinese = [r for r in open_ended if not r.is_doccano and is_chinese(r.document.text)]
    if moved := _fit_better(open_ended, inclusive_ends=True) or _with_unproven_ends(chinese):
        raise _refusal(moved[0], "the entities may end one character short", "`inclusive_ends`")


def _refusal(record: UnquotedEntities, cause: str, option: str) -> DataError:
    return DataError(
        f"{record.document.place}: {cause}: set {option}, or to keep them as they are, set"
        " `offsets` to code-points"
    )


def _fit_better(records: Sequence[UnquotedEntities], **change: Any) -> list[UnquotedEntities]:
    """Gives the records that cut words, if most of what the change moves then stops doing so."""
    cutting = [record for record in records if record.misfits()]
    moved = before = after = 0
    for record in records if cutting else ():
        for span, changed in zip(record.spans(), record.spans(**change), strict=True):
            if span != changed:
                moved += 1
                before += _is_misfit(record.document.text, span)
                after += _is_misfit(record.document.text, changed)
    return cutting if 2 * before > moved and 2 * after < before else []


def _with_unproven_ends(records: list[UnquotedEntities]) -> list[UnquotedEntities]:
    """Gives Chinese records back unless their entities end where words are seen to end."""
    ends = [(r.document.text, span.end) for r in records for span in r.spans() if span]

    def count_borders(shift: int) -> int:
        following = (text[end + shift : end + shift + 1] for text, end in ends)
        return sum(not letter.isalnum() or letter in _AFTER_A_NAME for letter in following)

    as_given = count_borders(0)
    has_no_proof = as_given == 0 and len(ends) >= _MIN_CHINESE_ENTITIES
    return records if has_no_proof or count_borders(1) > 2 * as_given else []


def _is_misfit(text: str, span: Optional[Span]) -> bool:
    """Says whether the span is outside the text, cuts a word, or has whitespace at an edge."""
    if span is None or text[span.start].isspace() or text[span.end - 1].isspace():
        return True
    borders = [text[offset - 1 : offset + 1] for offset in span[:2] if 0 < offset < len(text)]
    return any(all(map(is_word_character, pair)) for pair in borders)
