"""Holds the parts of the network."""

from ner_reasoning.modules import (  # noqa: F401
    decoders,
    reasoners,
    seq2seq_encoders,
    token_embedders,
)
