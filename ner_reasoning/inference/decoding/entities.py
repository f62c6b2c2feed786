"""Turns a back end's spans into the entities of documents."""

from collections.abc import Sequence
from typing import Optional

from ner_reasoning.inference.decoding.analysis import Analyser, Analysis
from ner_reasoning.inference.decoding.explanation import ExplainedDocument, add_explanations
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.text.document import Document, Entity, TokenSpan


def find_entities(
    backend: Analyser,
    documents: Sequence[Document],
    known_names: Optional[KnownNames] = None,
    explain: bool = False,
    threshold: Optional[float] = None,
) -> list[Document]:
    """Copies the split documents, with the model's entities. With `explain`, each is an
    `ExplainedDocument`.
    """
    kind = ExplainedDocument if explain else Document
    tagged: list = [kind(d.text, [], d.id, d.sentences) for d in documents]
    for analysis in backend.analyse(documents, known_names):
        add_entities(tagged, analysis, threshold)
        if explain:
            add_explanations(tagged, analysis, threshold)
    return tagged


def add_entities(
    documents: Sequence[Document], analysis: Analysis, threshold: Optional[float] = None
) -> None:
    """Appends one chunk's entities to the documents of its batch."""
    found: dict[TokenSpan, float] = {}
    for group in analysis.groups:
        # Groups that share a label may both find a span.
        for span, confidence in group.entities(threshold).items():
            found[span] = max(confidence, found.get(span, 0.0))
    for span in sorted(found):
        number, (start, end, label) = analysis.tokens.in_text(span)
        document = documents[number]
        document.entities.append(Entity(start, end, document.text[start:end], label, found[span]))
