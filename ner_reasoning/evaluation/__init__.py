"""Scores and compares predictions, and describes a corpus."""
