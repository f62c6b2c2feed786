"""Turns indexed tokens into vectors."""

from ner_reasoning.modules.token_embedders import (  # noqa: F401
    boundary_embedder,
    character_cnn,
    lexicon_memory,
    name_embedder,
    piece_vectors,
    pretrained_encoder,
    shaped_encoder,
    word_vectors,
)
