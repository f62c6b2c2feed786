"""Metrics, and what the trainer needs beyond its stock parts."""

from ner_reasoning.registration import import_allennlp

import_allennlp()

from ner_reasoning.training import (  # noqa: E402, F401
    checkpointer,
    frozen_weights,
    last_epoch,
    moving_average,
    policy_phases,
)
