"""From indexed tokens to vectors."""

from ner_reasoning.modules.token_embedders import (  # noqa: F401
    character_cnn,
    joints,
    lexicon_memory,
    name_list,
    piece_vectors,
    pretrained_encoder,
    shaped_encoder,
    word_vectors,
)
