"""Holds the one model."""

from ner_reasoning.models import entity_tagger  # noqa: F401
