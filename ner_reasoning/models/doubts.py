"""How unsure a model is of a document, and how sure that its gold is wrong."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

from ner_reasoning.corpus.document import Span, TokenSpan
from ner_reasoning.data.document_field import DocumentBatch
from ner_reasoning.evaluation.comparison import Mistake, find_mistakes
from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.modules.tag_set import Spans

# What a token counts for when the passes disagree on it: as much as a toss of a coin.
_DISAGREEMENT = 0.5


class Dispute(NamedTuple):
    confidence: float  # in the model's own reading
    document: int
    mistake: Mistake


@torch.no_grad()
def doubts(model: EntityTagger, batch: DocumentBatch) -> list[float]:
    """For each document, how many wrong tags the lattice expects, O among them, plus a share of
    those on which the passes disagree.
    """
    totals = [0.0] * len(batch.documents)
    for part in batch.parts:
        for decodings in model.analyse(part, has_gold=False, known_names=None).decodings:
            first, last = decodings[0], decodings[-1]
            each = torch.arange(len(last.tags), device=last.tags.device)
            wrong = 1 - last.confidences(Spans(each, each, each))
            wrong += _DISAGREEMENT * (first.tags != last.tags)
            by_section = wrong.split(list(map(len, part.sections)))
            for section, own in zip(part.sections, by_section, strict=True):
                totals[section.number] += own.sum().item()
    return totals


@torch.no_grad()
def disputes(model: EntityTagger, batch: DocumentBatch) -> Iterator[Dispute]:
    """Each place where the model's reading differs from the documents' own entities."""
    for part in batch.parts:
        analysis = model.analyse(part, has_gold=False, known_names=None)
        for tags, (*_, last) in zip(model.tag_sets, analysis.decodings, strict=True):
            gold = [Span(*span) for span in analysis.token_map.gold if span.label in tags.labels]
            mistakes = find_mistakes(gold, map(Span._make, tags.listed(tags.decode(last.tags))))
            if not mistakes:
                continue
            sides = [[span for span in mistake[1:] if span] for mistake in mistakes]
            first = last.tags.new_tensor([min(span.start for span in own) for own in sides])
            final = last.tags.new_tensor([max(span.end for span in own) - 1 for own in sides])
            confidences = last.confidences(Spans(first, final, first)).tolist()
            for mistake, own, confidence in zip(mistakes, sides, confidences, strict=True):
                placed = {span: analysis.token_map.in_text(TokenSpan(*span)) for span in own}
                in_text = (span and placed[span][1] for span in mistake[1:])
                yield Dispute(confidence, placed[own[0]][0], Mistake(mistake.kind, *in_text))
