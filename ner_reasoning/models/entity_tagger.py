"""The `entity_tagger` model."""

import logging
from collections.abc import Iterable
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator

from ner_reasoning.corpus.document import Entity, Span
from ner_reasoning.data.document_field import DocumentBatch, Part
from ner_reasoning.data.tensors import group_by_length
from ner_reasoning.models.archive_format import FORMAT_VERSION, upgrade_weights
from ner_reasoning.models.label_groups import LabelGroups
from ner_reasoning.models.stock_input import as_document_batch, entity_labels
from ner_reasoning.models.token_map import TokenMap
from ner_reasoning.modules.decoders import Decoding, TagDecoder
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.layout import Layout
from ner_reasoning.modules.tag_set import TagSet
from ner_reasoning.modules.token_embedders.pass_policy import Choices, PassPolicy
from ner_reasoning.training.metrics import PolicyMetrics, SpanMetrics, sentence_reward

logger = logging.getLogger(__name__)

# Spans with their confidences, which are None where nobody will read them.
Found = dict[Span, Optional[float]]


@Model.register("entity_tagger")
class EntityTagger(Model):
    """An embedder, an encoder and a decoder. docs/components.md describes the arguments."""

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
            if ".pooler." in name:  # a transformer's is never used, which DDP does not allow
                parameter.requires_grad_(False)
        self.encoder = encoder
        self.dropout = torch.nn.Dropout(dropout)
        self._groups = LabelGroups(entity_labels(vocab), label_groups)
        self.decoders = torch.nn.ModuleList(
            decoder.construct(tag_set=tag_set, input_dim=encoder.get_output_dim())
            for tag_set in self._groups.tag_sets
        )
        self.register_buffer("format_version", torch.tensor(FORMAT_VERSION))
        self._pools_batch = pool == "batch"
        self._span_metrics = SpanMetrics(score_groups or {})
        self._policies = [module for module in self.modules() if isinstance(module, PassPolicy)]
        self._policy_metrics = PolicyMetrics(max((p.max_passes for p in self._policies), default=0))
        self._has_context: Optional[bool] = None  # unknown until a reasoner has been trained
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
        found: list[list[Found]] = []  # by pass, then by document
        for part in batch.parts:
            token_map = TokenMap(part.sections)
            for number, spans in enumerate(self._tag(part, token_map, batch.has_gold, losses)):
                if number == len(found):
                    found.append([{} for _ in batch.documents])
                for span, confidence in spans.items():
                    document, in_text = token_map.in_text(span)
                    found[number][document][in_text] = confidence
        found = found or [[{} for _ in batch.documents]]

        output: dict[str, Any] = {}
        if batch.has_gold:
            for document, *passes in zip(batch.documents, *found, strict=True):
                self._span_metrics.add(document.spans(), passes)
            num_sentences = sum(len(document.sentences or []) for document in batch.documents)
            output["loss"] = torch.stack(losses).sum() / num_sentences
        if not self.training:
            output["entities"] = [
                [Entity(*s[:2], d.text[s.start : s.end], s.label, own[s]) for s in sorted(own)]
                for d, own in zip(batch.documents, found[-1], strict=True)
            ]
        return output

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self._span_metrics.get_metrics(reset)
        if self._policies:
            metrics.update(self._policy_metrics.get_metrics(reset))
        if reset:
            metrics.update(self._groups.take_losses())
        if reset and self._has_context is False:
            self._has_context = True  # once is enough
            logger.warning(
                "every training document is one sentence, so the reasoner has no context to use:"
                " mark the documents (-DOCSTART-, a JSONL line each, or `group_by`)"
            )
        return metrics

    def load_state_dict(self, state_dict: dict[str, Any], strict: bool = True) -> Any:
        return super().load_state_dict(upgrade_weights(state_dict, self.state_dict()), strict)

    def _tag(
        self, part: Part, token_map: TokenMap, has_gold: bool, losses: list[torch.Tensor]
    ) -> list[Found]:
        """Each pass's spans among the part's tokens. Adds the part's losses to `losses`."""
        # Without gold this is prediction, where documents must not affect each other.
        pool_sizes = [len(section) for section in part.sections]
        pool_sizes = [sum(pool_sizes)] if self._pools_batch and has_gold else pool_sizes
        groups = [group.rows.tolist() for group in part.groups]
        if has_gold and self._policies and part.sections[0].passage_tokens:
            raise ConfigurationError("a policy is rewarded by sentence: remove passage_tokens")
        for policy in self._policies:
            policy.record()
        embedded, layout = self._embed(part, groups, pool_sizes)
        encoded = self._encode(embedded, layout)

        passes: list[Found] = []
        for decoder, tag_set in zip(self.decoders, self._groups.tag_sets, strict=True):
            gold = None
            if has_gold:
                gold = self._groups.gold_tags(token_map.gold, tag_set, layout.num_tokens)
                gold = gold.to(layout.device)
            decodings = decoder(encoded, layout, gold)
            losses += [decoding.loss for decoding in decodings if decoding.loss is not None]
            passes = passes or [{} for _ in decodings]
            for spans, decoding in zip(passes, decodings, strict=True):
                is_output = decoding is decodings[-1] and not self.training
                spans.update(_read_spans(decoding, tag_set, is_output))

        if self.training and len(passes) > 1 and not self._has_context:
            self._has_context = len(pool_sizes) < len(layout.lengths)
        for policy in self._policies:
            choices = policy.collect()
            if has_gold:
                losses += self._reward(policy, choices, token_map, passes[-1], groups)
        return passes

    def _embed(
        self, part: Part, groups: list[list[int]], pool_sizes: list[int]
    ) -> tuple[Iterable[torch.Tensor], Layout]:
        """Each group of sentences, shape: (sentences, width, dim), and their layout."""
        device = self.format_version.device
        sentences = [words for section in part.sections for words in section.words]
        embedded = (self.text_field_embedder(group.text) for group in part.groups)
        if sum(map(len, groups)) == len(sentences):
            return embedded, Layout(sentences, groups, pool_sizes, device)
        passages = [words for s in part.sections for words in s.as_passages(s.words)]
        flat = Layout(passages, groups, pool_sizes, device).unpad(list(embedded))
        layout = Layout(sentences, group_by_length(list(map(len, sentences))), pool_sizes, device)
        return layout.pad(flat), layout

    def _encode(self, embedded: Iterable[torch.Tensor], layout: Layout) -> torch.Tensor:
        groups = [
            self.encoder(self.dropout(group), mask)
            for group, mask in zip(embedded, layout.masks, strict=True)
        ]
        return self.dropout(layout.unpad(groups))  # shape: (tokens, encoder's output dim)

    def _reward(
        self,
        policy: PassPolicy,
        choices: Choices,
        token_map: TokenMap,
        predicted: Found,
        groups: list[list[int]],
    ) -> list[torch.Tensor]:
        gold, found = token_map.by_sentence(token_map.gold), token_map.by_sentence(predicted)
        rewards = [sentence_reward(gold[row], found[row]) for rows in groups for row in rows]
        self._policy_metrics.add(choices.passes.tolist(), rewards)
        if not self.training:
            return []
        return [policy.loss(choices, choices.log_probabilities.new_tensor(rewards))]


def _read_spans(decoding: Decoding, tag_set: TagSet, with_confidences: bool) -> Found:
    spans = tag_set.decode(decoding.tags)
    keys = tag_set.listed(spans)
    if not (keys and with_confidences):
        return dict.fromkeys(keys)
    return dict(zip(keys, decoding.confidences(spans).clamp(0, 1).tolist(), strict=True))
