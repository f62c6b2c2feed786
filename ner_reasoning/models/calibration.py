"""Choosing the CRFs' temperature on held-out documents."""

import math
from collections import defaultdict

import torch

from ner_reasoning.data.document_field import DocumentBatch
from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.modules.decoders.crf import CrfDecoder

_TEMPERATURES = [round(1.1**step, 2) for step in range(-3, 16)]
# A few entities may all be right by luck. This pull matters only when they are few.
_USUAL, _PULL = 1.75, 2.0


@torch.no_grad()
def fit_temperature(model: EntityTagger, batch: DocumentBatch) -> float:
    """Set, and return, the one whose confidences best foretell which entities are right."""
    losses: defaultdict[float, float] = defaultdict(float)
    for part in batch.parts:
        analysis = model.analyse(part, has_gold=False, known_names=None)
        gold = set(analysis.token_map.gold)
        for tags, (*_, last) in zip(model.tag_sets, analysis.decodings, strict=True):
            spans = tags.decode(last.tags)
            listed = tags.listed(spans)
            is_right = torch.tensor([span in gold for span in listed])
            # Where a label is only partly marked, an unmarked entity may well be right.
            numbers = (analysis.token_map.in_text(span)[0] for span in listed)
            is_open = [
                s.label in batch.documents[n].partial for s, n in zip(listed, numbers, strict=True)
            ]
            for temperature in _TEMPERATURES if len(is_right) else ():
                _set_temperature(model, temperature)
                confidences = last.confidences(spans).cpu()
                # The Brier score. Under log loss, one badly labelled document would set it alone.
                errors = (confidences - is_right.float())[~torch.tensor(is_open)]
                losses[temperature] += errors.square().sum().item()
    best = min(_TEMPERATURES, key=lambda t: losses[t] + _PULL * math.log(t / _USUAL) ** 2)
    _set_temperature(model, best)
    return best


def _set_temperature(model: EntityTagger, temperature: float) -> None:
    for module in model.modules():
        if isinstance(module, CrfDecoder):
            module.temperature = temperature
