"""Describes the embedders, each with its indexer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from allennlp.data import Vocabulary
from allennlp.data.token_indexers import (
    PretrainedTransformerMismatchedIndexer,
    SingleIdTokenIndexer,
    TokenCharactersIndexer,
)
from allennlp.modules.token_embedders import Embedding, PretrainedTransformerMismatchedEmbedder

from ner_reasoning.data.boundary_indexer import BoundaryIndexer
from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.data.name_indexer import NameIndexer, name_types
from ner_reasoning.data.piece_indexer import PieceIndexer
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.data.shape_indexer import ShapeIndexer
from ner_reasoning.data.simplified_indexer import SimplifiedIdIndexer
from ner_reasoning.exporter.bert_graph import bert_graph
from ner_reasoning.exporter.components import array, linear, name_of, refusal
from ner_reasoning.exporter.graphs import transformer_graph
from ner_reasoning.inference.runtime import export_lexicon, inputs, shaped_bert, transformer
from ner_reasoning.modules.token_embedders.boundary_embedder import BoundaryEmbedder
from ner_reasoning.modules.token_embedders.character_cnn import CharacterCnn
from ner_reasoning.modules.token_embedders.composed_words import ComposedWords
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory
from ner_reasoning.modules.token_embedders.name_embedder import NameListEmbedder
from ner_reasoning.modules.token_embedders.piece_vectors import PieceVectors
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.modules.token_embedders.shaped_encoder import ShapedEncoder
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors
from ner_reasoning.names.word_forms import WordForms

Description = dict[str, Any]
Describer = Callable[[Any, Any, Vocabulary], Description]

_TWINS: dict[tuple[type, type], tuple[str, Describer]] = {}


def exports(embedder: type, indexer: type, twin: type[inputs.Input]) -> Callable[..., Describer]:
    """Registers the function that gives the arguments of an embedder's NumPy twin."""

    def register(describe: Describer) -> Describer:
        _TWINS[embedder, indexer] = twin.name, describe
        return describe

    return register


def describe_input(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    if (twin := _TWINS.get((type(embedder), type(indexer)))) is None:
        raise refusal(f"the embedder {name_of(embedder)}, with the indexer {name_of(indexer)},")
    name, describe = twin
    return {"type": name, **describe(embedder, indexer, vocab)}


def _entries(vocab: Vocabulary, namespace: str) -> list[str]:
    return [entry for _, entry in sorted(vocab.get_index_to_token_vocabulary(namespace).items())]


def _table(embedder: Any, vocab: Vocabulary, namespace: str, forms: WordForms) -> Description:
    if type(embedder) not in (WordVectors, Embedding):
        raise refusal(f"the embedder {name_of(embedder)}")
    words = _entries(vocab, namespace)
    vectors = array(embedder(torch.arange(len(words))))
    return {"words": words, "vectors": vectors, "forms": forms._asdict()}


@exports(WordVectors, SingleIdTokenIndexer, inputs.WordTable)
@exports(WordVectors, SimplifiedIdIndexer, inputs.WordTable)
@exports(Embedding, SingleIdTokenIndexer, inputs.WordTable)
def _word_table(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    forms = WordForms(indexer.lowercase_tokens, isinstance(indexer, SimplifiedIdIndexer))
    return _table(embedder, vocab, indexer.namespace, forms)


@exports(CharacterCnn, TokenCharactersIndexer, inputs.ExportCnn)
def _character_cnn(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    characters, filters = embedder.embedding.weight, embedder.filters
    by_place = filters.weight.split(characters.size(1), dim=1)
    shares = torch.stack([characters @ weight.t() for weight in by_place])
    shares[0] += filters.bias
    listed = _entries(vocab, indexer._namespace)
    return {"characters": listed, "shares": array(shares)}


@exports(NameListEmbedder, NameIndexer, inputs.NameKinds)
def _name_kinds(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    return {
        "names": indexer.names(vocab).names,
        "types": name_types(vocab),
        "vectors": array(embedder.kinds.weight),
    }


@exports(LexiconMemory, LexiconIndexer, export_lexicon.ExportLexicon)
def _lexicon_memory(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    if embedder.policy is not None:
        raise refusal("the `policy` of `lexicon_memory`")
    words, source = indexer.words(vocab), embedder.word_vectors
    vectors: Description
    if isinstance(source, ComposedWords):
        vectors = {
            "projection": linear(source.projection),
            "by_length": array(source.lengths.weight),
        }
    else:
        vectors = {"vectors": array(source(torch.arange(len(source.vectors))))}
    return {
        "embedding": _table(embedder.embedding, vocab, indexer.namespace, indexer.forms),
        "words": words,
        "passes": embedder.passes,
        "first_query": linear(embedder.first_query),
        "updates": list(map(linear, embedder.updates)),
        **vectors,
    }


@exports(BoundaryEmbedder, BoundaryIndexer, inputs.BoundaryTable)
def _boundary_table(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    return {"vectors": array(embedder.vectors.weight)}


@exports(PieceVectors, PieceIndexer, inputs.PieceTable)
def _piece_table(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    return {"cutter": indexer.cutter_arguments(vocab), "vectors": array(embedder.vectors[1:])}


@exports(PretrainedEncoder, PieceIndexer, transformer.Transformer)
def _transformer(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    spec = EncoderSpec.saved_in(vocab, indexer.namespace)

    def states(module: Any, ids: torch.Tensor) -> torch.Tensor:
        mask = torch.ones_like(ids).bool()
        output = module.transformer.finish(module.transformer.read(ids, mask), mask)
        return module.standardiser(output[0])  # It is linear, so it can precede the mean.

    # Not the embedder itself: it saves its weights compactly, which hides them from the tracer.
    children = torch.nn.ModuleDict(dict(embedder.named_children()))
    return {
        "graph": transformer_graph(children, states),
        "cutter": indexer.cutter_arguments(vocab),
        "before": spec.before,
        "after": spec.after,
        "window": spec.window,
        "is_stock": False,
    }


@exports(ShapedEncoder, ShapeIndexer, shaped_bert.ShapedBert)
def _shaped_bert(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    return {
        "graph": partial(bert_graph, embedder),
        "tokenizer": embedder.spec.tokenizer,
        "unknown": embedder.spec.unknown,
        "before": embedder.spec.before,
        "after": embedder.spec.after,
        "window": embedder.window,
    }


@exports(
    PretrainedTransformerMismatchedEmbedder,
    PretrainedTransformerMismatchedIndexer,
    transformer.Transformer,
)
def _stock_transformer(embedder: Any, indexer: Any, vocab: Vocabulary) -> Description:
    matched, tokenizer = embedder._matched_embedder, indexer._allennlp_tokenizer
    if matched._scalar_mix is not None or not tokenizer.tokenizer.is_fast:
        raise refusal(f"{name_of(embedder)} with a mix of layers, or with no fast tokenizer,")
    before = [token.text_id for token in tokenizer.single_sequence_start_tokens]
    after = [token.text_id for token in tokenizer.single_sequence_end_tokens]
    limit = matched._max_length or matched.config.max_position_embeddings
    tokenizer.tokenizer.backend_tokenizer.no_truncation()
    return {
        "graph": transformer_graph(matched.transformer_model, lambda model, ids: model(ids)[0][0]),
        "cutter": {"tokenizer": tokenizer.tokenizer.backend_tokenizer.to_str()},
        "before": before,
        "after": after,
        "window": limit - len(before + after),
        "is_stock": True,
    }
