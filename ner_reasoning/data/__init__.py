"""From documents to batches of tensors."""

from ner_reasoning.data import batching, lexicon_indexer, reader, vocabulary  # noqa: F401
