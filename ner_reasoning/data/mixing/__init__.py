"""Trains on several corpora at once, under one set of labels."""

from ner_reasoning.data.mixing import augmentations, relabelling  # noqa: F401
