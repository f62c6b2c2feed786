"""Scores, comparisons, and what a corpus is like."""
