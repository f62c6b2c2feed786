"""Holds what one forward pass makes of a chunk, as tensors, and the same in NumPy."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import torch

from ner_reasoning.data.document_field import Chunk
from ner_reasoning.inference.decoding.analysis import Analysis, Decoded, Evidence, LexiconAttention
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.modules.decoders import Decoding, TagDecoder
from ner_reasoning.modules.decoders.crf import Marginals
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import Spans, label_of
from ner_reasoning.modules.token_embedders.lexicon_memory import MemoryTrace
from ner_reasoning.text.document import TokenSpan


class ChunkOutput(NamedTuple):
    """Losses, rewards and the analysis all come from this, so no module has to remember anything,
    and threads can share the model.
    """

    chunk: Chunk
    tokens: Tokens
    layout: Layout
    traces: list[list[MemoryTrace]]  # They go by lexicon memory, then by group of passages.
    encoded: torch.Tensor  # shape: (tokens, encoder's output dim)
    decodings: list[list[Decoding]]  # They go by label group, then by pass.

    def in_numpy(self, decoders: Iterable[TagDecoder]) -> Analysis:
        groups = list(map(self._decoded, decoders, self.decodings))
        return Analysis(self.tokens, groups, list(map(self._attention, self.traces)))

    def _decoded(self, decoder: TagDecoder, decodings: list[Decoding]) -> Decoded:
        labels, last = decoder.tag_set.labels, decodings[-1]
        tags = [decoding.tags.cpu().numpy() for decoding in decodings]
        evidence = self._evidence(decoder, decodings)
        if isinstance(last.confidences, Marginals):
            posterior = last.confidences.posterior()
            return Decoded(labels, tags, posterior.of_tags, posterior, evidence)
        return Decoded(labels, tags, partial(_confidences, last), None, evidence)

    def _evidence(self, decoder: Any, decodings: list[Decoding]) -> Evidence:
        # The pool is made again only if an explanation asks for it.
        pool = cache(lambda: decoder.pool(decodings[-2], self.layout))

        def evidence(span: TokenSpan) -> list[TokenSpan]:
            if not isinstance(decoder, ReasoningDecoder):
                return []
            return decoder.reasoner.evidence(self.encoded, pool(), span)

        return evidence

    def _attention(self, traces: list[MemoryTrace]) -> LexiconAttention:
        passes = np.zeros(sum(len(group.rows) for group in self.chunk.groups), dtype=int)
        max_matches = max(trace.attention.size(1) for trace in traces)
        pairs, attention = [], []
        for group, trace in zip(self.chunk.groups, traces, strict=True):
            passages, in_group = group.rows.cpu().numpy(), trace.pairs.cpu().numpy()
            passes[passages] = trace.choices.passes.cpu().numpy()
            pairs.append(np.column_stack([passages[in_group[:, 0]], in_group[:, 1:]]))
            weights = trace.attention.detach().float().cpu().numpy()
            attention.append(np.pad(weights, [(0, 0), (0, max_matches - weights.shape[1])]))
        return LexiconAttention(passes, np.concatenate(pairs), np.concatenate(attention))


def _confidences(
    decoding: Decoding, tags: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """Gives the confidences of a decoder that is no CRF, which only it can work out."""
    firsts, lasts = decoding.tags.new_tensor(first), decoding.tags.new_tensor(last)
    labels = label_of(decoding.tags[firsts]).clamp(min=0)
    return decoding.confidences(Spans(firsts, lasts, labels)).detach().double().cpu().numpy()
