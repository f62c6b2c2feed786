"""Turns encoded tokens into tags."""

from ner_reasoning.modules.decoders import crf, hierarchical_crf, lstm, reasoning  # noqa: F401
from ner_reasoning.modules.decoders.decoder import Decoding, OnePassDecoder, TagDecoder

__all__ = ["Decoding", "OnePassDecoder", "TagDecoder"]
