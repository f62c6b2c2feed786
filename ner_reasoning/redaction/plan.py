"""Defines the plain data between the steps of a redaction: propose, decide and write."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from ner_reasoning.files.source_file import Box
from ner_reasoning.text.document import Offsets

Reason = Literal[
    "model",
    "pattern",  # A recogniser knew it by its form, or by the words before it.
    "rule",  # It is one of the user's corrections, known names or names to hide.
    "person",  # A person marked it, in a labelled file.
    "once",  # A person hid this mention alone, so it is the source of no other.
    "mention",  # It is another mention of a hidden name.
    "column",  # It is a cell in a column of names or identifiers.
    "language",  # It is in a language that the model cannot judge.
]

# From this confidence on, a mark is more probably a name than not.
SURE = 0.5


class Mark(NamedTuple):
    """Holds a stretch of text that may be hidden. Offsets count code points; `end` is exclusive."""

    start: int
    end: int
    text: str
    label: str
    confidence: float = 1.0
    why: Reason = "model"
    # Who or what it is: its fullest name in a folded form. Deciding sets it, and the marks with
    # one label and one entity share a placeholder.
    entity: str = ""


@dataclass
class Plan:
    """Holds what is proposed for one document: its names, but not the rest of the text."""

    # The marks may overlap. Those below the threshold were nearly hidden.
    marks: list[Mark] = field(default_factory=list)
    threshold: float = SURE
    short_forms: bool = True  # Whether a name's acronym and first words are hidden with it.
    # A person chose to keep these mentions. Nothing hides them again.
    kept: list[Offsets] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # A person drew these on its pages.
    is_checked: bool = False  # Whether a person has read it through.

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "marks": [mark._asdict() for mark in self.marks]}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Plan":
        marks = [Mark(**mark) for mark in saved["marks"]]
        kept = [(start, end) for start, end in saved["kept"]]
        boxes = list(map(Box.checked, saved["boxes"]))
        return cls(
            marks, saved["threshold"], saved["short_forms"], kept, boxes, saved["is_checked"]
        )


@dataclass
class Decisions:
    """Holds what a person chose for a whole run. A choice about one mention is in its `Plan`."""

    # These names stay, and so do their short forms, unless a hidden name shares one.
    keep: list[str] = field(default_factory=list)
    # These names are hidden wherever they occur, each with its label.
    hide: dict[str, str] = field(default_factory=dict)
    # This gives an entity for a mention's text, which splits it off, or for another entity, which
    # merges the two.
    entities: dict[str, str] = field(default_factory=dict)
    # This gives an entity another label. With NO_LABEL it stays, and unlike a name to keep, it
    # leaves whole the other names that hold its words.
    labels: dict[str, str] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Decisions":
        decisions, empty = cls(**saved), vars(cls())
        if any(type(value) is not type(empty[key]) for key, value in vars(decisions).items()):
            raise TypeError("A decision has the wrong type.")
        return decisions
