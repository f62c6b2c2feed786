"""From documents to batches of tensors."""

from ner_reasoning.registration import import_allennlp

import_allennlp()

from ner_reasoning.data import batching, lexicon_indexer, reader, vocabulary  # noqa: E402, F401
