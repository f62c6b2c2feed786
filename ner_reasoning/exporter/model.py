"""Describes a whole model."""

from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder

from ner_reasoning.exporter.components import array, linear, name_of, refusal
from ner_reasoning.exporter.embedders import Description, describe_input
from ner_reasoning.exporter.graphs import network_graph
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.reasoners.typed import TypedReasoner
from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.predictors.stock_backend import StockBackend


@torch.no_grad()
def describe(backend: ModelBackend) -> Description:
    """Leaves a transformer's graph to be quantised: as a ModelProto, or a function of `int8`."""
    if isinstance(backend, StockBackend):
        raise refusal(f"the model {name_of(backend.model)}")
    model, heads = backend.model, _Heads()
    decoders = [_decoder(decoder, heads) for decoder in model.decoders]
    if type(model.encoder) is FusedBiLstm:
        network: Description = {"network": network_graph(model.encoder, *heads.joined())}
    elif type(model.encoder) is PassThroughEncoder:
        network = {"heads": heads.joined()}
    else:
        raise refusal(f"the encoder {name_of(model.encoder)}")
    if type(model.text_field_embedder) is not BasicTextFieldEmbedder:
        raise refusal(f"the text_field_embedder {name_of(model.text_field_embedder)}")
    embedders = sorted(model.text_field_embedder._token_embedders.items())  # AllenNLP sorts too.
    return {
        "splitter": asdict(backend.splitter),
        "passage_tokens": backend.passage_tokens,
        "corrections": backend.corrections,
        "tuning": backend.tuning.to_json(),
        "weighs_known_names": backend.weighs_known_names,
        "decoders": decoders,
        **network,
        "inputs": [
            describe_input(embedder, backend.indexers[name], model.vocab)
            for name, embedder in embedders
        ],
    }


class _Heads:
    """Gathers the linear layers over the encoder, which run as one."""

    def __init__(self) -> None:
        self._layers: list[torch.nn.Linear] = []

    def add(self, layer: torch.nn.Linear) -> list[int]:
        """Returns where its columns start and end."""
        start = sum(earlier.out_features for earlier in self._layers)
        self._layers.append(layer)
        return [start, start + layer.out_features]

    def joined(self) -> tuple[np.ndarray, np.ndarray]:
        weights, biases = zip(*map(linear, self._layers), strict=True)
        return np.hstack(weights), np.hstack(biases)


def _decoder(decoder: Any, heads: _Heads) -> Description:
    labels = decoder.tag_set.labels
    if type(decoder) is not ReasoningDecoder:
        return {"labels": labels, "passes": 1, "crfs": [_crf(decoder, heads)]}
    crfs, reasoner = [_crf(crf, heads) for crf in decoder.decoders], decoder.reasoner
    if type(reasoner) is not TypedReasoner:
        raise refusal(f"the reasoner {name_of(reasoner)}")
    if reasoner.cosines:
        raise refusal("the reasoner `typed` with `cosines`")
    description: Description = {"labels": labels, "passes": decoder.passes, "crfs": crfs}
    description["whole_repeats"] = reasoner.whole_repeats
    if reasoner.context is not None:
        description["context_columns"] = heads.add(reasoner.context.from_encoded)
        description["context_weight"] = array(reasoner.context.from_pooled.weight.t())
    return description


def _crf(crf: Any, heads: _Heads) -> Description:
    if type(crf) is not CrfDecoder:
        raise refusal(f"the decoder {name_of(crf)}")
    weight = getattr(crf, "reference_weight", None)
    return {
        "columns": heads.add(crf.emission),
        "transitions": array(crf.transitions + crf.constraints.transitions),
        "start": array(crf.start + crf.constraints.start),
        "end": array(crf.end + crf.constraints.end),
        "temperature": crf.temperature,
        "reference_weight": None if weight is None else array(weight),
    }
