"""From indexed tokens to vectors."""

from ner_reasoning.modules.token_embedders import (  # noqa: F401
    character_cnn,
    lexicon_memory,
    word_vectors,
)
