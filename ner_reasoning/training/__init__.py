"""Holds the metrics, and what the trainer needs beyond its stock parts."""

from ner_reasoning.training import (  # noqa: F401
    checkpointer,
    frozen_weights,
    fused_adam,
    last_epoch,
    moving_average,
    policy_phases,
)
