"""Why the model decided as it did: the first pass, the evidence, and the lexicon's attention."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from ner_reasoning.data.tensors import SentenceGroup
from ner_reasoning.decoding.explaining import Cover, Explainer
from ner_reasoning.decoding.explanation import ExplainedDocument
from ner_reasoning.models.analysis import Analysis
from ner_reasoning.modules.decoders.crf import Marginals
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.token_embedders.lexicon_memory import MemoryReading


def add_explanations(
    documents: Sequence[ExplainedDocument], decoders: Iterable[Any], analysis: Analysis
) -> None:
    """`documents` are those of the whole batch, and `analysis` is of one of its parts."""
    explainer = Explainer(documents, analysis.part.sections)
    for decoder, decodings in zip(decoders, analysis.decodings, strict=True):
        tags = decoder.tag_set
        first, last = (tags.listed(tags.decode(decodings[index].tags)) for index in (0, -1))
        if isinstance(decoder, ReasoningDecoder) and len(decodings) > 1:
            pool = decoder.pool(decodings[-2], analysis.layout)
            evidence = partial(decoder.reasoner.evidence, analysis.encoded, pool)
            explainer.add_changes(first, last, evidence)
        if isinstance(marginals := decodings[-1].confidences, Marginals):
            explainer.add_runners_up(last, tags.labels, marginals.in_numpy())
    for readings in analysis.readings:
        explainer.add_lexicon(*_by_passage(analysis.part.groups, readings))


def _by_passage(
    groups: list[SentenceGroup], readings: list[MemoryReading]
) -> tuple[list[int], list[Cover]]:
    passes: dict[int, int] = {}
    covers: list[Cover] = []
    for group, reading in zip(groups, readings, strict=True):
        rows = group.rows.tolist()
        passes.update(zip(rows, reading.choices.passes.tolist(), strict=True))
        pairs = zip(reading.covers.tolist(), reading.attention.tolist(), strict=True)
        covers += [(rows[row], *own, attention) for (row, *own), attention in pairs]  # type: ignore[misc]
    return [passes[row] for row in sorted(passes)], covers
