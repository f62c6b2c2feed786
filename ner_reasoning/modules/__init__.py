"""The parts of the network."""

from ner_reasoning.registration import import_allennlp

import_allennlp()

from ner_reasoning.modules import (  # noqa: E402, F401
    decoders,
    reasoners,
    seq2seq_encoders,
    token_embedders,
)
