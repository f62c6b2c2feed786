"""Measures how unsure a model is of a text, and how sure that its gold is wrong."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from more_itertools import unique_everseen

from ner_reasoning.evaluation.comparison import Mistake, find_mistakes
from ner_reasoning.evaluation.overlaps import share_out
from ner_reasoning.inference.decoding.analysis import Analyser, Decoded
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.text.document import Document, Span, TokenSpan

# A token on which the passes disagree counts for as much as a toss of a coin.
_DISAGREEMENT = 0.5


class Dispute(NamedTuple):
    confidence: float  # It is in the model's tags.
    document: int
    mistake: Mistake


def uncertainties(backend: Analyser, documents: Sequence[Document]) -> list[list[float]]:
    """Gives, for each sentence of each document, how many wrong tags the model expects, O among
    them, plus a share of those on which the passes disagree.
    """
    totals: list[list[float]] = [[] for _ in documents]
    for analysis in backend.analyse(list(map(backend.splitter, documents))):
        tokens, each = analysis.tokens, np.arange(len(analysis.tokens))
        wrong = np.zeros(len(tokens))
        for group in analysis.groups:
            first, last = group.tags[0], group.tags[-1]
            wrong += 1 - group.confidences(last, each, each) + _DISAGREEMENT * (first != last)
        by_sentence = iter(np.add.reduceat(wrong, tokens.starts).tolist())
        for section in tokens.sections:
            totals[section.number] += islice(by_sentence, len(section.sentences))
    return totals


def disputes(backend: Analyser, documents: Sequence[Document]) -> Iterator[Dispute]:
    """Yields each place where the model's entities differ from the documents'."""
    for analysis in backend.analyse(list(map(backend.splitter, documents))):
        tokens, groups = analysis.tokens, analysis.groups
        # A span is agreed on whichever of the groups with its label found it.
        agreed = set(tokens.gold).intersection(span for group in groups for span in group.spans)
        shares, _ = share_out(tokens.gold, [group.labels for group in groups])
        found: list[Dispute] = []
        for group, gold in zip(groups, shares, strict=True):
            missed = [Span(*span) for span in gold if span not in agreed]
            extra = [Span(*span) for span in group.spans if span not in agreed]
            found += _with_confidences(find_mistakes(missed, extra), group, tokens)
        yield from unique_everseen(found, lambda dispute: (dispute.document, dispute.mistake))


def _with_confidences(mistakes: list[Mistake], group: Decoded, tokens: Tokens) -> Iterator[Dispute]:
    if not mistakes:
        return
    sides = [[TokenSpan(*span) for span in mistake[1:] if span] for mistake in mistakes]
    first = np.array([min(span.start for span in spans) for spans in sides])
    last = np.array([max(span.end for span in spans) - 1 for spans in sides])
    confidences = group.confidences(group.tags[-1], first, last).tolist()
    for mistake, spans, confidence in zip(mistakes, sides, confidences, strict=True):
        in_text = [tokens.in_text(TokenSpan(*span))[1] if span else None for span in mistake[1:]]
        yield Dispute(
            confidence, tokens.section_of(spans[0]).number, Mistake(mistake.kind, *in_text)
        )
