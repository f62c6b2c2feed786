"""What a reasoner's gain is made of: other second passes over the same first pass."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any, cast

import torch

from ner_reasoning.evaluation.scoring import SpanCounts
from ner_reasoning.modules.decoders import Decoding, OnePassDecoder
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.text.document import TokenSpan


class Controls:
    """A forward hook for a ReasoningDecoder that is given gold. It counts each control's spans."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, SpanCounts] = defaultdict(SpanCounts)

    def __call__(
        self, decoder: ReasoningDecoder, inputs: tuple[Any, ...], decodings: list[Decoding]
    ) -> None:
        encoded, layout, gold = inputs
        last = cast(OnePassDecoder, decoder.decoders[-1])
        prepared, first = last.prepare(encoded, layout), decodings[0]

        def spans(tags: torch.Tensor) -> list[TokenSpan]:
            return decoder.tag_set.listed(decoder.tag_set.decode(tags))

        def decode(reference: torch.Tensor) -> list[TokenSpan]:
            return spans(last.decode(prepared, layout, reference).tags)

        gold_pool = decoder.pool(first._replace(tags=gold), layout)
        found = {
            "first pass": spans(first.tags),
            "majority vote": majority_vote(spans(first.tags), layout),
            "reasoner": spans(decodings[-1].tags),
            "gold pool": decode(decoder.reasoner(encoded, gold_pool)),
            "other pool": decode(foreign_reference(decoder, encoded, layout, first)),
        }
        for name, predicted in found.items():
            self.counts[name].add(spans(gold), predicted)


def majority_vote(spans: Sequence[TokenSpan], layout: Layout) -> list[TokenSpan]:
    """Each span with its text's commonest label in its document. In a tie, it keeps its own."""
    documents = layout.documents.tolist()
    names = [(documents[s.start], " ".join(layout.words[s.start : s.end]).lower()) for s in spans]
    votes: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
    for name, span in zip(names, spans, strict=True):
        votes[name][span.label] += 1
    return [
        span._replace(label=max([span.label, *votes[name]], key=votes[name].__getitem__))
        for name, span in zip(names, spans, strict=True)
    ]


def foreign_reference(
    decoder: ReasoningDecoder, encoded: torch.Tensor, layout: Layout, first: Decoding
) -> torch.Tensor:
    """Each sentence's reference as if it stood in the batch's next document."""
    sentences = [range(*ends) for ends in pairwise([0, *accumulate(layout.lengths.tolist())])]
    borders = pairwise([0, *accumulate(layout.pool_sizes)])
    documents = [[s for s in sentences if start <= s.start < end] for start, end in borders]
    if len(documents) < 2:
        raise ValueError("another document's pool needs two documents in each part of a batch")
    rows = []
    for number, sentences in enumerate(documents):
        host = documents[(number + 1) % len(documents)]
        for sentence in sentences:
            tokens = torch.tensor([token for s in (sentence, *host) for token in s])
            words = [layout.words[s.start : s.stop] for s in (sentence, *host)]
            joined = Layout(words, [], [len(tokens)], layout.device)
            pool = decoder.pool(first._replace(tags=first.tags[tokens]), joined)
            rows.append(decoder.reasoner(encoded[tokens], pool)[: len(sentence)])
    return torch.cat(rows)
