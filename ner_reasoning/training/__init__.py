"""Metrics, and what the trainer needs beyond its stock parts."""

from ner_reasoning.training import checkpointer, policy_phases  # noqa: F401
