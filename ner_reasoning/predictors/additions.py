"""What a user can add to a trained model: lexicon words, and names with known labels."""

from collections.abc import Mapping
from typing import Union

from allennlp.data import TokenIndexer
from allennlp.models import Model

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.lexicon.known_names import KnownNames
from ner_reasoning.modules.reasoners.typed import TypedReasoner
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors


def add_lexicon(model: Model, indexers: Mapping[str, TokenIndexer], path: PathOrStr) -> None:
    lexicons = [indexer for indexer in indexers.values() if isinstance(indexer, LexiconIndexer)]
    if len(lexicons) != 1:
        raise DataError(f"`extra_lexicon` needs a model with one lexicon, not {len(lexicons)}")
    lexicons[0].add_words(path, model.vocab)
    for module in model.modules():
        if isinstance(module, LexiconMemory) and isinstance(module.word_vectors, WordVectors):
            module.word_vectors.extend_vocab(model.vocab, extension_pretrained_file=path)


def add_known_names(
    model: Model, names: Union[PathOrStr, Mapping[str, str]], are_forced: bool
) -> KnownNames:
    known = KnownNames(names, [decoder.tag_set.labels for decoder in model.decoders])
    reasoners = [module for module in model.modules() if isinstance(module, TypedReasoner)]
    if not (reasoners or are_forced):
        raise DataError(
            "only the `typed` reasoner takes `known_names` as evidence, and this model has none;"
            " `force_known_names` works with any model"
        )
    for reasoner in reasoners:
        reasoner.known_names = known
    return known
