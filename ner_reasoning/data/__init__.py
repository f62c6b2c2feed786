"""Turns documents into batches of tensors."""

from ner_reasoning.data import (  # noqa: F401
    batching,
    boundary_indexer,
    case_indexer,
    lexicon_indexer,
    mixing,
    name_indexer,
    piece_indexer,
    reader,
    shape_indexer,
    vocabulary,
)
