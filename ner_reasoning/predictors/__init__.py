"""JSON in, JSON out."""

from ner_reasoning.predictors import entity_tagger  # noqa: F401
