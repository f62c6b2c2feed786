"""From documents to batches of tensors."""

from ner_reasoning.registration import import_allennlp

import_allennlp()

from ner_reasoning.data import (  # noqa: E402, F401
    batching,
    case_indexer,
    lexicon_indexer,
    name_indexer,
    piece_indexer,
    reader,
    vocabulary,
)
