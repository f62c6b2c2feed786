"""Why the model decided as it did: the first pass, the evidence, and the lexicon's attention."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import torch
from allennlp.common.util import JsonDict
from allennlp.data import Batch, Instance
from allennlp.models import Model
from allennlp.nn.util import move_to_device

from ner_reasoning.corpus.document import Span
from ner_reasoning.data.document_field import DocumentBatch, Part
from ner_reasoning.models.token_map import TokenMap
from ner_reasoning.modules.decoders import Decoding
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory, MemoryTrace


def add_explanations(model: Model, instances: list[Instance], rows: Sequence[JsonDict]) -> None:
    """Run the model again, watching it, and add what was seen to the documents' output rows."""
    entities = {}
    for number, row in enumerate(rows):
        row.update(withdrawn=[], lexicon=[])
        for entity in row["entities"]:
            entity.update(first_pass_label=entity["label"], evidence=[])
            entities[number, Span(entity["start"], entity["end"], entity["label"])] = entity
    batch = Batch(instances)
    batch.index_instances(model.vocab)
    documents = move_to_device(batch.as_tensor_dict()["documents"], model.format_version.device)
    for part in documents.parts:
        token_map = TokenMap(part.sections)
        calls, traces = _watch(model, DocumentBatch(documents.documents, [part], has_gold=False))

        def describe(span: Span, token_map: TokenMap = token_map) -> JsonDict:
            number, (start, end, label) = token_map.in_text(span)
            return {
                "start": start,
                "end": end,
                "text": rows[number]["text"][start:end],
                "label": label,
            }

        for call in calls:
            changed, withdrawn = _changes(*call)
            for span, first_label, evidence in changed:
                entity = entities[token_map.in_text(span)]
                entity.update(first_pass_label=first_label, evidence=list(map(describe, evidence)))
            for span in withdrawn:
                rows[token_map.in_text(span)[0]]["withdrawn"].append(describe(span))
        for own in traces:
            for number, sentence in _lexicon(part, own):
                rows[number]["lexicon"].append(sentence)


@torch.no_grad()
def _watch(model: Model, batch: DocumentBatch) -> tuple[list[Any], list[list[MemoryTrace]]]:
    """Each reasoning decoder with its inputs and outputs, and each memory's traces."""
    calls: list[Any] = []
    traces: list[list[MemoryTrace]] = []

    def note(decoder: torch.nn.Module, inputs: tuple[Any, ...], output: Any) -> None:
        calls.append((decoder, *inputs[:2], output))

    with ExitStack() as stack:
        for module in model.modules():
            if isinstance(module, ReasoningDecoder) and module.passes > 1:
                stack.callback(module.register_forward_hook(note).remove)
            elif isinstance(module, LexiconMemory):
                module.traces = []
                traces.append(module.traces)
                stack.callback(setattr, module, "traces", None)
        model(batch)
    return calls, traces


@torch.no_grad()
def _changes(
    decoder: ReasoningDecoder, encoded: torch.Tensor, layout: Layout, decodings: list[Decoding]
) -> tuple[list[tuple[Span, Any, list[Span]]], list[Span]]:
    """The final spans that the first pass lacked, each with the label that it gave there and the
    evidence; and the first pass's spans that are gone.
    """
    tags = decoder.tag_set
    first, last = (tags.listed(tags.decode(decodings[index].tags)) for index in (0, -1))
    first_labels, kept = {span[:2]: span.label for span in first}, {span[:2] for span in last}
    pool = decoder.pool(decodings[-2], layout)
    changed = [
        (span, first_labels.get(span[:2]), decoder.reasoner.evidence(encoded, pool, span))
        for span in last
        if first_labels.get(span[:2]) != span.label
    ]
    return changed, [span for span in first if span[:2] not in kept]


def _lexicon(part: Part, traces: list[MemoryTrace]) -> Iterator[tuple[int, JsonDict]]:
    """Each passage's passes and matches, in reading order, with its document's number."""
    sentences = [(s, tokens) for s in part.sections for tokens in s.as_passages(s.sentences)]
    described: dict[int, JsonDict] = {}
    for group, trace in zip(part.groups, traces, strict=True):
        rows = group.rows.tolist()
        for row, passes in zip(rows, trace.passes, strict=True):
            tokens = sentences[row][1]
            described[row] = {
                "start": tokens[0][0],
                "end": tokens[-1][1],
                "passes": passes,
                "matches": [],
            }
        for (index, token, first, length), weights in zip(
            trace.covers, trace.attention, strict=True
        ):
            section, tokens = sentences[rows[index]]
            start, end = tokens[first][0], tokens[first + length - 1][1]
            described[rows[index]]["matches"].append(
                {
                    "token": list(tokens[token]),
                    "start": start,
                    "end": end,
                    "text": section.document.text[start:end],
                    "attention": [round(weight, 4) for weight in weights[: trace.passes[index]]],
                }
            )
    return ((sentences[row][0].number, described[row]) for row in sorted(described))
