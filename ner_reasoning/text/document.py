"""Holds a text with its entities and, once it is split, its sentences and tokens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple, Optional, TypeVar

from ner_reasoning.text.characters import ONE_UNSEEN, spaced, trim
from ner_reasoning.text.listed_name import Name, row_names

Offsets = tuple[int, int]
Sentence = list[Offsets]

NO_LABEL = "O"
CONTEXT_KEYS = ("context_before", "context_after")


class Span(NamedTuple):
    """Holds a labelled run of code points; `end` is exclusive."""

    start: int
    end: int
    label: str


class TokenSpan(NamedTuple):
    """Holds a labelled run of tokens; `end` is exclusive."""

    start: int
    end: int
    label: str


AnySpan = TypeVar("AnySpan", Span, TokenSpan)


@dataclass(frozen=True)
class Entity:
    """Holds a labelled stretch of text. Offsets count code points; `end` is exclusive."""

    start: int
    end: int
    text: str
    label: str
    confidence: Optional[float] = None
    correction: Optional[str] = field(default=None, repr=False)  # This kind of rule made it.
    spread_from: Optional[Offsets] = field(default=None, repr=False)  # That mention gave it.
    entity_id: Optional[int] = field(default=None, repr=False)  # It holds within its document.
    link: Optional[str] = field(default=None, repr=False)  # It is an id from a name list.

    @property
    def span(self) -> Span:
        """Gives what makes two entities the same: the offsets and the label."""
        return Span(self.start, self.end, self.label)

    def identified(self, entity_id: Optional[int], link: Optional[str]) -> "Entity":
        """Makes a copy with this id and link. `replace` would take longer than finding them did."""
        copy = object.__new__(Entity)
        vars(copy).update(vars(self), entity_id=entity_id, link=link)
        return copy

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass
class Document:
    """Entities may overlap. `sentences` holds token offsets, and is None for raw text."""

    text: str
    entities: list[Entity] = field(default_factory=list)
    id: Any = None
    sentences: Optional[list[Sentence]] = field(default=None, repr=False)
    _: KW_ONLY
    # For each label whose entities are not all marked, this says about what share of them is.
    partial: Mapping[str, float] = field(default_factory=dict, repr=False)
    # A stretch whose label is not known has a span for each that it may have, or for NO_LABEL.
    alternatives: Sequence[Span] = field(default=(), repr=False)
    # A teacher gave these spans these probabilities. Its student learns them, not the entities.
    probable: Mapping[Span, float] = field(default_factory=dict, repr=False)
    model_labelled: Optional[str] = field(default=None, repr=False)  # It says by what.
    removed: Sequence[Entity] = field(default=(), repr=False)  # Corrections removed these.
    place: Optional[str] = field(default=None, repr=False, compare=False)  # It is a file and line.
    known_names: Sequence[Name] = field(default=(), repr=False)  # A row's own forms will do too.
    # An excerpt has the text before and after it. A labeller is shown it, and a model is not.
    context: tuple[str, str] = field(default=("", ""), repr=False)

    def __post_init__(self) -> None:
        if self.known_names:
            self.known_names = row_names(self.known_names)

    @property
    def source_id(self) -> Optional[str]:
        """Gives the id of the document that `select` took this sentence from, if it did."""
        source, mark, _ = str(self.id).rpartition("#")
        return source if mark and any(self.context) else None

    @classmethod
    def from_tokens(
        cls,
        sentences: Iterable[Sequence[str]],
        spans: Iterable[TokenSpan] = (),
        chinese: bool = False,
        id: Any = None,
    ) -> "Document":
        """Joins tokens into a text, a sentence a line. `spans` count through all the tokens."""
        lines: list[str] = []
        offsets: list[Sentence] = []
        position = 0
        for tokens in filter(None, sentences):
            pieces = spaced(tokens) if chinese else [tokens[0], *(" " + t for t in tokens[1:])]
            offsets.append([])
            for token, piece in zip(tokens, pieces, strict=True):
                position += len(piece)
                offsets[-1].append((position - len(token), position))
            position += 1
            lines.append("".join(pieces))
        return cls.from_offsets("\n".join(lines), offsets, spans, id)

    @classmethod
    def from_offsets(
        cls, text: str, sentences: list[Sentence], spans: Iterable[TokenSpan] = (), id: Any = None
    ) -> "Document":
        """Whitespace among the tokens keeps its place in `spans`, but does not become a token."""
        flat = [offsets for sentence in sentences for offsets in sentence]
        trimmed = ((trim(text, *offsets) for offsets in sentence) for sentence in sentences)
        visible = ([(start, end) for start, end in sentence if start < end] for sentence in trimmed)
        document = cls(text, id=id, sentences=list(filter(None, visible)))
        document.add_entities(Span(flat[s.start][0], flat[s.end - 1][1], s.label) for s in spans)
        return document

    def add_entities(
        self, spans: Iterable[Span], confidences: Optional[Mapping[Span, Optional[float]]] = None
    ) -> None:
        """Adds spans of code points, less the whitespace at their edges, each once, in order."""
        found = {entity.span: entity.confidence for entity in self.entities}
        for span in spans:
            trimmed = Span(*trim(self.text, span[0], span[1], ONE_UNSEEN), span[2])
            found.setdefault(trimmed, confidences.get(span) if confidences else None)
        self.entities = [
            Entity(start, end, self.text[start:end], label, confidence)
            for (start, end, label), confidence in sorted(found.items())
            if start < end
        ]

    def spans(self) -> list[Span]:
        return [entity.span for entity in self.entities]

    def can_judge(self, found: Iterable[Span]) -> list[Span]:
        """Gives those of a prediction's spans that this document's labels can judge."""
        return [
            span
            for span in found
            if self.partial.get(span.label) != 0
            and not any(
                span.start < end and start < span.end for start, end, _ in self.alternatives
            )
        ]

    def tokens(self) -> list[list[str]]:
        """Gives the text of each token, by sentence."""
        return [[self.text[s:e] for s, e in sentence] for sentence in self.sentences or []]

    def to_json(self) -> dict[str, Any]:
        entities = [entity.to_json() for entity in self.entities]
        notes = {
            "partial": dict(self.partial),
            "model_labelled": self.model_labelled,
            "probable": [[*span, probability] for span, probability in self.probable.items()],
            "known_names": [name.to_json() for name in self.known_names],
            "removed": [entity.to_json() for entity in self.removed],
            **dict(zip(CONTEXT_KEYS, self.context, strict=True)),
        }
        given = {key: value for key, value in notes.items() if value}
        return {"id": self.id, "text": self.text, "entities": entities, **given}
