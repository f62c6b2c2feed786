"""Trains a model: from options to a dataset, a recipe, a run and its scores."""
