"""Runs the tagger inside other frameworks."""
