"""Defines the `entity_tagger` model."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from more_itertools import map_reduce

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.data.document_field import Chunk, DocumentBatch
from ner_reasoning.data.tensors import group_by_length
from ner_reasoning.inference.decoding.entities import add_entities
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.models.archive_format import FORMAT_VERSION, upgrade_weights
from ner_reasoning.models.chunk_output import ChunkOutput
from ner_reasoning.models.label_groups import LabelGroups
from ner_reasoning.models.stock_input import as_document_batch, entity_labels
from ner_reasoning.modules.decoders import TagDecoder
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.dropout import UniformDropout
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory, MemoryTrace
from ner_reasoning.modules.token_embedders.pass_policy import PassChoices, PassPolicy
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.names.spreading import spread
from ner_reasoning.text.document import Document, Span, TokenSpan
from ner_reasoning.training.metrics import PolicyMetrics, SpanMetrics, sentence_reward

logger = logging.getLogger(__name__)


@Model.register("entity_tagger")
class EntityTagger(Model):
    """Joins an embedder, an encoder and a decoder. docs/components.md describes the arguments."""

    default_predictor = "entity_tagger"

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Seq2SeqEncoder,
        decoder: Lazy[TagDecoder] = Lazy(CrfDecoder),  # noqa: B008
        dropout: float = 0.0,
        pool: str = "document",
        label_groups: Optional[list[list[str]]] = None,
        score_groups: Optional[dict[str, list[str]]] = None,
        initializer: InitializerApplicator = InitializerApplicator(),  # noqa: B008
        corrections: Optional[list[list[str]]] = None,
        tuning: Optional[dict[str, Any]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        check_dimensions_match(
            text_field_embedder.get_output_dim(),
            encoder.get_input_dim(),
            "text_field_embedder's output dim",
            "encoder's input dim",
        )
        if pool not in ("document", "batch"):
            raise ConfigurationError(f'pool must be "document" or "batch", not {pool!r}')
        self.text_field_embedder = text_field_embedder
        for name, parameter in text_field_embedder.named_parameters():
            if ".pooler." in name:  # A transformer's is never used, which DDP does not allow.
                parameter.requires_grad_(False)
        self.encoder = encoder
        self.dropout = UniformDropout(dropout)
        self._groups = LabelGroups(entity_labels(vocab), label_groups)
        # A ModuleList cannot say that it holds TagDecoders.
        self.decoders: Any = torch.nn.ModuleList(
            decoder.construct(tag_set=tag_set, input_dim=encoder.get_output_dim())
            for tag_set in self._groups.tag_sets
        )
        self.register_buffer("format_version", torch.tensor(FORMAT_VERSION))
        self.corrections = corrections or []  # A Tagger applies them.
        self.tuning = Tuning.from_json(tuning)
        self._pools_batch = pool == "batch"
        self._span_metrics = SpanMetrics(score_groups or {})
        self._has_memory = any(isinstance(module, LexiconMemory) for module in self.modules())
        self._policies = [module for module in self.modules() if isinstance(module, PassPolicy)]
        self._policy_metrics = PolicyMetrics(max((p.max_passes for p in self._policies), default=0))
        self._has_context: Optional[bool] = None  # It is unknown until a reasoner has been trained.
        initializer(self)

    def forward(
        self,
        documents: Optional[DocumentBatch] = None,
        tokens: Optional[TextFieldTensors] = None,
        tags: Optional[torch.Tensor] = None,
        metadata: Optional[list[dict[str, Any]]] = None,
        **other_fields: Any,
    ) -> dict[str, Any]:
        """Gives `loss` if there is gold and, outside training, each document's `entities`."""
        batch = documents or as_document_batch(tokens, tags, metadata, self.vocab)
        losses: list[torch.Tensor] = []
        # A document and a pass are the key.
        found: defaultdict[tuple[int, int], list[Span]] = defaultdict(list)
        tagged = [Document(d.text, [], d.id, d.sentences) for d in batch.documents]
        for chunk in batch.chunks:
            output = self.run(chunk, batch.has_gold)
            if not self.training:
                add_entities(tagged, output.in_numpy(self.decoders))
            if batch.has_gold:
                passes = self._spans(output)
                losses += self._losses(output, passes[-1])
                for number, spans in enumerate(passes):
                    for document, span in map(output.tokens.in_text, spans):
                        found[document, number].append(span)

        if self.tuning.spread and not self.training:
            tagged = list(map(spread, tagged))

        result: dict[str, Any] = {}
        if batch.has_gold:
            for document, gold in enumerate(batch.documents):
                predicted = [found[document, number] for number in range(len(passes))]
                if not self.training:
                    predicted[-1] = tagged[document].spans()
                self._span_metrics.add(gold.spans(), list(map(gold.can_judge, predicted)))
            num_sentences = sum(len(gold.sentences or []) for gold in batch.documents)
            result["loss"] = torch.stack(losses).sum() / num_sentences
        if not self.training:
            result["entities"] = [document.entities for document in tagged]
        return result

    @property
    def tag_sets(self) -> list[TagSet]:
        """Gives the tags of each decoder."""
        return self._groups.tag_sets

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self._span_metrics.get_metrics(reset)
        if self._policies:
            metrics.update(self._policy_metrics.get_metrics(reset))
        if reset:
            metrics.update(self._groups.take_losses())
        if reset and self._has_context is False:
            self._has_context = True  # Once is enough.
            logger.warning(
                "every training document is one sentence, so the reasoner has no context to use:"
                " mark the documents (-DOCSTART-, a JSONL line each, or `group_by`)"
            )
        return metrics

    def load_state_dict(self, state_dict: dict[str, Any], strict: bool = True) -> Any:
        return super().load_state_dict(upgrade_weights(state_dict, self.state_dict()), strict)

    def run(
        self, chunk: Chunk, has_gold: bool, known_names: Optional[KnownNames] = None
    ) -> ChunkOutput:
        tokens = Tokens(chunk.sections)
        # Without gold this is prediction, where documents must not affect each other.
        pool_sizes = [len(section) for section in chunk.sections]
        pool_sizes = [sum(pool_sizes)] if self._pools_batch and has_gold else pool_sizes
        traces: list[MemoryTrace] = []
        embedded, layout = self._embed(chunk, tokens, pool_sizes, known_names, traces)
        encoded = self._encode(embedded, layout)
        if self.training and has_gold:
            self._groups.refuse_unknown(tokens.gold)
        golds: list[Optional[torch.Tensor]] = [None] * len(self.decoders)
        if has_gold:
            golds = [
                tags.to(layout.device) for tags in self._groups.gold_tags(tokens.gold, len(tokens))
            ]
        decodings = [
            [decoder.checked(decoding, layout) for decoding in decoder(encoded, layout, gold)]
            for decoder, gold in zip(self.decoders, golds, strict=True)
        ]
        if self.training and len(decodings[0]) > 1 and not self._has_context:
            self._has_context = len(pool_sizes) < len(layout.lengths)
        by_memory = list(map_reduce(traces, lambda trace: trace.memory).values())
        return ChunkOutput(chunk, tokens, layout, by_memory, encoded, decodings)

    def _embed(
        self,
        chunk: Chunk,
        tokens: Tokens,
        pool_sizes: list[int],
        known_names: Optional[KnownNames],
        traces: list[MemoryTrace],
    ) -> tuple[Iterable[torch.Tensor], Layout]:
        """Embeds each group of sentences as (sentences, width, dim), and gives their layout."""
        device = self.format_version.device
        groups = [group.rows.tolist() for group in chunk.groups]
        sentences = tokens.sentences
        known = (
            flatten_spans(map(known_names.find, sentences), map(len, sentences))
            if known_names
            else []
        )
        partial = [(len(section), section.document.partial) for section in chunk.sections]
        notes = known, partial, tokens.alternatives, tokens.probable if self.training else None
        extras = {"traces": traces} if self._has_memory else {}
        embedded = (self.text_field_embedder(group.text, **extras) for group in chunk.groups)
        if sum(map(len, groups)) == len(sentences):
            return embedded, Layout(sentences, groups, pool_sizes, device, *notes)
        flat = Layout(tokens.passages, groups, pool_sizes, device).unpad(list(embedded))
        groups = group_by_length(list(map(len, sentences)), on_gpu=device.type == "cuda")
        layout = Layout(sentences, groups, pool_sizes, device, *notes)
        return layout.pad(flat), layout

    def _encode(self, embedded: Iterable[torch.Tensor], layout: Layout) -> torch.Tensor:
        groups = []
        for group, mask in zip(embedded, layout.masks, strict=True):
            _check_width(group, self.text_field_embedder, "text_field_embedder", "encoder")
            groups.append(self.encoder(self.dropout(group), mask))
            _check_width(groups[-1], self.encoder, "encoder", "decoder")
        return self.dropout(layout.unpad(groups))  # shape: (tokens, encoder's output dim)

    def _spans(self, output: ChunkOutput) -> list[set[TokenSpan]]:
        """Gives each pass's spans among the chunk's tokens, of all the label groups."""
        passes: list[set[TokenSpan]] = [set() for _ in output.decodings[0]]
        for decodings, tag_set in zip(output.decodings, self.tag_sets, strict=True):
            for spans, decoding in zip(passes, decodings, strict=True):
                spans.update(tag_set.listed(tag_set.decode(decoding.tags)))
        return passes

    def _losses(self, output: ChunkOutput, predicted: set[TokenSpan]) -> list[torch.Tensor]:
        """Gives the losses of the decoders and, in training, of the policies."""
        losses = [d.loss for passes in output.decodings for d in passes if d.loss is not None]
        for traces in output.traces:
            if (policy := traces[0].memory.policy) is None:
                continue
            choices = PassChoices(*map(torch.cat, zip(*(t.choices for t in traces), strict=True)))
            rewards = _rewards(output, predicted)
            self._policy_metrics.add(choices.passes.tolist(), rewards)
            if self.training:
                losses.append(policy.loss(choices, choices.log_probabilities.new_tensor(rewards)))
        return losses


def _check_width(output: torch.Tensor, part: Any, giver: str, taker: str) -> None:
    if output.size(-1) != part.get_output_dim():
        raise ConfigurationError(
            f"the {giver} gives {output.size(-1)} values a token, but the {taker} was built for"
            f" its get_output_dim() of {part.get_output_dim()}"
        )


def _rewards(output: ChunkOutput, predicted: set[TokenSpan]) -> list[float]:
    """Gives each sentence's reward, in the order in which the embedder met them."""
    if output.chunk.sections[0].passage_tokens:
        raise ConfigurationError("a policy is rewarded by sentence: remove passage_tokens")
    gold, found = map(output.tokens.by_sentence, (output.tokens.gold, predicted))
    rows = (row for group in output.chunk.groups for row in group.rows.tolist())
    return [sentence_reward(gold[row], found[row]) for row in rows]
